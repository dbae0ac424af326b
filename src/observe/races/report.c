/* report.c: telling of a data race, once. */
#include "races.h"

#include "cjvm/runtime/seeded.h"

static Arena arena;
static Table reported;

/* Unsafe and VarHandles give only an offset. */
static const Field *field_at(const Object *object, size_t offset)
{
    const Class *cls = class_of(object);
    bool is_static = cls->shape == SHAPE_MIRROR && offset >= vm->offsets.mirror_statics;
    for (cls = is_static ? class_of_mirror(object) : cls; cls; cls = cls->super)
        for (const Field *field = cls->fields; field < cls->fields + cls->field_count; field++)
            if (field->offset == offset && !(field->flags & ACC_STATIC) != is_static)
                return field;
    return NULL;
}

/* Two races are one if they are between the same two lines of the program, and on the same field of it. So a
 * list that two lines share is one race, however many of its fields they touch. */
static bool is_new(const Field *field, uint64_t one_line, uint64_t other_line)
{
    bool is_programs = field && class_exposure(field->owner) == EXPOSURE_PROGRAM;
    uint64_t key = scramble(one_line + 1) + scramble(other_line + 1) +
                   (is_programs ? (uint64_t)field->owner->name->hash << 32 | field->name->hash : 0);
    if (table_find(&reported, (uint32_t)key, has_key, &key))
        return false;
    table_insert(&reported, &arena, (uint32_t)key, arena_copy(&arena, &key, sizeof key));
    return true;
}

static char *name_variable(const Object *object, const Race *race)
{
    AUTO_BUFFER cls = {0};
    print_class(&cls, class_of(object));
    if (!race->field)
        return checked_format("element %d of an array, %.*s[%d]", race->index, (int)strcspn(cls.data, "["),
                              cls.data, array_length(object));
    AUTO_FREE char *owner = class_binary_name(race->field->owner);
    return checked_format("%s %s.%s", race->field->flags & ACC_STATIC ? "the static field" : "the field",
                          owner, race->field->name->text);
}

static void print_side(Buffer *out, const char *when, const RaceSide *side, uint32_t trace)
{
    buffer_printf(out, "%s %s by %s\n", when, side->writes ? "write" : "read", side->thread_name);
    trace_print(out, trace);
}

void race_report(Thread *thread, const SharedAccess *access, const Actor *actor, const Actor *earlier_actor,
                 uint32_t earlier_trace, bool earlier_writes)
{
    const Object *object = access->object;
    bool is_array = class_is_array(class_of(object));
    Race race = {.earlier = {earlier_actor->name, earlier_actor->id, earlier_writes, NULL, 0},
                 .later = {actor->name, actor->id, access->kind == ACCESS_WRITE, NULL, 0},
                 .field = access->field || is_array ? access->field : field_at(object, access->offset)};
    if (is_array)
        race.index = (int32_t)((access->offset - sizeof(Array)) >> class_of(object)->element_shift);
    else if (!race.field || (class_exposure(race.field->owner) != EXPOSURE_PROGRAM &&
                             jdk_field_races_harmlessly(race.field)))
        return;
    uint32_t trace = trace_capture(thread);
    if (!is_new(race.field, trace_locate(earlier_trace, &race.earlier), trace_locate(trace, &race.later)))
        return;

    AUTO_BUFFER out = {0};
    AUTO_FREE char *variable = name_variable(object, &race);
    buffer_printf(&out, "cjvm: data race on %s\n", variable);
    print_side(&out, "A", &race.later, trace);
    print_side(&out, "is not ordered with an earlier", &race.earlier, earlier_trace);
    say(&out);
    run_note_failure(FAILURE_RACE, NULL);
    EMIT(EVENT_RACE, .thread = thread, .race = &race, .object = object, .text = variable);
}

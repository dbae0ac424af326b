/* record_classes.c: the method area in a recording: classes, methods, constant pools and static fields. */
#include "cjvm/classfile/printer.h"
#include "recording.h"

#include <inttypes.h>

static uint32_t class_count, method_count, source_count;
static Buffer touched; /* The ClassNotes * whose static fields may have changed. */

/* Moves what has been printed into `text` to a fact, as a string. */
static void json_printed(Buffer *out, Buffer *text)
{
    json_text(out, text->data, text->size);
    text->size = 0;
}

/* A fact that may need others, which must come before it, is put together apart from them. */
static void end_fact(Buffer *fact)
{
    buffer_printf(&recording.facts, "%s}\n", fact->data);
}

/* ---- Classes ---- */

static bool implements(const Class *cls, const Symbol *name)
{
    const Class *interface = class_find_loaded(vm->boot_loader, name);
    return interface && class_is_subtype(cls, interface);
}

/* Of java.util.concurrent's locks: the way from a lock or a condition to its synchronizer, and that one's
 * owner and count. */
static bool describes_lock(const Field *field)
{
    return field->name == SYMBOL("sync") || field->name == SYMBOL("this$0") ||
           field->name == SYMBOL("exclusiveOwnerThread") || field->name == SYMBOL("state");
}

/* Whether its fields spell a value, such as a large number or a date. The page reads them. */
static bool is_value_class(const Class *cls)
{
    return cls->name == SYMBOL("java/math/BigInteger") || cls->name == SYMBOL("java/math/BigDecimal") ||
           cls->name == SYMBOL("java/time/LocalDate") || cls->name == SYMBOL("java/util/BitSet");
}

/* The library's objects are closed boxes, or any one would lead to all of the JDK's. The exceptions are
 * those whose job is to hold the program's values: collections, lambdas, wrappers and references; and locks.
 */
static bool is_worth_showing(const Field *field)
{
    const Class *cls = field->owner;
    const char *name = cls->name->text;
    if (field->traits & TRAIT_INJECTED)
        return false;
    if (class_notes(cls)->is_shown || cls->traits & TRAIT_HIDDEN || is_value_class(cls))
        return true;
    if (text_starts_with(name, "java/util/concurrent/locks/") ||
        (text_starts_with(name, "java/util/concurrent/") && field->name == SYMBOL("sync")))
        return describes_lock(field);
    if (text_starts_with(name, "java/util/"))
        return strchr(name, '$') || text_starts_with(name, "java/util/Optional") ||
               text_starts_with(name, "java/util/concurrent/atomic/") ||
               implements(cls, SYMBOL("java/util/Collection")) || implements(cls, SYMBOL("java/util/Map"));
    if (cls == vm->known.reference_class)
        return field_is_referent(field);
    return cls->name == SYMBOL("java/lang/Enum") ||
           (text_starts_with(name, "java/lang/") && field->name == SYMBOL("value") &&
            !type_is_reference(field->descriptor->text[0]));
}

static void list_fields(Buffer *fields, const Class *cls)
{
    if (cls->super)
        list_fields(fields, cls->super);
    for (const Field *field = cls->fields; field < cls->fields + cls->field_count; field++)
        if (!(field->flags & ACC_STATIC) && is_worth_showing(field))
            buffer_append(fields, &field, sizeof(Field *));
}

/* Whether a descriptor or a signature has the type of a class within it, or with `is_whole` is just that. */
static bool mentions(const Symbol *type, const Class *cls, bool is_whole)
{
    for (const char *at = type->text; (at = strstr(at + 1, cls->name->text));)
        if (at[-1] == 'L' && strchr(";<", at[cls->name->length]) && (!is_whole || at == type->text + 1))
            return true;
    return false;
}

/* The same for the class or any of its supertypes but Object. That tells the links of a list or a tree. */
static bool mentions_own_kind(const Symbol *type, const Class *cls, bool is_whole)
{
    for (uint32_t i = 0; i < cls->secondary_count; i++)
        if (mentions(type, meta_decode(cls->secondaries[i]), is_whole))
            return true;
    for (; cls->super; cls = cls->super)
        if (mentions(type, cls, is_whole))
            return true;
    return false;
}

static void json_link(Buffer *fact, const Field *field, const Class *cls)
{
    int signature = attribute_item(attribute_find(field->owner, field->attributes, "Signature"), 0);
    if (mentions_own_kind(field->descriptor, cls, true))
        buffer_printf(fact, ",\"link\":true");
    else if (mentions_own_kind(signature ? pool_symbol(&field->owner->pool, signature) : field->descriptor,
                               cls, false))
        buffer_printf(fact, ",\"links\":true");
}

static void json_fields(Buffer *fact, const char *key, const Class *cls, Buffer fields)
{
    buffer_printf(fact, ",\"%s\":[", key);
    for (size_t i = 0; i < ITEM_COUNT(Field *, fields); i++) {
        const Field *field = ITEMS(Field *, fields)[i];
        char type = field->descriptor->text[0];
        buffer_printf(fact, "{\"name\":");
        json_string(fact, field->name->text);
        buffer_printf(fact, ",\"type\":\"%c\"", type_is_reference(type) ? 'L' : type);
        if (field_is_referent(field) && shape_is_reference(cls->shape))
            buffer_printf(fact, ",\"strength\":\"%s\"", strength_names[shape_strength(cls->shape)]);
        json_link(fact, field, cls);
        buffer_printf(fact, "},");
    }
    json_end_list(fact);
}

RecordedClass *recorded_class(ClassNotes *notes)
{
    if (notes->recorded)
        return notes->recorded;
    const Class *cls = notes->cls;
    RecordedClass *recorded = notes->recorded = checked_calloc(1, sizeof *recorded);
    recorded->number = ++class_count;
    list_fields(&recorded->fields, cls);
    AUTO_BUFFER fact = {0};
    AUTO_FREE char *full_name = class_source_name(cls);
    buffer_printf(&fact, "{\"kind\":\"class\",\"id\":%u,\"own\":%s,\"name\":", recorded->number,
                  class_is_programs(cls) ? "true" : "false");
    json_string(&fact, notes->name);
    buffer_printf(&fact, ",\"fullName\":");
    json_string(&fact, full_name);
    if (class_is_array(cls))
        buffer_printf(&fact, ",\"element\":\"%c\"",
                      class_is_primitive(cls->component) ? cls->component->type : 'L');
    json_fields(&fact, "fields", cls, recorded->fields);
    end_fact(&fact);
    return recorded;
}

void record_resolution(ClassNotes *notes, int index)
{
    if (notes->cls->version != recorded_class(notes)->pool_version)
        return;
    AUTO_BUFFER fact = {0};
    AUTO_BUFFER text = {0};
    uint32_t object = print_resolution(&text, notes->cls, index);
    buffer_printf(
        &fact, "{\"kind\":\"resolved\",\"class\":%u,\"index\":%d,\"step\":%" PRIu64 ",\"object\":%u,\"to\":",
        recorded_class(notes)->number, index, recording.step, object);
    json_printed(&fact, &text);
    end_fact(&fact);
}

/* The entries that bytecodes name. The others are only the parts of these. */
static bool is_used_by_code(ConstantTag tag)
{
    return tag && tag != CONSTANT_Utf8 && tag != CONSTANT_NameAndType && tag < CONSTANT_Module;
}

/* Those of them that are resolved before use: all but numbers. */
static bool is_symbolic(ConstantTag tag)
{
    return is_used_by_code(tag) && tag > CONSTANT_Double;
}

static void json_pool(Buffer *fact, const Class *cls)
{
    AUTO_BUFFER text = {0};
    buffer_printf(fact, ",\"pool\":[");
    for (int index = 1; index < (int)cls->pool.count; index++) {
        if (!is_used_by_code(cls->pool.tags[index]))
            continue;
        print_constant(&text, cls, index);
        buffer_printf(fact, "{\"index\":%d,\"symbolic\":%s,\"text\":", index,
                      is_symbolic(cls->pool.tags[index]) ? "true" : "false");
        json_printed(fact, &text);
        buffer_printf(fact, "},");
    }
    json_end_list(fact);
}

static void enter_method_area(ClassNotes *notes, RecordedClass *recorded)
{
    const Class *cls = notes->cls;
    for (const Field *field = cls->fields; field < cls->fields + cls->field_count; field++)
        if (field->flags & ACC_STATIC && !(field->traits & TRAIT_INJECTED))
            buffer_append(&recorded->statics, &field, sizeof(Field *));
    recorded->static_values = checked_calloc(ITEM_COUNT(Field *, recorded->statics) + 1, sizeof(int64_t));
    if (recorded->statics.size)
        buffer_append(&recording.with_statics, &notes, sizeof(ClassNotes *));
    AUTO_BUFFER fact = {0};
    buffer_printf(&fact, "{\"kind\":\"area\",\"class\":%u,\"super\":", recorded->number);
    json_string(&fact, cls->super && cls->super->super ? class_notes(cls->super)->name : "");
    json_fields(&fact, "statics", cls, recorded->statics);
    json_pool(&fact, cls);
    recorded->pool_version = cls->version;
    end_fact(&fact);
    for (int index = 1; index < (int)cls->pool.count; index++)
        if (is_symbolic(cls->pool.tags[index]) && pool_resolved(&cls->pool, index))
            record_resolution(notes, index);
}

static void record_state(ClassNotes *notes, const char *state)
{
    buffer_printf(&recording.facts,
                  "{\"kind\":\"state\",\"class\":%u,\"step\":%" PRIu64 ",\"state\":\"%s\"}\n",
                  recorded_class(notes)->number, recording.step, state);
}

void record_class_state(ClassNotes *notes)
{
    static const char states[][16] = {"loaded", "prepared", "initialising", "erroneous", "initialised"};
    RecordedClass *recorded = recorded_class(notes);
    if (!recorded->static_values)
        enter_method_area(notes, recorded);
    record_state(notes, states[notes->cls->state]);
    record_touch_statics(notes->cls);
}

void record_class_unloaded(ClassNotes *notes)
{
    record_state(notes, "unloaded");
}

/* ---- Static fields ---- */

void record_touch_statics(const Class *cls)
{
    ClassNotes *notes = class_notes_if_any(cls);
    if (!notes || !notes->recorded || !notes->recorded->statics.size || notes->recorded->is_touched)
        return;
    notes->recorded->is_touched = true;
    buffer_append(&touched, &notes, sizeof(ClassNotes *));
}

static void record_statics_of(const ClassNotes *notes, bool all)
{
    RecordedClass *recorded = notes->recorded;
    for (size_t i = 0; notes->cls && i < ITEM_COUNT(Field *, recorded->statics); i++) {
        const Field *field = ITEMS(Field *, recorded->statics)[i];
        char type = field->descriptor->text[0];
        Cell cell = cell_of(type, value_load(class_mirror(notes->cls), field->offset, type));
        if (cell.value.j != (all ? 0 : recorded->static_values[i])) {
            buffer_printf(&recording.line, "\tg:%u:%zu:", recorded->number, i);
            record_value(cell);
            if (cell.type == 'L')
                record_doubt(false);
        }
        recorded->static_values[i] = cell.value.j;
    }
}

void record_statics(bool all)
{
    for (size_t i = 0; i < ITEM_COUNT(ClassNotes *, touched); i++) {
        const ClassNotes *notes = ITEMS(ClassNotes *, touched)[i];
        notes->recorded->is_touched = false;
        record_statics_of(notes, false);
    }
    touched.size = 0;
    for (size_t i = 0; all && i < ITEM_COUNT(ClassNotes *, recording.with_statics); i++)
        record_statics_of(ITEMS(ClassNotes *, recording.with_statics)[i], true);
}

/* ---- Methods ---- */

static uint32_t recorded_source(SourceFile *source)
{
    if (source && !source->number) {
        source->number = ++source_count;
        buffer_printf(&recording.facts, "{\"kind\":\"source\",\"id\":%u,\"text\":", source->number);
        json_text(&recording.facts, source->text.data, source->text.size);
        buffer_printf(&recording.facts, "}\n");
    }
    return source ? source->number : 0;
}

static void json_targets(Buffer *fact, const Bytecode *bytecode)
{
    if (bytecode_has_target(bytecode))
        buffer_printf(fact, ",\"target\":%d", bytecode->target);
    if (opcode_info[bytecode->opcode].operands != OPERANDS_SWITCH)
        return;
    buffer_printf(fact, ",\"cases\":[");
    for (int n = 0; n < bytecode->index; n++)
        if (bytecode_case_target(bytecode, n) != bytecode->target)
            buffer_printf(fact, "%d,", bytecode_case_key(bytecode, n));
    json_end_list(fact);
}

static void json_code(Buffer *fact, const Method *method)
{
    AUTO_BUFFER text = {0};
    buffer_printf(fact, ",\"code\":[");
    for (int bci = 0; bci < method->code_length;) {
        Bytecode bytecode = bytecode_at(method, bci);
        StackEffect effect = bytecode_stack_effect(&bytecode, &method->owner->pool);
        buffer_printf(
            fact,
            "{\"bci\":%d,\"line\":%d,\"op\":\"%s\",\"index\":%d,\"pops\":%d,\"pushes\":%d,\"text\":", bci,
            method_line_number(method, bci), opcode_info[bytecode.opcode].name, bytecode.index, effect.pops,
            effect.pushes);
        bci = print_instruction(&text, method, bci);
        json_printed(fact, &text);
        json_targets(fact, &bytecode);
        buffer_printf(fact, ",\"next\":%d},", bci);
    }
    json_end_list(fact);
}

static void json_handlers(Buffer *fact, const Method *method)
{
    buffer_printf(fact, ",\"handlers\":[");
    for (int row = 0; row < method->handler_count; row++) {
        const ExceptionHandler *handler = &method->handlers[row];
        buffer_printf(fact, "{\"from\":%d,\"to\":%d,\"target\":%d,\"type\":", handler->start_pc,
                      handler->end_pc, handler->handler_pc);
        json_string(fact, handler->catch_type ? pool_symbol(&method->owner->pool, handler->catch_type)->text
                                              : "any");
        buffer_printf(fact, "},");
    }
    json_end_list(fact);
}

static void json_names(Buffer *fact, const Method *method)
{
    buffer_printf(fact, ",\"names\":[");
    AttributeWalk walk = attribute_walk(method->code_attributes);
    for (Bytes table; (table = attribute_next(method->owner, &walk, "LocalVariableTable")).data;) {
        for (int i = 0; i < read_u2(table.data); i++) {
            LocalVariable variable = local_variable_at(table.data, i);
            buffer_printf(fact, "{\"from\":%d,\"to\":%d,\"slot\":%d,\"name\":", variable.start_pc,
                          variable.start_pc + variable.length, variable.slot);
            json_string(fact, pool_symbol(&method->owner->pool, variable.name)->text);
            buffer_printf(fact, ",\"type\":");
            json_text(fact, pool_symbol(&method->owner->pool, variable.type)->text, 1);
            buffer_printf(fact, "},");
        }
    }
    json_end_list(fact);
}

uint32_t recorded_method(MethodNotes *notes)
{
    const Method *method = notes->method;
    if (notes->number || !method)
        return notes->number;
    notes->number = ++method_count;
    AUTO_BUFFER fact = {0};
    buffer_printf(&fact,
                  "{\"kind\":\"method\",\"id\":%u,\"class\":%u,\"native\":%s,\"hidden\":%s,\"locals\":%d,"
                  "\"stack\":%d,\"name\":",
                  notes->number, recorded_class(notes->owner)->number, method->bytecode ? "false" : "true",
                  method->traits & TRAIT_HIDDEN ? "true" : "false", local_count(method), method->max_stack);
    json_string(&fact, notes->name);
    buffer_printf(
        &fact, ",\"static\":%s,\"bridge\":%s,\"descriptor\":", method->flags & ACC_STATIC ? "true" : "false",
        method->flags & ACC_BRIDGE ? "true" : "false");
    json_string(&fact, method->descriptor->text);
    if (notes->is_watched && method->bytecode) {
        const Symbol *file = class_source_file(method->owner);
        buffer_printf(&fact,
                      ",\"source\":%u,\"edited\":%s,\"file\":", recorded_source(class_source(notes->owner)),
                      class_source_is_newer(notes->owner) ? "true" : "false");
        json_string(&fact, file ? file->text : NULL);
        json_code(&fact, method);
        json_handlers(&fact, method);
        json_names(&fact, method);
    }
    end_fact(&fact);
    return notes->number;
}

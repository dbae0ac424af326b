/* annotations.c: walking over annotations (JVMS 4.7.16 to 4.7.22), for those through which the class library
 * talks to the VM, and to renumber their constants.
 *
 * A malformed annotation is no format error, so the walk just ends there. */
#include "cursor.h"
#include "parser.h"

enum { MAX_NESTING = 32 };

static const struct {
    char type[56];
    uint16_t trait;
} vm_annotations[] = {
    {"Ljdk/internal/vm/annotation/ForceInline;", TRAIT_FORCE_INLINE},
    {"Ljdk/internal/vm/annotation/Hidden;", TRAIT_HIDDEN},
    {"Ljdk/internal/vm/annotation/DontInline;", TRAIT_DONT_INLINE},
    {"Ljdk/internal/vm/annotation/ChangesCurrentThread;", TRAIT_DONT_INLINE},
    {"Ljdk/internal/reflect/CallerSensitive;", TRAIT_CALLER_SENSITIVE},
    {"Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", TRAIT_SCOPED},
    {"Ljava/lang/invoke/LambdaForm$Compiled;", TRAIT_LAMBDA_FORM},
};

/* A way through annotations, which may change each constant pool index that it passes. */
typedef struct AnnotationWalk {
    Cursor cursor;
    IndexMap *map; /* Or NULL. */
    void *context;
} AnnotationWalk;

static uint16_t pass_index(AnnotationWalk *walk)
{
    uint8_t *place = (uint8_t *)walk->cursor.at;
    uint16_t index = (uint16_t)take_number(&walk->cursor, 2);
    if (walk->map && walk->cursor.at == place + 2) {
        index = walk->map(index, walk->context);
        place[0] = (uint8_t)(index >> 8);
        place[1] = (uint8_t)index;
    }
    return index;
}

static bool pass_value(AnnotationWalk *walk, int depth);

static bool pass_values(AnnotationWalk *walk, bool named, int depth)
{
    for (uint64_t count = take_number(&walk->cursor, 2); count > 0; count--) {
        if (named)
            pass_index(walk);
        if (depth > MAX_NESTING || !pass_value(walk, depth + 1))
            return false;
    }
    return true;
}

static bool pass_value(AnnotationWalk *walk, int depth)
{
    uint64_t tag = take_number(&walk->cursor, 1);
    if (tag == '[')
        return pass_values(walk, false, depth);
    pass_index(walk);
    if (tag == 'e')
        pass_index(walk);
    return tag == '@' ? pass_values(walk, true, depth) : tag != 0;
}

/* What says where a type annotation belongs. Those within code are not given to the class library. */
static void pass_target(Cursor *cursor)
{
    static const uint8_t sizes[] = {[0x00] = 1, 1, [0x10] = 2, 2, 2, 0, 0, 0, 1, 2};
    uint64_t type = take_number(cursor, 1);
    take_number(cursor, type < sizeof sizes ? sizes[type] : 0);
    for (uint64_t steps = take_number(cursor, 1); steps > 0; steps--)
        take_number(cursor, 2);
}

static bool pass_annotations(AnnotationWalk *walk, bool have_targets)
{
    for (uint64_t count = take_number(&walk->cursor, 2); count > 0; count--) {
        if (have_targets)
            pass_target(&walk->cursor);
        pass_index(walk);
        if (!pass_values(walk, true, 0))
            return false;
    }
    return true;
}

void annotations_map_indexes(const char *attribute, uint8_t *bytes, size_t size, IndexMap *map, void *context)
{
    AnnotationWalk walk = {{bytes, bytes + size, false}, map, context};
    if (strcmp(attribute, "AnnotationDefault") == 0) {
        pass_value(&walk, 0);
        return;
    }
    uint64_t lists = strstr(attribute, "Parameter") ? take_number(&walk.cursor, 1) : 1;
    while (lists-- > 0 && pass_annotations(&walk, strstr(attribute, "Type")))
        continue;
}

static uint16_t trait_of(const Symbol *type)
{
    for (size_t i = 0; i < COUNT_OF(vm_annotations); i++)
        if (strcmp(type->text, vm_annotations[i].type) == 0)
            return vm_annotations[i].trait;
    return 0;
}

uint16_t annotation_traits(const ConstantPool *pool, Bytes annotations)
{
    AnnotationWalk walk = {.cursor = {annotations.data, annotations.data + annotations.size, false}};
    uint16_t traits = 0;
    for (uint64_t count = take_number(&walk.cursor, 2); count > 0; count--) {
        uint16_t type = pass_index(&walk);
        if (type >= pool->count || pool->tags[type] != CONSTANT_Utf8 || !pass_values(&walk, true, 0))
            break;
        traits |= trait_of(pool->entries[type].utf8);
    }
    return traits;
}

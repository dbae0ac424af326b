/* annotations.c: the annotations through which the class library talks to the VM (JVMS 4.7.16).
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

static bool skip_value(Cursor *cursor, int depth);

static bool skip_values(Cursor *cursor, bool named, int depth)
{
    for (uint64_t count = take_number(cursor, 2); count > 0; count--) {
        take_number(cursor, named ? 2 : 0);
        if (depth > MAX_NESTING || !skip_value(cursor, depth + 1))
            return false;
    }
    return true;
}

static bool skip_value(Cursor *cursor, int depth)
{
    uint64_t tag = take_number(cursor, 1);
    if (tag == '[')
        return skip_values(cursor, false, depth);
    take_number(cursor, 2);
    if (tag == 'e')
        take_number(cursor, 2);
    return tag == '@' ? skip_values(cursor, true, depth) : tag != 0;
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
    Cursor cursor = {annotations.data, annotations.data + annotations.size, false};
    uint16_t traits = 0;
    for (uint64_t count = take_number(&cursor, 2); count > 0; count--) {
        uint64_t type = take_number(&cursor, 2);
        if (type >= pool->count || pool->tags[type] != CONSTANT_Utf8 || !skip_values(&cursor, true, 0))
            break;
        traits |= trait_of(pool->entries[type].utf8);
    }
    return traits;
}

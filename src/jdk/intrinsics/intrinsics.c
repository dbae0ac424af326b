/* intrinsics.c: finding a method in methods.h. */
#include "support.h"

#include "cjvm/runtime/options.h"

Intrinsic *const intrinsic_functions[] = {
#define FUNCTION(class_name, name, descriptor, function) intrinsic_##function,
#define ONE_INSTRUCTION(class_name, name, descriptor, op) NULL,
#include "methods.h"
#undef FUNCTION
#undef ONE_INSTRUCTION
};

typedef struct Row {
    const char *text; /* The class, the name and the descriptor, run together. */
    uint8_t class_length, name_length;
    uint16_t op;
} Row;

static const Row rows[] = {
#define ROW(class_name, name, descriptor, op) \
    {class_name name descriptor, sizeof(class_name) - 1, sizeof(name) - 1, op},
#define FUNCTION(class_name, name, descriptor, function) ROW(class_name, name, descriptor, OP_none)
#define ONE_INSTRUCTION(class_name, name, descriptor, op) ROW(class_name, name, descriptor, OP_##op)
#include "methods.h"
};

static bool names(const Row *row, const Method *method)
{
    const Symbol *owner = method->owner->name, *name = method->name;
    return row->class_length == owner->length && row->name_length == name->length &&
           !memcmp(row->text + owner->length, name->text, name->length) &&
           !memcmp(row->text, owner->text, owner->length) &&
           text_starts_with(method->descriptor->text, row->text + owner->length + name->length);
}

/* Rows are chained by the lengths of their names, so no text is hashed. Links are indexes plus one. */
static uint16_t first_rows[256], next_rows[COUNT_OF(rows)];

static uint16_t *chain_of(size_t class_length, size_t name_length)
{
    return &first_rows[(class_length * 23 + name_length) % COUNT_OF(first_rows)];
}

static void chain_rows(void)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        uint16_t *first = chain_of(rows[i].class_length, rows[i].name_length);
        next_rows[i] = *first;
        *first = (uint16_t)(i + 1);
    }
}

static size_t find_row(const Method *method)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, chain_rows);
    size_t link = *chain_of(method->owner->name->length, method->name->length);
    while (link && !names(&rows[link - 1], method))
        link = next_rows[link - 1];
    return link ? link - 1 : COUNT_OF(rows);
}

/* The method's row, or COUNT_OF(rows). */
static size_t row_of(Method *method)
{
    if (options.literal || method->owner->loader != vm->boot_loader || method->traits & TRAIT_WATCHED)
        return COUNT_OF(rows);
    size_t known = atomic_load_explicit(&method->intrinsic, memory_order_relaxed);
    if (known)
        return known - 1;
    size_t i = find_row(method);
    atomic_store_explicit(&method->intrinsic, (uint16_t)(i + 1), memory_order_relaxed);
    return i;
}

int intrinsic_function_of(Method *method)
{
    size_t i = row_of(method);
    return i < COUNT_OF(rows) && intrinsic_functions[i] ? (int)i : NO_INTRINSIC;
}

Op intrinsic_instruction_of(Method *method)
{
    size_t i = row_of(method);
    return i < COUNT_OF(rows) ? rows[i].op : OP_none;
}

/* registry.c: every stand-in, and whether it is on.
 *
 * One is on only while the fingerprint of its basis (see guard.h) is among those in fingerprints.inc. That is
 * judged when it is first wanted. A snapshot holds the verdicts of all, so a run from it judges nothing, and
 * a cold boot of the same library borrows them. */
#include "guard.h"
#include "intrinsics/joining.h"

#include "cjvm/runtime/options.h"

#include <inttypes.h>
#include <stdio.h>

/* ---- The rows ---- */

typedef enum RowKind {
    ROW_STAND_IN,  /* A family that stands or falls as one. */
    ROW_FAMILY,    /* The heading of the intrinsics that follow. */
    ROW_INTRINSIC, /* Or, with no name, all the methods of a class. */
} RowKind;

typedef struct StandInRow {
    /* Run together: an intrinsic's class, name and descriptor; or a family's name and its basis's words. */
    const char *text;
    uint8_t class_length, name_length;
    uint8_t kind, instruction; /* RowKind, IntrinsicInstruction */
} StandInRow;

static const StandInRow rows[] = {
#define ROW(class_name, name, rest, kind, instruction) \
    {class_name name rest, sizeof(class_name) - 1, sizeof(name) - 1, kind, instruction},
#define STAND_IN(name, basis) [STAND_IN_##name] = ROW("", #name, basis, ROW_STAND_IN, 0)
#define FAMILY(name, basis) ROW("", #name, basis, ROW_FAMILY, 0)
#define WHOLE_CLASS(class_name) ROW(class_name, "", "", ROW_INTRINSIC, 0)
#define FUNCTION(class_name, name, descriptor, function) ROW(class_name, name, descriptor, ROW_INTRINSIC, 0)
#define ONE_INSTRUCTION(class_name, name, descriptor, op) \
    ROW(class_name, name, descriptor, ROW_INTRINSIC, INTRINSIC_##op)
#include "stand_ins/list.h"

#include "intrinsics/methods.h"
#undef STAND_IN
#undef FAMILY
#undef WHOLE_CLASS
#undef FUNCTION
#undef ONE_INSTRUCTION
};

/* String.joinPieces has no Java to replace. Only the code that a stand-in has written calls it. */
enum { ROW_COUNT = COUNT_OF(rows), JOIN_PIECES = ROW_COUNT, NO_ROW };

Intrinsic *const intrinsic_functions[] = {
#define STAND_IN(name, basis) NULL,
#define FAMILY(name, basis) NULL,
#define WHOLE_CLASS(class_name) NULL,
#define FUNCTION(class_name, name, descriptor, function) intrinsic_##function,
#define ONE_INSTRUCTION(class_name, name, descriptor, op) NULL,
#include "stand_ins/list.h"

#include "intrinsics/methods.h"
    [JOIN_PIECES] = intrinsic_join_pieces,
    [NO_ROW] = NULL,
};

static const char *rest_of(const StandInRow *row)
{
    return row->text + row->class_length + row->name_length;
}

static const StandInRow *family_of(const StandInRow *row)
{
    while (row->kind == ROW_INTRINSIC)
        row--;
    return row;
}

static Basis basis_of(const StandInRow *row)
{
    if (row->kind != ROW_INTRINSIC)
        return (Basis){.words = rest_of(row)};
    return (Basis){symbol_intern(row->text, row->class_length),
                   symbol_intern(row->text + row->class_length, row->name_length), rest_of(row),
                   rest_of(family_of(row))};
}

/* ---- Judging ---- */

typedef enum Verdict {
    UNJUDGED,
    OFF,
    ON,
    ON_PREVIEW, /* On, unless a transformer changes a class of its basis that is still to be loaded. */
} Verdict;

static_assert(ROW_COUNT <= (int)STAND_IN_LIMIT, "a verdict for each row");

static const uint64_t checked_fingerprints[] = {
#include "fingerprints.inc"
};

static atomic_bool transformers_are_expected;

static bool is_checked(uint64_t fingerprint)
{
    for (size_t i = 0; i < COUNT_OF(checked_fingerprints); i++)
        if (checked_fingerprints[i] == fingerprint)
            return true;
    return false;
}

/* Sets `name` to each name in -XX:DisableStandIns. It ends with a comma, or with the text. */
#define EACH_DISABLED(name) \
    for (const char *name = options.disabled_stand_ins; name && *name; \
         name += strcspn(name, ","), name += *name == ',')

static bool is_called(const StandInRow *family, const char *name)
{
    return strcspn(name, ",") == family->name_length && !memcmp(name, family->text, family->name_length);
}

bool stand_ins_check_options(char **error)
{
    EACH_DISABLED (name) {
        bool is_known = false;
        for (const StandInRow *row = rows; row < rows + ROW_COUNT; row++)
            is_known |= row->kind != ROW_INTRINSIC && is_called(row, name);
        if (!is_known) {
            *error = checked_format(
                "There is no family of stand-ins called '%.*s'. -XX:+PrintStandIns lists them.",
                (int)strcspn(name, ","), name);
            return false;
        }
    }
    return true;
}

static bool is_wanted(const StandInRow *row)
{
    EACH_DISABLED (name)
        if (is_called(family_of(row), name))
            return false;
    return options.use_stand_ins;
}

/* For a row that this process has judged ON_PREVIEW: one of the classes that were not loaded. */
static _Atomic(const Symbol *) previewed[ROW_COUNT];

static Verdict judge(size_t i)
{
    Basis basis = basis_of(&rows[i]);
    Fingerprint fingerprint = is_wanted(&rows[i]) ? fingerprint_of(&basis) : (Fingerprint){0};
    Verdict verdict = !is_checked(fingerprint.hash) ? OFF : fingerprint.previewed ? ON_PREVIEW : ON;
    previewed[i] = fingerprint.previewed;
    vm->verdicts[i] = verdict;
    return verdict;
}

/* The verdicts of a snapshot of this library. NULL if there is none, or once an agent has changed a class. */
static _Atomic(const uint8_t *) borrowed;

void jdk_trust_library(const uint8_t verdicts[STAND_IN_LIMIT])
{
    borrowed = verdicts;
}

bool library_is_trusted(void)
{
    return borrowed && !transformers_are_expected;
}

/* A borrowed verdict does not tell which classes this run has loaded, so it counts as one on a preview. */
static Verdict first_verdict(size_t i)
{
    const uint8_t *verdicts = borrowed;
    if (!verdicts || transformers_are_expected)
        return judge(i);
    Verdict verdict = verdicts[i] != OFF && is_wanted(&rows[i]) ? ON_PREVIEW : OFF;
    vm->verdicts[i] = verdict;
    return verdict;
}

/* Loading the basis runs an agent's transformer, whose own code may want the same stand-in. If the Java ran
 * then, it would need the very class that is being loaded. */
static _Thread_local bool is_loading_basis;

static bool load_for_judging(Thread *thread, const Symbol *name)
{
    is_loading_basis = true;
    bool loaded = class_try_load(thread, vm->boot_loader, name);
    is_loading_basis = false;
    thread->exception = NULL; /* The Java will meet it again, if it needs the class. */
    return loaded;
}

/* Judges a row by loaded classes alone. With a NULL thread it is off for as long as one is not loaded. */
static bool is_on_when_loaded(Thread *thread, size_t i)
{
    Verdict verdict = ON_PREVIEW;
    while (verdict == ON_PREVIEW) {
        const Symbol *name = previewed[i];
        if (name && !class_find_loaded(vm->boot_loader, name) && !(thread && load_for_judging(thread, name)))
            return false;
        verdict = judge(i);
    }
    return verdict == ON;
}

static bool row_is_on(Thread *thread, size_t i)
{
    Verdict verdict = vm->verdicts[i];
    if (verdict == UNJUDGED)
        verdict = first_verdict(i);
    if (verdict == ON_PREVIEW && transformers_are_expected && !(thread && is_loading_basis))
        return is_on_when_loaded(thread, i);
    return verdict != OFF;
}

bool stand_in_is_on(Thread *thread, StandIn stand_in)
{
    return row_is_on(thread, stand_in);
}

bool class_stand_in_is_on(const Class *cls)
{
    for (size_t i = 0; i < ROW_COUNT; i++)
        if (!rows[i].name_length && !strcmp(rows[i].text, cls->name->text))
            return row_is_on(NULL, i);
    return false;
}

void stand_ins_judge_all(uint8_t verdicts[STAND_IN_LIMIT])
{
    for (size_t i = 0; i < ROW_COUNT; i++)
        verdicts[i] = rows[i].kind == ROW_FAMILY ? OFF : judge(i);
}

void stand_ins_load_bases(Thread *thread)
{
    for (size_t i = 0; i < ROW_COUNT; i++)
        if (vm->verdicts[i] == ON_PREVIEW)
            is_on_when_loaded(thread, i);
}

static bool rests_on_any(const StandInRow *row, Class *const *classes, size_t count)
{
    Basis basis = basis_of(row);
    for (size_t i = 0; i < count; i++)
        if (basis_covers(&basis, classes[i]->name))
            return true;
    return false;
}

bool jdk_classes_changed(Class *const *classes, size_t count)
{
    borrowed = NULL;
    bool turned_off = false;
    for (size_t i = 0; i < ROW_COUNT; i++) {
        Verdict before = vm->verdicts[i];
        if (before != UNJUDGED && rows[i].kind != ROW_FAMILY && rests_on_any(&rows[i], classes, count))
            turned_off |= judge(i) == OFF && before != OFF;
    }
    return turned_off;
}

bool jdk_expect_transformers(void)
{
    if (atomic_exchange(&transformers_are_expected, true) || !vm)
        return false;
    for (size_t i = 0; i < ROW_COUNT; i++)
        if (vm->verdicts[i] == ON_PREVIEW)
            return true;
    return false;
}

void stand_ins_print(void)
{
    for (const StandInRow *row = rows; row < rows + ROW_COUNT; row++) {
        if (row->kind == ROW_FAMILY)
            continue;
        Basis basis = basis_of(row);
        uint64_t hash = fingerprint_of(&basis).hash;
        const char *state = !hash ? "absent" : !is_checked(hash) ? "unknown" : is_wanted(row) ? "on" : "off";
        printf("%-7s 0x%016" PRIx64 " %.*s", state, hash, family_of(row)->name_length, family_of(row)->text);
        if (basis.owner)
            printf(" %s.%s%s", basis.owner->text, basis.name->text, basis.descriptor);
        putchar('\n');
    }
    fflush(stdout);
}

/* ---- Finding a method's intrinsic ---- */

static bool names(const StandInRow *row, const Method *method)
{
    const Symbol *owner = method->owner->name, *name = method->name;
    return row->class_length == owner->length && row->name_length == name->length &&
           !memcmp(row->text + owner->length, name->text, name->length) &&
           !memcmp(row->text, owner->text, owner->length) &&
           text_starts_with(method->descriptor->text, rest_of(row));
}

/* Rows are chained by the lengths of their names, so no text is hashed. Links are indexes plus one. */
static uint16_t first_rows[256], next_rows[ROW_COUNT];

static uint16_t *chain_of(size_t class_length, size_t name_length)
{
    return &first_rows[(class_length * 23 + name_length) % COUNT_OF(first_rows)];
}

static void chain_rows(void)
{
    for (size_t i = 0; i < ROW_COUNT; i++) {
        uint16_t *first = chain_of(rows[i].class_length, rows[i].name_length);
        next_rows[i] = *first;
        *first = (uint16_t)(i + 1);
    }
}

static size_t find_row(const Method *method)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (method->owner == vm->known.string_class && method->name == SYMBOL("joinPieces"))
        return JOIN_PIECES;
    pthread_once(&once, chain_rows);
    size_t link = *chain_of(method->owner->name->length, method->name->length);
    while (link && !names(&rows[link - 1], method))
        link = next_rows[link - 1];
    return link ? link - 1 : NO_ROW;
}

/* The method's row if that is on, or else NO_ROW. */
static size_t row_of(Method *method)
{
    if (options.literal || method->owner->loader != vm->boot_loader || method->traits & TRAIT_WATCHED)
        return NO_ROW;
    size_t link = atomic_load_explicit(&method->intrinsic, memory_order_relaxed);
    if (!link) {
        link = find_row(method) + 1;
        atomic_store_explicit(&method->intrinsic, (uint16_t)link, memory_order_relaxed);
    }
    size_t i = link - 1;
    return i >= ROW_COUNT || row_is_on(NULL, i) ? i : NO_ROW;
}

int intrinsic_function_of(Method *method)
{
    size_t i = row_of(method);
    return intrinsic_functions[i] ? (int)i : NO_INTRINSIC;
}

IntrinsicInstruction intrinsic_instruction_of(Method *method)
{
    size_t i = row_of(method);
    return i < ROW_COUNT ? rows[i].instruction : INTRINSIC_none;
}

/* records.c: what ObjectMethods does: the equals, hashCode and toString of a record.
 * The static arguments are the class, the names of the components, and a getter for each. */
#include "sites.h"

enum { FIRST_GETTER = 2 };

typedef struct Record {
    Class *cls;
    const char *names; /* With semicolons between them. */
    int count;
    Field *fields[MAX_CONCATENATED_SLOTS];
} Record;

static bool read_record(Thread *thread, const DynamicSite *site, Record *record)
{
    Class *host = site->host;
    int cls = site_argument(site, 0, CONSTANT_Class), names = site_argument(site, 1, CONSTANT_String);
    if (!cls || !names || resolve_class(thread, host, cls) != host)
        return false;
    record->cls = host;
    record->names = pool_symbol(&host->pool, names)->text;
    record->count = site->bootstrap.argument_count - FIRST_GETTER;
    for (int i = 0, slots = 0; i < record->count; i++) {
        int getter = site_argument(site, FIRST_GETTER + i, CONSTANT_MethodHandle);
        Class *named = NULL;
        if (!getter || host->pool.entries[getter].first != REF_getField)
            return false;
        Field *field = resolve_handle_member(thread, host, getter, &named);
        if (!field || named != host || field->flags & ACC_STATIC ||
            (slots += type_slots(field->descriptor->text[0])) > MAX_CONCATENATED_SLOTS)
            return false;
        record->fields[i] = field;
    }
    return true;
}

static char load_component(Assembler *a, int slot, Field *field)
{
    asm_load(a, 'L', slot);
    asm_field(a, field, false);
    return field->descriptor->text[0];
}

static void write_hash_code(Assembler *a, const Record *record)
{
    asm_int(a, 0);
    for (int i = 0; i < record->count; i++) {
        asm_int(a, 31);
        asm_op(a, BC_imul);
        char type = load_component(a, 0, record->fields[i]);
        if (type_is_reference(type))
            asm_call_named(a, BC_invokestatic, "java/util/Objects", "hashCode", "(" OBJECT_TYPE ")I");
        else if (strchr("ZJFD", type))
            asm_call_named(a, BC_invokestatic, wrapper_name(type), "hashCode",
                           (char[]){'(', type, ')', 'I', '\0'});
        asm_op(a, BC_iadd);
    }
    asm_return(a, 'I');
}

/* Jumps unless the two values on the stack are equal. */
static void write_comparison(Assembler *a, char type, AsmLabel *unequal)
{
    if (type_is_reference(type)) {
        asm_call_named(a, BC_invokestatic, "java/util/Objects", "equals", "(" OBJECT_TYPE OBJECT_TYPE ")Z");
        asm_jump(a, BC_ifeq, unequal);
    } else if (type == 'F' || type == 'D') {
        asm_call_named(a, BC_invokestatic, wrapper_name(type), "compare", type == 'F' ? "(FF)I" : "(DD)I");
        asm_jump(a, BC_ifne, unequal);
    } else if (type == 'J') {
        asm_op(a, BC_lcmp);
        asm_jump(a, BC_ifne, unequal);
    } else {
        asm_jump(a, BC_if_icmpne, unequal);
    }
}

/* The library compares the last component first, and a component's own equals can tell. */
static void write_equals(Assembler *a, const Record *record)
{
    AsmLabel equal = {0}, unequal = {0};
    asm_load(a, 'L', 0);
    asm_load(a, 'L', 1);
    asm_jump(a, BC_if_acmpeq, &equal);
    asm_require_instance(a, 1, record->cls, &unequal);
    for (int i = record->count - 1; i >= 0; i--) {
        load_component(a, 0, record->fields[i]);
        write_comparison(a, load_component(a, 1, record->fields[i]), &unequal);
    }
    asm_place(a, &equal);
    asm_int(a, true);
    asm_return(a, 'Z');
    asm_place(a, &unequal);
    asm_int(a, false);
    asm_return(a, 'Z');
}

static bool names_fit(const Record *record)
{
    const char *names = record->names;
    int count = 0;
    for (; *names && *names != ';'; count++) {
        names += strcspn(names, ";");
        names += *names == ';';
    }
    return !*names && count == record->count;
}

static bool write_to_string(Assembler *a, const Record *record)
{
    const Object *simple_name = CALL(a->thread, JAVA_LANG(Class), "getSimpleName", "()" STRING_TYPE,
                                     OBJECT_VALUE(class_mirror(record->cls)))
                                    .l;
    if (!simple_name)
        return false;
    AUTO_FREE char *text = string_to_utf8(simple_name);
    Concatenation c = concatenation_begin(a);
    concatenation_add_text(&c, text, strlen(text));
    concatenation_add_text(&c, "[", 1);
    const char *name = record->names;
    for (int i = 0; i < record->count; i++) {
        size_t length = strcspn(name, ";");
        concatenation_add_text(&c, ", ", i > 0 ? 2 : 0);
        concatenation_add_text(&c, name, length);
        concatenation_add_text(&c, "=", 1);
        load_component(a, 0, record->fields[i]);
        concatenation_add_value(&c, record->fields[i]->descriptor->text);
        name += length + 1;
    }
    concatenation_add_text(&c, "]", 1);
    concatenation_end(&c);
    asm_return(a, 'L');
    return true;
}

/* Whether the site has that name, and a descriptor of the record's class and then `rest`. */
static bool site_is(const DynamicSite *site, const char *name, const char *rest)
{
    if (strcmp(site->name->text, name) != 0)
        return false;
    AUTO_FREE char *descriptor = checked_format("(L%s;%s", site->host->name->text, rest);
    return strcmp(site->descriptor->text, descriptor) == 0;
}

Method *link_record_method(Thread *thread, const DynamicSite *site)
{
    Record record;
    if (!read_record(thread, site, &record))
        return NULL;
    AUTO_ASSEMBLER a = assembler_begin(thread, site->host, "$$Record");
    asm_begin_method(&a, ACC_STATIC, site->name->text, site->descriptor->text);
    if (site_is(site, "hashCode", ")I"))
        write_hash_code(&a, &record);
    else if (site_is(site, "equals", OBJECT_TYPE ")Z"))
        write_equals(&a, &record);
    else if (!site_is(site, "toString", ")" STRING_TYPE) || !names_fit(&record) ||
             !write_to_string(&a, &record))
        return NULL;
    return assembler_define_target(&a);
}

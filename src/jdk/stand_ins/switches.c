/* switches.c: what SwitchBootstraps does.
 *
 * A site takes the selector and the number of the label to start at, since a guard that fails sends the
 * search on. It gives the number of the first label that matches, the number of labels if none does, or
 * -1 for null. */
#include "sites.h"

enum { SELECTOR_SLOT, RESTART_SLOT };

static bool class_is_enum(const Class *cls)
{
    return cls->flags & ACC_ENUM && cls->super->name == SYMBOL(JAVA_LANG(Enum));
}

/* Each of these tests goes on if the selector matches, and otherwise jumps to `next`. */

/* Tests the selector or, given an enum class, the selector's name. */
static void test_text(Assembler *a, const Symbol *text, Class *enum_class, AsmLabel *next)
{
    if (enum_class)
        asm_require_instance(a, SELECTOR_SLOT, enum_class, next);
    asm_text(a, text->text);
    asm_load(a, 'L', SELECTOR_SLOT);
    if (enum_class)
        asm_call_named(a, BC_invokevirtual, JAVA_LANG(Enum), "name", "()" STRING_TYPE);
    asm_call_named(a, BC_invokevirtual, JAVA_LANG(String), "equals", "(" OBJECT_TYPE ")Z");
    asm_jump(a, BC_ifeq, next);
}

static void unbox_selector(Assembler *a, const char *box, char type, AsmLabel *otherwise)
{
    asm_load(a, 'L', SELECTOR_SLOT);
    asm_type_named(a, BC_instanceof, box);
    asm_jump(a, BC_ifeq, otherwise);
    asm_load(a, 'L', SELECTOR_SLOT);
    asm_unbox(a, box, type);
}

static void test_integer(Assembler *a, int32_t value, AsmLabel *next)
{
    AsmLabel no_number = {0}, unboxed = {0};
    unbox_selector(a, JAVA_LANG(Number), 'I', &no_number);
    asm_jump(a, BC_goto, &unboxed);
    asm_place(a, &no_number);
    unbox_selector(a, JAVA_LANG(Character), 'C', next);
    asm_place(a, &unboxed);
    asm_int(a, value);
    asm_jump(a, BC_if_icmpne, next);
}

/* A Dynamic entry that stands for the call `owner.of(..., text)`, with that many arguments. Returns the
 * text, and the entry of the first argument; or NULL. */
static const Symbol *read_descriptor_call(Class *host, int index, const char *owner, int count, int *first)
{
    const ConstantPool *pool = &host->pool;
    if (pool->tags[index] != CONSTANT_Dynamic)
        return NULL;
    Bootstrap bootstrap = bootstrap_of(host, index);
    if (bootstrap.argument_count != 1 + count ||
        !handle_names(pool, bootstrap.method, "java/lang/invoke/ConstantBootstraps", "invoke") ||
        !handle_names(pool, bootstrap_argument(&bootstrap, 0), owner, "of"))
        return NULL;
    *first = bootstrap_argument(&bootstrap, 1);
    int last = bootstrap_argument(&bootstrap, count);
    return pool->tags[last] == CONSTANT_String ? pool_symbol(pool, last) : NULL;
}

/* The label is EnumDesc.of(ClassDesc.of("p.Colour"), "RED"). */
static bool test_enum_descriptor(Assembler *a, int index, AsmLabel *next)
{
    const Symbol *constant = read_descriptor_call(a->host, index, "java/lang/Enum$EnumDesc", 2, &index);
    const Symbol *binary_name =
        constant ? read_descriptor_call(a->host, index, "java/lang/constant/ClassDesc", 1, &index) : NULL;
    if (!binary_name || strpbrk(binary_name->text, "/["))
        return false;
    AUTO_FREE char *name = text_replace(checked_format("%s", binary_name->text), '.', '/');
    Class *cls =
        class_name_is_valid(name, strlen(name))
            ? class_load(a->thread, a->host->loader, symbol_held_by(a->host->loader, name, strlen(name)))
            : NULL;
    if (!cls || !class_is_enum(cls) || !class_check_access(a->thread, a->host, cls))
        return false;
    test_text(a, constant, cls, next);
    return true;
}

static bool test_label(Assembler *a, int index, Class *enum_class, AsmLabel *next)
{
    const ConstantPool *pool = &a->host->pool;
    if (pool->tags[index] == CONSTANT_Class) {
        Class *cls = resolve_class(a->thread, a->host, index);
        if (!cls || (enum_class && cls != enum_class))
            return false;
        asm_require_instance(a, SELECTOR_SLOT, cls, next);
    } else if (pool->tags[index] == CONSTANT_String) {
        test_text(a, pool_symbol(pool, index), enum_class, next);
    } else if (pool->tags[index] == CONSTANT_Integer && !enum_class) {
        test_integer(a, pool->entries[index].number.i, next);
    } else {
        return !enum_class && test_enum_descriptor(a, index, next);
    }
    return true;
}

static Method *write_switch(Thread *thread, const DynamicSite *site, Class *enum_class)
{
    int count = site->bootstrap.argument_count;
    AUTO_ASSEMBLER a = assembler_begin(thread, site->host, "$$Switch");
    asm_begin_method(&a, ACC_STATIC, "select", site->descriptor->text);
    AsmLabel is_null = {0};
    asm_load(&a, 'L', SELECTOR_SLOT);
    asm_jump(&a, BC_ifnull, &is_null);
    asm_load(&a, 'I', RESTART_SLOT);
    int table = asm_switch(&a, count + 1);
    for (int i = 0; i <= count; i++) {
        AsmLabel next = {0};
        asm_place_case(&a, table, i);
        if (i < count && !test_label(&a, bootstrap_argument(&site->bootstrap, i), enum_class, &next))
            return NULL;
        asm_int(&a, i);
        asm_return(&a, 'I');
        asm_place(&a, &next);
    }
    asm_place_case(&a, table, -1);
    asm_place(&a, &is_null);
    asm_load(&a, 'I', RESTART_SLOT);
    asm_int(&a, count + 1);
    asm_call_named(&a, BC_invokestatic, "java/util/Objects", "checkIndex", "(II)I");
    asm_discard(&a, 'I');
    asm_int(&a, -1);
    asm_return(&a, 'I');
    return assembler_define_target(&a);
}

/* The class of the selector, if the site has the type (reference, int)int. */
static Class *selector_class(Thread *thread, const DynamicSite *site)
{
    const char *selector = site->descriptor->text + 1;
    if (!type_is_reference(*selector) || strcmp(descriptor_skip(selector), "I)I") != 0)
        return NULL;
    Class *cls = class_load_type(thread, site->host->loader, selector);
    return cls && class_check_access(thread, site->host, cls) ? cls : NULL;
}

Method *link_type_switch(Thread *thread, const DynamicSite *site)
{
    return selector_class(thread, site) ? write_switch(thread, site, NULL) : NULL;
}

Method *link_enum_switch(Thread *thread, const DynamicSite *site)
{
    Class *cls = selector_class(thread, site);
    return cls && class_is_enum(cls) ? write_switch(thread, site, cls) : NULL;
}

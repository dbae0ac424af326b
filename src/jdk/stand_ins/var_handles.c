/* var_handles.c: calls of a VarHandle's access modes, without the class library's chain of adapters.
 *
 * A site is written for the handle that it first meets, and passes whatever it was not written for to the
 * next level, by making the same call again from its own code.
 *
 * 1. For one handle, taken from a static final field: checks the arguments and does the Unsafe operation.
 * 2. For any handle of one class: calls the static method in which that class implements the mode.
 * 3. For all others: the adapter that the class library links.
 *
 * So every exception is thrown by the library's own code. */
#include "../guard.h"
#include "sites.h"

#include <stdio.h>

#define UNSAFE "jdk/internal/misc/Unsafe"

enum { HANDLE_SLOT, HOLDER_SLOT, INDEX_SLOT };

typedef struct Access {
    Method *mode;             /* VarHandle.get, VarHandle.compareAndSet ... */
    const Symbol *descriptor; /* The site's. */
    Signature signature;
    Method *implementation; /* Or NULL, if the handle needs conversions or is of an unusual kind. */
} Access;

/* Where a handle's variable is. */
typedef struct Variable {
    enum { IN_STATIC_FIELD, IN_INSTANCE_FIELD, IN_ELEMENT, IN_BYTES } place;
    int coordinates; /* How many arguments come before the values. */
    char type;
    Class *holder; /* Of the first coordinate. */
    Class *cls;    /* Of the values, if they are references. */
} Variable;

static char erased_type(const char *type)
{
    return (char)(type_is_reference(*type) ? 'L' : *type);
}

/* Whether the site's types differ from those of the method only in which references they name. */
static bool types_agree(const Access *access, const Method *method)
{
    const char *own = descriptor_skip(method->descriptor->text + 1), *given = access->descriptor->text + 1;
    for (; *own != ')' && *given != ')'; own = descriptor_skip(own), given = descriptor_skip(given))
        if (erased_type(own) != erased_type(given))
            return false;
    bool may_drop_result = access->mode->return_type == 'L' && given[1] == 'V';
    return *own == *given && (method->return_type == erased_type(given + 1) || may_drop_result);
}

static Method *find_implementation(const Access *access, const Object *handle)
{
    Class *cls = class_of(handle);
    if (named_value(named_value(handle, "vform").l, "implClass").l != class_mirror(cls))
        return NULL;
    Method *method = NULL;
    for (; !method && cls != access->mode->owner; cls = cls->super)
        method = class_declared_method(cls, access->mode->name, NULL);
    return method && method->flags & ACC_STATIC && types_agree(access, method) ? method : NULL;
}

/* Returns a value of the type that the access produced, as the site wants it. */
static void write_return(Assembler *a, const Access *access, const Class *known)
{
    Class *wanted = access->signature.result;
    if (wanted->type == 'V')
        asm_discard(a, access->implementation->return_type);
    else if (!class_is_primitive(wanted) && !class_is_subtype(known, wanted))
        asm_cast(a, wanted);
    asm_return(a, wanted->type);
}

static Method *end_with_next_level(Assembler *a, const Access *access, AsmLabel *next_level)
{
    asm_place(a, next_level);
    asm_load(a, 'L', HANDLE_SLOT);
    asm_load_parameters(a, access->descriptor->text, HANDLE_SLOT + 1);
    asm_invoke(a, BC_invokevirtual, access->mode->owner, access->mode, access->descriptor);
    asm_return(a, access->signature.result->type);
    return assembler_define_target(a);
}

/* ---- Level 1 ---- */

/* The library has a class of handle for each place and type. Of a view of bytes, only get and set
 * are written here. */
static bool find_variable(const Access *access, const Object *handle, Variable *variable)
{
    const char *name = class_of(handle)->name->text;
    const Method *get = NULL;
    for (const Class *cls = class_of(handle); !get; cls = cls->super)
        get = class_declared_method(cls, SYMBOL("get"), NULL);
    char type = get->return_type;
    if (strstr(name, "$FieldStatic"))
        *variable = (Variable){IN_STATIC_FIELD, 0, type, NULL, NULL};
    else if (strstr(name, "$FieldInstance"))
        *variable = (Variable){IN_INSTANCE_FIELD, 1, type, named_class(handle, "receiverType"), NULL};
    else if (text_ends_with(name, "$Array"))
        *variable = (Variable){
            IN_ELEMENT, 2, type,
            type == 'L' ? named_class(handle, "arrayType") : class_of_primitive(type)->array_class, NULL};
    else if (text_ends_with(name, "$ArrayHandle") && strlen(access->mode->name->text) == strlen("get"))
        *variable = (Variable){IN_BYTES, 2, type, vm->known.byte_array, NULL};
    else
        return false;
    if (type == 'L')
        variable->cls =
            variable->place == IN_ELEMENT ? variable->holder->component : named_class(handle, "fieldType");
    return true;
}

/* Unsafe's name for an access mode: "getAndAddAcquire" on an int is getAndAddInt. Unsafe implements the
 * weaker orders of its atomic updates by the strongest, so that is called directly. */
static const Symbol *operation_name(const Access *access, const Variable *variable)
{
    static const char orders[][9] = {"Volatile", "Opaque", "Acquire", "Release", "Plain", ""};
    const char *mode = access->mode->name->text, *order = orders[0];
    for (size_t i = 1; !text_ends_with(mode, order); i++)
        order = orders[i];
    int stem = (int)(strlen(mode) - strlen(order));
    if (variable->place == IN_BYTES) {
        order = "Unaligned";
    } else if (stem > (int)strlen("get")) {
        order = "";
        if (text_starts_with(mode, "weak"))
            stem = (int)strlen(mode = "compareAndSet");
    }
    const char *type = variable->type == 'L' ? "reference" : class_of_primitive(variable->type)->name->text;
    char name[64];
    snprintf(name, sizeof name, "%.*s%c%s%s", stem, *mode == 's' ? "put" : mode, type[0] - 'a' + 'A',
             type + 1, order);
    return symbol_of(name);
}

/* It takes an object and an offset in place of the handle and the coordinates. NULL if Unsafe has none. */
static Method *find_operation(const Access *access, const Variable *variable, const Class *unsafe)
{
    const char *values = access->implementation->descriptor->text + 1;
    for (int i = 0; i <= variable->coordinates; i++)
        values = descriptor_skip(values);
    const char *end = strchr(values, ')');
    AUTO_FREE char *descriptor = checked_format("(" OBJECT_TYPE "J%.*s%s%s", (int)(end - values), values,
                                                variable->place == IN_BYTES ? "Z" : "", end);
    return class_declared_method(unsafe, operation_name(access, variable), symbol_of(descriptor));
}

/* The verifier vouches for an argument's declared class, but not for an interface. */
static bool is_surely_a(const Class *declared, const Class *cls)
{
    return !class_is_interface(class_element(cls)) && class_is_subtype(declared, cls);
}

static void check_index(Assembler *a, const Variable *variable, AsmLabel *otherwise)
{
    asm_load(a, 'I', INDEX_SLOT);
    asm_jump(a, BC_iflt, otherwise);
    asm_load(a, 'I', INDEX_SLOT);
    asm_load(a, 'L', HOLDER_SLOT);
    asm_op(a, BC_arraylength);
    if (variable->place == IN_BYTES) {
        asm_int(a, (1 << class_of_primitive(variable->type)->array_class->element_shift) - 1);
        asm_op(a, BC_isub);
    }
    asm_jump(a, BC_if_icmpge, otherwise);
}

static void check_arguments(Assembler *a, const Access *access, const Variable *variable, AsmLabel *otherwise)
{
    const Signature *site = &access->signature;
    if (variable->holder && is_surely_a(site->parameters[0], variable->holder)) {
        asm_load(a, 'L', HOLDER_SLOT);
        asm_jump(a, BC_ifnull, otherwise);
    } else if (variable->holder) {
        asm_require_instance(a, HOLDER_SLOT, variable->holder, otherwise);
    }
    if (variable->coordinates == 2)
        check_index(a, variable, otherwise);
    if (variable->type != 'L')
        return;
    /* An array of a subclass would take fewer values. */
    if (variable->place == IN_ELEMENT && site->count > variable->coordinates) {
        asm_load(a, 'L', HOLDER_SLOT);
        asm_call_named(a, BC_invokevirtual, JAVA_LANG(Object), "getClass", "()Ljava/lang/Class;");
        asm_object(a, class_mirror(variable->holder));
        asm_jump(a, BC_if_acmpne, otherwise);
    }
    for (int i = variable->coordinates; i < site->count; i++) {
        if (is_surely_a(site->parameters[i], variable->cls))
            continue;
        AsmLabel is_null = {0};
        asm_load(a, 'L', 1 + i);
        asm_jump(a, BC_ifnull, &is_null);
        asm_require_instance(a, 1 + i, variable->cls, otherwise);
        asm_place(a, &is_null);
    }
}

/* Pushes the object and the offset in it. */
static void write_address(Assembler *a, const Variable *variable, const Object *handle)
{
    if (variable->place == IN_STATIC_FIELD)
        asm_object(a, named_value(handle, "base").l);
    else
        asm_load(a, 'L', HOLDER_SLOT);
    if (variable->coordinates < 2) {
        asm_constant(a, 'J', named_value(handle, "fieldOffset"));
        return;
    }
    asm_load(a, 'I', INDEX_SLOT);
    asm_op(a, BC_i2l);
    if (variable->holder->element_shift) {
        asm_int(a, variable->holder->element_shift);
        asm_op(a, BC_lshl);
    }
    asm_constant(a, 'J', LONG_VALUE(sizeof(Array)));
    asm_op(a, BC_ladd);
}

/* Whether the site has the very type of the access mode, as a handle with invoke-exact behaviour demands. */
static bool has_exact_type(const Access *access, const Variable *variable)
{
    const Signature *site = &access->signature;
    const Class *value = variable->type == 'L' ? variable->cls : class_of_primitive(variable->type);
    for (int i = variable->coordinates; i < site->count; i++)
        if (site->parameters[i] != value)
            return false;
    char result = access->implementation->return_type;
    return (!variable->holder || site->parameters[0] == variable->holder) &&
           site->result == (result == 'L' ? value : class_of_primitive(result));
}

static Method *link_for_one_handle(Thread *thread, Class *host, const Access *access, Object *handle)
{
    Class *unsafe = class_find_loaded(vm->boot_loader, SYMBOL(UNSAFE));
    Variable variable;
    Method *operation =
        find_variable(access, handle, &variable) ? find_operation(access, &variable, unsafe) : NULL;
    if (!operation || (named_value(handle, "exact").i && !has_exact_type(access, &variable)))
        return NULL;
    AUTO_ASSEMBLER a = assembler_begin(thread, host, "$$VarHandle");
    asm_begin_method(&a, ACC_PRIVATE, "accessOne", access->descriptor->text);
    AsmLabel next_level = {0};
    asm_load(&a, 'L', HANDLE_SLOT);
    asm_object(&a, handle);
    asm_jump(&a, BC_if_acmpne, &next_level);
    check_arguments(&a, access, &variable, &next_level);

    asm_object(&a, field_load_ref(class_mirror(unsafe), FIELD(UNSAFE, "theUnsafe")));
    write_address(&a, &variable, handle);
    for (int i = variable.coordinates; i < access->signature.count; i++)
        asm_load(&a, variable.type,
                 1 + variable.coordinates + (i - variable.coordinates) * type_slots(variable.type));
    if (variable.place == IN_BYTES)
        asm_int(&a, named_value(handle, "be").i);
    asm_call(&a, unsafe, operation);
    write_return(&a, access, variable.cls);
    return end_with_next_level(&a, access, &next_level);
}

/* ---- Level 2 ---- */

static Method *link_for_class(Thread *thread, Class *host, const Access *access, Class *cls)
{
    AUTO_ASSEMBLER a = assembler_begin(thread, host, "$$VarHandle");
    asm_begin_method(&a, ACC_PRIVATE, "accessAny", access->descriptor->text);
    AsmLabel next_level = {0};
    if (access->implementation) {
        asm_require_instance(&a, HANDLE_SLOT, cls, &next_level);
        asm_load(&a, 'L', HANDLE_SLOT);
        asm_field(&a, named_field(cls, "exact"), false);
        asm_jump(&a, BC_ifne, &next_level);
        asm_load(&a, 'L', HANDLE_SLOT);
        asm_load_parameters(&a, access->descriptor->text, HANDLE_SLOT + 1);
        asm_call(&a, cls, access->implementation);
        write_return(&a, access, vm->known.object_class);
    }
    return end_with_next_level(&a, access, &next_level);
}

/* ---- Choosing the level ---- */

Method *link_var_handle_call(Thread *thread, const PolymorphicSite *site, Object *handle)
{
    Class *host = site->caller->owner;
    if (host->traits & TRAIT_TRUSTED && site->caller->name == SYMBOL("accessAny"))
        return NULL; /* Level 2 is the caller, so this is level 3. */
    ROOT(thread, handle);
    Access access;
    access.mode = site->declared;
    access.descriptor = site->descriptor;
    if (!signature_load(thread, host, site->descriptor, &access.signature))
        return NULL;
    access.implementation = find_implementation(&access, handle);
    Method *target = NULL;
    if (access.implementation && receiver_is_constant(site, handle) &&
        class_stand_in_is_on(access.implementation->owner))
        target = link_for_one_handle(thread, host, &access, handle);
    return target || thread->exception ? target : link_for_class(thread, host, &access, class_of(handle));
}

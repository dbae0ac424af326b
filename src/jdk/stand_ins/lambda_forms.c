/* lambda_forms.c: compiling the class library's LambdaForms to bytecode.
 *
 * A LambdaForm is the behaviour of a method handle, as straight-line code: a list of Names, of which the
 * first are its parameters (the handle itself, then the arguments) and each later one calls a function on
 * earlier Names and constants.
 *
 *     (handle, a, b) => { filter = handle.argL1;  t = filter.invokeBasic(a);
 *                         target = handle.argL0;  u = target.invokeBasic(t, b);  u }
 *
 * Where the handle is known, so are its fields, and the forms of the handles in them are written in line.
 * A whole tree of adapters then becomes one method of plain calls.
 *
 * Nothing here collects before the class is defined, so it holds plain pointers to objects. */
#include "sites.h"

#include "cjvm/natives/builtin.h"
#include "cjvm/natives/reflection.h"

#define DIRECT_HANDLE "java/lang/invoke/DirectMethodHandle"

/* How many Names are written in line in one method, and how deeply. */
enum { INLINED_NAME_LIMIT = 120, NESTING_LIMIT = 12 };

enum { IS_CONSTANT = -1 };

/* The value of a Name: in a local variable, or known. */
typedef struct Term {
    char type; /* L, I, J, F, D or V. */
    int slot;  /* Or IS_CONSTANT. */
    Value value;
} Term;

typedef struct FormCompiler {
    Assembler *a;
    int names_inlined, nesting;
} FormCompiler;

/* ---- Reading the library's objects ---- */

static Object *form_of(const Object *handle)
{
    return field_load_ref(handle, FIELD(METHOD_HANDLE, "form"));
}

static Object *names_of(const Object *form)
{
    return field_load_ref(form, FIELD(LAMBDA_FORM, "names"));
}

static int arity_of(const Object *form)
{
    return FIELD_AT(int32_t, form, FIELD(LAMBDA_FORM, "arity"));
}

/* The number of the Name whose value the form returns; negative if it is void. */
static int result_of(const Object *form)
{
    return FIELD_AT(int32_t, form, FIELD(LAMBDA_FORM, "result"));
}

static char type_of_name(const Object *form, int n)
{
    if (n < 0)
        return 'V';
    const Object *type =
        field_load_ref(array_load_ref(names_of(form), n), FIELD(LAMBDA_FORM "$Name", "type"));
    return (char)FIELD_AT(uint16_t, type, FIELD(LAMBDA_FORM "$BasicType", "btChar"));
}

/* What a Name calls: a resolved MemberName, or else a method handle. */
typedef struct Function {
    Object *member, *handle;
} Function;

static bool is_member(const Object *member, const char *class_name, const char *name)
{
    if (reference_is_to_field(member_name_kind(member)))
        return false;
    const Method *method = MEMBER_TARGET(member);
    return strcmp(method->name->text, name) == 0 && strcmp(method->owner->name->text, class_name) == 0;
}

static Function function_of(const Object *name)
{
    const Object *function = field_load_ref(name, FIELD(LAMBDA_FORM "$Name", "function"));
    Object *member = field_load_ref(function, FIELD(LAMBDA_FORM "$NamedFunction", "member"));
    Object *handle = field_load_ref(function, FIELD(LAMBDA_FORM "$NamedFunction", "resolvedHandle"));
    return (Function){member && MEMBER_TARGET(member) ? member : NULL, handle};
}

/* Whether calling the member is all that the function does. */
static bool is_plain(Function function)
{
    if (!function.member || member_name_kind(function.member) == REF_newInvokeSpecial)
        return false;
    const Symbol *kind = function.handle ? class_of(function.handle)->name : NULL;
    return !kind || kind == SYMBOL(DIRECT_HANDLE) || kind == SYMBOL(DIRECT_HANDLE "$Accessor") ||
           is_member(function.member, METHOD_HANDLE, "invokeBasic");
}

/* The library's compiler writes loops and exception handlers for the forms that have these. */
static bool is_control_structure(const Object *member)
{
    static const char names[][16] = {"guardWithCatch", "tryFinally", "loop", "tableSwitch"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_member(member, "java/lang/invoke/MethodHandleImpl", names[i]))
            return true;
    return false;
}

static bool is_compilable(const Object *form)
{
    const Object *names = names_of(form);
    if (!names)
        return false;
    for (int i = arity_of(form); i < array_length(names); i++) {
        Function function = function_of(array_load_ref(names, i));
        if (function.member && is_control_structure(function.member))
            return false;
        if (!is_plain(function) && !function.handle)
            return false;
    }
    return true;
}

/* ---- Terms ---- */

static Term constant(char type, Value value)
{
    return (Term){basic_type(type), IS_CONSTANT, value};
}

static Object *known_object(Term term)
{
    return term.slot == IS_CONSTANT && term.type == 'L' ? term.value.l : NULL;
}

/* A boxed constant stands for its value where a primitive is wanted. */
static Term as_type(Term term, char type)
{
    if (!known_object(term) || type_is_reference(type))
        return term;
    Value value;
    value_unbox(term.value.l, &value);
    return constant(type, value);
}

static void push(Assembler *a, Term term)
{
    if (term.slot == IS_CONSTANT)
        asm_constant(a, term.type, term.value);
    else
        asm_load(a, term.type, term.slot);
}

static Term pop(Assembler *a, char type)
{
    Term term = {.type = basic_type(type), .slot = asm_new_local(a, type)};
    if (type != 'V')
        asm_store(a, type, term.slot);
    return term;
}

/* Pushes a term for a parameter, which may be narrower than an int. */
static void push_as(Assembler *a, Term term, char type)
{
    push(a, as_type(term, type));
    if (type == 'Z')
        asm_int(a, 1);
    if (strchr("ZBCS", type))
        asm_op(a, type == 'Z' ? BC_iand : type == 'B' ? BC_i2b : type == 'C' ? BC_i2c : BC_i2s);
}

static void describe_terms(Buffer *out, const Term *terms, int count, char result)
{
    buffer_append(out, "(", 1);
    for (int i = 0; i < count; i++)
        descriptor_append_erased(out, terms[i].type);
    buffer_append(out, ")", 1);
    descriptor_append_erased(out, result);
}

/* ---- Calls ---- */

static Term write_form(FormCompiler *c, const Object *form, const Term *parameters);

/* arguments[0] is the handle. */
static Term write_handle_call(FormCompiler *c, const Term *arguments, int count, char result)
{
    const Object *form = known_object(arguments[0]) ? form_of(arguments[0].value.l) : NULL;
    if (form && c->nesting < NESTING_LIMIT && is_compilable(form) &&
        c->names_inlined + array_length(names_of(form)) - count <= INLINED_NAME_LIMIT) {
        c->names_inlined += array_length(names_of(form)) - count;
        c->nesting++;
        Term value = write_form(c, form, arguments);
        c->nesting--;
        return value;
    }
    for (int i = 0; i < count; i++)
        push(c->a, arguments[i]);
    AUTO_BUFFER descriptor = {0};
    describe_terms(&descriptor, arguments + 1, count - 1, result);
    asm_call_named(c->a, BC_invokevirtual, METHOD_HANDLE, "invokeBasic", descriptor.data);
    return pop(c->a, result);
}

static Term write_field_access(FormCompiler *c, const Object *member, const Term *arguments, int count)
{
    Field *field = MEMBER_TARGET(member);
    char type = field->descriptor->text[0];
    bool store = member_name_kind(member) >= REF_putField;
    const Object *holder = member_name_kind(member) == REF_getField ? known_object(arguments[0]) : NULL;
    if (holder && field->flags & ACC_FINAL &&
        field->owner->super->name == SYMBOL("java/lang/invoke/BoundMethodHandle"))
        return constant(type, value_load(holder, field->offset, type));
    for (int i = 0; i < count; i++)
        push_as(c->a, arguments[i], (char)(store && i == count - 1 ? type : 'L'));
    asm_field(c->a, field, store);
    return pop(c->a, (char)(store ? 'V' : type));
}

/* For a helper of the library that only reads a field of `handle`: the name of that field, or else NULL. */
static const char *field_read_by(const Object *member, const Object *handle)
{
    if (is_member(member, DIRECT_HANDLE, "internalMemberName"))
        return "member";
    if (is_member(member, DIRECT_HANDLE, "internalMemberNameEnsureInit"))
        return class_is_initialized(named_class(named_value(handle, "member").l, "clazz")) ? "member" : NULL;
    if (is_member(member, DIRECT_HANDLE, "constructorMethod"))
        return "initMethod";
    if (is_member(member, "java/lang/invoke/DelegatingMethodHandle", "getTarget"))
        return named_field(class_of(handle), "target") ? "target" : NULL;
    return NULL;
}

/* What a few of the library's helpers give when their first argument is known. */
static bool fold(FormCompiler *c, const Object *member, const Term *arguments, Term *result)
{
    Object *known = arguments[0].value.l;
    const char *field = field_read_by(member, known);
    if (field) {
        *result = constant('L', named_value(known, field));
        return true;
    }
    if (is_member(member, DIRECT_HANDLE, "allocateInstance")) {
        Class *cls = named_class(known, "instanceClass");
        if (!class_is_initialized(cls) || cls->flags & ACC_ABSTRACT)
            return false;
        asm_type(c->a, BC_new, cls);
    } else if (is_member(member, JAVA_LANG(Class), "cast") && !class_is_primitive(class_of_mirror(known))) {
        push(c->a, arguments[1]);
        asm_cast(c->a, class_of_mirror(known));
    } else {
        return false;
    }
    *result = pop(c->a, 'L');
    return true;
}

/* Calls a method as a reference of that kind would. */
static Term write_method_call(FormCompiler *c, const Object *member, ReferenceKind kind,
                              const Term *arguments, int count)
{
    Method *method = MEMBER_TARGET(member);
    Term typed[count + 1];
    int n = 0;
    if (!(method->flags & ACC_STATIC))
        typed[n++] = arguments[0];
    for (const char *type = method->descriptor->text + 1; n < count; type = descriptor_skip(type), n++)
        typed[n] = as_type(arguments[n], *type);

    Term folded;
    if (method->traits & TRAIT_POLYMORPHIC && method->name == SYMBOL("invokeBasic"))
        return write_handle_call(c, typed, count, method->return_type);
    if (method->traits & TRAIT_POLYMORPHIC && method->name != SYMBOL("linkToNative") &&
        known_object(typed[count - 1])) {
        bool special = method->name == SYMBOL("linkToSpecial");
        return write_method_call(c, typed[count - 1].value.l, special ? REF_invokeSpecial : REF_invokeVirtual,
                                 typed, count - 1);
    }
    if (count > 0 && known_object(typed[0]) && fold(c, member, typed, &folded))
        return folded;

    n = 0;
    if (!(method->flags & ACC_STATIC))
        push(c->a, typed[n++]);
    for (const char *type = method->descriptor->text + 1; n < count; type = descriptor_skip(type))
        push_as(c->a, typed[n++], *type);
    if (kind == REF_invokeSpecial && !(method->flags & ACC_STATIC))
        asm_invoke(c->a, BC_invokespecial, method->owner, method, method->descriptor);
    else
        asm_call(c->a, named_class(member, "clazz"), method);
    return pop(c->a, method->return_type);
}

static Term write_name(FormCompiler *c, const Object *name, char type, const Term *values)
{
    const Object *given = field_load_ref(name, FIELD(LAMBDA_FORM "$Name", "arguments"));
    int count = array_length(given);
    Term with_handle[1 + count], *arguments = with_handle + 1;
    for (int i = 0; i < count; i++) {
        Object *argument = array_load_ref(given, i);
        arguments[i] = argument && class_of(argument) == class_of(name)
                           ? values[FIELD_AT(int16_t, argument, FIELD(LAMBDA_FORM "$Name", "index"))]
                           : constant('L', OBJECT_VALUE(argument));
    }
    Function function = function_of(name);
    if (is_plain(function)) {
        ReferenceKind kind = member_name_kind(function.member);
        return reference_is_to_field(kind) ? write_field_access(c, function.member, arguments, count)
                                           : write_method_call(c, function.member, kind, arguments, count);
    }
    with_handle[0] = constant('L', OBJECT_VALUE(function.handle));
    const Object *types = named_value(named_value(function.handle, "type").l, "ptypes").l;
    for (int i = 0; i < count; i++)
        arguments[i] = as_type(arguments[i], class_of_mirror(array_load_ref(types, i))->type);
    return write_handle_call(c, with_handle, 1 + count, type);
}

static Term write_form(FormCompiler *c, const Object *form, const Term *parameters)
{
    const Object *names = names_of(form);
    int arity = arity_of(form), count = array_length(names);
    AUTO_FREE Term *values = checked_calloc((size_t)count, sizeof *values);
    memcpy(values, parameters, (size_t)arity * sizeof *values);
    for (int i = arity; i < count; i++)
        values[i] = write_name(c, array_load_ref(names, i), type_of_name(form, i), values);
    return result_of(form) < 0 ? (Term){.type = 'V'} : values[result_of(form)];
}

static void write_return(Assembler *a, Term value, char type)
{
    if (type != 'V')
        push(a, value);
    asm_return(a, type);
}

/* ---- Entry points ---- */

void asm_return_handle_call(Assembler *a, Object *handle, const char *descriptor, int slot)
{
    Term arguments[1 + UINT8_MAX];
    int count = 0;
    arguments[count++] = constant('L', OBJECT_VALUE(handle));
    for (const char *type = descriptor + 1; *type != ')';
         slot += type_slots(*type), type = descriptor_skip(type))
        arguments[count++] = (Term){.type = basic_type(*type), .slot = slot};
    char result = descriptor_return_type(descriptor);
    write_return(a, write_handle_call(&(FormCompiler){.a = a}, arguments, count, result), result);
}

/* A static method that does what the form says. NULL, with no exception, leaves that to the library. */
static Method *lambda_form_compile(Thread *thread, Object *form)
{
    if (!is_compilable(form))
        return NULL;
    ROOT(thread, form);
    int arity = arity_of(form);
    Term parameters[arity + 1];
    for (int i = 0, slot = 0; i < arity; slot += type_slots(parameters[i++].type))
        parameters[i] = (Term){.type = type_of_name(form, i), .slot = slot};
    char result = type_of_name(form, result_of(form));
    AUTO_BUFFER descriptor = {0};
    describe_terms(&descriptor, parameters, arity, result);

    /* The library makes a copy of the form for each handle that is called often. */
    Object *only_handle = field_load_ref(form, FIELD(LAMBDA_FORM, "customized"));
    if (only_handle)
        parameters[0] = constant('L', OBJECT_VALUE(only_handle));
    AUTO_ASSEMBLER a = assembler_begin(thread, class_of(form), "$MH");
    a.weak = true;
    asm_begin_method(&a, ACC_STATIC, "invoke", descriptor.data);
    write_return(&a, write_form(&(FormCompiler){.a = &a}, form, parameters), result);
    asm_end_method(&a);
    Class *cls = assembler_define(&a);
    return cls ? &cls->methods[0] : NULL;
}

/* In place of LambdaForm.compileToBytecode(), which runs a class-file library for every form. */
static Value compile_form(Thread *thread, Slot *args)
{
    if (!stand_in_is_on(thread, STAND_IN_method_handles))
        return call_replaced_method(thread, args);
    if (FIELD_AT(bool, arg_object(args, 0), FIELD(LAMBDA_FORM, "isCompiled")))
        return VOID_VALUE;
    Method *method = lambda_form_compile(thread, arg_object(args, 0));
    Object *entry = method ? member_name_new(thread, method) : NULL;
    if (!entry)
        return call_replaced_method(thread, args);
    field_store_ref(arg_object(args, 0), FIELD(LAMBDA_FORM, "vmentry"), entry);
    __atomic_store_n(&FIELD_AT(bool, arg_object(args, 0), FIELD(LAMBDA_FORM, "isCompiled")), true,
                     __ATOMIC_RELEASE);
    return VOID_VALUE;
}

const BuiltinClass lambda_forms_builtins[] = {
    {LAMBDA_FORM, METHODS({"compileToBytecode", NULL, compile_form})}, {0}};

/* throwable.c: java.lang.Throwable and java.lang.StackTraceElement. */
#include "cjvm/natives/builtin.h"
#include "cjvm/natives/stack_trace.h"
#include "cjvm/thread.h"

#define ELEMENT "java/lang/StackTraceElement"

static Value fill_in_stack_trace(Thread *thread, Slot *args)
{
    throwable_fill_in_stack_trace(thread, arg_object(args, 0));
    return OBJECT_VALUE(arg_object(args, 0));
}

/* Stores a symbol, or nothing for NULL, as a string in a field of a rooted object. */
static bool store_symbol(Thread *thread, Object *const *holder, uint32_t offset, const Symbol *symbol)
{
    if (!symbol)
        return true;
    Object *string = string_of_symbol(thread, symbol);
    field_store_ref(*holder, offset, string);
    return string;
}

/* Class.getName, which is remembered in the mirror. */
static Object *class_name_string(Thread *thread, const Class *cls)
{
    Object *name = field_load_ref(class_mirror(cls), FIELD("java/lang/Class", "name"));
    return name ? name
                : CALL(thread, "java/lang/Class", "getName", "()Ljava/lang/String;",
                       OBJECT_VALUE(class_mirror(cls)))
                      .l;
}

bool stack_trace_element_fill(Thread *thread, Object *element, const Method *method, int bci)
{
    ROOT(thread, element);
    const Class *cls = method->owner;
    Object *class_name = class_name_string(thread, cls);
    if (!class_name)
        return false;
    field_store_ref(element, FIELD(ELEMENT, "declaringClass"), class_name);
    field_store_ref(element, FIELD(ELEMENT, "declaringClassObject"), class_mirror(cls));
    FIELD_AT(int32_t, element, FIELD(ELEMENT, "lineNumber")) = method_line_number(method, bci);
    const Object *loader = loader_object(cls->loader);
    if (loader)
        field_store_ref(element, FIELD(ELEMENT, "classLoaderName"),
                        field_load_ref(loader, FIELD("java/lang/ClassLoader", "name")));
    const Module *module = class_module(cls);
    return store_symbol(thread, &element, FIELD(ELEMENT, "methodName"), method->name) &&
           store_symbol(thread, &element, FIELD(ELEMENT, "fileName"), class_source_file(cls)) &&
           store_symbol(thread, &element, FIELD(ELEMENT, "moduleName"), module_name(module)) &&
           store_symbol(thread, &element, FIELD(ELEMENT, "moduleVersion"), module_version(module));
}

/* Fills an array of elements, making those that are null. */
static bool fill_elements(Thread *thread, Object *elements, Object *backtrace)
{
    ROOT(thread, elements);
    ROOT(thread, backtrace);
    for (int i = 0, bci; i < array_length(elements); i++) {
        Object *element = array_load_ref(elements, i);
        if (!element && !(element = object_new(thread, class_of(elements)->component)))
            return false;
        array_store_ref(elements, i, element);
        const Method *method = backtrace_frame(backtrace, i, &bci);
        if (!stack_trace_element_fill(thread, element, method, bci))
            return false;
    }
    return true;
}

Class *stack_trace_class(Thread *thread)
{
    Class *element_class = class_initialize_boot(thread, ELEMENT);
    return element_class ? class_array_of(thread, element_class) : NULL;
}

Object *stack_trace_new(Thread *thread, Object *backtrace)
{
    ROOT(thread, backtrace);
    Class *cls = stack_trace_class(thread);
    Object *elements = cls ? array_new(thread, cls, backtrace_depth(backtrace)) : NULL;
    ROOT(thread, elements);
    return elements && fill_elements(thread, elements, backtrace) ? elements : NULL;
}

/* The second argument is a Throwable on 17, and its backtrace from 21 on. */
static Value init_stack_trace_elements(Thread *thread, Slot *args)
{
    Object *elements = arg_object(args, 0), *backtrace = arg_object(args, 1);
    if (backtrace && !class_is_array(class_of(backtrace)))
        backtrace = throwable_backtrace(backtrace);
    if (array_length(elements) != (backtrace ? backtrace_depth(backtrace) : 0))
        THROW(thread, IndexOutOfBoundsException, NULL);
    else
        fill_elements(thread, elements, backtrace);
    return VOID_VALUE;
}

const BuiltinClass throwable_builtins[] = {
    {"java/lang/Throwable", METHODS({"fillInStackTrace", NULL, fill_in_stack_trace})},
    {ELEMENT, METHODS({"initStackTraceElements", NULL, init_stack_trace_elements})},
    {0},
};

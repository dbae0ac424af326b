/* exceptions.c: the exceptions that the VM itself throws.
 *
 * Most are made as Java would make them, by a constructor. Where no Java can run, because the stack is
 * full or the class library is not up yet, they are made bare: allocated, and given a message and a
 * backtrace. When the heap is full they come from a stock made in advance. */
#include "cjvm/heap.h"
#include "cjvm/metaspace.h"
#include "cjvm/runtime/events.h"
#include "life.h"

#include <stdio.h>

#define OUT_OF_MEMORY_ERROR JAVA_LANG(OutOfMemoryError)
#define STACK_OVERFLOW_ERROR JAVA_LANG(StackOverflowError)

enum { SPARE_ERRORS = 4, SPARE_DEPTH = 32, DEEPEST_NESTING = 16 };

/* The messages of OutOfMemoryError that mean that a new one might not fit. */
static const char *const full_heap_messages[] = {"Java heap space", "GC overhead limit exceeded"};

typedef struct SpareErrors {
    Handle shared[COUNT_OF(full_heap_messages)]; /* Thrown, with no stack trace, once the stock is gone. */
    Handle stock;                                /* An Object[] of errors, each followed by a backtrace. */
    _Atomic uint32_t used;
} SpareErrors;

/* A boot that has gone this wrong cannot go on. */
_Noreturn static void give_up(const char *class_name, const char *message)
{
    AUTO_FREE char *name = text_replace(checked_format("%s", class_name), '/', '.');
    fprintf(stderr, "Error occurred during initialization of VM\n%s%s%s\n", name, message ? ": " : "",
            message ? message : "");
    exit(1);
}

/* Starts making an exception, which may need another, and so on without end if the JDK is damaged. */
static void throw_begin(Thread *thread, const char *class_name, const char *message)
{
    bool can_allocate =
        vm->known.throwable_class && vm->known.byte_array && vm->known.int_array && vm->offsets.string_value;
    if (!can_allocate || ++thread->life->throw_nesting > DEEPEST_NESTING)
        give_up(class_name, message);
    thread->exception = NULL;
}

/* `exception` is NULL if making it threw another. */
static bool throw_end(Thread *thread, Object *exception)
{
    thread->life->throw_nesting--;
    if (exception)
        thread->exception = exception;
    return false;
}

static Object *allocate_with_message(Thread *thread, Class *cls, const char *text)
{
    Object *message = string_from_utf8(thread, text);
    ROOT(thread, message);
    Object *exception = thread->exception ? NULL : object_new(thread, cls);
    if (exception)
        throwable_set_message(exception, message);
    return exception;
}

static Object *make_bare(Thread *thread, Class *cls, const char *text)
{
    Object *exception = allocate_with_message(thread, cls, text);
    ROOT(thread, exception);
    if (exception)
        throwable_fill_in_stack_trace(thread, exception);
    return exception;
}

/* Runs the constructor that has this descriptor, and at most one parameter. */
static Object *construct(Thread *thread, Class *cls, const Symbol *descriptor, Object *argument)
{
    ROOT(thread, argument);
    Method *constructor = class_declared_method(cls, vm->init_name, descriptor);
    if (!constructor)
        fatal("%s has no constructor %s", cls->name->text, descriptor->text);
    Object *exception = class_initialize(thread, cls) ? object_new(thread, cls) : NULL;
    if (!exception)
        return NULL;
    ROOT(thread, exception);
    call_method(thread, constructor, (Value[]){OBJECT_VALUE(exception), OBJECT_VALUE(argument)});
    return thread->exception ? NULL : exception;
}

static Object *make(Thread *thread, const char *class_name, const char *text, Object *cause)
{
    ROOT(thread, cause);
    Class *cls = class_load_boot(thread, class_name);
    if (!cls)
        return NULL;
    Object *exception;
    const Symbol *wrapping = SYMBOL("(Ljava/lang/Throwable;)V");
    if (!vm->threads->main_group) {
        exception = make_bare(thread, cls, text);
    } else if (text) {
        Object *message = string_from_utf8(thread, text);
        exception = message ? construct(thread, cls, SYMBOL("(Ljava/lang/String;)V"), message) : NULL;
    } else if (cause && class_declared_method(cls, vm->init_name, wrapping)) {
        return construct(thread, cls, wrapping, cause);
    } else {
        exception = construct(thread, cls, SYMBOL("()V"), NULL);
    }
    if (exception && cause)
        throwable_set_cause(exception, cause);
    return exception;
}

__attribute__((format(printf, 4, 0))) static bool
throw_formatted(Thread *thread, const char *class_name, Object *cause, const char *format, va_list arguments)
{
    char short_text[200];
    AUTO_FREE char *long_text = NULL;
    const char *text = format;
    if (format && strchr(format, '%')) {
        va_list again;
        va_copy(again, arguments);
        text = short_text;
        if ((size_t)vsnprintf(short_text, sizeof short_text, format, arguments) >= sizeof short_text &&
            vasprintf(&long_text, format, again) >= 0)
            text = long_text;
        va_end(again);
    }
    throw_begin(thread, class_name, text);
    return throw_end(thread, make(thread, class_name, text, cause));
}

bool throw_new(Thread *thread, const char *class_name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(thread, class_name, NULL, format, arguments);
    va_end(arguments);
    return false;
}

bool throw_wrapped(Thread *thread, const char *class_name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(thread, class_name, thread->exception, format, arguments);
    va_end(arguments);
    return false;
}

bool exception_is(Thread *thread, const char *class_name)
{
    return thread->exception && class_extends_boot_class(class_of(thread->exception), symbol_of(class_name));
}

/* ---- Errors that cannot count on room ---- */

static bool throw_bare(Thread *thread, const char *class_name, const char *text)
{
    throw_begin(thread, class_name, text);
    /* Loading checks the native stack, which may be what has overflowed. */
    Class *cls = class_find_loaded(vm->boot_loader, symbol_of(class_name));
    if (!cls)
        cls = class_load_boot(thread, class_name);
    return throw_end(thread, cls ? make_bare(thread, cls, text) : NULL);
}

bool throw_stack_overflow(Thread *thread)
{
    EMIT(EVENT_STACK_OVERFLOW, .thread = thread);
    /* The search for scoped values starts afresh, since a finally block may overflow before it unbinds. */
    jdk_thread_forget_scoped_values(thread);
    return throw_bare(thread, STACK_OVERFLOW_ERROR, NULL);
}

static Object *take_spare_error(Thread *thread, SpareErrors *spare, size_t kind)
{
    Object *shared = ref_decode(*spare->shared[kind]), *stock = ref_decode(*spare->stock);
    uint32_t index = spare->used < SPARE_ERRORS ? spare->used++ : SPARE_ERRORS;
    if (index >= SPARE_ERRORS)
        return shared;
    int32_t at = 2 * (int32_t)index;
    Object *error = array_load_ref(stock, at);
    throwable_set_message(error, throwable_message(shared));
    throwable_fill_spare(thread, error, array_load_ref(stock, at + 1));
    array_store_ref(stock, at, NULL);
    array_store_ref(stock, at + 1, NULL);
    return error;
}

bool throw_out_of_memory(Thread *thread, const char *message)
{
    jdk_thread_forget_scoped_values(thread);
    for (size_t kind = 0; message && kind < COUNT_OF(full_heap_messages); kind++) {
        if (strcmp(message, full_heap_messages[kind]) == 0) {
            if (!vm->threads->spare_errors)
                give_up(OUT_OF_MEMORY_ERROR, message);
            thread->exception = take_spare_error(thread, vm->threads->spare_errors, kind);
            return false;
        }
    }
    return throw_bare(thread, OUT_OF_MEMORY_ERROR, message);
}

bool exceptions_prepare(Thread *thread)
{
    Class *cls = class_initialize_boot(thread, OUT_OF_MEMORY_ERROR);
    /* ExceptionInInitializerError has a static initialiser, which could not run later on a full stack. */
    if (!cls || !class_initialize_boot(thread, STACK_OVERFLOW_ERROR) ||
        !class_initialize_boot(thread, JAVA_LANG(ExceptionInInitializerError)))
        return false;
    SpareErrors *spare = arena_alloc(&vm->arena, sizeof *spare);
    for (size_t kind = 0; kind < COUNT_OF(full_heap_messages); kind++) {
        Object *error = allocate_with_message(thread, cls, full_heap_messages[kind]);
        if (!error)
            return false;
        spare->shared[kind] = loader_new_handle(vm->boot_loader, error);
    }
    Object *stock = array_new(thread, vm->known.object_array, 2 * SPARE_ERRORS);
    if (!stock)
        return false;
    spare->stock = loader_new_handle(vm->boot_loader, stock);
    for (int32_t i = 0; i < 2 * SPARE_ERRORS; i++) {
        Object *item = i % 2 ? backtrace_new_spare(thread, SPARE_DEPTH) : object_new(thread, cls);
        if (!item)
            return false;
        array_store_ref(ref_decode(*spare->stock), i, item);
    }
    vm->threads->spare_errors = spare;
    return true;
}

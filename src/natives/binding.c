/* binding.c: binding a native method to its code, and calling it (JVMS 5.6).
 *
 * Method.native_binding is 0 while unbound, the number of a built-in, or LIBRARY plus an index into
 * this process's table of library functions. A snapshot brings along indexes into another process's
 * table, so an entry counts only if it names the method in turn. An entry is freed with its class. */
#include "cjvm/natives.h"
#include "cjvm/natives/jni_environment.h"
#include "cjvm/natives/native_code.h"
#include "cjvm/thread/turns.h"

#include <ffi.h>

#define LIBRARY (UINT32_C(1) << 31)

enum {
    MAX_BINDINGS = 1 << 20,
    MAX_ARGUMENTS = 2 + 255, /* With the JNIEnv, and the class of a static method. */
    DIRECT_WORDS = 10,
    DIRECT_REALS = 4,
};

#if defined(__x86_64__) || defined(__aarch64__)
#define CAN_CALL_DIRECTLY true
#else
#define CAN_CALL_DIRECTLY false
#endif

typedef struct Binding {
    const Method *method;
    _Atomic(void *) function; /* NULL until found or registered. */
    bool direct;              /* It has so few arguments that libffi is not needed. */
    const char *types;        /* A descriptor letter for each of the Java parameters. */
    ffi_cif interface;
    ffi_type *ffi_types[];
} Binding;

static pthread_mutex_t bindings_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(Binding *) *bindings;
static _Atomic uint32_t binding_count; /* With the vacant ones, which are NULL. */
static Buffer vacancies;               /* Their indexes, each a uint32_t. */

/* ---- Binding ---- */

static ffi_type *ffi_type_of(char type)
{
    switch (type) {
    case 'V': return &ffi_type_void;
    case 'Z': return &ffi_type_uint8;
    case 'B': return &ffi_type_sint8;
    case 'C': return &ffi_type_uint16;
    case 'S': return &ffi_type_sint16;
    case 'I': return &ffi_type_sint32;
    case 'J': return &ffi_type_sint64;
    case 'F': return &ffi_type_float;
    case 'D': return &ffi_type_double;
    default: return &ffi_type_pointer;
    }
}

static bool is_floating(char type)
{
    return type == 'F' || type == 'D';
}

static Binding *binding_new(const Method *method)
{
    size_t most = method->argument_slots + 2U;
    Binding *binding = checked_calloc(1, sizeof *binding + most * (sizeof(ffi_type *) + 1));
    char *types = (char *)&binding->ffi_types[most];
    binding->method = method;
    binding->types = types;
    unsigned count = 0, reals = 0;
    binding->ffi_types[count++] = &ffi_type_pointer;
    binding->ffi_types[count++] = &ffi_type_pointer;
    for (const char *type = method->descriptor->text + 1; *type != ')'; type = descriptor_skip(type)) {
        *types++ = *type;
        binding->ffi_types[count++] = ffi_type_of(*type);
        reals += is_floating(*type);
    }
    binding->direct = CAN_CALL_DIRECTLY && reals <= DIRECT_REALS && count - reals <= DIRECT_WORDS;
    if (!binding->direct)
        ffi_prep_cif(&binding->interface, FFI_DEFAULT_ABI, count, ffi_type_of(method->return_type),
                     binding->ffi_types);
    return binding;
}

static Binding *binding_find(const Method *method)
{
    uint32_t index = atomic_load_explicit(&method->native_binding, memory_order_acquire) ^ LIBRARY;
    if (index >= atomic_load_explicit(&binding_count, memory_order_acquire))
        return NULL;
    Binding *binding = bindings[index];
    return binding && binding->method == method ? binding : NULL;
}

/* A Listener. It runs at a safepoint, where nobody holds bindings_lock. */
static void unbind_class(const Event *event)
{
    ASSERT_AT_SAFEPOINT();
    for (uint32_t i = 0; i < event->cls->method_count; i++) {
        const Method *method = &event->cls->methods[i];
        Binding *binding = binding_find(method);
        if (!binding)
            continue;
        uint32_t index = method->native_binding ^ LIBRARY;
        bindings[index] = NULL;
        buffer_append(&vacancies, &index, sizeof index);
        free(binding);
    }
}

static void watch_unloading(Thread *thread)
{
    static atomic_bool watching;
    if (watching)
        return;
    safepoint_begin(thread);
    if (!watching)
        events_listen(EVENT_CLASS_UNLOADED, unbind_class);
    watching = true;
    safepoint_end(thread);
}

/* NULL if the table is full. */
static Binding *binding_add(Method *method)
{
    ASSERT_LOCKED(&bindings_lock);
    uint32_t index = binding_count;
    if (vacancies.size) {
        vacancies.size -= sizeof index;
        memcpy(&index, vacancies.data + vacancies.size, sizeof index);
    } else if (index == MAX_BINDINGS) {
        return NULL;
    }
    if (!bindings)
        bindings = checked_calloc(MAX_BINDINGS, sizeof *bindings);
    bindings[index] = binding_new(method);
    binding_count = MAX(binding_count, index + 1);
    method->native_binding = LIBRARY | index;
    return bindings[index];
}

static Binding *binding_of(Thread *thread, Method *method)
{
    if (!method->owner->keeper->permanent)
        watch_unloading(thread);
    pthread_mutex_lock(&bindings_lock);
    Binding *binding = binding_find(method);
    if (!binding)
        binding = binding_add(method);
    pthread_mutex_unlock(&bindings_lock);
    if (!binding)
        throw_out_of_memory(thread, "Too many native methods");
    return binding;
}

bool native_register(Thread *thread, Method *method, void *function)
{
    if (builtin_find(method))
        return true;
    if (function)
        EMIT(EVENT_NATIVE_BINDING, .thread = thread, .method = method, .function = &function);
    Binding *binding = binding_of(thread, method);
    if (binding)
        binding->function = function;
    return binding;
}

void native_bind_ahead(Method *method)
{
    method->native_binding = builtin_find(method);
}

/* ---- Calling ---- */

/* Puts the arguments in `words`, but those of floating point in `reals` if that is given. A reference is
 * passed as the address of its slot, which the collector already updates. */
ALWAYS_INLINE void marshal(Thread *thread, const Binding *binding, Slot *slot, jvalue *words, jvalue *reals)
{
    const Method *method = binding->method;
    (words++)->l = (jobject)thread;
    (words++)->l =
        method->flags & ACC_STATIC ? local_new(thread, class_mirror(method->owner)) : (jobject)slot++;
    for (const char *type = binding->types; *type; type++, slot++) {
        jvalue *out = reals && is_floating(*type) ? reals++ : words++;
        if (type_is_reference(*type))
            out->l = *slot ? (jobject)slot : NULL;
        else if (*type == 'J' || *type == 'D')
            out->j = arg_long(slot++, 0);
        else
            out->j = (int32_t)*slot;
    }
}

/* On x86-64 and AArch64, integers and floating point fill separate registers, and further integers take
 * a stack word each, which the caller removes. So one prototype serves any function with few enough
 * arguments: it ignores the others. That is 40 ns faster than libffi. */
#define CALL_AS(result, function, w, r) \
    ((result(*)(jlong, jlong, jlong, jlong, jlong, jlong, jlong, jlong, jlong, jlong, double, double, \
                double, double))(function))(w[0].j, w[1].j, w[2].j, w[3].j, w[4].j, w[5].j, w[6].j, w[7].j, \
                                            w[8].j, w[9].j, r[0].d, r[1].d, r[2].d, r[3].d)

static jvalue call_directly(Thread *thread, const Binding *binding, void *function, Slot *slots)
{
    jvalue words[DIRECT_WORDS], reals[DIRECT_REALS] = {0};
    memset(words + 2, 0, sizeof words - 2 * sizeof *words);
    marshal(thread, binding, slots, words, reals);
    thread_leave_vm(thread);
    if (is_floating(binding->method->return_type))
        return (jvalue){.d = CALL_AS(double, function, words, reals)};
    return (jvalue){.j = CALL_AS(jlong, function, words, reals)};
}

static __attribute__((noinline)) jvalue call_through_ffi(Thread *thread, Binding *binding, void *function,
                                                         Slot *slots)
{
    jvalue arguments[MAX_ARGUMENTS], result = {.j = 0};
    void *addresses[MAX_ARGUMENTS];
    marshal(thread, binding, slots, arguments, NULL);
    for (unsigned i = 0; i < binding->interface.nargs; i++)
        addresses[i] = &arguments[i];
    thread_leave_vm(thread);
    ffi_call(&binding->interface, FFI_FN(function), &result, addresses);
    return result;
}

static __attribute__((noinline)) Value call_library(Thread *thread, Binding *binding, void *function,
                                                    Slot *slots)
{
    if (!native_stack_check(thread))
        return VOID_VALUE;
    Outcall call = outcall_begin(thread);
    if (UNLIKELY(options.seeded))
        turn_before_native(thread, jdk_native_wait(binding->method, slots));
    jvalue result = binding->direct ? call_directly(thread, binding, function, slots)
                                    : call_through_ffi(thread, binding, function, slots);
    outcall_end(thread, call);
    if (UNLIKELY(options.seeded))
        turn_after_native(thread);
    return thread->exception ? VOID_VALUE : value_of_jvalue(binding->method->return_type, result);
}

static __attribute__((noinline)) Value bind_and_invoke(Thread *thread, Method *method, Slot *arguments)
{
    uint32_t builtin = builtin_find(method);
    if (builtin) {
        method->native_binding = builtin;
        return native_invoke(thread, method, arguments);
    }
    void *function = native_lookup(thread, method);
    if (function)
        EMIT(EVENT_NATIVE_BINDING, .thread = thread, .method = method, .function = &function);
    Binding *binding = function ? binding_of(thread, method) : NULL;
    if (!binding)
        return VOID_VALUE;
    void *registered = NULL; /* A RegisterNatives that came meanwhile wins. */
    atomic_compare_exchange_strong(&binding->function, &registered, function);
    return call_library(thread, binding, registered ? registered : function, arguments);
}

Value native_invoke(Thread *thread, Method *method, Slot *arguments)
{
    if (UNLIKELY(method->traits & TRAIT_WATCHED))
        EMIT(EVENT_WATCHED_USE, .thread = thread, .method = method);
    uint32_t number = atomic_load_explicit(&method->native_binding, memory_order_relaxed);
    if (number && number < LIBRARY) {
        BuiltinFunction *builtin = builtin_function(number);
        return builtin ? builtin(thread, arguments) : VOID_VALUE;
    }
    Binding *binding = binding_find(method);
    void *function = binding ? atomic_load_explicit(&binding->function, memory_order_acquire) : NULL;
    if (!function)
        return bind_and_invoke(thread, method, arguments);
    return call_library(thread, binding, function, arguments);
}

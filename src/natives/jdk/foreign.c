/* foreign.c: java.lang.foreign's downcalls and upcalls, on JDK 21 and later.
 *
 * The JDK's usual linkers ask the VM to generate a stub for each call. Told that the VM cannot, the JDK
 * turns to its fallback linker, which describes calls to libffi. No distribution ships that linker's
 * native library, so its methods are built in here. */
#include "../builtin.h"
#include "../jni/environment.h"

#include "cjvm/heap.h"

#include <errno.h>
#include <ffi.h>
#include <stdalign.h>
#include <wchar.h>

#define LIB_FALLBACK "jdk/internal/foreign/abi/fallback/LibFallback"

/* Tells the class library that libfallbackLinker is part of the VM. */
EXPORT jint JNI_OnLoad_fallbackLinker(JavaVM *java_vm, void *reserved)
{
    return JNI_VERSION_1_8;
}

/* ---- Describing a call. The parameters are those of libffi's functions. ---- */

/* Takes the place of FFIType.toFFIType, which refuses unions and whatever is empty. */
static Value type_of_layout(Thread *thread, Slot *args)
{
    Object *layout = CALL(thread, "jdk/internal/vm/ForeignLayouts", "simplify",
                          "(Ljava/lang/Object;)Ljava/lang/Object;", OBJECT_VALUE(arg_object(args, 0)))
                         .l;
    if (!layout && !thread->exception)
        return CALL(thread, LIB_FALLBACK, "voidType", "()Ljava/lang/foreign/MemorySegment;");
    args[0] = ref_encode(layout);
    return call_replaced_method(thread, args);
}

/* What the JDK takes for an ffi_cif. An empty struct is passed as nothing, so libffi never hears of it. */
typedef struct Call {
    ffi_cif interface;
    unsigned declared;         /* The parameters, with the empty ones. */
    uint8_t places[UINT8_MAX]; /* Where each of libffi's stands among those. */
} Call;

/* Returns how many of the first `fixed` are left. */
static unsigned drop_empty_parameters(Call *call, ffi_type **types, unsigned fixed, unsigned *count)
{
    unsigned kept = 0, kept_fixed = 0;
    call->declared = *count;
    for (unsigned i = 0; i < call->declared; i++) {
        if (types[i] == &ffi_type_void)
            continue;
        kept_fixed += i < fixed;
        call->places[kept] = (uint8_t)i;
        types[kept++] = types[i];
    }
    *count = kept;
    return kept_fixed;
}

static Value prepare_call(Thread *thread, Slot *args)
{
    Call *call = arg_address(args, 0);
    unsigned count = args[3];
    drop_empty_parameters(call, arg_address(args, 6), count, &count);
    return INT_VALUE(
        ffi_prep_cif(&call->interface, args[2], count, arg_address(args, 4), arg_address(args, 6)));
}

static Value prepare_variadic_call(Thread *thread, Slot *args)
{
    Call *call = arg_address(args, 0);
    unsigned count = args[4], fixed = drop_empty_parameters(call, arg_address(args, 7), args[3], &count);
    return INT_VALUE(ffi_prep_cif_var(&call->interface, args[2], fixed, count, arg_address(args, 5),
                                      arg_address(args, 7)));
}

static Value struct_offsets(Thread *thread, Slot *args)
{
    return INT_VALUE(ffi_get_struct_offsets(args[0], arg_address(args, 1), arg_address(args, 3)));
}

/* ---- Downcalls ---- */

/* Turns the arguments that are offsets into heap arrays into addresses. False if there are none. */
static bool address_heap_arguments(const Call *call, void **arguments, const Object *arrays)
{
    bool any = false;
    for (unsigned i = 0; arrays && i < call->declared; i++) {
        Object *array = array_load_ref(arrays, (int32_t)i);
        if (array)
            *(char **)arguments[i] = ELEMENTS(char, array) + *(size_t *)arguments[i];
        any |= array != NULL;
    }
    return any;
}

/* Makes the call that the first four arguments describe: interface, function, result and arguments.
 * Returns errno. A critical call stays in the VM, as a critical section of JNI does. */
static int call_function(Thread *thread, const Slot *args, bool critical)
{
    Call *call = arg_address(args, 0);
    void *function = arg_address(args, 2), *result = arg_address(args, 4), **arguments = arg_address(args, 6);
    for (unsigned i = 0; i < call->interface.nargs; i++)
        arguments[i] = arguments[call->places[i]];
    size_t size = call->interface.rtype == &ffi_type_void ? 0 : call->interface.rtype->size;
    ffi_arg word[2]; /* libffi may write whole words, even if the result is smaller. */
    bool small = size <= sizeof word;
    Outcall outcall = outcall_begin(thread);
    thread->native_stack.locals->critical = critical;
    jni_leave(&thread);
    ffi_call(&call->interface, FFI_FN(function), small ? word : result, arguments);
    int error = errno;
    if (small && result)
        memcpy(result, word, size);
    outcall_end(thread, outcall);
    return error;
}

static void capture_errno(const Object *array, int64_t offset, int32_t mask, int error)
{
    enum { CAPTURE_ERRNO = 4 };
    if (mask & CAPTURE_ERRNO)
        memcpy(array ? ELEMENTS(char, array) + offset : (char *)offset, &error, sizeof error);
}

/* JDK 21 goes on with (long state, int mask). */
static Value downcall(Thread *thread, Slot *args)
{
    if (native_stack_check(thread))
        capture_errno(NULL, arg_long(args, 8), arg_int(args, 10), call_function(thread, args, false));
    return VOID_VALUE;
}

/* JDK 25 goes on with (Object stateArray, long state, int mask, Object[] arrays, int count). */
static Value downcall_with_arrays(Thread *thread, Slot *args)
{
    if (!native_stack_check(thread))
        return VOID_VALUE;
    bool critical = address_heap_arguments(arg_address(args, 0), arg_address(args, 6), arg_object(args, 12));
    int error = call_function(thread, args, critical);
    capture_errno(arg_object(args, 8), arg_long(args, 9), arg_int(args, 11), error);
    return VOID_VALUE;
}

/* ---- Upcalls ---- */

static pthread_key_t attached_key;

static void detach(void *java_vm)
{
    (*(JavaVM *)java_vm)->DetachCurrentThread(java_vm);
}

static void create_attached_key(void)
{
    pthread_key_create(&attached_key, detach);
}

/* A thread that C made is attached at its first upcall, and stays so until it ends. */
static JNIEnv *upcall_environment(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    void *env = thread_current();
    if (env)
        return env;
    JavaVM *java_vm = jni_java_vm();
    if ((*java_vm)->AttachCurrentThreadAsDaemon(java_vm, &env, NULL) != JNI_OK)
        fatal("cannot attach a native thread for an upcall");
    pthread_once(&once, create_attached_key);
    pthread_setspecific(attached_key, java_vm);
    return env;
}

static void upcall(ffi_cif *interface, void *result, void **passed, void *target)
{
    const Call *call = (const Call *)interface;
    void *arguments[UINT8_MAX];
    memset(arguments, 0, call->declared * sizeof *arguments);
    for (unsigned i = 0; i < interface->nargs; i++)
        arguments[call->places[i]] = passed[i];
    JNI_ENTER_JAVA(upcall_environment());
    CALL(thread, LIB_FALLBACK, "doUpcall", "(JJLjava/lang/invoke/MethodHandle;)V",
         LONG_VALUE((intptr_t)result), LONG_VALUE((intptr_t)arguments), OBJECT_VALUE(jni_object(target)));
    if (thread->exception) { /* Java's own handler could not run, and C cannot catch it. */
        exception_describe(thread);
        thread_halt(thread, 1);
    }
}

/* (long interface, Object target, long[] out): out gets the closure, its code and the target's handle. */
static Value create_closure(Thread *thread, Slot *args)
{
    void *code;
    ffi_closure *closure = ffi_closure_alloc(sizeof *closure, &code);
    if (!closure) {
        throw_out_of_memory(thread, "Cannot allocate an upcall stub");
        return VOID_VALUE;
    }
    Handle target = handle_new(arg_object(args, 2));
    void **out = ELEMENTS(void *, arg_object(args, 3));
    out[0] = closure;
    out[1] = code;
    out[2] = target;
    return INT_VALUE(ffi_prep_closure_loc(closure, arg_address(args, 0), upcall, target, code));
}

static Value free_closure(Thread *thread, Slot *args)
{
    ffi_closure_free(arg_address(args, 0));
    handle_free(arg_address(args, 2));
    return VOID_VALUE;
}

/* ---- What the linker asks about C and libffi ---- */

#define TYPE(X, name) X(ffi_type_##name, (intptr_t)&ffi_type_##name)
// clang-format off
#define CONSTANTS(X) \
    X(sizeofCif, sizeof(Call)) X(ffi_default_abi, FFI_DEFAULT_ABI) X(ffi_type_struct, FFI_TYPE_STRUCT) \
    TYPE(X, void) TYPE(X, uint8) TYPE(X, sint8) TYPE(X, uint16) TYPE(X, sint16) TYPE(X, uint32) \
    TYPE(X, sint32) TYPE(X, uint64) TYPE(X, sint64) TYPE(X, float) TYPE(X, double) TYPE(X, pointer) \
    X(ffi_sizeof_short, sizeof(short)) X(ffi_sizeof_int, sizeof(int)) X(ffi_sizeof_long, sizeof(long)) \
    X(ffi_sizeof_wchar, sizeof(wchar_t)) X(alignof_long_long, alignof(long long)) \
    X(alignof_double, alignof(double))
// clang-format on

#define DEFINE(name, value) \
    static Value get_##name(Thread *thread, Slot *args) \
    { \
        return LONG_VALUE(value); \
    }
CONSTANTS(DEFINE)

#define ROW(name, value) {#name, NULL, get_##name},
static const Builtin linker_methods[] = {
    {"init", NULL, builtin_yes},
    {"ffi_prep_cif", NULL, prepare_call},
    {"ffi_prep_cif_var", NULL, prepare_variadic_call},
    {"ffi_get_struct_offsets", NULL, struct_offsets},
    {"doDowncall", "(JJJJJI)V", downcall},
    {"doDowncall", "(JJJJLjava/lang/Object;JI[Ljava/lang/Object;I)V", downcall_with_arrays},
    {"createClosure", NULL, create_closure},
    {"freeClosure", NULL, free_closure},
    CONSTANTS(ROW){0},
};

const BuiltinClass foreign_builtins[] = {
    {"jdk/internal/vm/ForeignLinkerSupport", METHODS({"isSupported0", NULL, NULL})},
    {LIB_FALLBACK, linker_methods},
    {"jdk/internal/foreign/abi/fallback/FFIType", METHODS({"toFFIType", NULL, type_of_layout})},
    {"jdk/internal/foreign/abi/fallback/FallbackLinker", METHODS({"assertNotEmpty", NULL, NULL})},
    {0},
};

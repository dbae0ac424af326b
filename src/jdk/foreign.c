/* foreign.c: java.lang.foreign's downcalls and upcalls, on JDK 21 and later.
 *
 * The JDK's usual linkers ask the VM to generate a stub for each call. Told that the VM cannot, the JDK
 * turns to its fallback linker, which describes calls to libffi. No distribution ships that linker's
 * native library, so its methods are built in here. */
#include "cjvm/heap.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/natives/jni_environment.h"
#include "cjvm/thread/turns.h"

#include <errno.h>
#include <ffi.h>
#include <stdalign.h>

#define LIB_FALLBACK "jdk/internal/foreign/abi/fallback/LibFallback"
#define SEGMENT "Ljava/lang/foreign/MemorySegment;"
#define LAYOUTS "jdk/internal/vm/ForeignLayouts"
#define HEAP_SEGMENT "jdk/internal/foreign/HeapMemorySegmentImpl"

/* Tells the class library that libfallbackLinker is part of the VM. */
EXPORT jint JNI_OnLoad_fallbackLinker(JavaVM *java_vm, void *reserved)
{
    return JNI_VERSION_1_8;
}

/* ---- Describing a call. The parameters are those of libffi's functions. ---- */

/* Takes the place of FFIType.toFFIType, which refuses unions and whatever is empty. */
static Value type_of_layout(Thread *thread, Slot *args)
{
    Object *layout = CALL(thread, LAYOUTS, "simplify", "(Ljava/lang/Object;)Ljava/lang/Object;",
                          OBJECT_VALUE(arg_object(args, 0)))
                         .l;
    if (!layout && !thread->exception)
        return CALL(thread, LIB_FALLBACK, "voidType", "()" SEGMENT);
    args[0] = ref_encode(layout);
    return call_replaced_method(thread, args);
}

/* Takes the place of FallbackLinker.canonicalLayouts, which lacks int32_t and its kin. */
static Value canonical_layouts(Thread *thread, Slot *args)
{
    Value layouts = call_replaced_method(thread, args);
    return layouts.l ? CALL(thread, LAYOUTS, "withExactWidths", "(Ljava/util/Map;)Ljava/util/Map;", layouts)
                     : VOID_VALUE;
}

/* What the JDK takes for an ffi_cif. An empty struct is passed as nothing, so libffi never hears of it. */
typedef struct ForeignCall {
    ffi_cif interface;
    unsigned declared;         /* The parameters, with the empty ones. */
    uint8_t places[UINT8_MAX]; /* Where each of libffi's stands among those. */
} ForeignCall;

/* Returns how many of the first `fixed` are left. */
static unsigned drop_empty_parameters(ForeignCall *call, ffi_type **types, unsigned fixed, unsigned *count)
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
    ForeignCall *call = arg_address(args, 0);
    unsigned count = args[3];
    drop_empty_parameters(call, arg_address(args, 6), count, &count);
    return INT_VALUE(
        ffi_prep_cif(&call->interface, args[2], count, arg_address(args, 4), arg_address(args, 6)));
}

static Value prepare_variadic_call(Thread *thread, Slot *args)
{
    ForeignCall *call = arg_address(args, 0);
    unsigned count = args[4], fixed = drop_empty_parameters(call, arg_address(args, 7), args[3], &count);
    return INT_VALUE(ffi_prep_cif_var(&call->interface, args[2], fixed, count, arg_address(args, 5),
                                      arg_address(args, 7)));
}

static Value struct_offsets(Thread *thread, Slot *args)
{
    return INT_VALUE(ffi_get_struct_offsets(args[0], arg_address(args, 1), arg_address(args, 3)));
}

/* ---- Downcalls ---- */

/* The slots of LibFallback.doDowncall that are the same on each JDK. Each holds a MemorySegment. */
enum { INTERFACE, FUNCTION, RESULT, ARGUMENTS };

/* Where the MemorySegment in that slot starts. If that is in the heap, it lasts until the next collection. */
static void *segment_start(const Slot *args, int slot)
{
    const Object *segment = arg_object(args, slot);
    if (!class_extends_boot_class(class_of(segment), SYMBOL(HEAP_SEGMENT)))
        return FIELD_AT(void *, segment, FIELD("jdk/internal/foreign/NativeMemorySegmentImpl", "min"));
    return (char *)field_load_ref(segment, FIELD(HEAP_SEGMENT, "base")) +
           FIELD_AT(int64_t, segment, FIELD(HEAP_SEGMENT, "offset"));
}

/* Turns the arguments that are offsets into heap arrays into addresses. False if there are none. */
static bool address_heap_arguments(const ForeignCall *call, void **arguments, const Object *arrays)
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

/* The program's own allocator supplies the segment for a struct. */
static bool check_room_for_result(Thread *thread, const Object *segment, size_t size)
{
    size_t room =
        FIELD_AT(size_t, segment, FIELD("jdk/internal/foreign/AbstractMemorySegmentImpl", "length"));
    return room >= size || THROW(thread, IndexOutOfBoundsException,
                                 "A segment of %zu bytes cannot hold a result of %zu", room, size);
}

/* Returns errno. A critical call keeps objects from moving, as a critical section of JNI does. */
static int call_function(Thread *thread, ForeignCall *call, void *function, void *result, void **arguments,
                         bool critical)
{
    for (unsigned i = 0; i < call->interface.nargs; i++)
        arguments[i] = arguments[call->places[i]];
    Outcall outcall = outcall_begin(thread);
    thread->native_stack.locals->critical = critical;
    if (UNLIKELY(options.seeded))
        turn_before_native(thread, WAIT_POSSIBLE);
    jni_leave(&thread);
    ffi_call(&call->interface, FFI_FN(function), result, arguments);
    int error = errno;
    outcall_end(thread, outcall);
    if (UNLIKELY(options.seeded))
        turn_after_native(thread);
    return error;
}

/* The result is copied to its segment afterwards, because that may be in the heap and move, and because
 * libffi writes whole words even for a smaller one. The slot after `state` says what to capture. */
static Value downcall(Thread *thread, const Slot *args, int state, const Object *arrays)
{
    enum { CAPTURE_ERRNO = 4 };
    ForeignCall *call = segment_start(args, INTERFACE);
    size_t size = call->interface.rtype == &ffi_type_void ? 0 : call->interface.rtype->size;
    if (!native_stack_check(thread) ||
        (size && !check_room_for_result(thread, arg_object(args, RESULT), size)))
        return VOID_VALUE;
    ffi_arg words[2];
    AUTO_FREE void *large = size > sizeof words ? checked_calloc(1, size + sizeof words) : NULL;
    void *result = large ? large : words, **arguments = segment_start(args, ARGUMENTS);
    bool critical = address_heap_arguments(call, arguments, arrays);
    int error = call_function(thread, call, segment_start(args, FUNCTION), result, arguments, critical);
    if (size)
        memcpy(segment_start(args, RESULT), result, size);
    if (arg_int(args, state + 1) & CAPTURE_ERRNO)
        memcpy(segment_start(args, state), &error, sizeof error);
    return VOID_VALUE;
}

/* These take the place of the method that would turn each segment into a plain address.
 * JDK 21 goes on with (MemorySegment state, int mask). */
static Value plain_downcall(Thread *thread, Slot *args)
{
    return downcall(thread, args, 4, NULL);
}

/* JDK 25 goes on with (Object stateArray, MemorySegment state, int mask, Object[] arrays, int count). */
static Value downcall_with_arrays(Thread *thread, Slot *args)
{
    return downcall(thread, args, 5, arg_object(args, 7));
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
    const ForeignCall *call = (const ForeignCall *)interface;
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
    X(sizeofCif, sizeof(ForeignCall)) X(ffi_default_abi, FFI_DEFAULT_ABI) X(ffi_type_struct, FFI_TYPE_STRUCT) \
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
    {"doDowncall", "(" SEGMENT SEGMENT SEGMENT SEGMENT SEGMENT "I)V", plain_downcall},
    {"doDowncall", "(" SEGMENT SEGMENT SEGMENT SEGMENT "Ljava/lang/Object;" SEGMENT "I[Ljava/lang/Object;I)V",
     downcall_with_arrays},
    {"createClosure", NULL, create_closure},
    {"freeClosure", NULL, free_closure},
    CONSTANTS(ROW){0},
};

/* assertNotEmpty is made to do nothing, because the library's own refuses an empty struct. */
const BuiltinClass foreign_builtins[] = {
    {"jdk/internal/vm/ForeignLinkerSupport", METHODS({"isSupported0", NULL, NULL})},
    {LIB_FALLBACK, linker_methods},
    {"jdk/internal/foreign/abi/fallback/FFIType", METHODS({"toFFIType", NULL, type_of_layout})},
    {"jdk/internal/foreign/abi/fallback/FallbackLinker",
     METHODS({"assertNotEmpty", NULL, NULL}, {"canonicalLayouts", NULL, canonical_layouts})},
    {0},
};

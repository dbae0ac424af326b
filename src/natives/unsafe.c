/* unsafe.c: jdk.internal.misc.Unsafe, apart from parking, and ScopedMemoryAccess.
 *
 * An offset is a distance in bytes from an object's start, or an address if the object is null. A static
 * field is in its class's mirror. The receiver is slot 0, so an (object, offset) pair is at 1 and 2. */
#include "cjvm/interpreter.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/natives/reflection.h"
#include "cjvm/thread.h"

enum { OPERAND = 4 }; /* The slot after the receiver, the object and the long offset. */

static void *address_at(const Slot *args, int slot)
{
    return (void *)((uintptr_t)arg_object(args, slot) + (uintptr_t)arg_long(args, slot + 1));
}

/* ---- Loads and stores. A float or a double travels as its bits. ---- */

#define ACCESSORS(name, type, operand, result) \
    static Value get_##name(Thread *thread, Slot *args) \
    { \
        type value; \
        memcpy(&value, address_at(args, 1), sizeof value); \
        return result; \
    } \
    static Value put_##name(Thread *thread, Slot *args) \
    { \
        type value = (type)(operand); \
        memcpy(address_at(args, 1), &value, sizeof value); \
        return VOID_VALUE; \
    } \
    static Value get_##name##_volatile(Thread *thread, Slot *args) \
    { \
        type value = __atomic_load_n((type *)address_at(args, 1), __ATOMIC_SEQ_CST); \
        return result; \
    } \
    static Value put_##name##_volatile(Thread *thread, Slot *args) \
    { \
        __atomic_store_n((type *)address_at(args, 1), (type)(operand), __ATOMIC_SEQ_CST); \
        return VOID_VALUE; \
    }

ACCESSORS(boolean, uint8_t, args[OPERAND] & 1, INT_VALUE(value != 0))
ACCESSORS(byte, int8_t, args[OPERAND], INT_VALUE(value))
ACCESSORS(char, uint16_t, args[OPERAND], INT_VALUE(value))
ACCESSORS(short, int16_t, args[OPERAND], INT_VALUE(value))
ACCESSORS(int, int32_t, args[OPERAND], INT_VALUE(value))
ACCESSORS(long, int64_t, arg_long(args, OPERAND), LONG_VALUE(value))

static Value get_reference(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(ref_decode(__atomic_load_n((Ref *)address_at(args, 1), __ATOMIC_SEQ_CST)));
}

static Value put_reference(Thread *thread, Slot *args)
{
    field_store_ref(arg_object(args, 1), (size_t)arg_long(args, 2), arg_object(args, OPERAND));
    return VOID_VALUE;
}

static Value full_fence(Thread *thread, Slot *args)
{
    atomic_thread_fence(memory_order_seq_cst);
    return VOID_VALUE;
}

static Value ordering_fence(Thread *thread, Slot *args)
{
    atomic_thread_fence(memory_order_acq_rel);
    return VOID_VALUE;
}

static Value put_reference_volatile(Thread *thread, Slot *args)
{
    put_reference(thread, args);
    return full_fence(thread, args);
}

/* ---- Compare and exchange ---- */

static Value exchange_int(Thread *thread, Slot *args)
{
    return INT_VALUE(
        __sync_val_compare_and_swap((Slot *)address_at(args, 1), args[OPERAND], args[OPERAND + 1]));
}

static Value exchange_long(Thread *thread, Slot *args)
{
    return LONG_VALUE(__sync_val_compare_and_swap((int64_t *)address_at(args, 1), arg_long(args, OPERAND),
                                                  arg_long(args, OPERAND + 2)));
}

static Value exchange_reference(Thread *thread, Slot *args)
{
    Ref *field = address_at(args, 1);
    Ref seen = __sync_val_compare_and_swap(field, args[OPERAND], args[OPERAND + 1]);
    if (seen == args[OPERAND])
        write_barrier(vm_base, args[1], field, args[OPERAND + 1]);
    return OBJECT_VALUE(ref_decode(seen));
}

static Value compare_and_set_int(Thread *thread, Slot *args)
{
    return INT_VALUE(exchange_int(thread, args).i == arg_int(args, OPERAND));
}

static Value compare_and_set_long(Thread *thread, Slot *args)
{
    return INT_VALUE(exchange_long(thread, args).j == arg_long(args, OPERAND));
}

static Value compare_and_set_reference(Thread *thread, Slot *args)
{
    return INT_VALUE(exchange_reference(thread, args).l == arg_object(args, OPERAND));
}

/* ---- Raw memory. The class library checks sizes, and throws if there is no memory. ---- */

static Value allocate_memory(Thread *thread, Slot *args)
{
    return LONG_VALUE((intptr_t)malloc((size_t)arg_long(args, 1)));
}

static Value reallocate_memory(Thread *thread, Slot *args)
{
    return LONG_VALUE((intptr_t)realloc(arg_address(args, 1), (size_t)arg_long(args, 3)));
}

static Value free_memory(Thread *thread, Slot *args)
{
    free(arg_address(args, 1));
    return VOID_VALUE;
}

static Value set_memory(Thread *thread, Slot *args)
{
    memset(address_at(args, 1), arg_int(args, 6), (size_t)arg_long(args, 4));
    return VOID_VALUE;
}

static Value copy_memory(Thread *thread, Slot *args)
{
    memmove(address_at(args, 4), address_at(args, 1), (size_t)arg_long(args, 7));
    return VOID_VALUE;
}

#define SWAP_EACH(bits, bytes, size) \
    for (size_t at = 0; at < (size); at += (bits) / 8) { \
        uint##bits##_t element; \
        memcpy(&element, (bytes) + at, sizeof element); \
        element = __builtin_bswap##bits(element); \
        memcpy((bytes) + at, &element, sizeof element); \
    }

static Value copy_swap_memory(Thread *thread, Slot *args)
{
    char *to = address_at(args, 4);
    size_t size = (size_t)arg_long(args, 7);
    copy_memory(thread, args);
    switch (arg_long(args, 9)) {
    case 2: SWAP_EACH(16, to, size) break;
    case 4: SWAP_EACH(32, to, size) break;
    default: SWAP_EACH(64, to, size) break;
    }
    return VOID_VALUE;
}

/* ---- Layout ---- */

static const Field *field_argument(Thread *thread, const Slot *args, bool is_static)
{
    const Field *field = field_of_reflected(arg_object(args, 1));
    if (is_static == !!(field->flags & ACC_STATIC))
        return field;
    THROW(thread, IllegalArgumentException, NULL);
    return NULL;
}

static Value object_field_offset(Thread *thread, Slot *args)
{
    const Field *field = field_argument(thread, args, false);
    return LONG_VALUE(field ? field->offset : 0);
}

static Value static_field_offset(Thread *thread, Slot *args)
{
    Field *field = (Field *)field_argument(thread, args, true);
    if (field) {
        field_make_unstable(thread, field);
        field_set_constant_early(thread, field);
    }
    return LONG_VALUE(field ? field->offset : 0);
}

static Value static_field_base(Thread *thread, Slot *args)
{
    const Field *field = field_argument(thread, args, true);
    return mirror_value(field ? field->owner : NULL);
}

static Value named_field_offset(Thread *thread, Slot *args)
{
    AUTO_FREE char *name = arg_text(args, 2);
    const Field *field = class_declared_field(arg_class(args, 1), symbol_find(name, strlen(name)), NULL);
    if (!field)
        THROW(thread, InternalError, "%s", name);
    return LONG_VALUE(field ? field->offset : 0);
}

static bool check_array_class(Thread *thread, const Class *cls)
{
    return class_is_array(cls) || THROW(thread, IllegalArgumentException, "not an array class");
}

static Value array_base_offset(Thread *thread, Slot *args)
{
    return INT_VALUE(check_array_class(thread, arg_class(args, 1)) ? sizeof(Array) : 0);
}

static Value array_index_scale(Thread *thread, Slot *args)
{
    const Class *cls = arg_class(args, 1);
    return INT_VALUE(check_array_class(thread, cls) ? 1 << cls->element_shift : 0);
}

/* ---- Classes and the rest ---- */

static Value should_be_initialized(Thread *thread, Slot *args)
{
    const Class *cls = arg_class(args, 1);
    return INT_VALUE(cls->type == 'L' && !class_is_initialized(cls));
}

static Value ensure_class_initialized(Thread *thread, Slot *args)
{
    class_initialize(thread, arg_class(args, 1));
    return VOID_VALUE;
}

static Value allocate_instance(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(arg_check_not_null(thread, args, 1) ? instance_allocate(thread, arg_class(args, 1))
                                                            : NULL);
}

static Value throw_exception(Thread *thread, Slot *args)
{
    if (arg_check_not_null(thread, args, 1))
        thread->exception = arg_object(args, 1);
    return VOID_VALUE;
}

static Value get_load_average(Thread *thread, Slot *args)
{
    return INT_VALUE(getloadavg(ELEMENTS(double, arg_object(args, 1)), arg_int(args, 2)));
}

/* ---- Closing a shared memory session ---- */

/* Whether a stopped thread is in a @Scoped method that was given the session. A primitive argument
 * that only looks like it does no harm: it costs another try. */
static bool is_accessing(const Thread *other, Ref session)
{
    for (StackWalk walk = stack_walk_start(other); walk.method; stack_walk_next(&walk)) {
        if (!(walk.method->traits & TRAIT_SCOPED))
            continue;
        const Slot *locals = walk.frame->locals + walk.frame->code->scopes[walk.scope].base;
        for (int i = 0; i < walk.method->argument_slots; i++)
            if (locals[i] == session)
                return true;
    }
    return false;
}

/* The session already refuses new accesses. Returns once those that had passed its check are over. */
static Value close_scope(Thread *thread, Slot *args)
{
    for (;;) {
        bool busy = false;
        safepoint_begin(thread);
        for (const Thread *other = threads_first(); other && !busy; other = other->next)
            busy = other != thread && is_accessing(other, args[1]);
        safepoint_end(thread);
        if (!busy)
            return INT_VALUE(true);
        yield_processor(thread);
    }
}

// clang-format off
#define ACCESSOR_ROWS(Name, name) \
    {"get" #Name, NULL, get_##name}, {"get" #Name "Volatile", NULL, get_##name##_volatile}, \
    {"put" #Name, NULL, put_##name}, {"put" #Name "Volatile", NULL, put_##name##_volatile}
// clang-format on

static const Builtin unsafe_methods[] = {
    ACCESSOR_ROWS(Boolean, boolean),
    ACCESSOR_ROWS(Byte, byte),
    ACCESSOR_ROWS(Char, char),
    ACCESSOR_ROWS(Short, short),
    ACCESSOR_ROWS(Int, int),
    ACCESSOR_ROWS(Float, int),
    ACCESSOR_ROWS(Long, long),
    ACCESSOR_ROWS(Double, long),
    {"getReference", NULL, get_reference},
    {"putReference", NULL, put_reference},
    {"getReferenceVolatile", NULL, get_reference},
    {"putReferenceVolatile", NULL, put_reference_volatile},
    {"compareAndSetInt", NULL, compare_and_set_int},
    {"compareAndSetLong", NULL, compare_and_set_long},
    {"compareAndSetReference", NULL, compare_and_set_reference},
    {"compareAndExchangeInt", NULL, exchange_int},
    {"compareAndExchangeLong", NULL, exchange_long},
    {"compareAndExchangeReference", NULL, exchange_reference},
    {"loadFence", NULL, ordering_fence},
    {"storeFence", NULL, ordering_fence},
    {"fullFence", NULL, full_fence},
    {"allocateMemory0", NULL, allocate_memory},
    {"reallocateMemory0", NULL, reallocate_memory},
    {"freeMemory0", NULL, free_memory},
    {"setMemory0", NULL, set_memory},
    {"copyMemory0", NULL, copy_memory},
    {"copySwapMemory0", NULL, copy_swap_memory},
    {"objectFieldOffset0", NULL, object_field_offset},
    {"objectFieldOffset1", NULL, named_field_offset},
    {"knownObjectFieldOffset0", NULL, named_field_offset},
    {"staticFieldOffset0", NULL, static_field_offset},
    {"staticFieldBase0", NULL, static_field_base},
    {"arrayBaseOffset0", NULL, array_base_offset},
    {"arrayIndexScale0", NULL, array_index_scale},
    {"shouldBeInitialized0", NULL, should_be_initialized},
    {"ensureClassInitialized0", NULL, ensure_class_initialized},
    {"allocateInstance", NULL, allocate_instance},
    {"throwException", NULL, throw_exception},
    {"getLoadAverage0", NULL, get_load_average},
    {0},
};

const BuiltinClass unsafe_builtins[] = {
    {"jdk/internal/misc/Unsafe", unsafe_methods},
    {"jdk/internal/misc/ScopedMemoryAccess", METHODS({"closeScope0", NULL, close_scope})},
    {0},
};

/* exposure.c: what a run with a seed must know of the class library (docs/turns.md).
 *
 * A class that no rule names is opaque. So a JDK with new classes has fewer steps than it might, but no false
 * race. */
#include "cjvm/heap.h"
#include "cjvm/jdk.h"
#include "cjvm/metaspace.h"
#include "cjvm/metaspace/modules.h"
#include "cjvm/thread/inspection.h"

#include <unistd.h>

/* Names, each with a space after it. One stands for its nested classes too, and one that ends in a star for
 * all that start so. The first rule that fits counts. */
static const struct {
    char package[28];
    Exposure exposure;
    const char *names;
} rules[] = {
    {"java/util/concurrent/locks/", EXPOSURE_LOCK, "* "},
    {"java/util/concurrent/", EXPOSURE_CONCURRENT, "* "},
    {"java/util/stream/", EXPOSURE_STEPPED, "* "},
    {"java/util/function/", EXPOSURE_STEPPED, "* "},
    {"java/util/regex/", EXPOSURE_CHECKED, "Matcher "},
    {"java/util/", EXPOSURE_CHECKED,
     "Abstract* ArrayDeque ArrayList Arrays BitSet Calendar ComparableTimSort DoubleSummaryStatistics EnumMap "
     "GregorianCalendar HashMap HashSet IdentityHashMap IntSummaryStatistics JumboEnumSet LinkedHashMap "
     "LinkedHashSet LinkedList LongSummaryStatistics PriorityQueue RegularEnumSet SplittableRandom "
     "StringJoiner StringTokenizer TimSort TreeMap TreeSet "},
    {"java/util/", EXPOSURE_STEPPED,
     "Collection Collections Comparator Date EnumSet Hashtable ImmutableCollections Iterator List Map Objects "
     "Observable Optional Properties Random Set Spliterators Stack TaskQueue Timer TimerTask TimerThread "
     "Vector WeakHashMap "},
    {"java/text/", EXPOSURE_CHECKED,
     "CalendarBuilder DateFormat DecimalFormat DigitList MessageFormat NumberFormat SimpleDateFormat "},
    {"java/text/", EXPOSURE_STEPPED, "Format "},
    {"java/nio/", EXPOSURE_CHECKED,
     "Buffer ByteBuffer CharBuffer DirectByteBuffer HeapByteBuffer HeapCharBuffer "},
    {"java/security/", EXPOSURE_CHECKED, "MessageDigest "},
    {"java/io/", EXPOSURE_STEPPED,
     "Buffered* ByteArray* CharArray* InputStream OutputStream Piped* PrintStream PrintWriter Reader "
     "StringReader StringWriter Writer "},
    {"java/lang/invoke/", EXPOSURE_CONDUIT,
     "DelegatingMethodHandle$Holder DirectMethodHandle$Holder Invokers$Holder LambdaForm$* VarHandleBooleans "
     "VarHandleByte* VarHandleChars VarHandleDoubles VarHandleFloats VarHandleGuards VarHandleInts "
     "VarHandleLongs VarHandleReferences VarHandleShorts "},
    {"java/lang/reflect/", EXPOSURE_CONDUIT, "Field Method "},
    {"java/lang/", EXPOSURE_CHECKED, "AbstractStringBuilder StringBuilder "},
    {"java/lang/", EXPOSURE_CONCURRENT, "ClassValue Thread ThreadBuilders VirtualThread "},
    {"java/lang/", EXPOSURE_STEPPED, "Iterable StringBuffer "},
    {"java/lang/", EXPOSURE_CONDUIT, "Object System$1 System$2 "},
    {"java/security/", EXPOSURE_CONDUIT, "AccessController "},
    {"jdk/internal/vm/", EXPOSURE_CONDUIT, "Continuation "},
    {"jdk/internal/misc/", EXPOSURE_CONDUIT, "InternalLock Unsafe VirtualThreads "},
    {"jdk/internal/reflect/", EXPOSURE_CONDUIT,
     "Delegating* DirectMethod* MethodHandle* NativeMethod* Unsafe* "},
    {"sun/misc/", EXPOSURE_CONDUIT, "Unsafe "},
};

static bool is_listed(const char *names, const char *name)
{
    for (const char *end; (end = strchr(names, ' ')); names = end + 1) {
        size_t length = (size_t)(end - names) - (end[-1] == '*');
        if (strncmp(names, name, length) == 0 &&
            (end[-1] == '*' || !name[length] || strchr("$+", name[length])))
            return true;
    }
    return false;
}

/* The VM's hidden classes are trusted whomever they serve, so their module tells whose they are. */
static bool is_of_jdk(const Class *cls)
{
    const Module *module = class_module(cls);
    const Symbol *name = module ? module_name(module) : NULL;
    return cls->traits & (TRAIT_TRUSTED | TRAIT_HIDDEN) &&
           (cls->loader == vm->boot_loader ||
            (name && (text_starts_with(name->text, "java.") || text_starts_with(name->text, "jdk."))));
}

Exposure jdk_find_exposure(const Class *cls)
{
    const char *name = cls->name->text;
    if (cls->traits & TRAIT_ACCESSOR)
        return EXPOSURE_CONDUIT;
    if (!is_of_jdk(cls) && !text_starts_with(name, "java/"))
        return EXPOSURE_PROGRAM;
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (text_starts_with(name, rules[i].package) &&
            is_listed(rules[i].names, name + strlen(rules[i].package)))
            return rules[i].exposure;
    return EXPOSURE_OPAQUE;
}

/* A map makes its views when it is first read. */
bool jdk_field_races_harmlessly(const Field *field)
{
    return is_listed("keySet values entrySet entrySetView navigableKeySet navigableKeySetView descendingMap "
                     "descendingMapView ",
                     field->name->text);
}

/* ---- Identities ---- */

/* JDK 17 numbers its lambdas' classes, and the VM puts a number after the name of any hidden class. */
uint32_t jdk_lasting_name_hash(const Symbol *name)
{
    const char *lambda = strstr(name->text, "$$Lambda");
    return lambda ? ~hash_bytes(name->text, (size_t)(lambda - name->text))
                  : hash_bytes(name->text, strcspn(name->text, "+"));
}

static bool is_enum(const Class *cls)
{
    while (cls && cls->flags & ACC_ENUM)
        cls = cls->super;
    return cls && cls->name == SYMBOL("java/lang/Enum");
}

bool jdk_lasting_identity(const Object *object, uint64_t *identity)
{
    bool is_mirror = class_of(object)->shape == SHAPE_MIRROR;
    const Class *cls = is_mirror ? class_of_mirror(object) : class_of(object);
    if (!cls || !(is_mirror || is_enum(cls)) || cls->traits & TRAIT_HIDDEN ||
        !(cls->loader == vm->boot_loader || is_of_jdk(cls)))
        return false;
    uint32_t place = is_mirror ? UINT32_MAX : FIELD_AT(uint32_t, object, FIELD("java/lang/Enum", "ordinal"));
    *identity = (uint64_t)cls->name->hash << 32 | place;
    return true;
}

/* ---- Calls ---- */

static CallEffect unsafe_effect(const char *name)
{
    if (is_listed("compareAnd* weakCompareAnd* getAnd* ", name))
        return CALL_EXCHANGES;
    bool reads = text_starts_with(name, "get");
    if (!reads && !text_starts_with(name, "put"))
        return CALL_ORDINARY;
    if (text_ends_with(name, "Volatile") || text_ends_with(name, "Acquire") ||
        text_ends_with(name, "Release") || text_ends_with(name, "Opaque"))
        return reads ? CALL_ACQUIRES : CALL_RELEASES;
    return reads ? CALL_READS : CALL_WRITES;
}

CallEffect jdk_call_effect(const ConstantPool *pool, int index)
{
    const Symbol *owner = pool_symbol(pool, pool->entries[index].first),
                 *name = pool_member_name(pool, index);
    const char *descriptor = pool_member_descriptor(pool, index)->text;
    if (owner == SYMBOL("jdk/internal/misc/Unsafe"))
        return text_starts_with(descriptor, "(Ljava/lang/Object;J") ? unsafe_effect(name->text)
                                                                    : CALL_ORDINARY;
    if (owner == vm->known.system_class->name && name == SYMBOL("arraycopy") &&
        strcmp(descriptor, "(Ljava/lang/Object;ILjava/lang/Object;II)V") == 0)
        return CALL_COPIES;
    if (owner == SYMBOL("java/lang/Thread") && name == SYMBOL("onSpinWait"))
        return CALL_SPINS;
    return owner == SYMBOL("java/lang/VirtualThread") && name == SYMBOL("dispatchUncaughtException") &&
                   strcmp(descriptor, "(Ljava/lang/Throwable;)V") == 0
               ? CALL_REPORTS_UNCAUGHT
               : CALL_ORDINARY;
}

bool jdk_begins_optimistic_read(const Method *method)
{
    return method->name == SYMBOL("tryOptimisticRead") ||
           method->name == SYMBOL("tryConvertToOptimisticRead");
}

bool jdk_locks_to_count_threads(const Method *method)
{
    return method->owner->name == SYMBOL("java/lang/ThreadGroup") &&
           is_listed("add addUnstarted remove threadTerminated ", method->name->text);
}

bool jdk_is_virtual_thread_state(const Object *object, size_t offset)
{
    return thread_object_is_virtual(object) && offset == FIELD("java/lang/VirtualThread", "state");
}

/* ---- Native methods and threads ---- */

static int descriptor_in(const Object *stream, uint32_t offset)
{
    const Object *descriptor = field_load_ref(stream, offset);
    return descriptor ? FIELD_AT(int32_t, descriptor, FIELD("java/io/FileDescriptor", "fd")) : -1;
}

NativeWait jdk_native_wait(const Method *method, const Slot *arguments)
{
    const Symbol *owner = method->owner->name;
    const char *name = method->name->text;
    if (!is_of_jdk(method->owner))
        return WAIT_POSSIBLE;
    if (is_listed("poll pollConnect accept accept0 wait waitForProcessExit0 ", name))
        return WAIT_EXPECTED;
    if (!is_listed("read* write* receive* send* connect* lock0 ", name))
        return WAIT_UNLIKELY;
    if (owner == SYMBOL("java/io/FileOutputStream")) {
        int file = descriptor_in(ref_decode(arguments[0]), FIELD("java/io/FileOutputStream", "fd"));
        return file == STDOUT_FILENO || file == STDERR_FILENO ? WAIT_TO_PRINT : WAIT_POSSIBLE;
    }
    return owner == SYMBOL("java/io/FileInputStream") &&
                   descriptor_in(ref_decode(arguments[0]), FIELD("java/io/FileInputStream", "fd")) ==
                       STDIN_FILENO
               ? WAIT_FOR_INPUT
               : WAIT_POSSIBLE;
}

bool jdk_thread_is_helper(const Object *object)
{
    if (class_of(object)->name != SYMBOL("jdk/internal/misc/InnocuousThread"))
        return jdk_thread_serves_collector(object);
    AUTO_FREE char *name = string_to_utf8(jdk_thread_name(object));
    return is_listed("Common-Cleaner Cleaner-* ", name);
}

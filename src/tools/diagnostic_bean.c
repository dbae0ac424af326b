/* diagnostic_bean.c: HotSpotDiagnosticMXBean, which reads and sets flags, and dumps the heap. */
#include "cjvm/interpreter.h"
#include "cjvm/natives.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/observe.h"
#include "cjvm/options.h"

#define FLAG "com/sun/management/internal/Flag"
#define ORIGIN "com/sun/management/VMOption$Origin"

static Object *origin_object(Thread *thread, FlagOrigin origin)
{
    Object *all = CALL(thread, ORIGIN, "values", "()[L" ORIGIN ";").l;
    return all ? array_load_ref(all, origin) : NULL;
}

static Object *flag_new(Thread *thread, const Flag *flag)
{
    Object *name = string_from_utf8(thread, flag->name);
    if (!name)
        return NULL;
    ROOT(thread, name);
    Object *value = flag->type == 'L' ? string_from_platform(thread, flag->text)
                                      : value_box(thread, flag->type, flag->value);
    ROOT(thread, value);
    Object *origin = value ? origin_object(thread, flag->origin) : NULL;
    if (!origin)
        return NULL;
    return CALL(thread, FLAG, "<init>", "(Ljava/lang/String;Ljava/lang/Object;ZZL" ORIGIN ";)V",
                OBJECT_VALUE(name), OBJECT_VALUE(value), INT_VALUE(flag->writeable),
                INT_VALUE(flag->writeable), OBJECT_VALUE(origin))
        .l;
}

static Value flag_count(Thread *thread, Slot *args)
{
    AUTO_FLAGS flags = {0};
    flags_list(&flags, NULL);
    return INT_VALUE(ITEM_COUNT(Flag, flags));
}

/* getFlags(String[] names, Flag[] out, int count): `names` is one name, or null for all. */
static Value get_flags(Thread *thread, Slot *args)
{
    AUTO_FREE char *wanted = args[0] ? string_to_utf8(array_load_ref(arg_object(args, 0), 0)) : NULL;
    AUTO_FLAGS flags = {0};
    flags_list(&flags, wanted);
    int32_t count = MIN((int32_t)ITEM_COUNT(Flag, flags), arg_int(args, 2));
    for (int32_t i = 0; i < count; i++) {
        Object *flag = flag_new(thread, &ITEMS(Flag, flags)[i]);
        if (!flag)
            break;
        array_store_ref(arg_object(args, 1), i, flag);
    }
    return INT_VALUE(count);
}

static Value set_flag(Thread *thread, const Slot *args, const char *text)
{
    AUTO_FREE char *name = arg_text(args, 0);
    AUTO_FREE char *error = flag_set(name, text, ORIGIN_MANAGEMENT);
    if (error)
        THROW(thread, IllegalArgumentException, "%s", error);
    return VOID_VALUE;
}

static Value set_boolean(Thread *thread, Slot *args)
{
    return set_flag(thread, args, args[1] ? "true" : "false");
}

static Value set_string(Thread *thread, Slot *args)
{
    AUTO_FREE char *text = arg_text(args, 1);
    return set_flag(thread, args, text);
}

/* HotSpotDiagnostic.dumpHeap0(String path, boolean live). A dump has only what is reachable in any case. */
static Value dump_heap(Thread *thread, Slot *args)
{
    AUTO_FREE char *path = arg_text(args, 1);
    int error = hprof_dump_heap(thread, path);
    if (error)
        throw_new(thread, "java/io/IOException", "%s", strerror(error));
    return VOID_VALUE;
}

/* No flag that holds a number is writeable, so the library never calls the other two setters. */
const BuiltinClass diagnostic_bean_builtins[] = {
    {FLAG, METHODS({"getInternalFlagCount", NULL, flag_count}, {"getFlags", NULL, get_flags},
                   {"setBooleanValue", NULL, set_boolean}, {"setStringValue", NULL, set_string})},
    {"com/sun/management/internal/HotSpotDiagnostic", METHODS({"dumpHeap0", NULL, dump_heap})},
    {0},
};

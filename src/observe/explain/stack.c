/* stack.c: -Xexplain for a StackOverflowError: which calls have filled the stack.
 *
 * It has to look as the error is thrown, while the frames are there. What it finds waits in the thread's
 * Observer, and is said only if nothing catches the error. */
#include "../observer.h"
#include "../tallies.h"

enum { LONGEST_CYCLE = 64, CALLS_SHOWN = 12, MOST_CAUSES = 1000000 };

typedef struct StackedCall {
    const Method *method;
    int bci;
    size_t slots; /* Up to its callee's first: the arguments that it passes count there. */
} StackedCall;

/* The calls [first, end) repeat with that period. */
typedef struct Cycle {
    size_t first, end, period;
} Cycle;

static Buffer list_calls(const Thread *thread)
{
    Buffer calls = {0};
    const Slot *end = NULL;
    for (StackWalk walk = stack_walk_start(thread); walk.method; stack_walk_next(&walk)) {
        const Frame *frame = walk.frame;
        StackedCall call = {walk.method, walk.bci,
                            end ? (size_t)(end - frame->locals) : frame->code->slot_count};
        buffer_append(&calls, &call, sizeof call);
        end = frame->locals;
    }
    return calls;
}

/* Finds the longest repetition of calls that passes through the middle of the stack. Among equally long ones
 * it takes the one with the shortest period. */
static Cycle find_cycle(const StackedCall *calls, size_t count)
{
    Cycle best = {0};
    for (size_t period = 1; period <= LONGEST_CYCLE && period <= count / 4; period++) {
        size_t first = count / 2, end = count / 2 + period;
        while (first > 0 && calls[first - 1].method == calls[first - 1 + period].method)
            first--;
        while (end < count && calls[end].method == calls[end - period].method)
            end++;
        if (end - first >= MAX(3 * period, count / 4) && end - first > best.end - best.first)
            best = (Cycle){first, end, period};
    }
    return best;
}

static size_t call_size(const StackedCall *call)
{
    return call->slots * sizeof(Slot) + sizeof(Frame);
}

static void print_call(Buffer *out, const StackedCall *call)
{
    buffer_printf(out, "    ");
    print_method(out, call->method);
    const Symbol *file = class_source_file(call->method->owner);
    int line = method_line_number(call->method, call->bci);
    if (file && line >= 0)
        buffer_printf(out, " (%s:%d)", file->text, line);
    buffer_printf(out, ": %zu bytes, for %zu slot%s of %zu bytes and a return record of %zu\n",
                  call_size(call), call->slots, call->slots == 1 ? "" : "s", sizeof(Slot), sizeof(Frame));
}

static void print_cycle(Buffer *out, const StackedCall *calls, Cycle cycle)
{
    size_t repeats = (cycle.end - cycle.first) / cycle.period, size = 0;
    if (cycle.period == 1)
        buffer_printf(out, "  This call repeats ");
    else
        buffer_printf(out, "  These %zu calls repeat ", cycle.period);
    print_count(out, repeats);
    buffer_printf(out, " times:\n");
    for (size_t i = 0; i < cycle.period; i++) {
        const StackedCall *call = &calls[cycle.end - 1 - i];
        size += call_size(call);
        if (i < CALLS_SHOWN)
            print_call(out, call);
        else if (i == CALLS_SHOWN)
            buffer_printf(out, "    and %zu more\n", cycle.period - i);
    }
    buffer_printf(out, "  %zu bytes × ", size);
    print_count(out, repeats);
    buffer_printf(out, " = ");
    print_count(out, size * repeats);
    buffer_printf(out, " bytes");
}

static void print_commonest_calls(Buffer *out, const StackedCall *calls, size_t count)
{
    AUTO_TALLIES methods = {0};
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        tally_add(&methods, (uintptr_t)calls[i].method, call_size(&calls[i]), (uint32_t)i);
        total += call_size(&calls[i]);
    }
    buffer_printf(out, "  The calls follow no short cycle. These take the most:\n");
    Tally tally;
    for (int i = 0; i < TALLIES_SHOWN && (tally = tallies_take(&methods)).count; i++) {
        print_call(out, &calls[tally.sample]);
        buffer_printf(out, "      × ");
        print_count(out, tally.count);
        buffer_printf(out, "\n");
    }
    buffer_printf(out, "  In all ");
    print_count(out, total);
    buffer_printf(out, " bytes");
}

static void print_overflow(Buffer *out, const Thread *thread, const StackedCall *calls, size_t count)
{
    AUTO_FREE char *name = thread_name(thread);
    buffer_printf(out, "cjvm: the stack of thread \"%s\" overflowed at a depth of ", name);
    print_count(out, count);
    buffer_printf(out, " frames.\n");
    Cycle cycle = find_cycle(calls, count);
    if (cycle.period)
        print_cycle(out, calls, cycle);
    else
        print_commonest_calls(out, calls, count);
    size_t capacity = frame_stack_size(&thread->frames);
    buffer_printf(out, ", of the ");
    print_count(out, capacity);
    buffer_printf(out, " in its frame stack (-Xss%zuk).\n", (capacity + KB - 1) / KB);
}

static void stack_overflowed(const Event *event)
{
    Thread *thread = event->thread;
    AUTO_BUFFER calls = list_calls(thread);
    size_t count = ITEM_COUNT(StackedCall, calls);
    /* Printing a long chain of causes may overflow again, but that is not what the program did. */
    if (!count || ITEMS(StackedCall, calls)[count - 1].method->name == SYMBOL("dispatchUncaughtException"))
        return;
    Buffer out = {0};
    print_overflow(&out, thread, ITEMS(StackedCall, calls), count);
    if ((const char *)__builtin_frame_address(0) <= thread->native_stack.limit)
        buffer_printf(&out, "  The native stack filled up first: these calls go through C.\n");
    free(observer_of(thread)->overflow);
    thread->observer->overflow = out.data;
}

static const Object *cause_of(const Object *error)
{
    if (class_of(error)->name == SYMBOL("java/lang/reflect/InvocationTargetException"))
        return field_load_ref(error, FIELD("java/lang/reflect/InvocationTargetException", "target"));
    return throwable_cause(error);
}

/* Recursion through reflection wraps the error once for each turn. A chain of causes may be a circle. */
static void uncaught(const Event *event)
{
    const char *text = observer_of(event->thread)->overflow;
    const Object *error = event->object;
    for (int link = 0; text && error && link < MOST_CAUSES; link++) {
        if (class_of(error)->name == SYMBOL(JAVA_LANG(StackOverflowError))) {
            AUTO_BUFFER out = {0};
            buffer_printf(&out, "%s", text);
            say(&out);
            return;
        }
        error = cause_of(error);
    }
}

void explain_stack_start(void)
{
    events_listen(EVENT_STACK_OVERFLOW, stack_overflowed);
    events_listen(EVENT_UNCAUGHT, uncaught);
}

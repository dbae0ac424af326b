// jdk: 25-
// flags: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;

/** java.lang.foreign: calls into the C library and back, and shared arenas. */
@SuppressWarnings("restricted")
public class ForeignCalls {
    static final Linker LINKER = Linker.nativeLinker();
    static volatile Thread visitor;

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), type, options);
    }

    static MemorySegment stub(String name, FunctionDescriptor type, Arena arena) throws ReflectiveOperationException {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(ForeignCalls.class, name, type.toMethodType()), type, arena);
    }

    static int compare(MemorySegment a, MemorySegment b) {
        System.gc();
        return Integer.compare(a.get(JAVA_INT, 0), b.get(JAVA_INT, 0));
    }

    static MemorySegment visit(MemorySegment argument) {
        visitor = Thread.currentThread();
        return argument;
    }

    static MemorySegment scale(MemorySegment doubles, byte factor) {
        return Arena.global().allocateFrom(JAVA_DOUBLE, Arrays.stream(doubles.toArray(JAVA_DOUBLE)).map(x -> x * factor).toArray());
    }

    static void downcalls(Arena arena) throws Throwable {
        Check.equal(2.5f, function("sqrtf", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT)).invoke(6.25f));
        MethodHandle div = function("div", FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_INT, JAVA_INT), JAVA_INT, JAVA_INT));
        Check.equal("[-9, -2]", Arrays.toString(((MemorySegment) div.invoke(arena, -47, 5)).toArray(JAVA_INT)));
        int[] inHeap = new int[3];
        div.invoke(SegmentAllocator.prefixAllocator(MemorySegment.ofArray(inHeap).asSlice(4)), 47, 5);
        Check.equal(new int[] {0, 9, 2}, inHeap);
        Check.fails(IndexOutOfBoundsException.class, () -> div.invoke((SegmentAllocator) (size, alignment) -> arena.allocate(4), 47, 5));
        Check.equal(JAVA_INT, LINKER.canonicalLayouts().get("int32_t"));

        MemorySegment text = arena.allocate(32);
        function("sprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_DOUBLE, JAVA_LONG), Linker.Option.firstVariadicArg(2))
                .invoke(text, arena.allocateFrom("%.1f %ld"), 2.5, -1L << 40);
        Check.equal("2.5 -1099511627776", text.getString(0));

        MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
        function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno")).invoke(state, -1);
        Check.equal(9, state.get(JAVA_INT, 0));

        byte[] bytes = new byte[4];
        function("memset", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT, JAVA_LONG), Linker.Option.critical(true))
                .invoke(MemorySegment.ofArray(bytes).asSlice(1), 7, 2L);
        Check.equal("[0, 7, 7, 0]", Arrays.toString(bytes));
    }

    static void upcalls(Arena arena) throws Throwable {
        FunctionDescriptor order = FunctionDescriptor.of(JAVA_INT, ADDRESS.withTargetLayout(JAVA_INT), ADDRESS.withTargetLayout(JAVA_INT));
        MemorySegment numbers = arena.allocateFrom(JAVA_INT, 5, -3, 9, 0);
        function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
                .invoke(numbers, 4L, 4L, stub("compare", order, arena));
        Check.equal("[-3, 0, 5, 9]", Arrays.toString(numbers.toArray(JAVA_INT)));

        for (int count : new int[] {2, 5}) { // In registers, and in memory.
            MemoryLayout struct = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(count, JAVA_DOUBLE));
            FunctionDescriptor type = FunctionDescriptor.of(struct, struct, JAVA_BYTE);
            MemorySegment given = arena.allocateFrom(JAVA_DOUBLE, 1, 2, 3, 4, 5).asSlice(0, struct);
            MemorySegment scaled = (MemorySegment) LINKER.downcallHandle(stub("scale", type, arena), type).invoke(arena, given, (byte) -2);
            Check.equal(-2.0 * count, scaled.getAtIndex(JAVA_DOUBLE, count - 1));
        }

        MemorySegment thread = arena.allocate(JAVA_LONG);
        function("pthread_create", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS, ADDRESS))
                .invoke(thread, MemorySegment.NULL, stub("visit", FunctionDescriptor.of(ADDRESS, ADDRESS), arena), MemorySegment.NULL);
        function("pthread_join", FunctionDescriptor.ofVoid(JAVA_LONG, ADDRESS)).invoke(thread.get(JAVA_LONG, 0), MemorySegment.NULL);
        Check.that(visitor.isDaemon() && !visitor.isAlive(), "C's thread was attached, and detached as it ended");
    }

    static long mix(MemorySegment nothing, MemorySegment union, int after) { return union.get(JAVA_INT, 0) * 10L + after + nothing.byteSize(); }

    /** C's functions take plain numbers, so they work only if each union or struct travels in the right register. */
    static void unionsAndEmptyStructs(Arena arena) throws Throwable {
        MemoryLayout empty = MemoryLayout.structLayout(), mixed = MemoryLayout.unionLayout(JAVA_DOUBLE, JAVA_LONG);
        MemoryLayout real = MemoryLayout.unionLayout(JAVA_DOUBLE, MemoryLayout.sequenceLayout(2, JAVA_FLOAT));
        MemorySegment result = (MemorySegment) function("labs", FunctionDescriptor.of(mixed, mixed)).invoke(arena, arena.allocateFrom(JAVA_LONG, -5));
        Check.equal(5, result.get(JAVA_LONG, 0));
        result = (MemorySegment) function("sqrt", FunctionDescriptor.of(real, MemoryLayout.structLayout(empty, real)))
                .invoke(arena, arena.allocateFrom(JAVA_DOUBLE, 6.25));
        Check.equal(2.5, result.get(JAVA_DOUBLE, 0));
        Check.equal(0, ((MemorySegment) function("getpid", FunctionDescriptor.of(empty)).invoke(arena)).byteSize());

        if (!System.getProperty("java.vm.name").contains("cjvm")) return; // java cannot link an empty parameter.
        Check.equal(5, function("abs", FunctionDescriptor.of(JAVA_INT, empty, JAVA_INT)).invoke(arena.allocate(empty), -5));
        FunctionDescriptor type = FunctionDescriptor.of(JAVA_LONG, empty, MemoryLayout.unionLayout(JAVA_FLOAT, JAVA_INT), JAVA_INT);
        Check.equal(42, LINKER.downcallHandle(stub("mix", type, arena), FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_INT)).invoke(4, 2));
    }

    /** The memory is unmapped as the arena closes, so an access that was still under way would crash. */
    static void closeWhileInUse() throws InterruptedException {
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(1 << 20);
        CountDownLatch started = new CountDownLatch(1), refused = new CountDownLatch(1);
        Thread.ofPlatform().start(() -> {
            Check.fails(IllegalStateException.class, () -> {
                for (;; started.countDown()) segment.fill((byte) 1);
            });
            refused.countDown();
        });
        started.await();
        arena.close();
        refused.await();
    }

    public static void main(String[] args) throws Throwable {
        try (Arena arena = Arena.ofShared()) {
            downcalls(arena);
            upcalls(arena);
            unionsAndEmptyStructs(arena);
        }
        for (int i = 0; i < 10; i++) closeWhileInUse();
    }
}

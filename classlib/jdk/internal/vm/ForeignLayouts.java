package jdk.internal.vm;

import java.lang.reflect.Array;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes up for what the JDK's fallback linker cannot describe.
 *
 * <p>libffi knows neither unions nor empty members. A layout that has one is passed as a plain struct of the same
 * size and alignment, whose members travel in the same kinds of register.
 *
 * <p>This is compiled for JDK 17, which has no java.lang.foreign, so it goes through reflection.
 */
final class ForeignLayouts {
    private ForeignLayouts() { }

    /** Returns the layout itself if libffi can describe it, and null if it has no bytes. */
    static Object simplify(Object layout) throws ReflectiveOperationException {
        if (size(layout) == 0) return null;
        if (isPlain(layout)) return layout;
        long unit = (Long) ask(layout, "MemoryLayout", "byteAlignment");
        BitSet integers = new BitSet();
        markIntegers(layout, 0, unit, integers);
        Object[] members = (Object[]) Array.newInstance(type("MemoryLayout"), Math.toIntExact(size(layout) / unit));
        for (int i = 0; i < members.length; i++) members[i] = member(unit, integers.get(i));
        return type("MemoryLayout").getMethod("structLayout", members.getClass()).invoke(null, (Object) members);
    }

    /** Adds C's integer types of exact width to a linker's canonical layouts. */
    static Map<String, Object> withExactWidths(Map<String, Object> layouts) throws ReflectiveOperationException {
        Map<String, Object> all = new HashMap<>(layouts);
        for (int size = 1; size <= 8; size *= 2) all.put("int" + 8 * size + "_t", member(size, true));
        return Map.copyOf(all);
    }

    private static boolean isPlain(Object layout) throws ReflectiveOperationException {
        if (size(layout) == 0 || is(layout, "UnionLayout")) return false;
        if (is(layout, "SequenceLayout")) return isPlain(element(layout));
        for (Object member : members(layout))
            if (!isPlain(member)) return false;
        return true;
    }

    /** A unit is floating point only if all that overlaps it is. */
    private static void markIntegers(Object layout, long offset, long unit, BitSet integers) throws ReflectiveOperationException {
        if (is(layout, "ValueLayout")) {
            Object carrier = ask(layout, "ValueLayout", "carrier");
            if (carrier != float.class && carrier != double.class) integers.set(Math.toIntExact(offset / unit));
        } else if (is(layout, "SequenceLayout")) {
            Object element = element(layout);
            for (long at = 0, end = size(layout); at < end; at += size(element)) markIntegers(element, offset + at, unit, integers);
        }
        for (Object member : members(layout)) {
            markIntegers(member, offset, unit, integers);
            if (is(layout, "StructLayout")) offset += size(member);
        }
    }

    private static Object member(long size, boolean integer) throws ReflectiveOperationException {
        String name = switch ((int) size) {
            case 1 -> "JAVA_BYTE";
            case 2 -> "JAVA_SHORT";
            case 4 -> integer ? "JAVA_INT" : "JAVA_FLOAT";
            default -> integer ? "JAVA_LONG" : "JAVA_DOUBLE";
        };
        return type("ValueLayout").getField(name).get(null);
    }

    private static long size(Object layout) throws ReflectiveOperationException {
        return (Long) ask(layout, "MemoryLayout", "byteSize");
    }

    private static Object element(Object sequence) throws ReflectiveOperationException {
        return ask(sequence, "SequenceLayout", "elementLayout");
    }

    private static List<?> members(Object layout) throws ReflectiveOperationException {
        return is(layout, "GroupLayout") ? (List<?>) ask(layout, "GroupLayout", "memberLayouts") : List.of();
    }

    private static boolean is(Object layout, String type) throws ClassNotFoundException {
        return type(type).isInstance(layout);
    }

    private static Object ask(Object layout, String type, String method) throws ReflectiveOperationException {
        return type(type).getMethod(method).invoke(layout);
    }

    private static Class<?> type(String name) throws ClassNotFoundException {
        return Class.forName("java.lang.foreign." + name);
    }
}

// helper
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Prints some values and all that they lead to, on one line. An object that comes again is #N. */
public class ValuePrinter {
    public static void print(Object... roots) {
        Map<Object, Integer> seen = new IdentityHashMap<>();
        List<String> texts = new ArrayList<>();
        for (Object root : roots) texts.add(text(root, seen));
        System.out.println(String.join(" ", texts));
    }

    static String text(Object value, Map<Object, Integer> seen) {
        if (value == null || value instanceof Number || value instanceof Character || value instanceof Boolean) return String.valueOf(value);
        if (seen.containsKey(value)) return "#" + seen.get(value);
        seen.put(value, seen.size());
        if (value instanceof StringBuilder) return value.toString();
        List<String> texts = new ArrayList<>();
        for (Object part : partsOf(value)) texts.add(text(part, seen));
        return "(" + String.join(" ", texts) + ")";
    }

    static Collection<?> partsOf(Object value) {
        if (value instanceof Collection<?> collection) return collection;
        List<Object> parts = new ArrayList<>();
        if (value instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                parts.add(entry.getKey());
                parts.add(entry.getValue());
            }
        } else if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) parts.add(Array.get(value, i));
        } else {
            try {
                for (Field field : value.getClass().getDeclaredFields()) parts.add(field.get(value));
            } catch (IllegalAccessException e) {
                throw new AssertionError(e);
            }
        }
        return parts;
    }
}

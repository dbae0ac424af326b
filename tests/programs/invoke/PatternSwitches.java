// jdk: 21-
import java.util.Arrays;
import java.util.List;

/** Switches on types, and on constants mixed with patterns. */
public class PatternSwitches {
    sealed interface Shape permits Corner, Circle { }
    enum Corner implements Shape { SHARP, ROUND { } }
    record Circle(int radius) implements Shape { }

    static String ofObject(Object value) {
        return switch (value) {
            case null -> "null";
            case Integer i when i > 9 -> "large";
            case Integer i when i > 0 -> "small";
            case Number n -> "number";
            case CharSequence[] texts -> "texts";
            case Comparable<?> c -> "comparable";
            default -> "other";
        };
    }

    static String ofString(String value) {
        return switch (value) {
            case "a", "b" -> "early";
            case String s when s.isEmpty() -> "empty";
            default -> "other";
        };
    }

    static String ofCharacter(Character value) {
        return switch (value) {
            case 'a' -> "a";
            case Character c when Character.isDigit(c) -> "digit";
            default -> "other";
        };
    }

    static String ofInteger(Integer value) {
        return switch (value) {
            case 100_000 -> "round";
            case Integer i when i < 0 -> "negative";
            default -> "other";
        };
    }

    static String ofShape(Shape value) {
        return switch (value) {
            case Corner.SHARP -> "sharp";
            case Corner.ROUND -> "round";
            case Circle(int radius) -> "circle " + radius;
        };
    }

    static String ofCorner(Corner value, boolean any) {
        return switch (value) {
            case ROUND -> "round";
            case Corner c when any -> "any";
            case Corner c -> "last";
        };
    }

    public static void main(String[] args) {
        Check.equal(List.of("null", "large", "small", "number", "number", "texts", "comparable", "other"),
                Arrays.stream(new Object[] {null, 10, 1, 0, 2.5, args, "", new int[0]}).map(PatternSwitches::ofObject).toList());
        Check.equal("early empty other", ofString(new String("b")) + " " + ofString("") + " " + ofString("c"));
        Check.equal("a digit other", ofCharacter('a') + " " + ofCharacter('7') + " " + ofCharacter('z'));
        Check.equal("round negative other", ofInteger(100_000) + " " + ofInteger(-1) + " " + ofInteger(1));
        Check.equal("sharp round circle 2", ofShape(Corner.SHARP) + " " + ofShape(Corner.ROUND) + " " + ofShape(new Circle(2)));
        Check.equal("round any last", ofCorner(Corner.ROUND, true) + " " + ofCorner(Corner.SHARP, true) + " " + ofCorner(Corner.SHARP, false));
        Check.fails(NullPointerException.class, () -> ofShape(null));
    }
}

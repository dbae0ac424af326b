// flags: -Xint
import java.util.Arrays;
import java.util.stream.Collectors;

/** Tiny methods that each call the next three times make a tree with more calls than one method can inline. */
public class FanningCalls {
    static int leaves, divisor = 1;

    static void leaf() { leaves += 1 / divisor; }
    static void i() { leaf(); leaf(); leaf(); }
    static void h() { i(); i(); i(); }
    static void g() { h(); h(); h(); }
    static void f() { g(); g(); g(); }
    static void e() { f(); f(); f(); }
    static void d() { e(); e(); e(); }
    static void c() { d(); d(); d(); }
    static void b() { c(); c(); c(); }
    static void a() { b(); b(); b(); }

    /** It is hot long before turn 2000, in which the eighth tree throws. */
    static Throwable trees(int turn) {
        if (turn % 500 != 0) return null;
        a(); a(); a(); a(); a(); a(); a();
        divisor = Integer.signum(2000 - turn);
        try {
            a();
            return null;
        } catch (ArithmeticException e) {
            return e;
        }
    }

    public static void main(String[] args) {
        for (int turn = 0; turn < 2000; turn++) trees(turn);
        Throwable thrown = trees(2000);
        Check.equal((4 * 8 + 7) * 19_683, leaves);
        Check.equal("leaf i h g f e d c b a trees", Arrays.stream(thrown.getStackTrace()).limit(11)
            .map(StackTraceElement::getMethodName).collect(Collectors.joining(" ")));
    }
}

// cjvm only
/**
 * Type inference never looks at a handler that covers only dead code, so it may do anything to the stack.
 * The message of a NullPointerException must not follow it. That of java does, and can crash.
 */
public class DeadHandlers {
    static void check(String start, String handler) {
        Asm old = new Asm(49, "raw public T").method("public static m ()I", "limits 1 1, try dead end handler, " + start
                + ", goto live, handler: " + handler + ", dead: nop, end: return, live: aconst_null, length: arraylength, ireturn");
        Check.fails(NullPointerException.class, "Cannot read the array length because \"null\" is null", () -> Asm.call(old.load(), "m"));
    }

    public static void main(String[] args) {
        check("nop", "pop2, ".repeat(3000) + "return");
        check("nop", "dconst_0, ".repeat(3000) + "return");
        check("nop", "pop, pop, goto length");
        check("jsr sub, goto live, sub: astore 0, ret 0", "pop, pop, goto length");
    }
}

// cjvm only
/** Subroutines that would double the code at each of 40 levels are refused at once, by name. */
public class SubroutineLimit {
    public static void main(String[] args) {
        StringBuilder code = new StringBuilder("limits 1 50, jsr s0, return,");
        for (int n = 0; n < 40; n++) code.append(String.format("s%d: astore %d, jsr s%d, jsr s%d, ret %d,", n, n, n + 1, n + 1, n));
        Asm doubling = new Asm(48, "raw public T").method("public static m ()V", code + "s40: astore 40, ret 40");
        String message = Check.fails(VerifyError.class, () -> Asm.call(doubling.load(), "m")).getMessage();
        Check.that(message.contains("too large once its subroutines are expanded") && message.contains("T.m()V"), message);
    }
}

// helper
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes one random, valid method that ends, and whose every value can reach a running hash. It favours what
 * javac never writes and a translator can get wrong: shuffles, locals overwritten while their old value is on
 * the stack, operands kept across branches, loops and calls, and slots that change type.
 *
 * A type is one letter: I, J, F and D as usual, G for the generated class, and a, b, c, d, f, k and r for arrays of
 * int, byte, char, double, float, long and G. The model of the stack is a string of them.
 */
final class MethodGenerator implements Opcodes {
    /** A method that is already written. `parameters` start with the receiver, if there is one. */
    record Callee(int opcode, String name, String parameters, char result, int cost) {
        String descriptor() {
            StringBuilder text = new StringBuilder("(");
            for (char type : parameters.substring(opcode == INVOKESTATIC ? 0 : 1).toCharArray()) text.append(typeOf(type));
            return text + ")" + typeOf(result);
        }

        String pushes() { return result == 'V' ? "" : "" + widened(result); }
    }

    static final String TYPES = "IIIIIIIJJJJFDDDGGGGabcdfkr", FIELDS = "IJFDGabcdfkrZBCS", RESULTS = TYPES + "ZZBCSVV";
    static final String ARRAYS = "abcdfkr";
    static final int LATE_CLASSES = 6;
    private static final int MAX_COST = 3000;
    private static final char UNUSABLE = '-';

    private final Random random;
    private final MethodVisitor out;
    private final List<Callee> callees;
    private final boolean subroutines;
    private final List<Integer> variables = new ArrayList<>(); // Locals that keep their type.
    private final StringBuilder variableTypes = new StringBuilder();
    private char[] scratch = "-----".toCharArray(); // Overlapping locals that change type.
    private int firstScratch, nextLocal, line, repeats = 1, cost;
    private String stack = "";
    private Callee self;

    MethodGenerator(Random random, MethodVisitor out, List<Callee> callees, boolean subroutines) {
        this.random = random;
        this.out = out;
        this.callees = callees;
        this.subroutines = subroutines;
    }

    static Type typeOf(char type) {
        return Type.getType(switch (type) {
            case 'G' -> "LG;";
            case 'a' -> "[I";
            case 'b' -> "[B";
            case 'c' -> "[C";
            case 'd' -> "[D";
            case 'f' -> "[F";
            case 'k' -> "[J";
            case 'r' -> "[LG;";
            default -> "" + type;
        });
    }

    private static char widened(char type) { return "ZBCS".indexOf(type) >= 0 ? 'I' : type; }

    /** Writes about `size` steps, and returns a bound on how many a call executes. */
    int write(Callee method, int size) {
        self = method;
        for (char type : method.parameters().toCharArray()) declare(type);
        boolean reusesParameters = size <= 8 && chance(2);
        if (reusesParameters) makeParametersScratch();
        if (size > 8 && chance(6)) nextLocal += chance(2) ? 60 : 260;
        for (int n = random.nextInt(1 + Math.min(size / 3, 8)); n > 0; n--) {
            char type = pick(TYPES);
            push(type);
            storeIn(declare(type));
        }
        if (!reusesParameters) {
            firstScratch = nextLocal;
            nextLocal += scratch.length + 1;
        }
        if (chance(size > 8 ? 4 : 30)) for (int n = 10 + random.nextInt(20); n > 0; n--) push(pick(TYPES));
        steps(size);
        for (int n = 0; size > 8 && n < variables.size(); n++) {
            load(variableTypes.charAt(n), variables.get(n));
            mix();
        }
        if (size > 8 || chance(2)) conform(method.pushes());
        leave();
        out.visitMaxs(0, 0);
        return cost + 1;
    }

    private boolean chance(int oneIn) { return random.nextInt(oneIn) == 0; }

    private char pick(String letters) { return letters.charAt(random.nextInt(letters.length())); }

    private int pick(int... numbers) { return numbers[random.nextInt(numbers.length)]; }

    private char top() { return stack.isEmpty() ? UNUSABLE : stack.charAt(stack.length() - 1); }

    private void effect(int pops, String pushes) { stack = stack.substring(0, stack.length() - pops) + pushes; }

    private void op(int opcode, int pops, String pushes) {
        out.visitInsn(opcode);
        effect(pops, pushes);
    }

    private static int size(String types) { return types.length() + types.replaceAll("[^JD]", "").length(); }

    // ---- Locals ----

    /** Lets the last few parameters be overwritten with other types, wholly or by halves. */
    private void makeParametersScratch() {
        firstScratch = Math.max(0, nextLocal - scratch.length);
        while (!variables.isEmpty() && variables.get(variables.size() - 1) >= firstScratch) {
            int last = variables.size() - 1;
            scratch[variables.remove(last) - firstScratch] = variableTypes.charAt(last);
            variableTypes.setLength(last);
        }
        if (!variables.isEmpty() && variables.get(variables.size() - 1) + size(variableTypes.substring(variables.size() - 1)) > firstScratch) {
            variables.remove(variables.size() - 1);
            variableTypes.setLength(variables.size());
        }
        nextLocal = firstScratch + scratch.length + 1;
    }

    private int declare(char type) {
        variables.add(nextLocal);
        variableTypes.append(type);
        nextLocal += size("" + type);
        return variables.get(variables.size() - 1);
    }

    /** A local of that type, or -1. */
    private int findLocal(char type, boolean orScratch) {
        List<Integer> found = new ArrayList<>();
        for (int n = 0; n < variables.size(); n++) if (variableTypes.charAt(n) == type) found.add(variables.get(n));
        for (int n = 0; orScratch && n < scratch.length; n++) if (scratch[n] == type) found.add(firstScratch + n);
        return found.isEmpty() ? -1 : found.get(random.nextInt(found.size()));
    }

    private void load(char type, int local) {
        out.visitVarInsn(typeOf(type).getOpcode(ILOAD), local);
        effect(0, "" + type);
    }

    private void storeIn(int local) {
        out.visitVarInsn(typeOf(top()).getOpcode(ISTORE), local);
        out.visitLabel(new Label()); // Or the frame of a handler that is added later would overlook this value.
        effect(1, "");
    }

    private void store() {
        int local = findLocal(top(), false);
        if (local < 0 || chance(3)) {
            int n = random.nextInt(scratch.length);
            if (n > 0 && size("" + scratch[n - 1]) == 2) scratch[n - 1] = UNUSABLE;
            if (size("" + top()) == 2 && n + 1 < scratch.length) scratch[n + 1] = UNUSABLE;
            scratch[n] = top();
            local = firstScratch + n;
        }
        storeIn(local);
    }

    private void forgetScratch() { java.util.Arrays.fill(scratch, UNUSABLE); }

    // ---- Values ----

    private void pushInt(int value) {
        if (value >= -1 && value <= 5) out.visitInsn(ICONST_0 + value);
        else if (value == (short) value) out.visitIntInsn(value == (byte) value ? BIPUSH : SIPUSH, value);
        else out.visitLdcInsn(value);
        effect(0, "I");
    }

    private void pushNumber(char type) {
        int small = pick(0, 1, 1, 2, 3, 4, 7, 8, -1, -2, 31, 32, 33, 63, 64, 255, 65535, Integer.MIN_VALUE, Integer.MAX_VALUE, random.nextInt());
        double[] reals = {0.0, -0.0, 1, -1.5, 2, 1e30, Double.NaN, Double.NEGATIVE_INFINITY, small, random.nextGaussian()};
        double real = reals[random.nextInt(reals.length)];
        switch (type) {
            case 'I' -> pushInt(small);
            case 'J' -> out.visitLdcInsn(chance(2) ? (long) small : chance(2) ? (long) small << 32 : random.nextLong());
            case 'F' -> out.visitLdcInsn((float) real);
            default -> out.visitLdcInsn(real);
        }
        if (type != 'I') effect(0, "" + type);
    }

    private void allocate(char type) {
        if (type == 'G' && chance(2)) {
            out.visitMethodInsn(INVOKESTATIC, "G", "make", "()LG;", false);
        } else if (type == 'G') {
            out.visitTypeInsn(NEW, "G");
            out.visitInsn(DUP);
            push('I');
            out.visitMethodInsn(INVOKESPECIAL, "G", "<init>", "(I)V", false);
            effect(1, "");
        } else {
            pushInt(chance(40) ? pick(-1, 0, 2) : 4);
            if (type == 'r') out.visitTypeInsn(ANEWARRAY, "G");
            else out.visitIntInsn(NEWARRAY, new int[] {T_INT, T_BYTE, T_CHAR, T_DOUBLE, T_FLOAT, T_LONG}[ARRAYS.indexOf(type)]);
            effect(1, "");
        }
        effect(0, "" + type);
    }

    private void push(char type) {
        int local = findLocal(type, true);
        if (local >= 0 && !chance(3)) {
            load(type, local);
        } else if (chance(5)) {
            out.visitFieldInsn(GETSTATIC, "G", (chance(2) ? "static" : "final") + type, typeOf(type).getDescriptor());
            effect(0, "" + type);
        } else if ("IJFD".indexOf(type) >= 0) {
            pushNumber(type);
        } else if (chance(50)) {
            op(ACONST_NULL, 0, "" + type);
        } else {
            allocate(type);
        }
    }

    /** Makes the stack end with these types, using as many as it has already. */
    private void need(String types) {
        int have = types.length();
        while (!stack.endsWith(types.substring(0, have))) have--;
        for (char type : types.substring(have).toCharArray()) push(type);
    }

    private void mix() {
        String type = "IJFD".indexOf(top()) >= 0 ? "" + top() : "Ljava/lang/Object;";
        out.visitMethodInsn(INVOKESTATIC, "RandomMethods", "mix", "(" + type + ")V", false);
        effect(1, "");
    }

    private void discard() {
        switch (random.nextInt(8)) {
            case 0 -> op(size("" + top()) == 2 ? POP2 : POP, 1, "");
            case 1, 2, 3 -> store();
            default -> mix();
        }
    }

    private void conform(String wanted) {
        while (!wanted.startsWith(stack)) discard();
        while (stack.length() < wanted.length()) push(wanted.charAt(stack.length()));
    }

    // ---- Straight code ----

    private char number() { return "IJFD".indexOf(top()) >= 0 && !chance(4) ? top() : pick("IIIJJFD"); }

    private void arithmetic() {
        char type = number();
        Type kind = typeOf(type);
        boolean integral = type == 'I' || type == 'J';
        int opcode = integral ? pick(IADD, IADD, ISUB, IMUL, IDIV, IREM, INEG, IAND, IOR, IXOR, ISHL, ISHR, IUSHR)
                : pick(IADD, ISUB, IMUL, IDIV, IREM, INEG);
        String operands = type + (opcode == INEG ? "" : opcode >= ISHL && opcode <= IUSHR ? "I" : "" + type);
        need(operands);
        op(kind.getOpcode(opcode), operands.length(), "" + type);
    }

    private void convert() {
        char type = number();
        int from = "IJFD".indexOf(type), to = random.nextInt(3);
        need("" + type);
        if (type == 'I' && chance(2)) op(pick(I2B, I2C, I2S), 1, "I");
        else op(I2L + 3 * from + to, 1, "" + "IJFD".replace("" + type, "").charAt(to));
    }

    private void compare(char type) {
        need("" + type + type);
        op(type == 'J' ? LCMP : type == 'F' ? pick(FCMPL, FCMPG) : pick(DCMPL, DCMPG), 2, "I");
    }

    /** The last values of `types` that fill exactly that many slots, or null. */
    private static String tail(String types, int slots) {
        for (int n = 0; n <= types.length() && n <= slots; n++)
            if (size(types.substring(types.length() - n)) == slots) return types.substring(types.length() - n);
        return null;
    }

    private void shuffle() {
        int copied = 1 + random.nextInt(2), skipped = random.nextInt(3);
        String upper = tail(stack, copied);
        String lower = upper == null ? null : tail(stack.substring(0, stack.length() - upper.length()), skipped);
        if (lower == null) push(pick(TYPES));
        else if (copied == 1 && skipped == 1 && chance(2)) op(SWAP, 2, upper + lower);
        else if (copied == 2 && skipped == 0 && chance(4)) op(POP2, upper.length(), "");
        else op(DUP + 3 * (copied - 1) + skipped, upper.length() + lower.length(), upper + lower + upper);
    }

    private void field() {
        char declared = pick(FIELDS), type = widened(declared);
        int opcode = pick(GETFIELD, GETFIELD, PUTFIELD, PUTFIELD, GETSTATIC, PUTSTATIC);
        boolean instance = opcode >= GETFIELD, reads = opcode == GETFIELD || opcode == GETSTATIC;
        String operands = (instance ? "G" : "") + (reads ? "" : type);
        need(operands);
        out.visitFieldInsn(opcode, "G", (instance ? chance(4) ? "volatile" : "field" : "static") + declared, typeOf(declared).getDescriptor());
        effect(operands.length(), reads ? "" + type : "");
    }

    private void element() {
        char array = ARRAYS.indexOf(top()) >= 0 ? top() : pick(ARRAYS), type = "IIIDFJG".charAt(ARRAYS.indexOf(array));
        Type component = typeOf(array).getElementType();
        if (chance(6)) {
            need("" + array);
            op(ARRAYLENGTH, 1, "I");
            return;
        }
        need("" + array);
        if (chance(2)) {
            pushInt(random.nextInt(4));
        } else {
            push('I');
            if (!chance(10)) {
                pushInt(3);
                op(IAND, 1, "");
            }
        }
        if (chance(2)) {
            op(component.getOpcode(IALOAD), 2, "" + type);
        } else {
            push(type);
            op(component.getOpcode(IASTORE), 3, "");
        }
    }

    private void call() {
        int among = chance(2) ? callees.size() : Math.min(callees.size(), 3); // The latest make the longest chains.
        Callee callee = among == 0 ? null : callees.get(callees.size() - 1 - random.nextInt(among));
        if (callee == null || cost + repeats * callee.cost() > MAX_COST) return;
        cost += repeats * callee.cost();
        need(callee.parameters());
        boolean viaInterface = callee.opcode() == INVOKEINTERFACE;
        out.visitMethodInsn(callee.opcode(), viaInterface ? "Face" : "G", callee.name(), callee.descriptor(), viaInterface);
        effect(callee.parameters().length(), callee.pushes());
        if (callee.result() == 'V' || chance(2)) return;
        if (chance(2)) op(size("" + top()) == 2 ? DUP2 : DUP, 0, "" + top());
        store();
    }

    private void libraryCall() {
        String[] calls = {"Math min II I", "Math max JJ J", "Math abs I I", "Math abs D D", "Math sqrt D D", "Math max FF F",
            "Math addExact II I", "Integer bitCount I I", "Integer rotateLeft II I", "Long numberOfLeadingZeros J I", "Long compare JJ I",
            "Math max II I", "Long rotateLeft JI J", "Float intBitsToFloat I F", "Float floatToIntBits F I", "Double longBitsToDouble J D",
            "Double doubleToLongBits D J", "Math floorMod JJ J", "Math round D J", "Math min DD D", "Double compare DD I"};
        String[] words = calls[random.nextInt(calls.length)].split(" ");
        need(words[2]);
        out.visitMethodInsn(INVOKESTATIC, "java/lang/" + words[0], words[1], "(" + words[2] + ")" + words[3], false);
        effect(words[2].length(), words[3]);
    }

    private void typeTest() {
        int local = findLocal('G', false);
        if (local >= 0 && chance(2)) load('G', local); // Hot code may think that it knows the answer for a local.
        need("G");
        if (chance(2)) {
            out.visitTypeInsn(INSTANCEOF, chance(4) ? "H" : chance(2) ? "Face" : "java/lang/Runnable");
            effect(1, "I");
            if (chance(2)) mix();
        } else {
            out.visitTypeInsn(CHECKCAST, chance(8) ? "java/lang/Runnable" : "Face");
            out.visitTypeInsn(CHECKCAST, "G");
        }
    }

    /** Methods that are one instruction, which falls back on the real call to throw. */
    private void checkedCall() {
        need("I");
        if (chance(2)) {
            push('I');
            out.visitMethodInsn(INVOKESTATIC, "java/util/Objects", "checkIndex", "(II)I", false);
            effect(1, "");
            return;
        }
        boolean viaInterface = chance(2);
        out.visitLdcInsn(chance(2) ? "latin one" : "\u03b1\u03b2\u03b3\u03b4");
        out.visitInsn(SWAP);
        out.visitMethodInsn(viaInterface ? INVOKEINTERFACE : INVOKEVIRTUAL, "java/lang/" + (viaInterface ? "CharSequence" : "String"),
                "charAt", "(I)C", viaInterface);
    }

    /** Uses a class that may be uninitialised, initialising, or broken. */
    private void lateClass() {
        String late = "Late" + random.nextInt(LATE_CLASSES);
        switch (random.nextInt(4)) {
            case 0 -> out.visitFieldInsn(GETSTATIC, late, "value", "I");
            case 1 -> out.visitMethodInsn(INVOKESTATIC, late, "next", "()I", false);
            case 2 -> {
                out.visitTypeInsn(NEW, late);
                out.visitInsn(DUP);
                out.visitMethodInsn(INVOKESPECIAL, late, "<init>", "()V", false);
                out.visitTypeInsn(INSTANCEOF, "Late0");
            }
            default -> {
                need("II");
                for (int n = 0; n < 2; n++) {
                    pushInt(3);
                    op(IAND, 1, "");
                    out.visitInsn(SWAP);
                }
                out.visitMultiANewArrayInsn("[[L" + late + ";", 2);
                op(ARRAYLENGTH, 2, "");
            }
        }
        effect(0, "I");
    }

    private void increment() {
        int local = findLocal('I', true);
        if (local < 0) return;
        if (chance(2)) load('I', local);
        out.visitIincInsn(local, pick(1, -1, 100, -30000));
    }

    // ---- Control flow ----

    private void leave() {
        need(self.pushes());
        out.visitInsn(typeOf(self.result()).getOpcode(IRETURN));
    }

    /** Where paths join, a translator forgets what it knew of the stack. */
    private void join() {
        Label next = new Label();
        out.visitJumpInsn(GOTO, next);
        out.visitLabel(next);
    }

    /** Enters a block from below, so that it is translated after the code that follows it. */
    private void detour(int size) {
        Label block = new Label(), below = new Label(), end = new Label();
        out.visitJumpInsn(GOTO, below);
        out.visitLabel(block);
        steps(size);
        out.visitJumpInsn(GOTO, end);
        out.visitLabel(below);
        out.visitJumpInsn(GOTO, block);
        out.visitLabel(end);
    }

    private void jumpIf(Label target) {
        String operands = List.of("I", "I", "II", "II", "G", "GG", "J", "F", "D").get(random.nextInt(9));
        if ("JFD".contains(operands)) {
            compare(operands.charAt(0));
            operands = "I";
        }
        need(operands);
        out.visitJumpInsn(switch (operands) {
            case "I" -> IFEQ + random.nextInt(6);
            case "II" -> IF_ICMPEQ + random.nextInt(6);
            case "G" -> pick(IFNULL, IFNONNULL);
            default -> pick(IF_ACMPEQ, IF_ACMPNE);
        }, target);
        effect(operands.length(), "");
    }

    /** Writes an arm at each label. The first decides the stack where they meet. */
    private void arms(int size, boolean mayFallThrough, Label... labels) {
        String before = stack, after = mayFallThrough ? stack : null;
        char[] entered = scratch.clone(), met = null;
        Label end = new Label();
        for (Label label : labels) {
            out.visitLabel(label);
            stack = before;
            scratch = entered.clone();
            if (mayFallThrough) forgetScratch();
            steps(random.nextInt(size + 1));
            if (after == null) after = stack;
            conform(after);
            if (met == null) met = scratch;
            for (int n = 0; n < met.length; n++) if (met[n] != scratch[n]) met[n] = UNUSABLE;
            if (label != labels[labels.length - 1] && !(mayFallThrough && chance(2))) out.visitJumpInsn(GOTO, end);
        }
        out.visitLabel(end);
        scratch = met;
    }

    private void choice(int size) {
        Label otherwise = new Label();
        jumpIf(otherwise);
        arms(size / 2, false, new Label(), otherwise);
    }

    private void selection(int size) {
        Label[] cases = {new Label(), new Label(), new Label()};
        Label otherwise = new Label();
        need("I");
        effect(1, "");
        if (chance(2)) out.visitTableSwitchInsn(-1, 1, otherwise, cases);
        else out.visitLookupSwitchInsn(otherwise, new int[] {Integer.MIN_VALUE, 1, 7}, cases);
        arms(size / 3, chance(2), cases[0], cases[1], cases[2], otherwise);
    }

    /** Leaves the method, with whatever is on the stack, if a test fails. */
    private void earlyExit() {
        Label stay = new Label();
        if (chance(2)) {
            jumpIf(stay);
        } else {
            need("I");
            pushInt(1);
            out.visitJumpInsn(IF_ICMPNE, stay);
            effect(2, "");
        }
        String before = stack;
        if (chance(3)) {
            out.visitMethodInsn(INVOKESTATIC, "RandomMethods", "failure", "()Ljava/lang/RuntimeException;", false);
            out.visitInsn(ATHROW);
        } else {
            leave();
        }
        out.visitLabel(stay);
        stack = before;
    }

    private void loop(int size) {
        int counter = nextLocal++, count = 1 + random.nextInt(5);
        boolean testFirst = chance(2);
        Label head = new Label(), test = new Label(), end = new Label();
        String before = stack;
        pushInt(0);
        storeIn(counter);
        if (!testFirst && chance(2)) out.visitJumpInsn(GOTO, test);
        out.visitLabel(head);
        forgetScratch();
        if (testFirst) testCounter(counter, count, IF_ICMPGE, end);
        repeats *= count;
        if (chance(2)) load('I', counter);
        steps(size);
        conform(before);
        repeats /= count;
        out.visitIincInsn(counter, 1);
        out.visitLabel(test);
        if (testFirst) out.visitJumpInsn(GOTO, head);
        else testCounter(counter, count, IF_ICMPLT, head);
        out.visitLabel(end);
        forgetScratch();
    }

    private void testCounter(int counter, int count, int opcode, Label target) {
        load('I', counter);
        pushInt(count);
        out.visitJumpInsn(opcode, target);
        effect(2, "");
    }

    private void guarded(int size) {
        Label start = new Label(), handler = new Label(), end = new Label();
        String[] caught = {null, null, "java/lang/ArithmeticException", "java/lang/NullPointerException", "java/lang/RuntimeException"};
        out.visitLabel(start);
        steps(size);
        String after = stack;
        out.visitJumpInsn(GOTO, end);
        out.visitLabel(handler);
        out.visitTryCatchBlock(start, handler, handler, caught[random.nextInt(caught.length)]); // Inner ones come first.
        out.visitMethodInsn(INVOKESTATIC, "RandomMethods", "caught", "(Ljava/lang/Throwable;)V", false);
        stack = "";
        forgetScratch();
        conform(after);
        out.visitLabel(end);
        forgetScratch();
    }

    private void subroutine(int size) {
        int address = nextLocal++;
        Label body = new Label(), end = new Label();
        String before = stack;
        out.visitJumpInsn(JSR, body);
        out.visitJumpInsn(JSR, body);
        out.visitJumpInsn(GOTO, end);
        out.visitLabel(body);
        out.visitVarInsn(ASTORE, address);
        forgetScratch();
        repeats *= 2;
        steps(size / 2);
        conform(before);
        repeats /= 2;
        out.visitVarInsn(RET, address);
        out.visitLabel(end);
        forgetScratch();
    }

    private void steps(int size) {
        while (size > 0) {
            Label here = new Label();
            out.visitLabel(here);
            out.visitLineNumber(++line, here);
            cost += repeats;
            int inner = chance(6) ? random.nextInt(size) : -1;
            size -= Math.max(inner, 0) + 1;
            if (inner < 0) step();
            else switch (random.nextInt(subroutines ? 11 : 10)) {
                case 0, 1, 2 -> choice(inner);
                case 3 -> selection(inner);
                case 4, 5 -> loop(repeats > 20 ? 0 : inner);
                case 6, 7 -> guarded(inner);
                case 8 -> earlyExit();
                case 9 -> detour(inner);
                default -> subroutine(inner);
            }
        }
    }

    private void step() {
        switch (random.nextInt(27)) {
            case 0, 1, 2 -> push(pick(TYPES));
            case 3, 4, 5 -> arithmetic();
            case 6 -> convert();
            case 7, 8, 9 -> shuffle();
            case 10, 11 -> field();
            case 12 -> element();
            case 13, 14, 15 -> call();
            case 16 -> increment();
            case 17 -> { if (chance(2)) libraryCall(); else if (chance(2)) typeTest(); else compare(pick("JFD")); }
            case 18, 19 -> call();
            case 20 -> join();
            case 21 -> { if (chance(4)) checkedCall(); else if (chance(4)) lateClass(); else libraryCall(); }
            case 22 -> out.visitMethodInsn(INVOKESTATIC, "RandomMethods", "pause", "()V", false);
            default -> { if (!stack.isEmpty()) discard(); }
        }
    }
}

// helper
/** Assembles a class called Every, and runs it. It has the opcodes that javac seldom writes, and most others. */
public class EveryOpcode {
    static final StringBuilder code = new StringBuilder();
    static int labels;

    static void add(String text) {
        code.append(text.replace("END", "end" + labels++)).append('\n');
    }

    /** In `text`, T stands for the type's letter, X and Y for two constants, and POP for dropping one. */
    static void addTyped(String type, String text) {
        String[] constants = switch (type) {
            case "i" -> new String[] {"bipush -77", "iconst_3"};
            case "l" -> new String[] {"ldc -5000000000L", "ldc 7L"};
            case "f" -> new String[] {"ldc 0.7f", "fconst_2"};
            case "d" -> new String[] {"ldc -2.25d", "ldc 0.1d"};
            default -> new String[] {"ldc 'text", "aconst_null"};
        };
        add(text.replace("POP", pop(type)).replace("T", type).replace("X", constants[0]).replace("Y", constants[1]));
    }

    static String pop(String type) {
        return "ld".contains(type) ? "pop2" : "pop";
    }

    public static void main(String[] args) throws Throwable {
        Asm every = new Asm(49, "public Every").field("count I").field("static total J").constructor();
        for (String op : "iconst_m1 iconst_0 iconst_1 iconst_2 iconst_4 iconst_5 fconst_0 fconst_1".split(" ")) add(op + ", pop");
        add("lconst_0, lconst_1, lcmp, dconst_0, dconst_1, dcmpl, dconst_0, dconst_0, dcmpg, pop2, pop, sipush 999, nop, pop");
        add("fconst_0, fconst_0, fdiv, dup, dup2, fcmpl, pop, fcmpg, pop");
        for (String type : "i l f d a".split(" ")) {
            for (int slot : new int[] {0, 1, 2, 3, 4, 300}) addTyped(type, "X, Tstore " + slot + ", Tload " + slot + ", POP");
            String descriptor = type.equals("a") ? "%O" : type.equals("l") ? "J" : type.toUpperCase();
            addTyped(type, "X, invokestatic Every same (#)#, POP".replace("#", descriptor));
            every.method("static same (#)#".replace("#", descriptor), type + "load 0, " + type + "return");
            if (type.equals("a")) continue;
            for (String op : "add sub mul div rem".split(" ")) addTyped(type, "X, Y, T" + op + ", Tneg, POP");
            for (String to : "i l f d".split(" ")) if (!to.equals(type)) addTyped(type, "X, T2" + to + ", " + pop(to));
        }
        for (String type : "i l".split(" ")) {
            for (String op : "and or xor".split(" ")) addTyped(type, "X, Y, T" + op + ", POP");
            for (String op : "shl shr ushr".split(" ")) addTyped(type, "X, bipush 35, T" + op + ", POP");
        }
        add("sipush 300, i2b, i2c, i2s, istore 1, iinc 1 5, iinc 1 1000");
        for (String type : "int long float double".split(" "))
            addTyped(type.substring(0, 1), "iconst_2, newarray " + type + ", dup, iconst_1, X, Tastore, iconst_1, Taload, POP");
        for (String type : "byte char short boolean".split(" "))
            add("iconst_2, newarray " + type + ", dup, iconst_1, iconst_1, #astore, iconst_1, #aload, pop".replace('#', type.charAt(0)));
        add("iconst_1, anewarray java/lang/String, dup, iconst_0, ldc 'text, aastore, iconst_0, aaload, pop");
        add("iconst_2, iconst_3, multianewarray [[I 2, arraylength, pop");
        add("iconst_1, iconst_2, iconst_3, iconst_4, swap, dup_x1, dup_x2, dup2, dup2_x1, dup2_x2, pop2, pop2, pop2, pop2, pop2, pop2");
        add("ldc 9L, dup2, dup2_x2, iconst_1, dup_x2, pop, dup2_x1, pop2, pop, pop2, pop2, pop2");
        for (String test : "eq ne lt ge gt le".split(" ")) {
            for (String value : "iconst_m1 iconst_0 iconst_1".split(" ")) {
                add(value + ", if" + test + " END, nop, END:");
                add(value + ", iconst_0, if_icmp" + test + " END, nop, END:");
                add(value + ", if" + test + " END, END:");
            }
        }
        for (String value : new String[] {"aconst_null", "ldc 'text"}) {
            for (String op : "ifnull ifnonnull".split(" ")) add(value + ", " + op + " END, nop, END:");
            for (String op : "if_acmpeq if_acmpne".split(" ")) add(value + ", ldc 'text, " + op + " END, nop, END:");
            add(value + ", checkcast java/lang/String, instanceof java/lang/String, pop");
        }
        for (int key = 0; key < 4; key++) add("bipush " + key + ", tableswitch 0 oneEND END oneEND END, oneEND: nop, END:");
        add("new Every, dup, invokespecial Every <init> ()V, astore 0, aload 0, iconst_4, putfield Every count I");
        add("aload 0, getfield Every count I, i2l, putstatic Every total J, getstatic Every total J, pop2");
        add("aload 0, monitorenter, aload 0, monitorenter, aload 0, monitorexit, aload 0, monitorexit");
        add("jsr subEND, goto END, subEND: astore 5, ret 5, END:");
        add("try fromEND END END, fromEND: aconst_null, athrow, END: pop");
        for (int i = 0; i < 260; i++) every.writer.newConst(1000 + i);
        add("ldc 123456, pop, invokestatic Every far ()V, return");
        every.method("public static run ()V", code.toString());
        every.method("static far ()V", "iconst_0, dup, istore 300, ifne rest, goto end, rest: " + "iinc 300 1000, ".repeat(5500) + "end: return");
        Asm.call(every.load(), "run");
    }
}

/** JVMS 5.4.5 and 5.4.6: overriding across packages, default methods, and invokespecial. */
public class MethodSelection {
    /** Adds a method m that returns the class's name. */
    static Asm with(String access, Asm type) { return type.method(access + " m ()%S", "ldc '" + type.name + ", areturn"); }

    static Asm type(String head) {
        Asm type = new Asm(55, "public " + head);
        return head.contains("interface") ? type : type.constructor();
    }

    static Asm face(String head) { return type("abstract interface " + head); }

    /** Calls `owner`.m on a new `receiver`, from the owner's package. */
    static Object call(String opcode, String owner, String receiver, Asm... types) throws Throwable {
        String name = owner + "Caller";
        Asm[] all = java.util.Arrays.copyOf(types, types.length + 1);
        all[types.length] = type(name).method("public static call ()%O",
                "new " + receiver + ", dup, invokespecial " + receiver + " <init> ()V, " + opcode + " " + owner + " m ()%S, areturn");
        return Asm.call(new Asm.Loader(all).loadClass(name.replace('/', '.')), "call");
    }

    static void packages() throws Throwable {
        Asm a = with("", type("p/A"));
        Asm[] apart = {a, with("", type("q/B extends p/A")), with("", type("p/C extends q/B")), with("public", type("q/D extends p/C"))};
        Check.equal("p/A", call("invokevirtual", "p/A", "q/B", apart));
        Check.equal("p/C", call("invokevirtual", "p/A", "p/C", apart));
        Check.equal("q/B", call("invokevirtual", "q/B", "p/C", apart));
        Check.equal("p/C", call("invokevirtual", "p/A", "q/D", apart));
        Check.equal("q/D", call("invokevirtual", "q/B", "q/D", apart));

        // B opens the method to all, C narrows it again, and D overrides B's but not C's.
        Asm[] opened = {a, with("public", type("p/B extends p/A")), with("", type("q/C extends p/B")), with("", type("r/D extends q/C"))};
        Check.equal("q/C", call("invokevirtual", "p/A", "q/C", opened));
        Check.equal("r/D", call("invokevirtual", "p/B", "r/D", opened));
        Check.equal("q/C", call("invokevirtual", "q/C", "r/D", opened));
        opened[3] = with("", new Asm(50, "public r/D extends q/C").constructor()); // Too old to look past C's.
        Check.equal("q/C", call("invokevirtual", "p/B", "r/D", opened));

        Check.equal("p/A", call("invokevirtual", "p/A", "p/B", a, with("private", type("p/B extends p/A"))));
        Check.equal("p/A", call("invokevirtual", "p/A", "p/B", a, with("static", type("p/B extends p/A"))));
        Asm closed = with("final", type("p/A"));
        Check.equal("p/A", call("invokevirtual", "p/A", "q/B", closed, with("", type("q/B extends p/A"))));
        Check.fails(IncompatibleClassChangeError.class, "class p.B overrides final method p.A.m()Ljava/lang/String;",
                () -> call("invokevirtual", "p/A", "p/B", closed, with("", type("p/B extends p/A"))));
        Check.fails(IncompatibleClassChangeError.class, "class I overrides final method java.lang.Object.notify()V",
                () -> new Asm(52, "abstract interface I").method("public abstract notify ()V", null).load());
        new Asm(52, "abstract interface I").method("public static notify ()V", "return").method("public abstract hashCode ()I", null).load();
    }

    static void defaults() throws Throwable {
        Asm top = with("public", face("Top")), left = with("public", face("Left implements Top")), right = face("Right implements Top");
        Asm again = face("Again implements Top").method("public abstract m ()%S", null), other = with("public", face("Other"));
        Asm plain = face("Plain").method("public abstract m ()%S", null);
        Check.equal("Left", call("invokeinterface", "Top", "C", top, left, right, type("C implements Right Top Left")));
        Check.equal("Left", call("invokevirtual", "B", "C", top, left, type("B implements Top"), type("C extends B implements Left")));
        Check.equal("B", call("invokeinterface", "Top", "C", top, with("public", type("B")), type("C extends B implements Top")));
        Check.equal("Top", call("invokeinterface", "Plain", "C", top, plain, type("C implements Plain Top")));
        Check.equal("Top", call("invokeinterface", "Top", "C", top, with("private", type("C implements Top"))));
        Check.fails(AbstractMethodError.class, () -> call("invokeinterface", "Top", "C", top, again, type("C implements Again")));
        Check.fails(AbstractMethodError.class, "Receiver class C does not define or inherit an implementation of the resolved method"
                + " 'abstract java.lang.String m()' of interface Plain.", () -> call("invokeinterface", "Plain", "C", plain, type("C implements Plain")));
        Check.fails(IncompatibleClassChangeError.class, "Conflicting default methods: Top.m Other.m",
                () -> call("invokevirtual", "C", "C", top, other, type("C implements Top Other")));
        Check.fails(IllegalAccessError.class, () -> call("invokeinterface", "Plain", "C", plain, with("", type("C implements Plain"))));
        Check.fails(IncompatibleClassChangeError.class, "Class C does not implement the requested interface Top",
                () -> call("invokeinterface", "Top", "C", top, with("public", type("C"))));
    }

    /** Comparing the candidates in pairs, for each of them, would not end. */
    static void manyCandidates() {
        int count = System.getProperty("java.vm.name").contains("cjvm") ? 2000 : 20;
        Asm[] types = new Asm[count + 1];
        StringBuilder head = new StringBuilder("C implements");
        for (int i = 0; i < count; i++) {
            types[i] = with("public", face("I" + i));
            head.append(" I").append(i);
        }
        types[count] = type(head.toString());
        Check.fails(IncompatibleClassChangeError.class, () -> call("invokevirtual", "C", "C", types));
    }

    static Object callSuper(String named, Asm... types) throws Throwable {
        Asm[] all = java.util.Arrays.copyOf(types, types.length + 1);
        all[types.length] = type("C extends B").method("public m ()%S", "aload 0, invokespecial " + named + " m ()%S, areturn");
        return call("invokevirtual", "C", "C", all);
    }

    static void special() throws Throwable {
        Asm a = with("public", type("A")), top = with("public", face("Top"));
        Check.equal("B", callSuper("A", a, with("public", type("B extends A"))));
        Check.equal("A", callSuper("B", a, type("B extends A")));
        Check.equal("Left", callSuper("A", top, with("public", face("Left implements Top")), type("A implements Top"), type("B extends A implements Left")));
        Check.fails(AbstractMethodError.class, "'java.lang.String A.m()'",
                () -> callSuper("A", a, type("abstract B extends A").method("public abstract m ()%S", null)));
        Check.fails(IncompatibleClassChangeError.class, () -> callSuper("B", top, with("public", face("Other")), type("B implements Top Other")));
    }

    static void missingMethods() {
        Asm top = with("public", face("Top")), again = face("Again implements Top").method("public abstract m ()%S", null);
        String receiver = "Receiver class C does not define or inherit an implementation of the resolved method 'java.lang.String m()' of ";
        String bare = "Method C.m()Ljava/lang/String; is abstract";
        boolean explains = Runtime.version().feature() >= 25;
        Check.fails(AbstractMethodError.class, bare, () -> call("invokevirtual", "C", "C", top, again, type("C implements Again")));
        Check.fails(AbstractMethodError.class, explains ? bare : receiver + "interface Top.",
                () -> call("invokeinterface", "Top", "C", top, again, type("C implements Again")));
        Class<? extends Error> conflict = explains ? IncompatibleClassChangeError.class : AbstractMethodError.class;
        Check.fails(conflict, () -> call("invokeinterface", "Top", "C", top, with("public", face("Other")), type("C implements Top Other")));
        Check.fails(AbstractMethodError.class, receiver + "class A. Selected method is 'abstract java.lang.String B.m()'.", () -> call("invokevirtual", "A", "C",
                with("public", type("A")), type("abstract B extends A").method("public abstract m ()%S", null), type("C extends B")));
        Check.fails(AbstractMethodError.class, "'java.lang.String Plain.m()'",
                () -> callSuper("B", face("Plain").method("public abstract m ()%S", null), type("abstract B implements Plain")));
    }

    public static void main(String[] args) throws Throwable {
        packages();
        defaults();
        manyCandidates();
        special();
        missingMethods();
    }
}

// flags: -XX:MaxMetaspaceSize=16m
// stress: 50000

/** The names in a class go with its loader: these add up to several times the limit of metaspace. */
public class NamesUnload {
    public static void main(String[] args) throws Throwable {
        for (int i = 0; i < 1200; i++) {
            String name = "Generated" + i, method = "m" + i + "x".repeat(50_000);
            Asm asm = new Asm(55, "public " + name).method("public static " + method + " ()I", "iconst_1, ireturn");
            Class<?> generated = new ChildFirstLoader("names", null, asm).loadClass(name);
            Check.equal(method, generated.getDeclaredMethods()[0].getName());
            if (i % 50 == 0) System.gc();
        }
    }
}

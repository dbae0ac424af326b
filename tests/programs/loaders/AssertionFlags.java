// flags: -ea:p... -da:p.quiet... -ea:p.quiet.Loud -da:p.Mute
/** The assertion flags, as a loader has them once it has been told something of its own. */
public class AssertionFlags {
    static void expect(boolean enabled, String name) throws ClassNotFoundException {
        for (boolean told : new boolean[] {false, true}) {
            ClassLoader loader = new Asm.Loader(new Asm(55, "public " + name.replace('.', '/')));
            if (told) loader.setClassAssertionStatus("Unrelated", true);
            Check.that(loader.loadClass(name).desiredAssertionStatus() == enabled, name + (told ? ", from the directives" : ""));
        }
    }

    public static void main(String[] args) throws ClassNotFoundException {
        expect(true, "p.A");
        expect(true, "p.below.A");
        expect(false, "p.Mute");
        expect(false, "p.quiet.A");
        expect(true, "p.quiet.Loud");
        expect(false, "Unnamed");
        expect(false, "q.A");
    }
}

import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads and exports decide what a class may use. They can be added later, and keep no loader alive. */
public class ModuleEdges {
    static ModuleLayer.Controller define(String name, ClassLoader loader) {
        ModuleDescriptor descriptor = ModuleDescriptor.newModule(name).packages(Set.of(name)).version("1.2").build();
        ModuleReference reference = new ModuleReference(descriptor, null) {
            @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
        };
        ModuleFinder finder = new ModuleFinder() {
            @Override public Optional<ModuleReference> find(String wanted) { return Optional.of(reference).filter(r -> wanted.equals(name)); }
            @Override public Set<ModuleReference> findAll() { return Set.of(reference); }
        };
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of(name));
        return ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), module -> loader);
    }

    /** Its initialiser uses library.Api. */
    static Asm user(String name) {
        return new Asm(55, "public " + name).method("static <clinit> ()V", "ldc library/Api.class, pop, return");
    }

    static WeakReference<ClassLoader> useLibrary(ModuleLayer.Controller libraryLayer, ClassLoader parent) throws Exception {
        Module library = libraryLayer.layer().findModule("library").get();
        ClassLoader loader = new ChildFirstLoader("app", parent, user("app/A"), user("app/B"), user("app/C"), user("Loose"));
        ModuleLayer.Controller appLayer = define("app", loader);
        Module app = appLayer.layer().findModule("app").get();

        Check.fails(IllegalAccessError.class, "class app.A (in module app) cannot access class library.Api (in module library) "
                + "because module app does not read module library", () -> Class.forName("app.A", true, loader));
        appLayer.addReads(app, library);
        Check.fails(IllegalAccessError.class, "class app.B (in module app) cannot access class library.Api (in module library) "
                + "because module library does not export library to module app", () -> Class.forName("app.B", true, loader));
        libraryLayer.addExports(library, "library", app);
        libraryLayer.addReads(library, app);
        Check.equal(app, Class.forName("app.C", true, loader).getModule());
        String unnamed = "unnamed module @0x" + Integer.toHexString(System.identityHashCode(loader.getUnnamedModule()));
        Check.fails(IllegalAccessError.class, "class Loose (in " + unnamed + ") cannot access class library.Api (in module library) "
                + "because module library does not export library to " + unnamed, () -> Class.forName("Loose", true, loader));
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        ChildFirstLoader loader = new ChildFirstLoader("library", null, new Asm(55, "public library/Api").constructor(), new Asm(55, "public taken/T"));
        ModuleLayer.Controller layer = define("library", loader);
        /* A new module may lie where an unloaded one did, and must not inherit its edges. */
        for (int round = 0; round < 3; round++) {
            WeakReference<ClassLoader> app = useLibrary(layer, loader);
            for (int i = 0; i < 10 && !app.refersTo(null); i++) System.gc();
            Check.that(app.refersTo(null), "an edge keeps no loader alive");
        }

        Check.fails(LayerInstantiationException.class, "Module library is already defined", () -> define("library", loader));
        loader.loadClass("taken.T");
        Check.fails(LayerInstantiationException.class, "Package taken for module taken is already in the unnamed module defined to the class loader",
                () -> define("taken", loader));

        Check.fails(LayerInstantiationException.class, "Class loader must be the boot class loader", () -> define("java.base", loader));
        for (String name : List.of("java", "java.extra"))
            Check.fails(LayerInstantiationException.class, "Class loader (instance of): " + loader.id() + " tried to define prohibited package name: " + name,
                    () -> define(name, loader));
        define("javax", loader);

        Object array = java.lang.reflect.Array.newInstance(loader.loadClass("library.Api"), 0);
        Check.fails(ClassCastException.class, "class [Llibrary.Api; cannot be cast to class java.lang.String ([Llibrary.Api; is in module library@1.2 of loader "
                + loader.id() + "; java.lang.String is in module java.base of loader 'bootstrap')", () -> ((String) array).length());
    }
}

package jdk.internal.module;

import java.io.File;
import java.lang.module.Configuration;
import java.lang.module.FindException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.lang.module.ResolutionException;
import java.lang.module.ResolvedModule;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import jdk.internal.access.SharedSecrets;
import jdk.internal.loader.BootLoader;
import jdk.internal.loader.BuiltinClassLoader;
import jdk.internal.loader.ClassLoaderValue;
import jdk.internal.loader.ClassLoaders;
import jdk.internal.misc.Unsafe;

/**
 * Turns a snapshot's boot layer, which has the modules of a class path, into the one that -m, -p and --add-modules ask
 * for. It stands in for ModuleBootstrap.boot2, which builds a layer from nothing.
 *
 * <p>It works out which modules are wanted, and takes the others out. The library itself then resolves and defines the
 * missing ones, with all its checks, as a layer on top. Last, the two layers are made one.
 *
 * <p>The class is initialised as the snapshot is made.
 */
final class BootLayer {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final ModuleLayer LAYER = ModuleLayer.boot();
    private static final Map<String, Module> MODULES = field(LAYER, ModuleLayer.class, "nameToModule");
    private static final Map<String, ?> PACKAGES = staticField(BuiltinClassLoader.class, "packageToModule");
    private static final BuiltinClassLoader BOOT_LOADER = staticField(ClassLoaders.class, "BOOT_LOADER");
    private static final ClassLoaderValue<List<ModuleLayer>> LAYERS_OF_LOADERS = staticField(ModuleLayer.class, "CLV");
    private static final long FINDER = UNSAFE.staticFieldOffset(declared(ModuleBootstrap.class, "unlimitedFinder"));
    private static final long BOOT_LAYER = UNSAFE.staticFieldOffset(declared(System.class, "bootLayer"));

    /** All that the image has, whether or not it is in the layer. */
    private static final Finder SYSTEM = new Finder(new HashMap<>());
    private static final Set<String> DEFAULT_ROOTS;
    private static final Map<String, List<String>> SYSTEM_PROVIDERS = new HashMap<>();
    /** What each module of the layer reads. */
    private static final Map<String, Set<String>> READS = new HashMap<>();
    /** The packages that those modules export or open by name to one that is not in the layer. */
    private static final Map<String, List<Grant>> GRANTS = new HashMap<>();

    private record Grant(String module, String source, boolean opens) { }

    private record Finder(Map<String, ModuleReference> references) implements ModuleFinder {
        @Override
        public Optional<ModuleReference> find(String name) {
            return Optional.ofNullable(references.get(name));
        }

        @Override
        public Set<ModuleReference> findAll() {
            return new HashSet<>(references.values());
        }
    }

    static {
        for (ModuleReference reference : SystemModuleFinders.of(SystemModuleFinders.allSystemModules()).findAll()) {
            SYSTEM.references.put(reference.descriptor().name(), reference);
            noteProviders(reference, SYSTEM_PROVIDERS);
        }
        DEFAULT_ROOTS = DefaultRoots.compute(SYSTEM);
        for (ResolvedModule module : LAYER.configuration().modules()) {
            SYSTEM.references.put(module.name(), module.reference());
            READS.put(module.name(), namesOfReads(module));
            ModuleDescriptor descriptor = module.reference().descriptor();
            for (ModuleDescriptor.Exports exports : descriptor.exports()) {
                noteGrants(exports.targets(), new Grant(module.name(), exports.source(), false));
            }
            for (ModuleDescriptor.Opens opens : descriptor.opens()) {
                noteGrants(opens.targets(), new Grant(module.name(), opens.source(), true));
            }
        }
    }

    private final Map<String, ModuleReference> onPath = new HashMap<>();
    private final Map<String, List<String>> pathProviders = new HashMap<>();
    private final Map<String, ModuleReference> wanted = new HashMap<>();

    private BootLayer() { }

    /** Whether what a module of this image reads is the same in every layer. A jlink image may bring such a module. */
    static boolean suitsImage() {
        for (ModuleReference reference : SYSTEM.references.values()) {
            for (ModuleDescriptor.Requires requires : reference.descriptor().requires()) {
                if (requires.modifiers().contains(ModuleDescriptor.Requires.Modifier.STATIC)) {
                    return false;
                }
            }
        }
        return MODULES.keySet().containsAll(DEFAULT_ROOTS);
    }

    /** Returns the layer's configuration if it has gained modules, and otherwise null. */
    static Configuration rebuild(Set<String> addModules) {
        String path = System.getProperty("jdk.module.path");
        String main = System.getProperty("jdk.module.main");
        Set<String> roots = new HashSet<>(addModules);
        boolean hasDefaults = roots.remove("ALL-DEFAULT") || main == null;
        boolean hasAllOfPath = roots.remove("ALL-MODULE-PATH");
        if (roots.remove("ALL-SYSTEM")) {
            roots.addAll(SYSTEM.references.keySet());
        }
        if (main != null) {
            roots.add(main);
        }
        if (path == null && hasDefaults && MODULES.keySet().containsAll(roots)) {
            return null;
        }
        if (hasDefaults) {
            roots.addAll(DEFAULT_ROOTS);
        }
        BootLayer builder = new BootLayer();
        try {
            if (path != null) {
                builder.scan(finderOf(path));
            }
            if (hasAllOfPath) {
                roots.addAll(builder.onPath.keySet());
            }
            return builder.build(roots);
        } catch (FindException | ResolutionException e) {
            // Only a whole resolution reports the fault that java would, in java's words.
            UNSAFE.putReference(System.class, BOOT_LAYER, null);
            Modules.newBootLayerConfiguration(path == null ? SYSTEM : ModuleFinder.compose(SYSTEM, finderOf(path)), roots, null);
            throw e;
        }
    }

    // ---- Which modules are wanted ----

    private static ModuleFinder finderOf(String path) {
        String[] places = path.split(File.pathSeparator);
        Path[] paths = new Path[places.length];
        for (int i = 0; i < places.length; i++) {
            paths[i] = Path.of(places[i]);
        }
        return ModulePath.of(ModuleBootstrap.patcher(), paths);
    }

    /** A module of the image hides one of the same name on the path. */
    private void scan(ModuleFinder finder) {
        for (ModuleReference reference : finder.findAll()) {
            if (!SYSTEM.references.containsKey(reference.descriptor().name())) {
                onPath.put(reference.descriptor().name(), reference);
                noteProviders(reference, pathProviders);
            }
        }
        Map<String, ModuleReference> all = new HashMap<>(SYSTEM.references);
        all.putAll(onPath);
        UNSAFE.putReferenceVolatile(ModuleBootstrap.class, FINDER, new Finder(all));
    }

    /** With all that it requires, and the providers of what it uses. One automatic module brings all the others. */
    private void want(String name) {
        if (wanted.containsKey(name)) {
            return;
        }
        ModuleReference reference = SYSTEM.references.getOrDefault(name, onPath.get(name));
        if (reference == null) {
            throw new FindException(name);
        }
        wanted.put(name, reference);
        for (ModuleDescriptor.Requires requires : reference.descriptor().requires()) {
            if (!requires.modifiers().contains(ModuleDescriptor.Requires.Modifier.STATIC)) {
                want(requires.name());
            }
        }
        for (String service : reference.descriptor().uses()) {
            wantAll(SYSTEM_PROVIDERS.get(service));
            wantAll(pathProviders.get(service));
        }
    }

    private void wantAll(Iterable<String> names) {
        if (names != null) {
            for (String name : names) {
                want(name);
            }
        }
    }

    /** An automatic module requires and uses nothing more, so one round finds them all. */
    private void wantAutomaticModules() {
        List<String> automatic = new ArrayList<>();
        boolean any = false;
        for (ModuleReference reference : onPath.values()) {
            if (reference.descriptor().isAutomatic()) {
                automatic.add(reference.descriptor().name());
                any |= wanted.containsKey(reference.descriptor().name());
            }
        }
        wantAll(any ? automatic : null);
    }

    // ---- Changing the layer ----

    private Configuration build(Set<String> roots) {
        wantAll(roots);
        wantAutomaticModules();
        if (!wanted.keySet().containsAll(MODULES.keySet())) {
            for (Module module : MODULES.values().toArray(new Module[0])) {
                if (!wanted.containsKey(module.getName())) {
                    remove(module);
                }
            }
            configure();
        }
        if (wanted.size() == MODULES.size()) {
            return null;
        }
        Map<String, ModuleReference> missing = new HashMap<>(wanted);
        missing.keySet().removeAll(MODULES.keySet());
        add(LAYER.configuration().resolve(new Finder(missing), new Finder(Map.of()), missing.keySet()));
        return configure();
    }

    private Configuration configure() {
        Configuration configuration = SharedSecrets.getJavaLangModuleAccess().newConfiguration(new Finder(wanted), READS);
        setField(LAYER, ModuleLayer.class, "cf", configuration);
        setField(LAYER, ModuleLayer.class, "modules", null);
        setField(LAYER, ModuleLayer.class, "servicesCatalog", null);
        return configuration;
    }

    private static void remove(Module module) {
        ClassLoader loader = module.getClassLoader();
        MODULES.remove(module.getName());
        READS.remove(module.getName());
        BootLayer.<Map<String, ?>>field(loader == null ? BOOT_LOADER : loader, BuiltinClassLoader.class, "nameToModule")
                .remove(module.getName());
        for (String name : module.getDescriptor().packages()) {
            PACKAGES.remove(name);
        }
        ServicesCatalog catalog = loader == null ? BootLoader.getServicesCatalog() : ServicesCatalog.getServicesCatalogOrNull(loader);
        for (ModuleDescriptor.Provides provides : module.getDescriptor().provides()) {
            List<ServicesCatalog.ServiceProvider> providers = catalog == null ? List.of() : catalog.findServices(provides.service());
            for (int i = providers.size() - 1; i >= 0; i--) {
                if (providers.get(i).module() == module) {
                    providers.remove(i);
                }
            }
        }
        undefine(module);
    }

    private static native void undefine(Module module);

    private static void add(Configuration added) {
        Function<String, ClassLoader> loaders = ModuleLoaderMap.mappingFunction(added);
        Map<String, String> owners = new HashMap<>();
        for (ResolvedModule module : added.modules()) {
            ClassLoader loader = loaders.apply(module.name());
            if (loader == null && !SYSTEM.references.containsKey(module.name())) {
                ModuleBootstrap.fail(module.name() + ": cannot be loaded from application module path");
            }
            checkPackages(module, owners);
            (loader == null ? BOOT_LOADER : (BuiltinClassLoader) loader).loadModule(module.reference());
            READS.put(module.name(), namesOfReads(module));
        }
        ModuleLayer upper = LAYER.defineModules(added, loaders);
        for (Module module : upper.modules()) {
            setField(module, Module.class, "layer", LAYER);
            MODULES.put(module.getName(), module);
            grantTo(module);
        }
        List<ModuleLayer> layers = LAYERS_OF_LOADERS.get(ClassLoaders.appClassLoader());
        if (layers != null && layers.remove(upper) && !layers.contains(LAYER)) {
            layers.add(LAYER);
        }
    }

    /** The JDK's loaders share one table of packages. */
    private static void checkPackages(ResolvedModule module, Map<String, String> owners) {
        for (String name : module.reference().descriptor().packages()) {
            String other = owners.put(name, module.name());
            if (other == null && PACKAGES.containsKey(name)) {
                for (Module each : MODULES.values()) {
                    other = each.getPackages().contains(name) ? each.getName() : other;
                }
            }
            if (other != null) {
                throw new LayerInstantiationException("Package " + name + " in both module " + module.name() + " and module " + other);
            }
        }
    }

    private static void grantTo(Module target) {
        for (Grant grant : GRANTS.getOrDefault(target.getName(), List.of())) {
            Module module = MODULES.get(grant.module);
            if (module != null && grant.opens) {
                Modules.addOpens(module, grant.source, target);
            } else if (module != null) {
                Modules.addExports(module, grant.source, target);
            }
        }
    }

    // ---- Tables ----

    private static <T> void append(Map<String, List<T>> lists, String key, T item) {
        lists.putIfAbsent(key, new ArrayList<>());
        lists.get(key).add(item);
    }

    /** The boot layer binds no service to a module that is incubating. */
    private static void noteProviders(ModuleReference reference, Map<String, List<String>> providers) {
        if (!ModuleResolution.hasIncubatingWarning(reference)) {
            for (ModuleDescriptor.Provides provides : reference.descriptor().provides()) {
                append(providers, provides.service(), reference.descriptor().name());
            }
        }
    }

    private static void noteGrants(Set<String> targets, Grant grant) {
        for (String target : targets) {
            if (!MODULES.containsKey(target)) {
                append(GRANTS, target, grant);
            }
        }
    }

    private static Set<String> namesOfReads(ResolvedModule module) {
        Set<String> names = new HashSet<>();
        for (ResolvedModule other : module.reads()) {
            names.add(other.name());
        }
        return names;
    }

    // ---- The library's private fields ----

    private static Field declared(Class<?> owner, String name) {
        try {
            return owner.getDeclaredField(name);
        } catch (NoSuchFieldException e) {
            throw new InternalError(e);
        }
    }

    @SuppressWarnings("unchecked")
    private static <T> T staticField(Class<?> owner, String name) {
        return (T) UNSAFE.getReference(owner, UNSAFE.staticFieldOffset(declared(owner, name)));
    }

    @SuppressWarnings("unchecked")
    private static <T> T field(Object holder, Class<?> owner, String name) {
        return (T) UNSAFE.getReference(holder, UNSAFE.objectFieldOffset(owner, name));
    }

    private static void setField(Object holder, Class<?> owner, String name, Object value) {
        UNSAFE.putReferenceVolatile(holder, UNSAFE.objectFieldOffset(owner, name), value);
    }
}

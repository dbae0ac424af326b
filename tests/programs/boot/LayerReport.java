// helper
import java.lang.module.ResolvedModule;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Prints all that a program can find out about the boot layer, in a fixed order. */
public class LayerReport {
    static Set<String> sorted(Stream<?> items) {
        return new TreeSet<>(items.map(String::valueOf).toList());
    }

    static Set<String> those(List<Module> modules, Predicate<Module> test) {
        return sorted(modules.stream().filter(test).map(Module::getName));
    }

    static String describe(Module module, List<Module> all) throws ReflectiveOperationException {
        ResolvedModule resolved = ModuleLayer.boot().configuration().findModule(module.getName()).orElseThrow();
        ClassLoader loader = module.getClassLoader();
        List<Object> facts = new ArrayList<>(List.of(module, loader == null ? "boot" : loader.getName(),
                module.getLayer() == ModuleLayer.boot(), resolved.configuration() == ModuleLayer.boot().configuration(),
                resolved.reference().location(), sorted(resolved.reads().stream().map(ResolvedModule::name)),
                those(all, module::canRead)));
        Set<String> named = new TreeSet<>();
        module.getDescriptor().exports().stream().filter(each -> each.isQualified()).forEach(each -> named.add(each.source()));
        module.getDescriptor().opens().forEach(each -> named.add(each.source()));
        for (String name : named)
            facts.add(name + those(all, other -> module.isExported(name, other)) + those(all, other -> module.isOpen(name, other)));
        if (Runtime.version().feature() >= 22) facts.add(Module.class.getMethod("isNativeAccessEnabled").invoke(module));
        return facts.toString();
    }

    static String find(String name) {
        try {
            Class<?> type = Class.forName(name);
            return type.getModule() + " " + type.getProtectionDomain().getCodeSource() + " " + type.getPackage();
        } catch (ClassNotFoundException e) {
            return e.toString();
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        List<Module> all = new ArrayList<>(ModuleLayer.boot().modules());
        all.add(ClassLoader.getSystemClassLoader().getUnnamedModule());
        Set<String> lines = new TreeSet<>();
        for (Module module : ModuleLayer.boot().modules()) lines.add(describe(module, all));
        lines.forEach(System.out::println);
        System.out.println(sorted(ModuleLayer.boot().configuration().modules().stream().map(ResolvedModule::name)));
        for (String name : List.of("java.sql.Date", "java.net.http.HttpClient", "org.w3c.dom.Node", "com.sun.source.tree.Tree",
                "com.sun.net.httpserver.Headers", "sun.tools.jcmd.JCmd", "lib.Lib", "extra.Extra"))
            System.out.println(find(name) + " " + ClassLoader.getSystemResource(name.replace('.', '/') + ".class"));
        for (Class<?> service : List.of(ToolProvider.class, FileSystemProvider.class, java.security.Provider.class, Runnable.class)) {
            LayerReport.class.getModule().addUses(service);
            System.out.println(sorted(ServiceLoader.load(service).stream().map(ServiceLoader.Provider::type)));
            System.out.println(sorted(ServiceLoader.load(ModuleLayer.boot(), service).stream().map(ServiceLoader.Provider::type)));
        }
        System.out.println(sorted(System.getProperties().entrySet().stream().filter(each -> each.toString().startsWith("jdk.module."))));
    }
}

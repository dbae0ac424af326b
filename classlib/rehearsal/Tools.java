package rehearsal;

import java.io.*;
import java.net.URI;
import java.util.*;
import javax.tools.*;

/** The JDK's own tools. */
final class Tools {
    private Tools() { }

    static void compile(String[] sources) throws IOException {
        List<JavaFileObject> files = new ArrayList<>();
        for (String source : sources) {
            files.add(new SimpleJavaFileObject(URI.create("text:/" + files.size() + ".java"), JavaFileObject.Kind.SOURCE) {
                @Override
                public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                    return source;
                }
            });
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (JavaFileManager manager = new ForwardingJavaFileManager<>(compiler.getStandardFileManager(null, null, null)) {
            @Override
            public JavaFileObject getJavaFileForOutput(Location place, String name, JavaFileObject.Kind kind, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("bytes:/" + name), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return OutputStream.nullOutputStream();
                    }
                };
            }
        }) {
            compiler.getTask(null, manager, null, List.of("-g", "-Xlint:all,-auxiliaryclass", "-proc:none", "-cp", Rehearsal.jar().toString()),
                    null, files).call();
        }
    }

    static void inspect() {
        run("jar", "--list", "--file", Rehearsal.jar().toString());
        run("javap", "-v", "-p", "java.util.Optional");
    }

    private static void run(String tool, String... arguments) {
        java.util.spi.ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments);
    }
}

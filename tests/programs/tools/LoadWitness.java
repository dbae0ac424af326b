// helper
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** An agent and a program: the agent must see the JDK's classes load, though a snapshot has them ready. */
public class LoadWitness {
    static final Set<String> SEEN = ConcurrentHashMap.newKeySet();

    public static void premain(String options, Instrumentation instrumentation) {
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
                if (name != null) SEEN.add(name);
                return null;
            }
        });
    }

    public static void main(String[] names) throws ClassNotFoundException {
        for (String name : names) {
            Class.forName(name.replace('/', '.'));
            Check.that(SEEN.contains(name), name);
        }
        System.out.println(System.getProperty("java.vm.info"));
    }
}

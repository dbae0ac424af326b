// jdk: 17-21
// flags: -Djava.security.manager=allow
import java.security.Permission;
import java.security.ProtectionDomain;

/** The security manager is asked about each class of another domain that code names, although the code's loader never asks it. */
@SuppressWarnings("removal")
public class PackageAccess {
    /** It has no parent, since the application's loader would ask the manager itself. */
    static class Domains extends ClassLoader {
        final ProtectionDomain library = new ProtectionDomain(null, null), users;
        final Asm[] types;

        Domains(boolean shared, Asm... types) {
            super(null);
            this.types = types;
            users = shared ? library : new ProtectionDomain(null, null);
        }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            for (Asm type : types) {
                if (!type.name.equals(name.replace('.', '/'))) continue;
                byte[] file = type.bytes();
                return defineClass(name, file, 0, file.length, name.equals("User") ? users : library);
            }
            throw new ClassNotFoundException(name);
        }
    }

    static Class<?> user(String head, String code) throws ClassNotFoundException {
        return user(false, head, code);
    }

    static Class<?> user(boolean sharesDomain, String head, String code) throws ClassNotFoundException {
        return new Domains(sharesDomain, new Asm(55, "public shut/Secret").method("public static tell ()V", "return"), new Asm(55, "public open/Plain"),
                new Asm(55, "public abstract interface shut/Face"), new Asm(55, "public " + head).method("public static run ()V", code + ", return"))
                .loadClass("User");
    }

    static void refused(String head, String code) throws Throwable {
        Check.fails(SecurityException.class, "shut", () -> Asm.call(user(head, code), "run"));
        Asm.call(user(true, head, code), "run");
    }

    public static void main(String[] args) throws Throwable {
        Asm.call(user("User", "invokestatic shut/Secret tell ()V"), "run");
        SecurityManager manager = new SecurityManager() {
            @Override public void checkPermission(Permission permission) { }

            @Override public void checkPackageAccess(String name) {
                if (name.equals("shut")) throw new SecurityException(name);
            }
        };
        Check.fails(SecurityException.class, () -> manager.checkPackageAccess("shut")); // Now its own code is resolved.
        System.setSecurityManager(manager);
        refused("User", "invokestatic shut/Secret tell ()V");
        refused("User", "ldc [[Lshut/Secret;.class");
        refused("User", "ldc 'shut.Secret, invokestatic java/lang/Class forName (%S)Ljava/lang/Class;");
        refused("User extends shut/Secret", "nop");
        refused("User implements shut/Face", "nop");
        Asm.call(user("User extends open/Plain", "ldc open/Plain.class"), "run");
    }
}

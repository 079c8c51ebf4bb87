// test: linking -Djava.security.manager=allow
import static kit.Kit.*;
import static org.objectweb.asm.Opcodes.*;

import java.io.*;
import java.security.*;
import java.util.*;
import java.util.function.Supplier;
import kit.Forge;

/** Stack inspection: protection domains, doPrivileged, inherited contexts and class contexts. */
@SuppressWarnings("removal")
public class SecurityStacks {
    static final Permission SECRET = new RuntimePermission("secret");
    static final ProtectionDomain POWERLESS = new ProtectionDomain(null, new Permissions());

    static class Manager extends SecurityManager {
        Object[] context() { return Arrays.stream(getClassContext()).filter(c -> !c.isHidden()).toArray(); }
    }

    static class Sandbox extends ClassLoader {
        Class<?> define(Forge.Draft draft) {
            byte[] file = draft.bytes();
            Class<?> defined = defineClass(null, file, 0, file.length, POWERLESS);
            setSigners(defined, new String[] {"signer"});
            return defined;
        }
    }

    public interface Guest { Object run(Supplier<?> action); Object privileged(PrivilegedAction<?> action); Object find(String name); Object touch(); }

    static Guest guest() throws Throwable {
        Forge.Draft draft = new Forge().cls("Untrusted", Forge.OBJECT, "SecurityStacks$Guest")
                .method(ACC_PUBLIC, "run(Ljava/util/function/Supplier;)Ljava/lang/Object;",
                        "aload 1; invokeinterface java/util/function/Supplier.get()#; areturn")
                .method(ACC_PUBLIC, "privileged(Ljava/security/PrivilegedAction;)Ljava/lang/Object;",
                        "aload 1; invokestatic java/security/AccessController.doPrivileged(Ljava/security/PrivilegedAction;)#; areturn")
                .method(ACC_PUBLIC, "find(Ljava/lang/String;)Ljava/lang/Object;",
                        "aload 1; invokestatic java/lang/Class.forName(Ljava/lang/String;)Ljava/lang/Class;; areturn")
                .method(ACC_PUBLIC, "touch()Ljava/lang/Object;", "iconst_0; anewarray sun/misc/Signal; areturn");
        return (Guest) new Sandbox().define(draft).getConstructor().newInstance();
    }

    static String check() {
        System.gc();
        try {
            AccessController.checkPermission(SECRET);
            return "granted";
        } catch (AccessControlException e) {
            return "denied";
        }
    }

    static Object deserialize(byte[] bytes) {
        try {
            return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject().getClass();
        } catch (IOException | ClassNotFoundException e) {
            return e;
        }
    }

    record Saved() implements Serializable {}

    public static void main(String[] args) throws Throwable {
        Guest guest = guest();
        PrivilegedAction<String> check = SecurityStacks::check;
        AccessControlContext narrow = new AccessControlContext(new ProtectionDomain[] {POWERLESS});
        Policy.setPolicy(new Policy() {
            @Override public boolean implies(ProtectionDomain domain, Permission permission) { return domain != POWERLESS; }
        });
        Manager manager = new Manager();
        System.setSecurityManager(manager);

        show("trusted", check());
        show("under a guest", guest.run(SecurityStacks::check));
        show("privileged", guest.run(() -> AccessController.doPrivileged(check)));
        show("privileged by the guest", guest.privileged(check));
        show("a guest above", AccessController.doPrivileged((PrivilegedAction<?>) () -> guest.run(SecurityStacks::check)));
        show("narrowed", AccessController.doPrivileged(check, narrow));
        show("with exceptions", AccessController.doPrivileged((PrivilegedExceptionAction<String>) SecurityStacks::check, narrow));
        show("limited", guest.run(() -> AccessController.doPrivileged(check, null, SECRET)),
                guest.run(() -> AccessController.doPrivileged(check, null, new RuntimePermission("other"))));
        show("reflectively", AccessController.class.getMethod("doPrivileged", PrivilegedAction.class).invoke(null, check));
        Thread heir = (Thread) guest.run(() -> new Thread(() -> show("inherited", check(), AccessController.doPrivileged(check))));
        heir.start();
        heir.join();
        explain("a property", () -> guest.run(() -> System.getProperty("user.home")));
        explain("a closed package, by name", () -> guest.find("sun.misc.Unsafe"));
        explain("a closed package, linked", () -> guest.touch());
        show("class context", guest.run(manager::context), Manager.class.getDeclaredMethod("context").invoke(manager));

        guest.getClass().getSigners()[0] = "forged";
        show("signers", guest.getClass().getSigners(), guest.getClass().getProtectionDomain() == POWERLESS);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(new Saved());
        show("latest loader", deserialize(bytes.toByteArray()));
    }
}

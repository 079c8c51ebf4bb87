// Sibling loaders that import classes from each other, as OSGi bundles do, and the constraints that
// keep them type-safe.
// test: linking
import static kit.Forge.OBJECT;
import static org.objectweb.asm.Opcodes.*;
import java.util.*;
import kit.*;

public class LoaderBundles {
    static class Bundle extends Forge {
        final Map<String, Bundle> imports = new HashMap<>();
        final List<String> asked = new ArrayList<>();

        Bundle() { super(null); }

        Bundle take(Bundle exporter, String... names) {
            for (String name : names) imports.put(name, exporter);
            return this;
        }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            asked.add(name);
            return imports.containsKey(name) ? imports.get(name).loadClass(name) : super.findClass(name);
        }

        boolean initiated(String name) { return findLoadedClass(name) != null; }
    }

    static class Exporter extends Bundle {
        Exporter() {
            cls("t/Token", OBJECT);
            cls("a/Lib", OBJECT).field(ACC_PUBLIC | ACC_STATIC, "one", "Lt/Token;", null)
                    .field(ACC_PUBLIC | ACC_STATIC, "many", "[[Lt/Token;", null)
                    .method(ACC_PUBLIC | ACC_STATIC, "give()Lt/Token;", "make t/Token; areturn")
                    .method(ACC_PUBLIC, "take(I[Lt/Token;)V", "return").says(ACC_STATIC, "local", "local");
            cls("a/Heir", "a/Lib");
            itf("a/Api").method(ACC_PUBLIC | ACC_ABSTRACT, "take(I[Lt/Token;)V", null);
        }
    }

    static Bundle rival(Bundle exporter) {
        Bundle bundle = new Bundle().take(exporter, "a.Lib", "a.Heir", "a.Api");
        bundle.cls("t/Token", OBJECT);
        return bundle;
    }

    static void wiring() throws Throwable {
        Bundle a = new Exporter(), b = new Bundle().take(a, "a.Lib", "t.Token");
        a.take(b, "b.Back").cls("a/Caller", OBJECT).method(ACC_PUBLIC | ACC_STATIC, "call()Ljava/lang/Object;", "invokestatic b/Back.m()#; areturn");
        b.cls("b/Back", OBJECT).says(ACC_PUBLIC | ACC_STATIC, "m", "called back");
        Kit.show("shared", b.eval("invokestatic a/Lib.give()Lt/Token;; instanceof t/Token; ireturn"), a.call("a.Caller", "call"));
        Kit.show("initiated", b.initiated("a.Lib"), b.loadClass("a.Lib").getClassLoader() == a, b.initiated("a.Api"));
        b.eval("new a/Lib; return");
        Kit.show("asked once", Collections.frequency(b.asked, "a.Lib"));
        LinkMessages.report("not imported", () -> b.eval("new a/Api; return"));
        b.cls("a/Split", OBJECT).method(ACC_PUBLIC | ACC_STATIC, "call()V", "invokestatic a/Lib.local()#; return");
        LinkMessages.report("split package", () -> b.call("a.Split", "call"));
        a.take(b, "Egg").cls("Hen", "Egg");
        b.take(a, "Hen").cls("Egg", "Hen");
        LinkMessages.report("circle of two loaders", () -> a.loadClass("Hen"));
    }

    static void violations() throws Throwable {
        for (String code : new String[] {"getstatic a/Heir.one Lt/Token;", "getstatic a/Lib.many [[Lt/Token;", "invokestatic a/Heir.give()Lt/Token;",
                "aconst_null; iconst_0; aconst_null; invokeinterface a/Api.take(I[Lt/Token;)V", "new Overrides", "new Implements", "new Inherits"}) {
            Bundle a = new Exporter(), b = rival(a);
            b.cls("Overrides", "a/Lib").method(ACC_PUBLIC, "take(I[Lt/Token;)V", "return");
            b.cls("Implements", OBJECT, "a/Api").method(ACC_PUBLIC, "take(I[Lt/Token;)V", "return");
            b.itf("Own").method(ACC_PUBLIC | ACC_ABSTRACT, "take(I[Lt/Token;)V", null);
            b.cls("Inherits", "a/Lib", "Own");
            a.loadClass("t.Token");
            b.loadClass("t.Token");
            LinkMessages.report(code, () -> b.eval(code + "; return"));
        }
    }

    /** A constraint is imposed before either side has loaded the class, and reaches through a third loader. */
    static void chains() throws Throwable {
        Bundle a = new Exporter(), b = rival(a), c = rival(a);
        b.eval("getstatic a/Lib.one Lt/Token;; return");
        c.eval("getstatic a/Lib.one Lt/Token;; return");
        Kit.show("nothing loaded", a.initiated("t.Token"), b.initiated("t.Token"));
        LinkMessages.report("first", () -> b.loadClass("t.Token"));
        LinkMessages.report("second", () -> c.loadClass("t.Token"));
        LinkMessages.report("exporter", () -> a.eval("new t/Token; return"));
        LinkMessages.report("by agreement", () -> a.take(b, "t.Token").eval("make t/Token; instanceof t/Token; ireturn"));
    }

    static void badLoaders() {
        for (Class<?> answer : new Class<?>[] {null, String.class, int[].class}) {
            Forge liar = new Forge() {
                @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
                    return name.equals("Wanted") ? answer : super.loadClass(name);
                }
            };
            LinkMessages.report("answers " + answer, () -> liar.eval("new Wanted; return"));
            LinkMessages.report(" by name", () -> Class.forName("Wanted", false, liar));
        }
        Forge moody = new Forge() {
            int calls;
            @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (name.equals("Wanted") && calls++ == 0) throw new IllegalStateException("not yet");
                return super.findClass(name);
            }
        };
        moody.cls("Wanted", OBJECT);
        moody.cls("User", OBJECT).method(ACC_PUBLIC | ACC_STATIC, "use()V", "new Wanted; return");
        for (int i = 0; i < 2; i++) LinkMessages.report("only linkage errors stick", () -> moody.call("User", "use"));
        LinkMessages.report("java.*", () -> moody.define(moody.cls("java/evil/X", OBJECT).bytes()));
        LinkMessages.report("javax.*", () -> moody.define(moody.cls("javax/fine/X", OBJECT).bytes()));
    }

    @SuppressWarnings("removal")
    static void closedPackages() {
        Bundle a = new Exporter(), b = rival(a);
        b.cls("Extends", "a/Lib");
        b.cls("Implements", OBJECT, "a/Api");
        System.setSecurityManager(new SecurityManager() {
            @Override public void checkPermission(java.security.Permission permission) {}
            @Override public void checkPackageAccess(String name) { if (name.equals("a")) throw new SecurityException("closed"); }
        });
        for (String name : "t/Token a/Lib Extends Implements".split(" ")) LinkMessages.report(name, () -> b.eval("new " + name + "; return"));
        LinkMessages.report("own domain", () -> a.eval("new a/Heir; return"));
    }

    public static void main(String[] args) throws Throwable {
        wiring();
        violations();
        chains();
        badLoaders();
        closedPackages();
    }
}

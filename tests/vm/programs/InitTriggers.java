// Which uses initialise a class and which do not, and the order of initialisers.
// test: linking
import static java.lang.invoke.MethodType.methodType;
import static kit.Kit.*;
import java.lang.invoke.*;

public class InitTriggers {
    static int note(String what) { System.out.println("  init " + what); return 1; }
    static class Parent { static int shared = note("Parent"); static void inherited() {} }
    static class Child extends Parent { static { note("Child"); } }
    static class Constants { static final int INT = 3; static final String TEXT = "t"; static final Integer BOXED = note("Constants"); }
    interface Plain { int X = note("Plain"); }
    interface Root { int X = note("Root"); default void r() {} }
    interface Middle extends Root { int Y = note("Middle"); }
    interface Leaf extends Middle { int Z = note("Leaf"); default void l() {} }
    static class Impl implements Plain, Leaf { static { note("Impl"); } }
    static class Named { static { note("Named"); } }
    static class Written { static int value = note("Written"); }
    static class Handled { static { note("Handled"); } static void run() {} }
    static class Textual {
        static { value = 2; }
        static int value = 1, early = peek(), late = 7;
        static Textual self = new Textual();
        static int count = 0;
        static int peek() { return late; }
        Textual() { count++; }
    }
    static class Outer { Outer() { report(); } void report() {} }
    static class Inner extends Outer {
        int id = 1001;
        final int fixed = 4;
        String name;
        { name = "block"; }
        Inner() { report(); }
        void report() { show("fields", id, fixed, name); }
    }
    static { note("the main class"); }

    public static void main(String[] args) throws Throwable {
        show("constants", Constants.INT, Constants.TEXT);
        show("passive", new Child[2][2].length, Child.class, (Object) args instanceof Child, Child.class.getDeclaredMethods().length);
        show("inherited field", Child.shared);
        Child.inherited();
        show("instance", new Child() != null);
        show("not a constant", Constants.BOXED);
        show("interfaces", new Impl() != null);
        show("interface field", Impl.Y);
        ClassLoader loader = InitTriggers.class.getClassLoader();
        show("loaded", loader.loadClass("InitTriggers$Named"), Class.forName("InitTriggers$Named", false, loader), Class.forName("[LInitTriggers$Named;"));
        show("forName", Class.forName("InitTriggers$Named"));
        Written.value = note("the value, first") + 4;
        show("written", Written.value);
        MethodHandle run = MethodHandles.lookup().findStatic(Handled.class, "run", methodType(void.class));
        show("handle found");
        run.invokeExact();
        show("textual order", Textual.value, Textual.early, Textual.late, Textual.count);
        new Inner();
    }
}

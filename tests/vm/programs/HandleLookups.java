// test: core -esa
import static java.lang.invoke.MethodType.methodType;
import static kit.Kit.*;

import java.lang.invoke.*;
import java.util.*;

/** Resolution and dispatch of method handles, with the library checking the VM's answers. */
public class HandleLookups {
    interface Named {
        default String name() { return "default"; }
        String role();
        private String secret() { return "secret"; }
        static String make() { return "static"; }
    }

    abstract static class Base implements Named {
        static long counter = 5;
        final int fixed = 1;
        byte small;
        String who() { return "base"; }
        final String last() { return "final"; }
    }

    static class Derived extends Base {
        @Override String who() { return "derived"; }
        @Override public String role() { return "role"; }
        @Override public String toString() { return "a Derived"; }
        static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
    }

    record Point(int x) {}

    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodType TEXT = methodType(String.class);

    interface Finder { MethodHandle find() throws Throwable; }

    static void call(Finder finder, Object... arguments) {
        try {
            MethodHandle handle = finder.find();
            explain(handle.toString(), () -> handle.invokeWithArguments(arguments));
            explain("  revealed", () -> LOOKUP.revealDirect(handle));
        } catch (Throwable t) {
            show("refused", t.toString().replaceAll("@[0-9a-f]+", "@HASH"), t.getCause() == null ? null : t.getCause().getClass());
        }
    }

    public static void main(String[] args) throws Throwable {
        Derived object = new Derived();
        for (String name : List.of("who", "last", "name", "role", "toString", "make", "absent", "<init>")) {
            call(() -> LOOKUP.findVirtual(Base.class, name, TEXT), object);
        }
        for (String name : List.of("name", "role", "secret", "toString", "make")) {
            call(() -> LOOKUP.findVirtual(Named.class, name, TEXT), object);
        }
        for (String name : List.of("who", "name")) {
            call(() -> Derived.lookup().findSpecial(Base.class, name, TEXT, Derived.class), object);
        }
        call(() -> LOOKUP.findVirtual(Named.class, "getClass", methodType(Class.class)), object);
        call(() -> LOOKUP.findVirtual(Base.class, "who", TEXT), (Object) null);
        call(() -> LOOKUP.findVirtual(Base.class, "last", TEXT), (Object) null);
        call(() -> LOOKUP.findVirtual(int[].class, "getClass", methodType(Class.class)), new int[0]);
        call(() -> LOOKUP.findVirtual(int.class, "toString", TEXT));
        call(() -> LOOKUP.findStatic(Named.class, "make", TEXT));
        call(() -> LOOKUP.findStatic(Base.class, "who", TEXT));
        call(() -> LOOKUP.findStatic(Base.class, "<clinit>", methodType(void.class)));
        call(() -> LOOKUP.findStatic(MethodHandle.class, "linkToStatic", methodType(void.class, Object.class)));
        call(() -> LOOKUP.findVirtual(MethodHandle.class, "invokeBasic", TEXT));
        call(() -> LOOKUP.findVirtual(MethodHandle.class, "invoke", TEXT), MethodHandles.constant(Object.class, "invoked"));
        call(() -> LOOKUP.findVirtual(String.class, "isLatin1", methodType(boolean.class)), "");
        call(() -> MethodHandles.publicLookup().findVirtual(String.class, "isLatin1", methodType(boolean.class)), "");
        call(() -> MethodHandles.publicLookup().findVirtual(String.class, "length", methodType(int.class)), "abc");
        call(() -> LOOKUP.findConstructor(Derived.class, methodType(void.class)));
        call(() -> LOOKUP.findConstructor(Base.class, methodType(void.class)));
        call(() -> LOOKUP.findConstructor(Derived.class, methodType(void.class, int.class)));
        call(() -> LOOKUP.findSetter(Derived.class, "small", byte.class), object, (byte) -3);
        call(() -> LOOKUP.findGetter(Derived.class, "small", byte.class), object);
        call(() -> LOOKUP.findStaticGetter(Derived.class, "counter", long.class));
        call(() -> LOOKUP.findGetter(Base.class, "counter", long.class));
        call(() -> LOOKUP.findStaticGetter(Base.class, "small", byte.class));
        call(() -> LOOKUP.findGetter(Base.class, "small", int.class));
        call(() -> LOOKUP.findSetter(Base.class, "fixed", int.class));
        call(() -> LOOKUP.findGetter(String.class, "hash", int.class));
        call(() -> LOOKUP.findGetter(Class.class, "vmClass", int.class));
        call(() -> LOOKUP.unreflect(Named.class.getMethod("role")), object);
        call(() -> LOOKUP.unreflect(Base.class.getDeclaredMethod("who")), object);
        call(() -> LOOKUP.unreflect(MethodHandle.class.getMethod("invoke", Object[].class)), MethodHandles.zero(int.class));
        call(() -> LOOKUP.unreflectConstructor(Derived.class.getDeclaredConstructor()));
        call(() -> LOOKUP.unreflectGetter(Base.class.getDeclaredField("fixed")), object);
        java.lang.reflect.Field x = Point.class.getDeclaredField("x");
        x.setAccessible(true);
        call(() -> LOOKUP.unreflectSetter(x));
        show("caller-sensitive", LOOKUP.findStatic(Class.class, "forName", methodType(Class.class, String.class)).invoke("HandleLookups"));

        VarHandle counter = LOOKUP.findStaticVarHandle(Base.class, "counter", long.class);
        show("variable", (long) counter.getAndAdd(2L), counter.compareAndSet(7L, 9L), counter.get());
        for (CallSite site : List.of(new MutableCallSite(TEXT), new VolatileCallSite(TEXT))) {
            site.setTarget(MethodHandles.constant(String.class, "retargeted"));
            show("site", (String) site.dynamicInvoker().invokeExact());
        }
    }
}

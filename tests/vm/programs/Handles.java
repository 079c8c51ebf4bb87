// Method handles and var handles: exact and generic calls, combinators, call sites and access modes.
// test: core
import static java.lang.invoke.MethodType.methodType;
import static kit.Kit.*;
import java.lang.invoke.*;
import java.nio.*;

public class Handles {
    static class Animal { String speak() { return "animal"; } }
    static class Dog extends Animal { String speak() { return "dog"; } }
    static long total;
    byte small;
    double real;
    static String mix(int a, long b, double c, Object d) { return a + "/" + b + "/" + c + "/" + d; }
    static int fail(int n) { throw new IllegalStateException("n=" + n); }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle mix = lookup.findStatic(Handles.class, "mix", methodType(String.class, int.class, long.class, double.class, Object.class));
        show("exact", (String) mix.invokeExact(1, 2L, 3.0, (Object) "d"), mix.invoke((byte) 1, 'b', 3f, 4));
        explain("inexact", () -> (String) mix.invokeExact(1, 2, 3.0, (Object) "d"));
        show("bound", MethodHandles.insertArguments(mix, 1, 5L, 6.0).invoke(4, null), mix.invokeWithArguments(7, 8, 9, 10));
        show("spread", mix.asSpreader(Object[].class, 2).invoke(1, 2L, new Object[] {3.5, "e"}), lookup.revealDirect(mix));
        show("permuted", MethodHandles.permuteArguments(mix, methodType(String.class, Object.class, double.class, long.class, int.class),
                3, 2, 1, 0).invoke("z", 0.5, -1L, 2));
        MethodHandle speak = lookup.findVirtual(Animal.class, "speak", methodType(String.class));
        show("virtual", speak.invoke(lookup.findConstructor(Dog.class, methodType(void.class)).invoke()), speak.invoke(new Animal()));
        attempt("null receiver", () -> speak.invoke((Animal) null));
        show("interface", lookup.findVirtual(CharSequence.class, "length", methodType(int.class)).invoke("four"));
        attempt("missing", () -> lookup.findStatic(Handles.class, "mix", methodType(void.class)));
        MethodHandle fail = lookup.findStatic(Handles.class, "fail", methodType(int.class, int.class));
        show("caught", MethodHandles.catchException(fail, RuntimeException.class,
                MethodHandles.dropArguments(MethodHandles.identity(int.class), 0, RuntimeException.class)).invoke(8));
        try { fail.invoke(1); } catch (IllegalStateException e) { show("no adapter frames", frames(e.getStackTrace(), 9)); }
        MutableCallSite site = new MutableCallSite(MethodHandles.constant(int.class, 1));
        MethodHandle dynamic = site.dynamicInvoker();
        show("call site", dynamic.invoke());
        site.setTarget(MethodHandles.constant(int.class, 2));
        show("retargeted", dynamic.invoke());
        Handles h = new Handles();
        VarHandle small = lookup.findVarHandle(Handles.class, "small", byte.class), real = lookup.findVarHandle(Handles.class, "real", double.class);
        show("byte", small.getAndAdd(h, (byte) 127), small.getAndAdd(h, (byte) 2), small.compareAndSet(h, (byte) -127, (byte) 3), h.small);
        show("double", real.compareAndSet(h, -0.0, 1.0), real.compareAndExchange(h, 0.0, Double.NaN), real.getAcquire(h));
        show("static", lookup.findStaticVarHandle(Handles.class, "total", long.class).getAndBitwiseOr(1L << 40), total);
        VarHandle view = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        byte[] bytes = {1, 2, 3, 4, 5, 6};
        show("view", view.get(bytes, 1));
        attempt("view bounds", () -> view.get(bytes, 3));
        attempt("store check", () -> MethodHandles.arrayElementVarHandle(Object[].class).setVolatile(new String[1], 0, 1));
    }
}

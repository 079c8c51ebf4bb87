// test: core
import static kit.Kit.*;

import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

/** Method.invoke, Constructor.newInstance and reflect.Array, with every conversion and failure. */
public class ReflectCalls {
    static final Class<?>[] TYPES = {boolean.class, byte.class, char.class, short.class, int.class, long.class,
        float.class, double.class, Number.class};
    static final Object[] VALUES = {true, (byte) -2, '\uffee', (short) -300, (1 << 24) + 1, Long.MIN_VALUE + 1,
        0.1f, 0.1, "text", null};

    static boolean echo(boolean v) { return v; }
    static byte echo(byte v) { return v; }
    static char echo(char v) { return v; }
    static short echo(short v) { return v; }
    static int echo(int v) { return v; }
    static long echo(long v) { return v; }
    static float echo(float v) { return v; }
    static double echo(double v) { return v; }
    static Number echo(Number v) { return v; }

    interface Greeter { default String greet() { return "default"; } static String make() { return "static"; } }
    static class Base implements Greeter {
        Base() {}
        Base(long a, String b, double c, int d) { show("constructed", a, b, c, d); }
        Base(Throwable t) throws Throwable { throw t; }
        String who() { return "base"; }
        private String secret() { return "base secret"; }
        synchronized boolean locked() { return Thread.holdsLock(this); }
        void fail() { throw new ArithmeticException("inside"); }
    }
    static class Derived extends Base {
        @Override String who() { return "derived"; }
        @Override public String greet() { return "overridden"; }
        String secret() { return "derived secret"; }
    }
    abstract static class Partial {}
    static class Broken { static { if (true) throw new IllegalStateException(); } static void touch() {} }

    static Object printable(Object value) {
        return value instanceof Character c ? "char " + (int) c : value == null ? null : value.getClass().getSimpleName() + " " + value;
    }

    static Object outcome(Value action) {
        try {
            return printable(action.get());
        } catch (Throwable t) {
            return t.getClass().getSimpleName() + " " + t.getMessage() + (t.getCause() == null ? "" : " " + t.getCause());
        }
    }

    static void conversions() throws Throwable {
        for (Class<?> type : TYPES) {
            Method echo = ReflectCalls.class.getDeclaredMethod("echo", type);
            Object array = Array.newInstance(type, 2);
            for (Object value : VALUES) {
                show(type + " from " + printable(value), outcome(() -> echo.invoke(null, value)),
                        outcome(() -> { Array.set(array, 1, value); return Array.get(array, 1); }));
            }
            show("get from " + type, outcome(() -> Array.getBoolean(array, 1)), outcome(() -> Array.getByte(array, 1)),
                    outcome(() -> Array.getChar(array, 1)), outcome(() -> Array.getShort(array, 1)),
                    outcome(() -> Array.getInt(array, 1)), outcome(() -> Array.getLong(array, 1)),
                    outcome(() -> Array.getFloat(array, 1)), outcome(() -> Array.getDouble(array, 1)));
            for (Action set : List.<Action>of(() -> Array.setBoolean(array, 0, true), () -> Array.setByte(array, 0, (byte) -1),
                    () -> Array.setChar(array, 0, '\uffff'), () -> Array.setShort(array, 0, (short) -2),
                    () -> Array.setInt(array, 0, -3), () -> Array.setLong(array, 0, -4), () -> Array.setFloat(array, 0, -5.5f),
                    () -> Array.setDouble(array, 0, -6.5))) {
                show("set in " + type, outcome(() -> { set.run(); return Array.get(array, 0); }));
            }
        }
    }

    static Method method(String name) throws Throwable { return Base.class.getDeclaredMethod(name); }

    static void calls() throws Throwable {
        for (Value call : List.<Value>of(
                () -> method("who").invoke(new Derived()), () -> method("secret").invoke(new Derived()),
                () -> method("locked").invoke(new Derived(), (Object[]) null), () -> method("fail").invoke(new Base()),
                () -> method("who").invoke("other"), () -> method("who").invoke(new Base(), 1),
                () -> Greeter.class.getMethod("greet").invoke(new Base()), () -> Greeter.class.getMethod("greet").invoke(new Derived()),
                () -> Greeter.class.getMethod("make").invoke("ignored"), () -> Object.class.getMethod("getClass").invoke(new int[0]),
                () -> Math.class.getMethod("sqrt", double.class).invoke(null, 16), () -> Thread.class.getMethod("yield").invoke(null),
                () -> Broken.class.getDeclaredMethod("touch").invoke(null),
                () -> Base.class.getDeclaredConstructor(long.class, String.class, double.class, int.class).newInstance(1, "b", 3f, 'd') != null,
                () -> Base.class.getDeclaredConstructor(Throwable.class).newInstance(new Error("from a constructor")),
                () -> Base.class.getDeclaredConstructor(Throwable.class).newInstance(),
                () -> Base.class.getDeclaredConstructor(Throwable.class).newInstance("text"),
                () -> Partial.class.getDeclaredConstructor().newInstance(),
                () -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(MethodHandles.zero(int.class), (Object) new Object[0]),
                () -> MethodHandle.class.getMethod("invokeExact", Object[].class).invoke(MethodHandles.zero(int.class), (Object) new Object[0]))) {
            show("call", outcome(call));
        }
        explain("no receiver", () -> Object.class.getMethod("toString").invoke(null));
        Method hot = ReflectCalls.class.getDeclaredMethod("echo", long.class);
        long sum = 0;
        for (int i = 0; i < 40; i++) sum += (Long) hot.invoke(null, i);
        show("through a generated accessor", sum);
    }

    static void arrays() {
        Class<?> deepest = Array.newInstance(int.class, new int[255]).getClass();
        for (Value call : List.<Value>of(
                () -> Array.get(null, 0), () -> Array.get("text", 0), () -> Array.get(new int[1], 1), () -> Array.getInt(new int[1], -1),
                () -> Array.getLength(null), () -> Array.getLength(1), () -> Array.getLength(new long[3]),
                () -> { Array.set(new String[0], 0, 1); return null; }, () -> { Array.set(new int[0], 0, "text"); return null; },
                () -> Array.newInstance(void.class, 1), () -> Array.newInstance(null, 1), () -> Array.newInstance(int.class, -1),
                () -> Array.newInstance(int.class), () -> Array.newInstance(int.class, (int[]) null), () -> Array.newInstance(void.class, 1, 1),
                () -> Array.newInstance(int.class, 0, -2), () -> Array.newInstance(int.class, new int[256]),
                () -> Array.newInstance(deepest, 1), () -> Array.newInstance(deepest.getComponentType(), 1, 1),
                () -> Arrays.deepToString((Object[]) Array.newInstance(char[].class, 2, 1)),
                () -> Array.newInstance(int.class, new int[] {3}).getClass())) {
            show("array", outcome(call));
        }
    }

    public static void main(String[] args) throws Throwable {
        conversions();
        calls();
        arrays();
    }
}

// test: linking
import static kit.Kit.*;

import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.Modifier;
import java.util.*;
import java.util.function.*;

/** Lambdas, concatenation and record methods as javac writes them, which the VM links by itself. */
public class Shortcuts {
    static final List<String> calls = new ArrayList<>();

    /** Notes each call of its three methods, and throws from them if it has no name. */
    record Probe(String name) {
        Object note(String method) {
            calls.add(name.concat(method));
            return name;
        }
        @Override public String toString() { return note(".toString").equals("null") ? null : name; }
        @Override public int hashCode() { return note(".hashCode").hashCode(); }
        @Override public boolean equals(Object other) { return note(".equals").equals(((Probe) other).name); }
    }

    record Empty() {}
    record Three(Object a, Object b, Object c) {}
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String é, int[] a) {}

    interface Failing {
        int VALUE = Integer.parseInt("x");
        void run();
        default void more() {}
    }

    interface WithPrivate {
        private String secret() { return "secret"; }
        static String open() { return "open"; }
        default Supplier<String> both() { return () -> secret().concat(open()); }
    }

    interface SerialSupplier extends Supplier<String>, Serializable {}

    interface Marker {}
    interface OfObject { Object get(); }
    interface OfString { String get(); }
    interface Bridged extends OfObject, OfString {}
    interface SerialFunction<T, R> extends Function<T, R>, Serializable {}

    static void showCalls(String label, Object result) {
        show(label, result, calls.toString());
        calls.clear();
    }

    static void showTrace(String label, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            List<String> methods = new ArrayList<>();
            for (StackTraceElement frame : e.getStackTrace()) methods.add(frame.getMethodName());
            show(label, e, methods);
        }
    }

    static void describe(String label, Object lambda) {
        Class<?> type = lambda.getClass();
        List<String> members = new ArrayList<>();
        for (Object[] kind : new Object[][] {type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods()}) {
            for (Object member : kind) members.add(member.toString().replace(type.getName(), "SELF"));
        }
        Collections.sort(members);
        show(label, type.getName().replaceAll("\\$\\d+/0x\\p{XDigit}{16}$", "N"), type.isHidden(), type.isSynthetic(),
                Modifier.toString(type.getModifiers()), type.getNestHost(), type.getSuperclass(), type.getInterfaces(),
                type.getCanonicalName(), type.getProtectionDomain() == Shortcuts.class.getProtectionDomain(),
                type.getModule() == Shortcuts.class.getModule(), members);
    }

    static int number(Object lambda) {
        return Integer.parseInt(lambda.getClass().getName().replaceAll(".*\\$|/.*", ""));
    }

    static Runnable constant() { return () -> {}; }
    static IntSupplier capturing(int value) { return () -> value; }
    private String own() { return "own"; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void lambdas() throws Throwable {
        long wide = 1L << 40;
        double real = 0.5;
        int[] array = {7};
        describe("constant", constant());
        describe("captures", (Supplier<Object>) () -> List.of(wide, real, array[0]));
        describe("serializable", (SerialSupplier) () -> "serial");
        show("identity", constant() == constant(), capturing(1) == capturing(1), capturing(2).getAsInt());
        show("references", ((Supplier<String>) new Shortcuts()::own).get(), new WithPrivate() {}.both().get(),
                ((Supplier<String>) WithPrivate::open).get(), ((Function<String, Probe>) Probe::new).apply("new"),
                ((ToLongFunction<List<?>>) List::size).applyAsLong(List.of(1)),
                ((Function<List<?>, String>) List::toString).apply(List.of(2)),
                ((ToIntFunction<StringBuilder>) StringBuilder::length).applyAsInt(new StringBuilder("abc")));
        show("caller", ((Supplier<MethodHandles.Lookup>) MethodHandles::lookup).get().lookupClass().isHidden());
        showTrace("wrong type", () -> ((Function) (Function<String, Integer>) String::length).apply(1));
        showTrace("null receiver", () -> ((Function<String, Integer>) String::length).apply(null));
        showTrace("null box", () -> ((Function<Integer, Integer>) Math::abs).apply(null));
        for (int i = 0; i < 2; i++) attempt("failing interface", () -> (Failing) () -> {});

        // The library links the second, whose target is caller-sensitive.
        Supplier<Object> first = () -> 1, second = MethodHandles::lookup, third = () -> 3;
        show("numbers", number(second) - number(first), number(third) - number(second));
    }

    @SuppressWarnings("unchecked")
    static <T> T roundTrip(String label, T lambda) throws Exception {
        describe(label, lambda);
        java.lang.reflect.Method replace = lambda.getClass().getDeclaredMethod("writeReplace");
        replace.setAccessible(true);
        show(label, replace.invoke(lambda));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(lambda);
        }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static void flaggedLambdas(boolean z, char c, long j, String text) throws Exception {
        show("captures", roundTrip("captures", (SerialSupplier) () -> text + z + c + j).get());
        show("added", roundTrip("added", (Supplier<String> & Serializable & Marker) text::toUpperCase).get());
        show("static", roundTrip("static", (SerialFunction<Integer, String>) Integer::toHexString).apply(255));
        show("new", roundTrip("new", (SerialFunction<String, Object>) StringBuilder::new).apply("new"));
        show("interface", roundTrip("interface", (SerialFunction<List<?>, Integer>) List::size).apply(List.of()));
        show("inherited", roundTrip("inherited", (SerialFunction<TreeSet<?>, String>) TreeSet::toString).apply(new TreeSet<>()));
        Bridged bridged = () -> text;
        describe("bridged", bridged);
        show("bridged", ((OfObject) bridged).get(), ((OfString) bridged).get());
        describe("marked", (Runnable & Marker) () -> {});
    }

    static void concatenation(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, Object none) {
        show("alone", "" + z, "" + b, "" + c, "" + s, "" + i, "" + j, "" + f, "" + d, "" + text, "" + none);
        show("pairs", text + none, "<" + text, text + ">", "<" + i, j + ">", text + c, f + text);
        show("all", "z" + z + "b" + b + c + s + "é" + i + j + "" + f + d + text + none + "end");
        show("wide constants", "€" + i + z, i + "-" + z + "\ud83d\ude00", ("\0" + i + "\ud800").chars().sum());
        show("tags", ("\1" + i + "\2" + text + "\1\2").chars().sum());
        show("fresh", ("" + text) == text, (text + "") == text, ("" + z) == String.valueOf(z));
    }

    static void records() {
        Probe a = new Probe("a"), b = new Probe("b"), nothing = new Probe("null"), broken = new Probe(null);
        Three three = new Three(a, b, nothing);
        calls.clear();
        showCalls("toString", three.toString());
        showCalls("hashCode", three.hashCode());
        showCalls("equals", three.equals(new Three(new Probe("x"), new Probe("b"), new Probe("null"))));
        showCalls("same", List.of(three.equals(three), three.equals(null), three.equals(a)));
        showCalls("concatenation", a + "," + nothing + 1.5f + b);
        showTrace("toString fails", () -> new Three(broken, a, a).toString());
        showTrace("hashCode fails", () -> new Three(broken, a, a).hashCode());
        showTrace("equals fails", () -> new Three(broken, a, a).equals(three));
        showTrace("one fails", () -> sink = "" + broken);
        showTrace("pair fails", () -> sink = "a" + broken);
        showTrace("three fail", () -> sink = "a" + broken + "b");
        show("empty", new Empty(), new Empty().hashCode(), new Empty().equals(new Empty()));
        record Local(int x) {}
        show("local", new Local(1));

        List<All> values = new ArrayList<>();
        for (int n = -1; n < 9; n++) {
            values.add(new All(n == 0, (byte) (n == 1 ? -1 : 0), n == 2 ? '€' : 'c', (short) (n == 3 ? -300 : 0), n == 4 ? -4 : 0,
                    n == 5 ? 1L << 40 : 0, n == 6 ? -0f : 0f, n == 7 ? 1 : Double.NaN, n == 8 ? null : "text", null));
        }
        All base = new All(false, (byte) 0, 'c', (short) 0, 0, 0, 0, Double.NaN, new String("text"), null);
        for (All value : values) show("all", value, value.hashCode(), value.equals(base));
    }

    public static void main(String[] args) throws Throwable {
        lambdas();
        flaggedLambdas(true, 'c', -1, "text");
        concatenation(true, (byte) -128, 'x', (short) -32768, Integer.MIN_VALUE, Long.MIN_VALUE, Float.NaN, -0.0, "text", null);
        concatenation(false, (byte) 0, '€', (short) 1, 10, 100, 1e10f, 1e-10, "", new Probe("null"));
        records();
    }
}

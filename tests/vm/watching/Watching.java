import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/** Watches methods through watching.c, and throws when a watcher sees the wrong calls. */
public class Watching {
    static final int FIRST = 0, SECOND = 1, COUNTER = 2;
    static final List<String> seen = new ArrayList<>(), values = new ArrayList<>();
    static Runnable inWatcher = () -> {};
    static long lastNanos;

    static native String set(Executable method, int watcher, boolean isOn);
    static native long takeCount();
    static native long twiceFromC(long value);

    static void add(char type, Object reference, long bits) {
        inWatcher.run();
        values.add(switch (type) {
            case 'L', '[' -> String.valueOf(reference);
            case 'J' -> Long.toString(bits);
            case 'V' -> "void";
            default -> Integer.toString((int) bits);
        });
    }

    static void end(int watcher, String name, long nanos) {
        seen.add((watcher == SECOND ? "second " : "") + name + values);
        values.clear();
        lastNanos = nanos;
    }

    interface Action { void run() throws Throwable; }
    interface Named { String name(); }

    static class Box implements Named {
        String name;
        Box() {}
        Box(String name) { this.name = name; }
        public String name() { return name; }
        final String finalName() { return name; }
        int seven() { return 7; }
        synchronized String swap(String next) { String old = name; name = next; next = null; return old; }
        public String toString() { return "box"; }
    }

    static class Crate extends Box {
        Crate() { super("crate"); }
        int seven() { return 8; }
    }

    public static class Mortal { public static void run() {} }

    static long twice(long value) { value += value; return value; }
    static void fail(String message) { throw new IllegalStateException(message); }
    static void nap() throws InterruptedException { Thread.sleep(20); }
    static void around(Action action) throws Throwable { action.run(); }
    static String trace() { return Arrays.toString(new Throwable().getStackTrace()) + MethodHandles.lookup(); }
    static int dive() { try { return dive() + 1; } catch (StackOverflowError e) { return 0; } }

    static Method method(Class<?> owner, String name) {
        return Arrays.stream(owner.getDeclaredMethods()).filter(m -> m.getName().equals(name)).findAny().get();
    }

    static void same(Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) throw new AssertionError(expected + " but " + actual);
    }

    static void saw(String... calls) {
        same(List.of(calls), seen);
        seen.clear();
    }

    /** The sites in `action` are warm before each watch, and again before each unwatch. */
    static void check(Executable method, Action action, String... calls) throws Throwable {
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 3; i++) action.run();
            saw();
            same(null, set(method, FIRST, true));
            for (int i = 0; i < 3; i++) {
                action.run();
                saw(calls);
            }
            set(method, FIRST, false);
        }
    }

    static void everyKindOfCall() throws Throwable {
        Box box = new Box("a");
        List<Box> mixed = List.of(box, new Crate());
        Method twice = method(Watching.class, "twice"), name = method(Box.class, "name");
        MethodHandle handle = MethodHandles.lookup().unreflect(twice);
        LongUnaryOperator reference = Watching::twice;

        check(twice, () -> same(6L, twice(3)), "twice[3, 6]");
        check(twice, () -> same(8L, (long) handle.invokeExact(4L)), "twice[4, 8]");
        check(twice, () -> reference.applyAsLong(5), "twice[5, 10]");
        check(twice, () -> same(12L, twice.invoke(null, 6)), "twice[6, 12]");
        check(twice, () -> same(14L, twiceFromC(7)), "twice[7, 14]");
        check(method(Watching.class, "twiceFromC"), () -> twiceFromC(1), "twiceFromC[1, 2]");
        check(name, () -> same("a", box.name()), "name[box, a]");
        check(name, () -> { for (Named each : mixed) each.name(); }, "name[box, a]", "name[box, crate]");
        check(method(Box.class, "finalName"), () -> box.finalName(), "finalName[box, a]");
        check(method(Box.class, "seven"), () -> box.seven(), "seven[box, 7]");
        check(method(Box.class, "seven"), () -> { for (Box each : mixed) each.seven(); }, "seven[box, 7]");
        check(method(Box.class, "swap"), () -> new Box("b").swap("c"), "swap[box, c, b]");
        check(Box.class.getDeclaredConstructor(), () -> new Box(), "<init>[box, void]");
        check(Box.class.getDeclaredConstructor(String.class), Crate::new, "<init>[box, crate, void]");
        check(Long.class.getMethod("bitCount", long.class), () -> Long.bitCount(7), "bitCount[7, 3]");
        check(Float.class.getMethod("floatToRawIntBits", float.class), () -> Float.floatToRawIntBits(0),
              "floatToRawIntBits[0, 0]");
        check(method(Watching.class, "fail"), () -> {
            try { fail("x"); } catch (IllegalStateException e) { same("x", e.getMessage()); }
        }, "fail[x, java.lang.IllegalStateException: x]");
        check(Array.class.getMethod("getLength", Object.class), () -> {
            try { Array.getLength(null); } catch (NullPointerException e) { return; }
            throw new AssertionError();
        }, "getLength[null, java.lang.NullPointerException]");
        check(method(Watching.class, "nap"), Watching::nap, "nap[void]");
        same(true, lastNanos >= 20_000_000);
    }

    static void programCannotTell() throws Throwable {
        Set<Object> traces = new HashSet<>(), depths = new HashSet<>();

        for (boolean isOn : new boolean[] {false, true}) {
            set(method(Watching.class, "trace"), COUNTER, isOn);
            set(method(Watching.class, "dive"), COUNTER, isOn);
            set(MethodHandles.class.getMethod("lookup"), COUNTER, isOn);
            traces.add(trace());
            depths.add(dive());
        }
        set(MethodHandles.class.getMethod("lookup"), COUNTER, false);
        same(1, traces.size());
        same(true, depths.contains((int) takeCount() - 3));
        // A watched method is interpreted, and its frames are then not the size of compiled ones.
        if (!System.getProperty("java.vm.info").startsWith("jit")) same(1, depths.size());
    }

    static void watchersComeAndGo() throws Throwable {
        Method around = method(Watching.class, "around"), twice = method(Watching.class, "twice");

        set(around, FIRST, true);
        around(() -> set(around, FIRST, false));
        around(() -> set(around, FIRST, true));
        around(() -> { set(around, SECOND, true); set(around, FIRST, false); });
        set(around, SECOND, false);
        saw();

        set(twice, FIRST, true);
        set(twice, SECOND, true);
        inWatcher = () -> { twice(9); System.gc(); };
        twice(1);
        saw("twice[1, 2]", "second twice[1, 2]");
        inWatcher = () -> { set(twice, FIRST, false); set(twice, SECOND, false); };
        twice(2);
        twice(3);
        saw("twice[2, 4]");
        inWatcher = System::gc;
        check(method(Box.class, "swap"), () -> same("old", new Box(new String("old")).swap(new String("new"))),
              "swap[box, new, old]");
        inWatcher = () -> {};
    }

    static void whileOthersRun() throws Throwable {
        Method seven = method(Box.class, "seven");
        Thread caller = new Thread(() -> {
            for (Box box = new Box(); !Thread.interrupted();) same(7, box.seven());
        });

        caller.start();
        for (int i = 0; i < 50; i++) {
            set(seven, COUNTER, true);
            while (takeCount() == 0) Thread.yield();
            set(seven, COUNTER, false);
            takeCount();
            Thread.yield();
            same(0L, takeCount());
        }
        caller.interrupt();
        caller.join();
    }

    static WeakReference<Class<?>> watchMortal() throws Throwable {
        byte[] bytes = Watching.class.getResourceAsStream("Watching$Mortal.class").readAllBytes();
        Class<?> mortal = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();

        set(method(mortal, "run"), COUNTER, true);
        return new WeakReference<>(mortal);
    }

    static void unloadingWaits() throws Throwable {
        WeakReference<Class<?>> mortal = watchMortal();

        System.gc();
        set(method(mortal.get(), "run"), COUNTER, false);
        for (int i = 0; i < 3; i++) System.gc();
        same(null, mortal.get());
    }

    static void refusals() throws Throwable {
        for (Executable method : List.of(method(Named.class, "name"), Object.class.getConstructor(),
                                         method(MethodHandle.class, "invokeExact")))
            same(true, set(method, FIRST, true).startsWith("it is "));
    }

    public static void main(String[] args) throws Throwable {
        System.load(args[0]);
        method(Watching.class, args[1]).invoke(null);
        System.out.println("done");
    }
}

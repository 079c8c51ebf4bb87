// What the compiler does in place of the plain code: merged locks, exceptions that nobody reads,
// exact arithmetic, floating extremes, questions to classes, and copies into old arrays.
// test: jit stress=3000 -XX:-OmitStackTraceInFastThrow
import static kit.Kit.*;
import java.util.*;
import kit.*;

public class HotShortcuts {
    static final int ROUNDS = 20_000;
    int count;

    synchronized void bump() { count++; }
    synchronized void addShare(int divisor) { count += 60 / divisor; }

    static void bumpAll(HotShortcuts a, HotShortcuts b, int times) {
        for (int i = 0; i < times; i++) a.bump();
        for (int i = 0; i < times; i++) synchronized (a) { a.count++; }
        synchronized (a) { a.count++; }
        a.bump();
        b.bump();
        a.bump();
    }

    static void addShares(HotShortcuts a, int[] divisors) {
        for (int divisor : divisors) a.addShare(divisor);
    }

    static void locks() throws Exception {
        HotShortcuts a = new HotShortcuts(), b = new HotShortcuts();
        Action bumping = () -> { for (int i = 0; i < ROUNDS; i++) bumpAll(a, b, i % 50); };
        join(start("one", bumping), start("other", bumping));
        show("bumped", a.count, b.count);
        int[] divisors = new int[40];
        Arrays.fill(divisors, 3);
        for (int i = 0; i < ROUNDS; i++) addShares(a, divisors);
        for (int zero = 39; zero > 33; zero--) {
            divisors[zero] = 0;
            attempt("left by an exception", () -> addShares(a, divisors));
            show("afterwards", a.count, Thread.holdsLock(a));
        }
        join(start("later", a::bump));
    }

    static int risk(int kind, Object thing, Object[] strings) {
        switch (kind) {
        case 0: return thing.hashCode() & 0;
        case 1: return strings[kind].hashCode();
        case 2: return 7 / (kind - strings.length - 1);
        case 3: return ((Integer) (Object) strings[0]).intValue();
        case 4: strings[0] = kind; return 0;
        default: return kind;
        }
    }

    static synchronized int riskLocked(int kind, Object[] strings) { return risk(kind, null, strings); }

    static int ignoreSome(int kind, Object[] strings) {
        try {
            try {
                return riskLocked(kind, strings);
            } catch (ArithmeticException e) {
                return e.getMessage().length() + e.getStackTrace().length;
            } catch (NullPointerException | ArrayStoreException e) {
                return -1;
            }
        } catch (IndexOutOfBoundsException e) {
            return -2;
        } catch (RuntimeException e) {
            return kind == 3 ? e.getStackTrace()[0].getLineNumber() : -3;
        }
    }

    static void exceptions() {
        String[] strings = {"s"};
        for (int i = 0; i < ROUNDS; i++) Checksum.add(ignoreSome(i % 7, strings));
        Checksum.report("ignored");
        show("unlocked", Thread.holdsLock(HotShortcuts.class));
    }

    static long exactInt(int kind, int a, int b) {
        switch (kind) {
        case 0: return Math.addExact(a, b);
        case 1: return Math.subtractExact(a, b);
        case 2: return Math.multiplyExact(a, b);
        case 3: return Math.incrementExact(a);
        case 4: return Math.decrementExact(a);
        default: return Math.multiplyExact(a & 0xffff, b >>> 16);
        }
    }

    static long exactLong(int kind, long a, long b) {
        switch (kind) {
        case 0: return Math.addExact(a, b);
        case 1: return Math.subtractExact(a, b);
        case 2: return Math.multiplyExact(a, b);
        case 3: return Math.incrementExact(a);
        case 4: return Math.decrementExact(a);
        default: return Math.multiplyExact(a, (int) b);
        }
    }

    /** Each is hot before it first overflows. */
    static void arithmetic() {
        for (int kind = 0; kind < 6; kind++) {
            int chosen = kind;
            for (int i = 0; i < ROUNDS; i++) Checksum.add(exactInt(i % 6, i, 9 - i) + exactLong(i % 6, -i, i));
            for (int a : Edges.INTS) for (int b : Edges.INTS) add(() -> exactInt(chosen, a, b));
            for (long a : Edges.LONGS) for (long b : Edges.LONGS) add(() -> exactLong(chosen, a, b));
            Checksum.report("exact " + kind);
        }
        for (int round = 0; round < 20; round++) {
            for (double a : Edges.DOUBLES) for (double b : Edges.DOUBLES) extremes(a, b);
        }
        Checksum.report("extremes");
    }

    static void add(Value value) {
        try {
            Checksum.add(value.get());
        } catch (Throwable t) {
            Checksum.add(t);
        }
    }

    static void extremes(double a, double b) {
        Checksum.add(Math.min(a, b));
        Checksum.add(Math.max(a, b));
        Checksum.add(Math.min((float) a, (float) b));
        Checksum.add(Math.max((float) a, (float) b));
        Checksum.add(Math.min(a, -0.0) + "" + Math.max(0.0, b) + Math.max(-0.0, 0.0) + Math.min(-1.0, -2.0));
    }

    static void ask(Class<?> cls) {
        Checksum.add(cls.getSuperclass());
        Checksum.add(cls.getModifiers());
        Checksum.add(Object.class.isAssignableFrom(cls));
        Checksum.add(Number.class.isAssignableFrom(cls));
        Checksum.add(String.class.isAssignableFrom(cls));
        Checksum.add(Comparable.class.isAssignableFrom(cls));
        Checksum.add(List.class.getSuperclass() + " " + Long.class.getSuperclass() + Object.class.getSuperclass());
    }

    abstract static class Late extends Number {}

    static void classes() throws Exception {
        List<Class<?>> all = List.of(Object.class, Comparable.class, Integer.class, String.class, Number.class,
                int.class, void.class, int[].class, Number[][].class, HotShortcuts.class, Thread.State.class);
        for (int i = 0; i < ROUNDS; i++) ask(all.get(i % all.size()));
        ask(Class.forName("HotShortcuts$Late", false, HotShortcuts.class.getClassLoader()));
        Checksum.report("classes");
    }

    static void copies() {
        Object[] elders = new Object[700];
        System.gc();
        for (int start = 0; start < 140; start += 9) {
            for (int length : new int[] {1, 63, 64, 65, 128, 500}) {
                Object[] young = new Object[length];
                for (int i = 0; i < length; i++) young[i] = i % 5 == 4 ? null : start + "/" + i;
                System.arraycopy(young, 0, elders, start, length);
                young = null;
                churn(1);
                Checksum.add(elders);
            }
        }
        Checksum.report("copies");
    }

    public static void main(String[] args) throws Exception {
        locks();
        exceptions();
        arithmetic();
        classes();
        copies();
    }
}

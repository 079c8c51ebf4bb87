// Traces, walks, callers and null pointer messages, seen through hot frames that may be inlined.
// test: jit stress=1000 -XX:-OmitStackTraceInFastThrow
import static java.lang.invoke.MethodType.methodType;
import static kit.Kit.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.function.IntFunction;

public class HotStacks {
    static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    static final MethodHandle MIDDLE;

    static {
        try {
            MIDDLE = MethodHandles.lookup().findStatic(Middle.class, "pass", methodType(Object.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static class Inner {
        final Object seen;

        Inner(int view) { seen = view == 0 ? null : look(view); }

        static Object look(int view) {
            return switch (view) {
                case 1 -> frames(new Throwable().getStackTrace(), 8);
                case 2 -> frames(Thread.currentThread().getStackTrace(), 9);
                case 3 -> WALKER.walk(frames -> frames.limit(8).map(f -> f.getMethodName() + "@" + f.getByteCodeIndex()).toList());
                default -> MethodHandles.lookup().lookupClass();
            };
        }

        static Class<?> caller() { return WALKER.getCallerClass(); }
    }

    static class Middle {
        static Object pass(int view) { return view == 5 ? Inner.caller() : new Inner(view).seen; }
    }

    static Object recurse(int depth, int view) {
        if (depth == 0) return Middle.pass(view);
        return recurse(depth - 1, view);
    }

    static Object viaHandle(int view) {
        try {
            return (Object) MIDDLE.invokeExact(view);
        } catch (Throwable t) {
            throw new AssertionError(t);
        }
    }

    /** Each view is taken often enough to be compiled, and must be the same each time. */
    static void views(String name, IntFunction<Object> path) {
        Set<Object> seen = new LinkedHashSet<>();
        for (int i = 0; i < 30_000; i++) {
            Object view = path.apply(i % 40 == 0 ? i / 40 % 5 + 1 : 0);
            if (view != null) seen.add(view);
        }
        for (Object view : seen) show(name, view);
    }

    static class Link {
        Link next;
        long[] values = new long[1];
        int weight;
        Link following() { return next; }
        int weigh() { return weight; }
    }

    static long use(Link link, int way) {
        switch (way) {
            case 0: return link.next.weight;
            case 1: return link.next.weight = way;
            case 2: return link.following().weigh();
            case 3: return link.values[0];
            case 4: return link.values.length;
            case 5: return link.values[0] = way;
            case 6: synchronized (link.next) { return 6; }
            default: return link.next.getClass().getModifiers();
        }
    }

    static long useTwice(Link first, Link second, int way) {
        return use(first, way)
                + use(second, way);
    }

    static void nullPointers() {
        Link whole = new Link(), broken = new Link();
        whole.next = whole;
        broken.values = null;
        Set<String> seen = new TreeSet<>();
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            boolean fails = i > 60_000 && i % 41 == 0;
            try {
                sum += useTwice(fails && i % 3 == 0 ? broken : whole, fails ? broken : whole, i % 8);
            } catch (NullPointerException e) {
                seen.add(e.getMessage() + " at " + frames(e.getStackTrace(), 3));
            }
        }
        seen.forEach(System.out::println);
        show("sum", sum);
    }

    static volatile boolean isParked, mayLeave;

    static int park(int n) {
        if (n < 0) {
            isParked = true;
            while (!mayLeave) {}
        }
        return n;
    }

    static int parkWithin(int n) { return park(n) + 1; }

    static void anotherThread() throws InterruptedException {
        Thread parker = start("parker", () -> { for (int i = 100_000; i >= -1; i--) parkWithin(i); });
        until(() -> isParked);
        Thread.sleep(50);
        show("another thread", Arrays.stream(parker.getStackTrace()).map(StackTraceElement::getMethodName).toList());
        mayLeave = true;
        join(parker);
    }

    public static void main(String[] args) throws Exception {
        views("direct", Middle::pass);
        views("recursive", view -> recurse(2, view));
        views("through a handle", HotStacks::viaHandle);
        nullPointers();
        anotherThread();
    }
}

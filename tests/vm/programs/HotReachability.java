// Hot code keeps what a fence, a lock or a later use needs, and finalizes objects that never escape.
// test: jit collects stress=2000
import static kit.Kit.*;
import java.lang.ref.*;
import java.util.concurrent.atomic.AtomicInteger;

public class HotReachability {
    static final int TRIPS = 20_000;
    static final AtomicInteger FINALIZED = new AtomicInteger(), FIELD_SUM = new AtomicInteger();

    static class Counted {
        final int value;

        Counted(int value) { this.value = value; }

        @Override @SuppressWarnings("deprecation") protected void finalize() {
            FIELD_SUM.addAndGet(value);
            FINALIZED.incrementAndGet();
        }
    }

    static boolean survives(Reference<?> watched, boolean collects) {
        if (collects) System.gc();
        return !watched.refersTo(null);
    }

    static boolean fenced(boolean collects) {
        Object object = new Object();
        try {
            return survives(new WeakReference<>(object), collects);
        } finally {
            Reference.reachabilityFence(object);
        }
    }

    static boolean fencedAfterLoop(boolean collects) {
        int[] array = new int[2];
        Reference<?> watched = new WeakReference<>(array);
        boolean isAlive = true;
        for (int i = 0; i < 3; i++) isAlive &= survives(watched, collects && i == 1);
        Reference.reachabilityFence(array);
        return isAlive;
    }

    /** The holder need never be allocated, but what it holds must live. */
    static boolean fencedHolder(boolean collects) {
        Object[] holder = {new Object()};
        boolean isAlive = survives(new WeakReference<>(holder[0]), collects);
        Reference.reachabilityFence(holder);
        return isAlive;
    }

    static boolean locked(boolean collects) {
        Object object = new Object();
        synchronized (object) {
            return survives(new WeakReference<>(object), collects);
        }
    }

    interface Check { boolean holds(boolean collects); }

    static void heat(String name, Check check) {
        int survivals = 0;
        for (int i = 1; i <= TRIPS; i++) survivals += check.holds(i % (TRIPS / 4) == 0) ? 1 : 0;
        show(name, survivals);
    }

    static int dropped(int n) { return new Counted(n).value; }

    static volatile Object strong = new Object();

    public static void main(String[] args) throws Exception {
        heat("fence", HotReachability::fenced);
        heat("fence after a loop", HotReachability::fencedAfterLoop);
        heat("fence on a holder", HotReachability::fencedHolder);
        heat("lock", HotReachability::locked);

        int sum = 0;
        for (int i = 0; i < TRIPS; i++) sum += dropped(i);
        show("all finalized", collectUntil(() -> FINALIZED.get() == TRIPS), FIELD_SUM.get() == sum);

        Reference<Object> watched = new WeakReference<>(strong);
        Thread spinner = start("spinner", () -> { while (!watched.refersTo(null)) {} });
        Thread.sleep(80);
        strong = null;
        show("a hot loop sees the clearing", collectUntil(() -> !spinner.isAlive()));
    }
}

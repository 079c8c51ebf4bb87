// Class initialisers run out of stack or heap, alone and while other threads wait or do the same.
// test: gc collects stress=2000 -Xss256k -Xmx24m
import static kit.Kit.*;
import java.util.*;
import java.util.concurrent.*;

public class FailingInitializers {
    static final int THREADS = 4;
    static final CountDownLatch ALL_ASKED = new CountDownLatch(THREADS);

    static int descend(int depth) { return descend(depth + 1) + 1; }

    static Object hoard() {
        for (Object[] chain = null;;) chain = new Object[] {chain, new long[200]};
    }

    static Object later(Value work) {
        try {
            ALL_ASKED.await();
            return work.get();
        } catch (Error e) {
            throw e;
        } catch (Throwable t) {
            throw new IllegalStateException(t);
        }
    }

    static class Deep { static int value = descend(0); }
    static class BelowDeep extends Deep { static int own; }
    static class Greedy { static Object value = hoard(); }
    static class SharedDeep { static Object value = later(() -> descend(0)); }
    static class SharedGreedy { static Object value = later(() -> hoard()); }

    static class Recovering {
        static String value = "";

        static {
            try { descend(0); } catch (StackOverflowError e) { value += "stack"; }
            try { hoard(); } catch (OutOfMemoryError e) { value += " heap"; }
        }
    }

    /** What each of several threads gets, in no order. */
    static void together(String label, Value work) throws InterruptedException {
        Class<?>[] outcomes = new Class<?>[THREADS];
        Thread[] threads = new Thread[THREADS];
        CyclicBarrier gate = new CyclicBarrier(THREADS);
        Arrays.setAll(threads, id -> start(label, () -> {
            gate.await();
            ALL_ASKED.countDown();
            try {
                outcomes[id] = work.get().getClass();
            } catch (Error e) {
                outcomes[id] = e.getClass();
            }
        }));
        join(threads);
        show(label, Arrays.stream(outcomes).map(Class::getSimpleName).sorted().toArray());
    }

    /** Overflows again and again, so that frames are compiled while the stack is full. */
    static Object overflowOften() {
        int caught = 0;
        for (int i = 0; i < 30; i++) {
            try { descend(0); } catch (StackOverflowError e) { caught++; }
        }
        return caught == 30 ? "all" : caught;
    }

    public static void main(String[] args) throws Throwable {
        attempt("in a superclass", () -> BelowDeep.own);
        attempt("the subclass again", () -> BelowDeep.own);
        attempt("the superclass again", () -> Deep.value);
        attempt("heap", () -> Greedy.value);
        attempt("heap again", () -> Greedy.value);
        attempt("recovering", () -> Recovering.value);
        together("one overflows", () -> SharedDeep.value);
        together("all overflow", FailingInitializers::overflowOften);
        together("one fills the heap", () -> {
            try {
                return SharedGreedy.value;
            } catch (OutOfMemoryError | NoClassDefFoundError e) { // a waiter may meet either
                return "failed";
            }
        });
    }
}

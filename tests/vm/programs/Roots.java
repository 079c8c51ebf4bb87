// What is a root: locals, reused slots, operand stacks, statics, other threads, exceptions in flight.
// test: gc collects -Xmx64m
import static kit.Kit.*;
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;

public class Roots {
    static Reference<Object> watch;
    static Object global;
    static int[] watched(int value) { int[] made = {value}; watch = new WeakReference<>(made); return made; }
    static boolean alive() { System.gc(); return !watch.refersTo(null); }
    static boolean dies() throws Exception { return collectUntil(() -> watch.refersTo(null)); }
    static class Carrier extends Exception { final int[] load = watched(5); }

    static boolean slotReused() throws Exception {
        { int[] block = watched(1); block[0]++; }
        int reuse = 0;
        return dies() && reuse == 0;
    }

    static long slotChangesType(boolean object) {
        long result;
        if (object) { int[] a = watched(2); alive(); result = a[0]; } else { long b = 0x7_0000_1000L; alive(); result = b; }
        return result;
    }

    public static void main(String[] args) throws Exception {
        show("reused slot", slotReused());
        show("slot of two types", slotChangesType(true), slotChangesType(false), dies());
        show("operand stack", List.of(watched(3), alive()).toArray());
        show("under construction", new StringBuilder(alive() ? "built" : "built").append(watched(7)[alive() ? 0 : 1]));
        global = watched(4);
        show("static", alive());
        global = null;
        show("static cleared", dies());
        try {
            try { throw new Carrier(); } finally { show("in flight", alive()); }
        } catch (Carrier c) {
            show("caught", c.load);
        }
        CountDownLatch go = new CountDownLatch(1);
        Thread holder = start("holder", () -> { int[] mine = watched(6); go.await(); show("holder sees", mine); });
        reach(holder, Thread.State.WAITING);
        churn(100);
        show("another stack", alive());
        go.countDown();
        holder.join();
        show("thread ended", dies());
    }
}

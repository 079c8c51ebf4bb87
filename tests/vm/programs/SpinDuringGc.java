// Loops without calls or allocation must let another thread collect, and keep their references.
// test: threads collects -Xmx64m
import static kit.Kit.*;
import java.lang.ref.*;
import java.util.concurrent.atomic.*;

public class SpinDuringGc {
    static class Cell { int value; Cell next; }
    static volatile boolean stop;
    static final AtomicInteger spinning = new AtomicInteger();

    static String ring() {
        Cell first = new Cell(), at = first;
        for (int i = 1; i < 8; i++) { at = at.next = new Cell(); at.value = i; }
        at.next = first;
        int wrong = 0;
        spinning.incrementAndGet();
        while (!stop) { if (at.next.value != ((at.value + 1) & 7)) wrong++; at = at.next; }
        while (at.value != 0) at = at.next;
        return wrong + " " + (at == first);
    }

    static String array() {
        long[] cells = new long[64];
        long laps = 0;
        spinning.incrementAndGet();
        do { for (int i = 0; i < cells.length; i++) cells[i] += i; laps++; } while (!stop);
        return (cells[1] == laps) + " " + (cells[63] == 63 * laps);
    }

    public static void main(String[] args) throws Exception {
        Thread endless = new Thread(() -> { spinning.incrementAndGet(); for (;;) {} });
        endless.setDaemon(true);
        endless.start();
        String[] results = new String[2];
        Thread[] spinners = {start("ring", () -> { results[0] = ring(); }), start("array", () -> { results[1] = array(); })};
        until(() -> spinning.get() == 3);
        for (int round = 0; round < 5; round++) {
            Reference<Object> doomed = new WeakReference<>(new Object());
            churn(12);
            show("round " + round, collectUntil(() -> doomed.refersTo(null)), endless.isAlive());
        }
        stop = true;
        join(spinners);
        show("spinners", results[0], results[1]);
    }
}

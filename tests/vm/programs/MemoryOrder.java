// The memory model: Dekker's exclusion on volatiles, safe publication, untorn longs, no word tearing.
// test: threads
import static kit.Kit.*;
import java.util.*;

public class MemoryOrder {
    static volatile boolean wantsA, wantsB, stop;
    static volatile int turn;
    static volatile long wide;
    static volatile int[] published = {0, 0};
    static int guarded, torn, stale;

    static void dekker(int me) {
        for (int i = 0; i < 100_000; i++) {
            want(me, true);
            while (me == 0 ? wantsB : wantsA) {
                if (turn == me) { Thread.yield(); continue; }
                want(me, false);
                while (turn != me) Thread.yield();
                want(me, true);
            }
            guarded++;
            turn = 1 - me;
            want(me, false);
        }
    }
    static void want(int me, boolean value) { if (me == 0) wantsA = value; else wantsB = value; }

    public static void main(String[] args) throws Exception {
        join(start("a", () -> dekker(0)), start("b", () -> dekker(1)));
        show("exclusion", guarded);
        Thread reader = start("reader", () -> {
            while (!stop) {
                long w = wide;
                int[] pair = published;
                if ((int) w != (int) (w >>> 32)) torn++;
                if (pair[0] != -pair[1]) stale++;
            }
        });
        for (int i = 1; i <= 300_000; i++) { wide = i * 0x1_0000_0001L; published = new int[] {i, -i}; }
        stop = true;
        reader.join();
        show("publication", torn, stale, wide, published);
        byte[] neighbours = new byte[4];
        Thread[] writers = new Thread[4];
        Arrays.setAll(writers, id -> start("writer", () -> { for (int i = 0; i < 300_001 + id; i++) neighbours[id]++; }));
        join(writers);
        show("neighbouring bytes", neighbours);
    }
}

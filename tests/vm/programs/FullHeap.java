// Each way of allocating fails with a catchable error in a full heap, and works again afterwards.
// test: gc collects stress=2000 -Xmx24m
import static kit.Kit.*;
import java.lang.ref.SoftReference;
import java.lang.reflect.Array;
import java.util.*;

public class FullHeap {
    static final class Link implements Cloneable {
        Link next;
        Object load;
        long a, b, c, d, e, f, g, h;

        Link copy() throws Exception { return (Link) clone(); }
    }

    static Link held;
    static volatile boolean started;

    static void hoard(Value maker) throws Throwable {
        while (true) {
            Object load = maker.get();
            Link link = load instanceof Link own ? own : new Link();
            link.load = load;
            link.next = held;
            held = link;
        }
    }

    static void exhaust(String label, Value maker) throws Throwable {
        maker.get();
        try {
            hoard(maker);
        } catch (OutOfMemoryError e) {
            held = null;
            show(label, e.getClass(), maker.get() != null);
        }
    }

    static void exhaustInThreads() throws InterruptedException {
        boolean[] caught = new boolean[3];
        Thread[] threads = new Thread[caught.length];
        Arrays.setAll(threads, id -> new Thread(() -> {
            Object[] chain = null;
            while (!started) Thread.yield();
            try {
                while (true) chain = new Object[] {chain, new long[500]};
            } catch (OutOfMemoryError e) {
                caught[id] = true;
            }
        }));
        for (Thread thread : threads) thread.start();
        started = true;
        join(threads);
        show("threads", caught);
    }

    public static void main(String[] args) throws Throwable {
        Link model = new Link();
        long[] longs = new long[300];
        String text = "x".repeat(2000);
        exhaust("new", Link::new);
        exhaust("clone", model::copy);
        exhaust("array clone", longs::clone);
        exhaust("multianewarray", () -> new int[8][8][8]);
        exhaust("reflection", () -> Array.newInstance(String.class, 20, 20));
        exhaust("copyOf", () -> Arrays.copyOf(args, 1000));
        exhaust("concatenation", () -> text + args.length);
        exhaust("toCharArray", text::toCharArray);
        exhaust("members", String.class::getMethods);

        SoftReference<byte[]> soft = new SoftReference<>(new byte[1 << 20]);
        exhaust("past a soft reference", () -> new byte[5000]);
        show("cleared before the error", soft.get() == null);
        exhaustInThreads();
    }
}

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Builds a known heap, then does what its arguments say. */
public class Hoard {
    static class Base {
        long wide = 0x1122334455667788L;
        byte small = -2;
    }

    static final class Node extends Base {
        Node next;
        int number;
        char letter = '\u20ac';
        double real = 2.5;
    }

    static final class Garbage {
        Object stale = new int[3];
    }

    static final class Local {}

    static final class Weak {}

    static Node chain;
    static Object sink, plugin;
    static WeakReference<Weak> weak;
    static final short[] SHORTS = {1, -2, 300};
    static final long[] LARGE = new long[300_000]; // larger than a segment
    static final List<Object> FILL = new ArrayList<>();

    static Object loadPlugin() throws Exception {
        URL[] path = {Hoard.class.getProtectionDomain().getCodeSource().getLocation()};
        return new URLClassLoader(path, null).loadClass("Plugin").getConstructor().newInstance();
    }

    static void hold(CountDownLatch ready) {
        Local local = new Local();
        synchronized (local) {
            ready.countDown();
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                sink = local;
            }
        }
    }

    static void build(int length) throws Exception {
        for (int i = 0; i < length; i++) {
            Node node = new Node();
            node.number = i;
            node.next = chain;
            chain = node;
            sink = new Garbage();
            if (i == length / 2) System.gc();
        }
        sink = null;
        LARGE[LARGE.length - 1] = 42;
        plugin = loadPlugin();
        CountDownLatch ready = new CountDownLatch(1);
        Thread holder = new Thread(() -> hold(ready), "holder");
        holder.setDaemon(true);
        holder.start();
        ready.await();
    }

    static void fill() {
        try {
            while (true) FILL.add(new long[FILL.size() < 200 ? 10_000 : 1_000]);
        } catch (OutOfMemoryError e) {
            FILL.clear();
            System.out.println("caught");
        }
    }

    static void dump(String file, boolean live) {
        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        try {
            weak = new WeakReference<>(new Weak());
            bean.dumpHeap(file, live);
        } catch (IOException e) {
            System.out.println(e);
        }
    }

    /** Leaves no room for even the smallest object, until the input ends. */
    static void stayFull() throws IOException {
        byte[] ready = "ready\n".getBytes();
        System.out.write(ready, 0, 0);
        System.in.available();
        try {
            while (true) sink = new Object[] {sink};
        } catch (OutOfMemoryError e) {
            try {
                while (true) sink = new Object[] {sink};
            } catch (OutOfMemoryError again) {
                System.out.write(ready, 0, ready.length);
                System.in.read();
                sink = null;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        build(Integer.getInteger("nodes", 5000));
        for (String action : args) {
            switch (action) {
                case "fill" -> fill();
                case "full" -> stayFull();
                case "huge" -> sink = new long[550_000_000];
                case "exit" -> System.exit(7);
                case "halt" -> Runtime.getRuntime().halt(0);
                case "wait" -> {
                    System.out.println("ready");
                    System.in.read();
                }
                default -> dump(action, !action.startsWith("all"));
            }
        }
    }
}

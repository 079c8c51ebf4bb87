import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** Crowd SHAPE OBJECTS: a heap of that shape, with threads and loaders in proportion. */
public class Crowd {
    public static class Node {
        Object left, right;
    }

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static final List<Object> KEPT = new ArrayList<>();

    /** Few nodes dominate another, and the edges lead all over the heap. */
    static Object graph(int count) {
        Random random = new Random(1);
        Node[] nodes = new Node[count];
        for (int i = 0; i < count; i++) nodes[i] = new Node();
        for (int i = 0; i < count; i++) {
            nodes[i].left = nodes[(i + 1) % count];
            nodes[i].right = nodes[random.nextInt(count)];
        }
        return nodes[0];
    }

    static Object grid(int count) {
        Node[] row = new Node[(int) Math.sqrt(count)];
        for (int i = 0; i < count; i++) {
            Node node = new Node();
            node.left = row[i % row.length];
            node.right = row[(i + row.length - 1) % row.length];
            row[i % row.length] = node;
        }
        return row;
    }

    static Object fill(List<Object> list, int count) {
        for (int i = 0; i < count; i++) list.add(new Node());
        return list;
    }

    static Object loaders(int count) throws Exception {
        List<Object> instances = new ArrayList<>();
        try (InputStream file = Crowd.class.getResourceAsStream("Crowd$Node.class")) {
            byte[] bytes = file.readAllBytes();
            while (count-- > 0) instances.add(new Loader().define(bytes).getConstructor().newInstance());
        }
        return instances;
    }

    static void descend(int depth) {
        if (depth > 0) descend(depth - 1);
        else while (true) LockSupport.park();
    }

    static int tick(int count) {
        return count + 1;
    }

    static void start(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
    }

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[1]);
        KEPT.add(switch (args[0]) {
            case "graph" -> graph(count);
            case "grid" -> grid(count);
            case "list" -> fill(new LinkedList<>(), count / 2);
            case "array" -> fill(new ArrayList<>(), count);
            case "loaders" -> loaders(count / 50);
            default -> throw new IllegalArgumentException(args[0]);
        });
        KEPT.add(loaders(count / 200));
        for (int i = 0; i < count / 2000; i++) start(() -> descend(50));
        start(() -> {
            for (int ticks = 0; ; ticks = tick(ticks)) LockSupport.parkNanos(5_000_000);
        });
        System.out.println("ready");
        System.in.read();
    }
}

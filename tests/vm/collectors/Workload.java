// Loads the heap. Each argument is one step, as NAME or NAME:NUMBER; some steps print a line.
import java.lang.invoke.MethodHandles;
import java.lang.management.*;
import java.lang.ref.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;

public class Workload {
    static final List<Object> held = new ArrayList<>();
    static volatile Object sink;

    record Link(Link next, byte[] load) {}

    static class Passing {}

    static class Mortal {
        @Override protected void finalize() { sink = new int[50]; }
    }

    static Link chain(int kibibytes) {
        Link chain = null;
        for (int i = 0; i < kibibytes * 4; i++) chain = new Link(chain, new byte[224]);
        return chain;
    }

    /** Replaces what is held at random, so old garbage is scattered. */
    static void mutate(int mebibytes) {
        Random random = new Random(1);
        for (int i = 0; i < mebibytes * 1024; i++) held.set(random.nextInt(held.size()), chain(1));
    }

    /** Allocates by salts and identity hashes, and keeps the reference threads busy. */
    static void wander(int rounds) {
        Cleaner cleaner = Cleaner.create();
        Map<Object, Object> weak = new WeakHashMap<>();
        for (int i = 0; i < rounds; i++) {
            Object key = i % 8 == 0 ? new Mortal() : new Object();
            int salted = Set.of(i % 7, 7, 8, 9, 10).iterator().next();
            weak.put(key, new SoftReference<>(new byte[(key.hashCode() & 1023) + 64 * salted]));
            if (i % 16 == 0) cleaner.register(key, () -> sink = new int[20]);
            if (i % 256 == 0) sink = ByteBuffer.allocateDirect(100);
        }
    }

    static void define(int count) throws Exception {
        byte[] file = Workload.class.getResourceAsStream("Workload$Passing.class").readAllBytes();
        for (int i = 0; i < count; i++) MethodHandles.lookup().defineHiddenClass(file, true);
    }

    static String exhaust(String area) throws Exception {
        byte[] file = Workload.class.getResourceAsStream("Workload.class").readAllBytes();
        try {
            while (true) held.add(switch (area) {
                case "heap" -> chain(16);
                case "array" -> new long[Integer.MAX_VALUE];
                case "direct" -> ByteBuffer.allocateDirect(1 << 20);
                default -> MethodHandles.lookup().defineHiddenClass(file, false);
            });
        } catch (OutOfMemoryError e) {
            held.clear();
            return e.getMessage();
        }
    }

    static long residentMebibytes() throws Exception {
        return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]) * 4096 >> 20;
    }

    static void showBeans() {
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            var last = ((com.sun.management.GarbageCollectorMXBean) bean).getLastGcInfo();
            System.out.println(String.join(",", bean.getName(), "" + bean.getCollectionCount(),
                    "" + (last == null ? 0 : last.getId()), String.join(",", bean.getMemoryPoolNames())));
        }
    }

    static void step(String name, int number) throws Exception {
        Runtime runtime = Runtime.getRuntime();
        switch (name) {
            case "churn" -> { for (int i = 0; i < number * 1024; i++) sink = new byte[1008]; }
            case "hold" -> { for (int i = 0; i < number * 1024; i++) held.add(chain(1)); }
            case "array" -> held.add(new byte[number << 10]);
            case "arrays" -> { for (int i = 0; i < number; i++) sink = new Object[300_000]; }
            case "strings" -> { for (int i = 0; i < number; i++) held.add("x".repeat(1000 + i % 10)); }
            case "mutate" -> mutate(number);
            case "wander" -> wander(number);
            case "define" -> define(number);
            case "drop" -> held.clear();
            case "gc" -> System.gc();
            case "thread" -> { Thread odd = new Thread("\"odd\"\n\u001b[2J\ud800\u00e9"); odd.start(); odd.join(); }
            case "exit" -> System.exit(number);
            case "halt" -> runtime.halt(number);
            case "throw" -> throw new IllegalStateException();
            case "beans" -> showBeans();
            case "verbose" -> ManagementFactory.getMemoryMXBean().setVerbose(number != 0);
            case "resident" -> System.out.println(residentMebibytes());
            case "total" -> System.out.println(runtime.totalMemory() >> 20);
            case "max" -> System.out.println(runtime.maxMemory() >> 20);
            case "processors" -> System.out.println(runtime.availableProcessors());
            case "memory" -> System.out.println(ManagementFactory.getPlatformMXBean(
                    com.sun.management.OperatingSystemMXBean.class).getTotalMemorySize() >> 20);
            default -> System.out.println(exhaust(name.substring("exhaust-".length())));
        }
    }

    public static void main(String[] args) throws Exception {
        for (String argument : args) {
            String[] parts = argument.split(":");
            step(parts[0], parts.length > 1 ? Integer.parseInt(parts[1]) : 0);
        }
    }
}

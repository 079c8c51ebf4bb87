import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Keeps -Dlive MiB, makes -Dgarbage MiB more, and goes wrong as -Dfault asks. */
public class Subject {
    static final List<long[]> kept = new ArrayList<>();
    static volatile Object sink;

    record Pair(long a, long b) {}

    static void fill(int mebibytes) {
        for (int i = 0; i < mebibytes * 128; i++) kept.add(new long[1022]);
    }

    static long sum(long a, long b) {
        Pair pair = new Pair(a, b);
        return pair.a() + pair.b();
    }

    static void crash() throws Exception {
        Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        ((sun.misc.Unsafe) field.get(null)).putInt(8, 1);
    }

    static void hang() throws Exception {
        Process child = new ProcessBuilder("sleep", "600").start();
        Files.writeString(Path.of("pids.new"), ProcessHandle.current().pid() + " " + child.pid());
        Files.move(Path.of("pids.new"), Path.of("pids"), java.nio.file.StandardCopyOption.ATOMIC_MOVE);
        while (!Files.exists(Path.of("go"))) Thread.sleep(10);
    }

    static void loseThread() throws Exception {
        Thread worker = new Thread(() -> sink = new long[Integer.MAX_VALUE - 16]);
        worker.start();
        worker.join();
    }

    public static void main(String[] args) throws Exception {
        fill(Integer.getInteger("live", 0));
        for (int i = 0; i < Integer.getInteger("garbage", 0) * 128; i++) sink = new long[1022];
        long total = 0;
        for (int i = 0, pairs = Integer.getInteger("pairs", 0); i < pairs; i++) total = sum(total, i);
        switch (System.getProperty("fault", "")) {
            case "crash" -> crash();
            case "hang" -> hang();
            case "memory" -> fill(1000);
            case "thread" -> loseThread();
            case "throw" -> throw new IllegalStateException("asked for");
            case "wrong" -> total++;
            case "clock" -> System.out.println("now " + System.nanoTime());
            default -> {}
        }
        if (System.getProperty("took") != null) {
            System.out.println("took 999 ms");
            System.out.println("took " + System.getProperty("took") + " ms");
        }
        System.out.println(total + " " + List.of(args));
    }
}

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Each argument names a scene that gives the compiler something to do. */
public class Scenes {
    static final int ROUNDS = 30_000;

    static class Shape {
        int sides() {
            return 3;
        }
    }

    static class Square extends Shape {
        @Override
        int sides() {
            return 4;
        }
    }

    record Pair(int left, int right) {}

    static int twice(int x) {
        return 2 * x;
    }

    static int step(int x) {
        return twice(x) + (x < 0 ? (int) (Runtime.getRuntime().maxMemory() >>> 63) + 1 : 0);
    }

    static long calls(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++)
            sum += step(i);
        return sum;
    }

    static long pause(long x) {
        return x + (System.nanoTime() & 0);
    }

    static long natives() {
        long sum = 0;
        for (int i = 0; i < ROUNDS; i++)
            sum += pause(i);
        return sum;
    }

    static int sidesOf(Shape shape) {
        return shape.sides();
    }

    static long override() throws Exception {
        long sum = 0;
        Shape shape = new Shape();
        for (int i = 0; i < 2 * ROUNDS; i++) {
            if (i == ROUNDS)
                shape = (Shape) Class.forName("Scenes$Square").getDeclaredConstructor().newInstance();
            sum += sidesOf(shape);
        }
        return sum;
    }

    static int fragile(int[] values, int index, Object value, int divisor) {
        try {
            return values[index] + ((String) value).length() / divisor;
        } catch (RuntimeException e) {
            return 1;
        }
    }

    /** Once the method is hot, each of its checks keeps failing. */
    static long failures(int rounds) {
        long sum = 0;
        int[] values = {5};
        for (int i = 0; i < ROUNDS + rounds; i++) {
            int way = i < ROUNDS ? 0 : i % 5;
            sum += fragile(way == 1 ? null : values, way == 2 ? 1 : 0, way == 3 ? values : "text", way == 4 ? 0 : 2);
        }
        return sum;
    }

    static long spin() {
        long x = 1;
        for (int i = 0; i < 3_000_000; i++)
            x = x * 31 + i;
        return x;
    }

    /** It has work for each pass. */
    static int mix(int[] a, int[] b, Shape shape, int seed) {
        int hash = shape.sides();
        for (int i = 0; i < a.length; i++)
            a[i] = b[i] * seed + a[i];
        for (int i = 0; i < a.length; i++)
            hash = hash * 31 + (a[i] > 0 ? a[i] : ~a[i]);
        Pair pair = new Pair(hash / 7, hash % 10);
        synchronized (pair) {
            return Integer.rotateLeft(pair.left(), 3) + pair.right() + Math.max(seed, b[0]);
        }
    }

    static long passes() {
        int[] a = new int[67], b = new int[67];
        long sum = 0;
        Arrays.setAll(b, i -> i * 0x9e3779b9);
        for (int i = 0; i < ROUNDS; i++)
            sum += mix(a, b, new Shape(), i) + step(i);
        return sum;
    }

    static String library() {
        int hash = 0;
        for (int i = 0; i < 3000; i++)
            hash += String.format("%5d %s %.2f", i, Arrays.asList(i, "x"), i / 3.0).replaceAll("[0-4]+", "-").hashCode();
        return Integer.toString(hash);
    }

    static Object play(String scene) throws Exception {
        String[] parts = scene.split("=");
        return switch (parts[0]) {
            case "calls" -> calls(Integer.parseInt(parts[1]));
            case "surprise" -> step(-1);
            case "natives" -> natives();
            case "override" -> override();
            case "failures" -> failures(Integer.parseInt(parts[1]));
            case "spin" -> spin();
            case "passes" -> passes();
            case "library" -> library();
            case "pid" -> ProcessHandle.current().pid();
            case "maps" -> Files.readString(Path.of("/proc/self/maps"));
            default -> throw new IllegalArgumentException(scene);
        };
    }

    public static void main(String[] args) throws Exception {
        for (String scene : args)
            System.out.println(play(scene));
    }
}

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Fills one kind of memory: stack, heap, metaspace or direct. */
public class Overflow {
    static class Filler { }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static int steps;

    static void descend() {
        steps++;
        descend();
    }

    static void fill(String area, byte[] classFile) {
        for (List<Object> kept = new ArrayList<>(); ; steps++) {
            switch (area) {
                case "stack" -> descend();
                case "heap" -> kept.add(new byte[1 << 20]);
                case "metaspace" -> kept.add(new Loader().define(classFile));
                case "direct" -> kept.add(ByteBuffer.allocateDirect(1 << 20));
                default -> throw new IllegalArgumentException(area);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        try (InputStream file = Overflow.class.getResourceAsStream("Overflow$Filler.class")) {
            fill(args[0], file.readAllBytes());
        } catch (VirtualMachineError e) {
            System.out.println("after " + steps + " steps: " + e);
        }
    }
}

// The limit on direct memory, which only a collection that finds dead buffers can relieve.
// test: gc collects -Xmx96m -XX:MaxDirectMemorySize=8m
import static kit.Kit.*;
import java.nio.ByteBuffer;
import java.util.*;

public class DirectMemory {
    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 40; i++) {
            sum += ByteBuffer.allocateDirect(1 << 20).put(7, (byte) i).getLong(0);
        }
        show("dropped buffers make room", sum);
        List<Object> kept = new ArrayList<>();
        attempt("limit", () -> {
            while (kept.size() < 100) kept.add(ByteBuffer.allocateDirect(3 << 20));
        });
        show("buffers held", kept.size());
    }
}

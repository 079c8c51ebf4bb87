// Each way of using a mapped file that has since been cut short ends in an InternalError.
// test: core
import static java.nio.file.StandardOpenOption.*;
import static kit.Kit.*;
import java.lang.invoke.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.*;

public class TruncatedFile {
    static final int SIZE = 1 << 16;
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
    static long sum;

    /** The error comes some time after the access. */
    static void awaitError(String label, Action access) throws Throwable {
        try {
            access.run();
            for (int i = 0; i < 100; i++) Thread.sleep(1);
            show(label, "no error");
        } catch (InternalError e) {
            show(label, e.getMessage().contains("unsafe memory access"));
        }
    }

    public static void main(String[] args) throws Throwable {
        try (FileChannel file = FileChannel.open(Path.of("mapped"), CREATE, READ, WRITE)) {
            ByteBuffer map = file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE).order(ByteOrder.nativeOrder());
            Map<String, Action> accesses = new LinkedHashMap<>();
            accesses.put("get", () -> sum += map.get(9000));
            accesses.put("getChar", () -> sum += map.getChar(9001));
            accesses.put("getLong", () -> sum += map.getLong(9002));
            accesses.put("getDouble", () -> sum += map.getDouble(9008));
            accesses.put("put", () -> map.put(9000, (byte) 1));
            accesses.put("putShort", () -> map.putShort(9000, (short) 300));
            accesses.put("putInt", () -> map.putInt(9000, 70_000));
            accesses.put("volatile", () -> INTS.setVolatile(map, 9000, 1));
            for (int length : new int[] {7, 20, 40, 100, 500, 1500, 6000}) {
                byte[] bytes = new byte[length];
                accesses.put("get " + length, () -> map.get(9000, bytes));
                accesses.put("put " + length, () -> map.put(9000, bytes));
            }
            for (int rounds : new int[] {1, 3000}) {
                for (int i = 0; i < rounds; i++) for (Action access : accesses.values()) access.run();
                file.truncate(100);
                for (var access : accesses.entrySet()) awaitError(access.getKey(), access.getValue());
                file.write(ByteBuffer.wrap(new byte[] {42}), SIZE - 1);
                show("grown again", map.get(SIZE - 1), map.get(9000));
            }
        }
    }
}

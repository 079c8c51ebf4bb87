// CRC32C at every alignment and length of a tail, from arrays and from direct buffers.
// test: core
import static kit.Kit.*;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.zip.CRC32C;

public class ChecksumIntrinsics {
    public static void main(String[] args) {
        byte[] bytes = new byte[100];
        new Random(1).nextBytes(bytes);
        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length).put(bytes);
        for (int start = 0; start < 10; start++) {
            CRC32C fromArray = new CRC32C(), fromBuffer = new CRC32C();
            for (int length = 0; length < 40; length++) {
                fromArray.update(bytes, start, length);
                fromBuffer.update(direct.slice(start, length));
            }
            show("from " + start, fromArray.getValue(), fromBuffer.getValue());
        }
        attempt("past the end", () -> new CRC32C().update(bytes, 90, 11));
    }
}

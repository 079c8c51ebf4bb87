// Checksums, message digests and Base64, at every alignment and length of a tail.
// test: core stress=500 -XX:-OmitStackTraceInFastThrow
import static kit.Kit.*;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.*;
import java.util.function.Supplier;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import kit.Checksum;

public class ChecksumIntrinsics {
    static final byte[] BYTES = new byte[20_000];

    static void checksum(Supplier<java.util.zip.Checksum> maker) {
        ByteBuffer direct = ByteBuffer.allocateDirect(BYTES.length).put(BYTES);
        java.util.zip.Checksum fromArray = maker.get(), fromBuffer = maker.get();
        for (int length = 0; length < BYTES.length - 16; length += length < 340 ? 1 : length / 3) {
            fromArray.update(BYTES, length % 13, length);
            fromArray.update(length - 200);
            fromBuffer.update(direct.clear().position(length % 11).limit(length % 11 + length));
            Checksum.add(fromArray.getValue() << 32 | fromBuffer.getValue());
        }
        byte[] largest = new byte[70_000];
        Arrays.fill(largest, (byte) -1);
        fromArray.update(largest);
        Checksum.add(fromArray.getValue());
        Checksum.report(fromArray.getClass().getName());
        attempt("past the end", () -> maker.get().update(BYTES, BYTES.length - 10, 11));
        attempt("negative", () -> maker.get().update(BYTES, 5, -1));
        attempt("null", () -> maker.get().update(null, 0, 0));
    }

    static void digest(String name) throws Exception {
        MessageDigest digest = MessageDigest.getInstance(name);
        for (int length = 0; length < 3000; length += length < 135 ? 1 : length / 4) {
            digest.update(BYTES, length % 7, length);
            MessageDigest copy = (MessageDigest) digest.clone();
            Checksum.add(digest.digest());
            copy.update(BYTES, BYTES.length - length, length);
            Checksum.add(copy.digest());
        }
        Checksum.report(name);
        attempt("past the end", () -> digest.update(BYTES, BYTES.length - 200, 256));
    }

    /** Also shows what a failure leaves in the output. */
    static void decode(Base64.Decoder decoder, byte[] digits) {
        byte[] bytes = new byte[digits.length];
        try {
            Checksum.add(decoder.decode(digits, bytes));
        } catch (IllegalArgumentException e) {
            Checksum.add(e);
        }
        Checksum.add(bytes);
    }

    static void base64(String name, Base64.Encoder encoder, Base64.Decoder decoder) {
        for (int length = 0; length < 2000; length += length < 130 ? 1 : length / 2) {
            byte[] bytes = Arrays.copyOfRange(BYTES, length, 2 * length);
            byte[] digits = encoder.encode(bytes);
            Checksum.add(digits);
            Checksum.add(decoder.decode(digits));
            Checksum.add(encoder.encode(ByteBuffer.wrap(BYTES, length % 5, length)).array());
            decode(decoder, encoder.withoutPadding().encode(bytes));
            Checksum.add(decoder.decode(digits, digits));
            Checksum.add(digits);
        }
        for (int odd = 0; odd < 256; odd++) {
            byte[] digits = encoder.encode(Arrays.copyOf(BYTES, 66));
            digits[odd % digits.length] = (byte) odd;
            decode(decoder, digits);
        }
        Checksum.report(name);
        explain("no room", () -> encoder.encode(BYTES, new byte[40]));
    }

    public static void main(String[] args) throws Exception {
        new Random(1).nextBytes(BYTES);
        checksum(CRC32::new);
        checksum(CRC32C::new);
        checksum(Adler32::new);
        for (String name : "MD5 SHA-1 SHA-224 SHA-256 SHA-384 SHA-512 SHA-512/256".split(" ")) digest(name);
        show("one with no intrinsic", MessageDigest.getInstance("MD2").digest(new byte[40]));
        base64("basic", Base64.getEncoder(), Base64.getDecoder());
        base64("url", Base64.getUrlEncoder(), Base64.getUrlDecoder());
        base64("mime", Base64.getMimeEncoder(), Base64.getMimeDecoder());
    }
}

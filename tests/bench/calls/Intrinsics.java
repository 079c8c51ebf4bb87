import static java.nio.charset.StandardCharsets.*;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Prints the nanoseconds for one call of each library method that matches, on inputs of a size. */
public class Intrinsics extends Calls {
    static void addText(String coding, int size, char first) {
        char[] chars = new char[size];
        for (int i = 0; i < size; i++) chars[i] = (char) ('a' + RANDOM.nextInt(25));
        chars[0] = first;
        chars[size - 1] = 'z';
        String text = new String(chars), same = new String(chars), end = text.substring(size - 5);
        CALLS.put("equals-" + coding, () -> text.equals(same) ? 1 : 0);
        CALLS.put("compareTo-" + coding, () -> text.compareTo(same));
        CALLS.put("indexOf-char-" + coding, () -> text.indexOf('z'));
        CALLS.put("indexOf-string-" + coding, () -> text.indexOf(end));
        CALLS.put("new-String-" + coding, () -> keep(new String(chars)));
        CALLS.put("new-hashCode-" + coding, () -> new String(text.toCharArray()).hashCode());
        CALLS.put("getChars-" + coding, () -> { text.getChars(0, size, chars, 0); return 0; });
    }

    static void addArrays(byte[] bytes) {
        int size = bytes.length;
        byte[] same = bytes.clone(), ascii = new byte[size];
        int[] ints = new int[size];
        Object[] objects = new Object[size];
        CALLS.put("decode-UTF-8", () -> keep(new String(ascii, UTF_8)));
        CALLS.put("Arrays.equals", () -> Arrays.equals(bytes, same) ? 1 : 0);
        CALLS.put("Arrays.mismatch", () -> Arrays.mismatch(bytes, same));
        CALLS.put("Arrays.hashCode", () -> Arrays.hashCode(bytes));
        CALLS.put("Arrays.fill", () -> { Arrays.fill(ints, 7); return 0; });
        CALLS.put("arraycopy-bytes", () -> { System.arraycopy(bytes, 0, same, 0, size); return 0; });
        CALLS.put("arraycopy-objects", () -> { System.arraycopy(objects, 1, objects, 0, size - 1); return 0; });
    }

    static void addCodes(byte[] bytes) throws Exception {
        byte[] digits = Base64.getEncoder().encode(bytes), out = new byte[2 * bytes.length + 16];
        CALLS.put("Base64-encode", () -> Base64.getEncoder().encode(bytes, out));
        CALLS.put("Base64-decode", () -> Base64.getDecoder().decode(digits, out));
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            CALLS.put(sum.getClass().getSimpleName(), () -> { sum.update(bytes); return 0; });
        }
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            CALLS.put(name, () -> { digest.update(bytes); return 0; });
        }
        for (String name : List.of("ECB-encrypt", "CBC-encrypt", "CBC-decrypt", "CTR-encrypt", "GCM-encrypt")) {
            Cipher cipher = Cipher.getInstance("AES/" + name.substring(0, 3) + "/NoPadding");
            byte[] key = new byte[16], vector = new byte[16];
            int[] calls = {0};
            CALLS.put("AES-" + name, () -> {
                if (calls[0]++ % 65536 == 0) { // GCM takes at most 2 GiB, and no vector twice
                    RANDOM.nextBytes(vector);
                    cipher.init(name.endsWith("encrypt") ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE,
                            new SecretKeySpec(key, "AES"), name.startsWith("ECB") ? null
                            : name.startsWith("GCM") ? new GCMParameterSpec(128, vector) : new IvParameterSpec(vector));
                }
                return cipher.update(bytes, 0, bytes.length, out);
            });
        }
    }

    static void addNumbers(int size) {
        int bits = Math.min(8 * size, 2048);
        BigInteger a = new BigInteger(bits, RANDOM), b = new BigInteger(bits, RANDOM).setBit(0);
        CALLS.put("BigInteger.multiply", () -> keep(a.multiply(b)));
        CALLS.put("BigInteger.square", () -> keep(a.multiply(a)));
        CALLS.put("BigInteger.modPow", () -> keep(a.modPow(a, b)));
        CALLS.put("BigInteger.shift", () -> keep(a.shiftLeft(5).shiftRight(9)));
        double[] x = {size + 0.3};
        CALLS.put("Math.pow", () -> (long) Math.pow(x[0], 1.7));
        CALLS.put("Math.log10", () -> (long) Math.log10(x[0]));
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = new byte[Integer.parseInt(args[0])];
        RANDOM.nextBytes(bytes);
        addText("latin1", bytes.length, 'a');
        addText("utf16", bytes.length, '\u0161');
        addArrays(bytes);
        addCodes(bytes);
        addNumbers(bytes.length);
        timeAll(args[1]);
    }
}

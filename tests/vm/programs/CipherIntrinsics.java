// AES in each mode and key size: in pieces, in place, across a counter's carries, and with bad ranges.
// test: core stress=500 -XX:-OmitStackTraceInFastThrow
import static kit.Kit.*;
import java.security.GeneralSecurityException;
import java.util.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;
import kit.Checksum;

public class CipherIntrinsics {
    static final byte[] BYTES = new byte[1200];

    static Cipher start(String name, int direction, int keySize, byte[] iv) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance(name);
        cipher.init(direction, new SecretKeySpec(BYTES, 3, keySize, name.split("/")[0]),
                name.contains("ECB") ? null
                : name.contains("GCM") ? new GCMParameterSpec(128, iv, 0, keySize == 16 ? 12 : 16)
                : new IvParameterSpec(iv, 0, cipher.getBlockSize()));
        if (name.contains("GCM")) cipher.updateAAD(BYTES, 1, keySize * 9);
        return cipher;
    }

    static void roundTrip(String name, int keySize, byte[] iv, int length) throws GeneralSecurityException {
        Cipher encrypter = start(name, Cipher.ENCRYPT_MODE, keySize, iv);
        byte[] secret = new byte[length + 40];
        int cut = length / 5, size = encrypter.update(BYTES, 1, cut, secret, 3);
        size += encrypter.doFinal(BYTES, 1 + cut, length - cut, secret, 3 + size);
        Checksum.add(secret);
        Checksum.add(start(name, Cipher.DECRYPT_MODE, keySize, iv).doFinal(secret, 3, size));
        Checksum.add(start(name, Cipher.DECRYPT_MODE, keySize, iv).doFinal(secret, 3, size, secret, length % 7));
        Checksum.add(Arrays.copyOfRange(secret, length % 7, length % 7 + length));
    }

    public static void main(String[] args) throws Exception {
        new Random(1).nextBytes(BYTES);
        byte[] iv = Arrays.copyOf(BYTES, 16);
        for (String mode : List.of("ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding",
                "CFB/NoPadding")) {
            for (int keySize = 16; keySize <= 32; keySize += 8) {
                for (int length : new int[] {0, 1, 15, 16, 17, 50, 127, 128, 161, 256, 333, 1100}) {
                    roundTrip("AES/" + mode, keySize, iv, length);
                }
                Checksum.report(mode + " " + keySize);
            }
            Cipher cipher = start("AES/" + mode, Cipher.ENCRYPT_MODE, 16, iv);
            attempt("past the end", () -> cipher.update(BYTES, BYTES.length - 16, 32));
            attempt("no room", () -> cipher.doFinal(BYTES, 0, 64, new byte[70], 10));
        }
        for (int carried : new int[] {1, 4, 8, 16}) {
            byte[] counter = iv.clone();
            Arrays.fill(counter, 16 - carried, 16, (byte) -1);
            counter[15] = -6;
            roundTrip("AES/CTR/NoPadding", 16, counter, 20);
            for (int length = 100; length < 700; length += 280) {
                counter[15] = (byte) -(length / 20);
                roundTrip("AES/CTR/NoPadding", 16, counter, length);
            }
            Cipher cipher = start("AES/CTR/NoPadding", Cipher.ENCRYPT_MODE, 16, counter);
            for (int length = 1; length < 36; length++) Checksum.add(cipher.update(BYTES, length, length));
            Checksum.report("carry through " + carried);
        }
        for (String mode : List.of("ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding")) {
            roundTrip("DES/" + mode, 8, iv, 64);
        }
        Checksum.report("the same modes on another cipher");

        byte[] sealed = start("AES/GCM/NoPadding", Cipher.ENCRYPT_MODE, 16, iv).doFinal(BYTES);
        sealed[700] ^= 1;
        attempt("altered", () -> start("AES/GCM/NoPadding", Cipher.DECRYPT_MODE, 16, iv).doFinal(sealed));
    }
}

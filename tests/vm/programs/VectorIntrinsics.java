// Strings and arrays of each length up to several vectors, with one odd element in each part.
// test: core stress=2000
import static java.nio.charset.StandardCharsets.*;
import java.lang.reflect.Array;
import java.nio.CharBuffer;
import java.util.*;
import kit.Checksum;

public class VectorIntrinsics {
    static final int LONGEST = 300;

    static int nextLength(int length) { return length + (length < 70 ? 1 : length % 32 == 31 || length % 32 == 0 ? 1 : 10); }

    static int[] places(int length) { return new int[] {0, length / 3, length * 6 / 7, Math.max(length - 2, 0), length - 1}; }

    static void text(char[] chars, int place, char odd) {
        String plain = new String(chars);
        chars[place] = odd;
        String text = new String(chars), tail = text.substring(place), before = text.substring(place / 2, place);
        StringBuilder builder = new StringBuilder(text).append(plain);
        char[] copy = new char[chars.length + 2];
        text.getChars(place / 2, chars.length, copy, 1);
        Checksum.add(new int[] {text.hashCode(), plain.compareTo(text), text.compareTo(plain), text.compareTo(text + "a"),
            text.indexOf(odd), text.indexOf(odd, place + 1), text.indexOf('\u0161'), text.indexOf(tail), plain.indexOf(tail),
            text.indexOf(before), text.indexOf(before, place / 2), text.indexOf(before + odd, 1), text.indexOf(plain),
            text.indexOf("a" + odd + "c"), builder.indexOf(plain, 1), builder.indexOf(tail + "b"), Arrays.hashCode(copy)});
        Checksum.add(new boolean[] {text.equals(plain), text.equals(new String(chars)), text.startsWith(plain),
            text.startsWith(before, place / 2), text.endsWith(tail), text.contentEquals(builder)});
        Checksum.add(new Object[] {text.getBytes(ISO_8859_1), US_ASCII.encode(CharBuffer.wrap(chars)).array(),
            ISO_8859_1.encode(CharBuffer.wrap(chars)).array(), new String(text.getBytes(UTF_8), UTF_8), builder.toString()});
    }

    static void arrays(int length, Random random) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        char[] chars = new char[length];
        short[] shorts = new short[length];
        int[] ints = random.ints(length).toArray();
        long[] longs = random.longs(length).toArray();
        float[] floats = new float[length];
        double[] doubles = new double[length];
        for (int i = 0; i < length; i++) {
            chars[i] = (char) (shorts[i] = (short) ints[i]);
            floats[i] = Float.intBitsToFloat(ints[i] | (i % 5 == 0 ? 0x7fc00000 : 0));
            doubles[i] = Double.longBitsToDouble(longs[i] | (i % 5 == 0 ? 0x7ff8L << 48 : 0));
        }
        Object[] all = {bytes, chars, shorts, ints, longs, floats, doubles, Arrays.stream(ints).boxed().toArray()};
        Checksum.add(all);
        for (int place : places(length)) {
            byte[] otherBytes = bytes.clone();
            char[] otherChars = chars.clone();
            long[] otherLongs = longs.clone();
            Checksum.add(Arrays.equals(bytes, otherBytes) && Arrays.mismatch(longs, otherLongs) < 0);
            otherBytes[place] ^= 0x80;
            otherChars[place] ^= 0x100;
            otherLongs[place] ^= 1L << 60;
            Checksum.add(new boolean[] {Arrays.equals(bytes, otherBytes), Arrays.equals(chars, otherChars),
                Arrays.equals(longs, otherLongs)});
            Checksum.add(new int[] {Arrays.mismatch(bytes, otherBytes), Arrays.compare(chars, otherChars),
                Arrays.mismatch(longs, 1, length, otherLongs, 1, length)});
        }
        for (Object array : all) {
            int shift = Math.min(length % 5, length), rest = Array.getLength(array) - shift;
            System.arraycopy(array, 0, array, shift, rest);
            System.arraycopy(array, shift / 2 + rest / 2, array, rest / 3, rest / 2);
        }
        Checksum.add(all);
        int from = length % 4 % length, to = Math.max(from, length - length % 3);
        Arrays.fill(bytes, from, to, (byte) -3);
        Arrays.fill(chars, from, to, '\u8001');
        Arrays.fill(shorts, from, to, (short) -300);
        Arrays.fill(ints, from, to, -70_000);
        Arrays.fill(longs, from, to, Long.MIN_VALUE + 5);
        Arrays.fill(floats, from, to, -1.5f);
        Arrays.fill(doubles, from, to, -0.1);
        Arrays.fill((Object[]) all[7], from, to, "same");
        Checksum.add(all);
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        for (int length = 1; length < LONGEST; length = nextLength(length)) {
            char[] chars = new char[length];
            for (int i = 0; i < length; i++) chars[i] = (char) ('a' + random.nextInt(3));
            for (int place : places(length)) {
                for (char odd : "z\u00e9\u0161".toCharArray()) text(chars.clone(), place, odd);
            }
            chars[0] = '\u6162';
            for (int place : places(length)) text(chars.clone(), place, '\u6261');
            arrays(length, random);
            Checksum.report("length " + length);
        }
    }
}

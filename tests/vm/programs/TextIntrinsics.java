// String, StringBuilder and the charsets, on both codings and lengths around a machine word.
// test: core stress=300 -XX:-OmitStackTraceInFastThrow
import java.nio.charset.*;
import java.util.*;
import kit.*;

public class TextIntrinsics {
    static final String LONG = "abcdefghijklmnopqrstuvwxyzABCDEFG";
    /** U+6162 and U+6261 hold the bytes of "ab"; U+0161 has the low byte of "a". */
    static final List<String> TEXTS = Arrays.asList(null, "", "a", "b", "ab", "aab", "abab", "\0",
            "\u00ff", "a\u00e9", "\u0100", "\u0161", "\u6162", "\u6261\u6261", "a\u0100",
            "\u0100ab", "\ud83d\ude00", "a\ud83d", "abcdefg", "abcdefgh", "abcdefgi", "abcdefghi",
            LONG, LONG.toUpperCase(Locale.ROOT), LONG + "\u0080", LONG + "\u20ac",
            "\u20ac" + LONG, new String(LONG), " \tab ");

    public static void main(String[] args) throws Exception {
        List<String> texts = TEXTS.subList(1, TEXTS.size());
        List<Object> objects = new ArrayList<>(TEXTS);
        objects.addAll(List.of(7, new StringBuilder("ab")));
        Sweep sweep = new Sweep(1000).with(String.class, TEXTS).with(CharSequence.class, TEXTS)
                .with(Object.class, objects).withEach(boolean.class, false, true)
                .with(StringBuilder.class, texts.stream().map(StringBuilder::new).toList())
                .with(char[].class, texts.stream().map(String::toCharArray).toList())
                .withEach(char.class, 'a', 'b', '\0', '\u00ff', '\u0100', '\u0161', '\ud83d')
                .withEach(int.class, 0, 0, 1, 1, 2, 7, 8, 33, 34, -1, 0x61, 0xff, 0x100, 0x161,
                        0x1f600, 0x10061, Integer.MIN_VALUE, Integer.MAX_VALUE)
                .withEach(Locale.class, Locale.ROOT);
        sweep.run(String.class, "charAt|length|isEmpty|hashCode|equals.*|compareTo.*|.*[iI]ndexOf"
                + "|contains|contentEquals|(starts|ends)With|regionMatches|substring|concat"
                + "|replace|getChars|toCharArray|codePoint[A-Z].*|to(Low|Upp)erCase|trim"
                + "|copyValueOf");
        sweep.run(StringBuilder.class, "append|toString|indexOf|reverse|compareTo");
        for (String charset : List.of("UTF-8", "ISO-8859-1", "US-ASCII", "UTF-16LE")) {
            for (String text : texts) {
                Checksum.add(text.getBytes(charset));
                Checksum.add(new String(text.getBytes(StandardCharsets.UTF_8), charset));
                Checksum.add(Charset.forName(charset).encode(text).hashCode());
            }
            Checksum.report(charset);
        }

        for (int length = 0; length <= 34; length++) {
            for (int odd = 0; odd < length; odd++) {
                byte[] bytes = LONG.concat(LONG).substring(0, length).getBytes();
                String plain = new String(bytes, StandardCharsets.UTF_8);
                char[] chars = plain.toCharArray();
                bytes[odd] = (byte) 0xe9;
                chars[odd] = '\u0161';
                for (String other : List.of(new String(bytes, StandardCharsets.UTF_8),
                        new String(bytes, StandardCharsets.ISO_8859_1), new String(chars))) {
                    Checksum.add(List.of(other, plain.compareTo(other), plain.equals(other),
                            other.indexOf(other.charAt(odd)), other.indexOf(other.substring(odd))));
                    Checksum.add(other.getBytes(StandardCharsets.ISO_8859_1));
                }
            }
            Checksum.report("one odd character in " + length);
        }
    }
}

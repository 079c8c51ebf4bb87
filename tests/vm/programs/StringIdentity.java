// String identity: literals, constant folding, concatenation, intern, and modified UTF-8 constants.
// test: core
import static kit.Kit.*;
import java.nio.charset.*;

public class StringIdentity {
    static class Other { static String same = "ab"; static final String CONSTANT = "a"; }

    public static void main(String[] args) throws Exception {
        String a = "a", ab = "ab";
        final String fixed = "a";
        show("literals", ab == Other.same, "a" + "b" == ab, fixed + "b" == ab, Other.CONSTANT + 'b' == ab);
        show("computed", a + "b" == ab, (a + "b").equals(ab), (a + "b").intern() == ab, new String("ab") == ab);
        String copy = new String("q1");
        copy.intern();
        show("literal came first", copy == "q1");
        String joined = new String("q1") + new String("q1");
        String pooled = joined.intern();
        show("intern came first", pooled == joined, joined == "q1q1");
        String wide = new StringBuilder("\u4e2d").append('\u00e9').toString();
        show("two-byte", wide.intern() == wide, wide == "\u4e2d\u00e9", wide.substring(1).intern() == "\u00e9");
        System.gc();
        show("after a collection", joined == "q1q1", new String(joined).intern() == joined);
        show("names", "main" == StringIdentity.class.getMethod("main", String[].class).getName(), "true" == String.valueOf(true));
        for (String s : new String[] {"", "\0", "\u007f\u0080\u00ff", "\u07ff\u0800", "\ud83d\ude00", "\udc00\ud800"}) {
            show("constant", s.chars().toArray(), s.hashCode(), s.codePointCount(0, s.length()),
                    s.getBytes(StandardCharsets.UTF_8), new String(s.toCharArray()).intern() == s);
        }
        Object nothing = null;
        show("concatenation", a + 1 + 2L + 'c' + 1.5f + 1e21 + true + nothing + (byte) -1 + "\1\2", 1 + 2 + a);
        show("boxes", Integer.valueOf(127) == Integer.valueOf(127), (Object) 'x' == (Object) 'x', (Object) 5L == (Object) 5L);
    }
}

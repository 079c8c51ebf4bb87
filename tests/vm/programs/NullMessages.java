// test: core
import static kit.Kit.*;
import static org.objectweb.asm.Opcodes.*;

import java.util.*;
import java.util.function.Function;
import kit.Forge;

/** The text of NullPointerExceptions: each failing instruction, and each kind of source. */
public class NullMessages {
    NullMessages next;
    NullMessages[] many;
    long wide;
    int[] indices = {0};
    static NullMessages none;
    static Object[][][][][][][] deep = new Object[1][1][1][1][1][1][1];

    static NullMessages find(String a, StringBuilder b, Object[] c, Objects d, Integer e, long f) { return null; }
    int zero() { return 0; }

    static void source() {
        NullMessages one = new NullMessages(), ring = new NullMessages();
        ring.next = ring;
        ring.many = new NullMessages[300];
        byte[] bytes = {0};
        for (Action action : List.<Action>of(
                () -> none.wide = 1, () -> one.next.next = one, () -> sink = one.many[0], () -> one.many[0] = one,
                () -> sink = one.many.length, () -> ring.many[200].zero(), () -> ring.many[ring.indices[ring.zero()]].zero(),
                () -> ring.many[bytes[0]].zero(), () -> ring.many[ring.zero() + 1].zero(), () -> ring.next.next.next.next.next.many[7].zero(),
                () -> deep[0][0][0][0][0][0][0].hashCode(), () -> find(null, null, null, null, 0, 0).zero(),
                () -> sink = (one.zero() == 0 ? none : one).next, () -> sink = (one.zero() == 0 ? one : ring).next.next,
                () -> ((Comparable<String>) (Object) none).compareTo(""), () -> ((StringBuilder) (Object) none).append(""),
                () -> ((String) (Object) none).length(), () -> ((int[]) (Object) none).clone(), () -> sink = new NullMessages().next.next,
                () -> { synchronized (none) { sink = one; } }, () -> { throw (Error) (Object) none; }, () -> one.next.wide++,
                () -> sink = (int) new HashMap<String, Integer>().get(""), () -> { throw new NullPointerException(); },
                () -> { throw (Throwable) NullPointerException.class.getConstructor().newInstance(); },
                () -> System.arraycopy(null, 0, bytes, 0, 0), () -> ((Function<String, Integer>) String::length).apply(null),
                () -> { try { none.zero(); } catch (NullPointerException e) { throw e.fillInStackTrace(); } })) {
            explain("source", action);
        }
    }

    /** Without names for locals. Parameters: an int, a long, and nulls in slots 3 and 4. */
    static void bytecode(String code) {
        Forge forge = new Forge();
        forge.version = V1_5;
        forge.cls("Code", Forge.OBJECT).field(0, "f", "[I", null)
                .method(ACC_PUBLIC | ACC_STATIC, "run(IJ[I[I)V", code + "; return")
                .method(0, "virtual([I)V", "aload 1; ifnull field; return; field:; aload 0; getfield Code.f [I; arraylength; return")
                .method(0, "parameter(D[I)V", "aload 3; arraylength; return");
        explain(code, () -> forge.call("Code", "run", 0, 0L, null, null));
    }

    public static void main(String[] args) {
        source();
        for (char type : "ilfdabcs".toCharArray()) {
            String value = switch (type) { case 'l' -> "lconst_0"; case 'f' -> "fconst_0"; case 'd' -> "dconst_0"; case 'a' -> "ldc 'x"; default -> "iconst_0"; };
            bytecode("aconst_null; iconst_m1; " + type + "aload");
            bytecode("aconst_null; iconst_0; " + value + "; " + type + "astore");
        }
        for (String code : List.of(
                "aload 4; arraylength", "aload 3; monitorexit", "aload 3; astore 4; aload 4; arraylength",
                "aload 4; aload 3; astore 4; arraylength", "aload 3; astore 300; aload 300; arraylength",
                "aload 3; aload 4; swap; arraylength", "aload 3; iconst_0; dup2; iaload", "iconst_0; aload 3; dup_x1; pop; pop; arraylength",
                "lconst_0; aload 4; dup_x2; pop; pop2; arraylength", "lconst_0; aload 3; aload 4; dup2_x2; pop2; pop2; pop; arraylength",
                "iconst_1; anewarray [I; astore 5; iinc 0 0; aload 5; iload 0; aaload; arraylength",
                "sipush 999; anewarray [I; sipush 998; aaload; arraylength", "iconst_1; anewarray [I; ldc 0; aaload; arraylength",
                "iload 0; ifeq use; aload 3; astore 4; use:; aload 4; arraylength",
                "iload 0; ifne store; goto use; store:; aload 3; astore 4; use:; aload 4; arraylength",
                "iload 0; ifeq skip; aload 3; astore 4; goto use; skip:; nop; use:; aload 4; arraylength",
                "top:; aload 4; arraylength; pop; aload 3; astore 4; goto top",
                "goto test; top:; aload 4; arraylength; pop; aload 3; astore 4; test:; iload 0; ifeq top",
                "iload 0; ifeq other; aload 3; goto use; other:; aload 4; use:; arraylength",
                "aload 3; iload 0; ifeq use; nop; use:; arraylength",
                "try from to catch; aload 3; astore 4; from:; aconst_null; athrow; to:; catch:; pop; aload 4; arraylength",
                "make Code; aconst_null; invokevirtual Code.virtual([I)V", "make Code; dconst_0; aconst_null; invokevirtual Code.parameter(D[I)V",
                "aconst_null; dconst_0; aload 3; invokevirtual Code.parameter(D[I)V")) {
            bytecode(code);
        }
    }
}

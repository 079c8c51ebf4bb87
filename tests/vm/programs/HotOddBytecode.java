// Bytecode that javac never writes, made hot by many calls and by one long call.
// test: jit stress=2000
import static kit.Forge.OBJECT;
import static kit.Kit.*;
import static org.objectweb.asm.Opcodes.*;
import java.util.function.IntUnaryOperator;
import kit.Forge;

public class HotOddBytecode {
    /** In each body local 1 counts down, and local 2 is a sum that starts at 0. */
    static final String MIX = "iload 2; bipush 31; imul; iload 1; iadd; istore 2", END = "iload 2; ireturn";

    static IntUnaryOperator forge(String body) throws Exception {
        Forge forge = new Forge();
        forge.version = V1_5;
        forge.cls("Odd", OBJECT, "java/util/function/IntUnaryOperator")
                .field(ACC_PUBLIC, "flag", "Z", null).field(ACC_STATIC, "small", "B", null)
                .method(ACC_STATIC, "toByte(I)B", "iload 0; ireturn").method(ACC_STATIC, "toChar(I)C", "iload 0; ireturn")
                .method(ACC_STATIC, "toFlag(I)Z", "iload 0; ireturn")
                .method(ACC_STATIC, "fromStart(II)I", "top:; iinc 1 3; iinc 0 -1; iload 0; ifgt top; iload 1; ireturn")
                .method(ACC_PUBLIC, "applyAsInt(I)I", "iconst_0; istore 2; " + body);
        return (IntUnaryOperator) forge.loadClass("Odd").getConstructor().newInstance();
    }

    static void heat(String name, String... lines) throws Exception {
        String body = String.join("; ", lines);
        IntUnaryOperator called = forge(body);
        int sum = 0;
        for (int call = 0; call < 20_000; call++) sum = sum * 31 + called.applyAsInt(call % 7 + 1);
        show(name, sum, called.applyAsInt(1001), forge(body).applyAsInt(100_001));
    }

    public static void main(String[] args) throws Exception {
        heat("a loop with two entries", "iload 1; iconst_1; iand; ifeq b",
                "a:", MIX, "iinc 1 -1; iload 1; ifle end", "b:; iinc 2 7; iinc 1 -1; iload 1; ifgt a; end:", END);
        heat("three blocks that each reach the others", "iload 1; iconst_3; irem; dup; istore 3; ifeq b; iload 3; iconst_1; if_icmpeq c",
                "a:", MIX, "iinc 1 -1; iload 1; ifle end; iload 2; iconst_4; iand; ifeq c",
                "b:; iinc 2 5; iinc 1 -1; iload 1; ifle end; iload 2; iconst_2; iand; ifeq a",
                "c:; iload 2; iconst_3; ishr; istore 2; iinc 1 -1; iload 1; ifle end; iload 1; iconst_1; iand; ifeq a; goto b; end:", END);
        heat("a jump into an inner loop", "iconst_2; istore 3; iload 1; iconst_1; iand; ifne inner",
                "outer:; iconst_3; istore 3; iinc 2 1; inner:", MIX, "iinc 1 -1; iinc 3 -1; iload 3; ifgt inner; iload 1; ifgt outer", END);
        heat("an object made in an irreducible loop", "iconst_1; newarray 10; astore 3; iload 1; iconst_1; iand; ifeq b",
                "a:; iconst_1; newarray 10; dup; iconst_0; aload 3; iconst_0; iaload; iload 1; iadd; iastore; astore 3; iinc 1 -1",
                "b:; iinc 1 -1; iload 1; ifgt a; aload 3; iconst_0; iaload; ireturn");
        heat("values on the stack round a loop", "ldc 'text; ldc 5L; top:; iload 1; i2l; ladd; ldc 3L; lmul",
                "iinc 1 -1; iload 1; ifgt top; l2i; swap; invokevirtual java/lang/String.length()I; iadd; ireturn");
        heat("stack slots that change places", "iconst_1; iconst_2; iconst_3; top:; dup_x2; pop; swap; iload 1; iadd",
                "iinc 1 -1; iload 1; ifgt top; isub; imul; ireturn");
        heat("wide values that change places", "ldc 7L; ldc 9L; top:; dup2_x2; ladd; iload 1; dup_x2; i2l; lxor; dup2_x1; pop2; istore 2",
                "iinc 1 -1; iload 1; ifgt top; lsub; l2i; iload 2; iadd; ireturn");
        heat("an object constructed after a loop", "new java/lang/StringBuilder; astore 3; goto test; top:", MIX,
                "test:; iinc 1 -1; iload 1; ifge top; aload 3; iload 2; iconst_1; iand; ifeq plain",
                "bipush 40; invokespecial java/lang/StringBuilder.<init>(I)V; goto made",
                "plain:; invokespecial java/lang/StringBuilder.<init>()V",
                "made:; aload 3; invokevirtual java/lang/StringBuilder.capacity()I; iload 2; iadd; ireturn");
        heat("one local of many types", "top:; iload 1; iconst_1; iand; ifeq real; aload 0; astore 300; aload 300; instanceof Odd; istore 301; iinc 2 1000; goto next",
                "real:; iload 1; i2d; dstore 300; dload 300; d2i; iload 2; ixor; istore 2; next:; iinc 1 -1; iload 1; ifgt top", END);
        heat("subroutines", "top:; jsr outer; iload 1; iconst_1; iand; ifeq next; jsr outer; next:; iinc 1 -1; iload 1; ifgt top", END,
                "outer:; astore 3; jsr inner; iinc 2 1; ret 3; inner:; astore 4", MIX, "ret 4");
        heat("a handler as the head of a loop", "try head last head; make java/lang/Error; head:; astore 3", MIX,
                "iinc 1 -1; iload 1; ifle last; aload 3; athrow; last:", END);
        heat("a handler that is also fallen into", "try from head head java/lang/ArithmeticException",
                "from:; iload 2; dup; iload 1; sipush 1023; iand; idiv; iadd; istore 2; aconst_null",
                "head:; ifnull next; iinc 2 99; next:", MIX, "iinc 1 -1; iload 1; ifge from", END);
        heat("locks released in the order taken", "make " + OBJECT, "astore 3; top:; aload 0; monitorenter; aload 3; monitorenter; aload 0; monitorexit", MIX,
                "aload 3; monitorexit; iinc 1 -1; iload 1; ifgt top; aload 0; invokestatic java/lang/Thread.holdsLock(#)Z; iload 2; iadd; ireturn");
        heat("a lock held on some paths", "top:; iload 1; iconst_1; iand; ifeq free; aload 0; monitorenter",
                "free:; aload 0; invokestatic java/lang/Thread.holdsLock(#)Z; iload 2; iadd; istore 2",
                "iload 1; iconst_1; iand; ifeq next; aload 0; monitorexit; next:; iinc 1 -1; iload 1; ifgt top", END);
        heat("results that are too wide", "top:", MIX, "iload 2; invokestatic Odd.toByte(I)B; iload 2; invokestatic Odd.toChar(I)C; iadd",
                "iload 1; invokestatic Odd.toFlag(I)Z; iadd; istore 2; iinc 1 -1; iload 1; ifgt top", END);
        heat("stores that are too wide", "iconst_1; newarray 4; astore 3; top:", MIX,
                "aload 0; iload 2; putfield Odd.flag Z; iload 2; putstatic Odd.small B; aload 3; iconst_0; iload 1; bastore",
                "aload 0; getfield Odd.flag Z; getstatic Odd.small B; iadd; aload 3; iconst_0; baload; iadd; iload 2; iadd; istore 2",
                "iinc 1 -1; iload 1; ifgt top", END);
        heat("a loop at the first instruction", "iload 1; iconst_5; invokestatic Odd.fromStart(II)I; ireturn");
        heat("links that fail on a cold path", "try from to missing java/lang/LinkageError; top:; iload 1; sipush 1000; if_icmpne next",
                "from:; getstatic Absent.field I; istore 2; to:; goto next; missing:; pop; iinc 2 77; next:", MIX, "iinc 1 -1; iload 1; ifgt top", END);
    }
}

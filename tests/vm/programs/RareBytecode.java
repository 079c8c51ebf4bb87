// Bytecode that javac no longer or never writes: jsr and ret, wide forms, stack shuffles, narrowing, condy.
// test: linking
import static java.lang.invoke.MethodType.methodType;
import static kit.Forge.OBJECT;
import static kit.Kit.*;
import static org.objectweb.asm.Opcodes.*;
import java.lang.invoke.*;
import java.util.*;
import kit.Forge;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;

public class RareBytecode {
    public static Object constant(MethodHandles.Lookup lookup, String name, Class<?> type, Object argument) {
        show(" bootstrap", lookup.lookupClass(), name, type, argument);
        if (name.equals("bad")) throw new IllegalStateException();
        return type == long.class ? (Object) (1L << 40) : name.equals("none") ? null : name + argument;
    }

    public static void main(String[] args) throws Throwable {
        Forge f = new Forge();
        f.version = V1_1;
        show("subroutine", f.eval("iconst_1; istore 0; jsr s; jsr s; goto e; s:; astore 1; iinc 0 5; ret 1; e:; iload 0; ireturn"));
        show("nested, wide", f.eval("iconst_0; istore 300; jsr a; goto e; a:; astore 301; jsr b; jsr b; ret 301; "
                + "b:; astore 2; iinc 300 -30000; invokestatic java/lang/System.gc()V; ret 2; e:; iload 300; ireturn"));
        show("late stores", f.eval("iconst_1; istore 0; jsr a; iinc 0 10; goto e; a:; nop; astore 1; jsr b; iinc 0 100; ret 1; "
                + "b:; iconst_5; swap; astore 2; pop; ret 1; e:; iload 0; ireturn"));
        String digits = "bipush 10; imul; iadd; ";
        for (String op : "swap 4,dup_x1 5,dup_x2 5,dup2 6,dup2_x1 6,dup2_x2 6,pop2 2".split(",")) {
            show(op, f.eval("iconst_1; iconst_2; iconst_3; iconst_4; " + op.split(" ")[0] + "; "
                    + digits.repeat(Integer.parseInt(op.split(" ")[1]) - 1) + "ireturn"));
        }
        show("long shuffle", f.eval("ldc 100L; ldc 7L; dup2_x2; lsub; lmul; lreturn"));
        show("boolean array", f.eval("iconst_1; newarray 4; dup; iconst_0; iconst_2; bastore; iconst_0; baload; ireturn"));
        f.version = V17;
        f.cls("Narrow", OBJECT).field(ACC_STATIC, "b", "B", null).method(ACC_STATIC, "z()Z", "iconst_2; ireturn")
                .method(ACC_STATIC, "c()C", "iconst_m1; ireturn");
        show("narrowed", f.eval("sipush 384; putstatic Narrow.b B; getstatic Narrow.b B; ireturn"),
                f.eval("invokestatic Narrow.z()Z; ireturn"), f.eval("invokestatic Narrow.c()C; ireturn"));
        Handle bootstrap = new Handle(H_INVOKESTATIC, "RareBytecode", "constant", methodType(Object.class,
                MethodHandles.Lookup.class, String.class, Class.class, Object.class).toMethodDescriptorString(), false);
        Forge.Draft draft = f.cls("Dynamic", OBJECT);
        ConstantDynamic inner = new ConstantDynamic("inner", "J", bootstrap, 2.5f);
        List<String> names = List.of("outer", "none", "bad");
        for (String name : names) {
            MethodVisitor m = draft.writer.visitMethod(ACC_PUBLIC | ACC_STATIC, name, "()Ljava/lang/Object;", null, null);
            m.visitLdcInsn(new ConstantDynamic(name, "Ljava/lang/String;", bootstrap, inner));
            m.visitInsn(ARETURN);
            m.visitMaxs(1, 0);
        }
        for (String name : names) {
            attempt(name, () -> f.call("Dynamic", name));
            try { show("again", f.call("Dynamic", name), "cached"); } catch (LinkageError e) { show("again", e.getClass()); }
        }
    }
}

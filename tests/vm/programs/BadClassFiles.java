// Malformed class files and unsafe bytecode are refused with ClassFormatError and VerifyError.
// test: linking
import static kit.Forge.OBJECT;
import static kit.Kit.*;
import static org.objectweb.asm.Opcodes.*;
import java.util.*;
import kit.Forge;

public class BadClassFiles {
    static byte[] good() { return new Forge().cls("Good", OBJECT).says("m", "text").bytes(); }
    static byte[] patched(int at, int value) { byte[] file = good(); file[at] = (byte) value; return file; }
    static void load(String label, byte[] file) { attempt(label, () -> new Forge().define(file)); }

    public static void main(String[] args) {
        load("good", good());
        load("magic", patched(0, 0xCB));
        load("version 62", patched(7, 62));
        load("version 44", patched(7, 44));
        load("minor version", patched(5, 1));
        load("constant tag", patched(10, 2));
        load("trailing byte", Arrays.copyOf(good(), good().length + 1));
        int refused = 0;
        for (int length = 0; length < good().length; length++) {
            try { new Forge().define(Arrays.copyOf(good(), length)); } catch (ClassFormatError e) { refused++; }
        }
        show("truncations refused", refused, good().length);
        Forge f = new Forge();
        load("no superclass", f.type(ACC_PUBLIC, "A", null).bytes());
        load("final abstract", f.type(ACC_FINAL | ACC_ABSTRACT, "A", OBJECT).bytes());
        load("duplicate method", f.cls("A", OBJECT).says("m", "1").says("m", "2").bytes());
        load("no code", f.cls("A", OBJECT).method(ACC_PUBLIC, "m()V", null).bytes());
        load("field type", f.cls("A", OBJECT).field(0, "x", "V", null).bytes());
        load("constant type", f.cls("A", OBJECT).field(ACC_STATIC, "x", "I", "text").bytes());
        for (int version : new int[] {V1_5, V1_6, V17}) {
            f.version = version;
            for (String code : new String[] {"iconst_1; ireturn", "pop; return", "iconst_1; areturn", "iload 0; ireturn", "nop",
                    "lconst_1; pop; return", "lconst_0; lstore 0; iconst_0; istore 1; lload 0; lreturn", "iload 310; ireturn",
                    "lconst_0; dup2; dup2; dup2; dup2; return", "new java/lang/Object; areturn", "ldc 'x; athrow",
                    "ldc 'x; invokevirtual java/lang/Integer.intValue()I; ireturn", "iconst_1; newarray 10; iconst_0; baload; ireturn",
                    "iconst_0; ifeq a; a:; iconst_2; ireturn", "iconst_0; ifeq a; iconst_1; a:; return"}) {
                attempt(version + " " + code, () -> f.eval(code));
            }
        }
    }
}

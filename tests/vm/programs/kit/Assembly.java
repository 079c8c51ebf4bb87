package kit;

import static org.objectweb.asm.Opcodes.*;
import org.objectweb.asm.*;

/** A class written through ASM, with its stack maps computed. */
public final class Assembly extends ClassWriter {
    private final String name, parent;

    public Assembly(String name, String parent) {
        super(COMPUTE_FRAMES);
        this.name = name;
        this.parent = parent;
        visit(V17, ACC_PUBLIC | ACC_SUPER, name, null, parent, null);
        MethodVisitor code = visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
    }

    /** ASM would load both classes, and this one does not exist yet. */
    @Override protected String getCommonSuperClass(String a, String b) {
        return super.getCommonSuperClass(a.equals(name) ? parent : a, b.equals(name) ? parent : b);
    }

    public Class<?> load() {
        return new Forge().define(toByteArray());
    }

    /** Pushes a number with the shortest instruction, as javac does. */
    public static void constant(MethodVisitor code, Number number) {
        int whole = number.intValue();
        if (number instanceof Integer && whole >= -1 && whole <= 5) {
            code.visitInsn(ICONST_0 + whole);
        } else if (number instanceof Integer && whole == (short) whole) {
            code.visitIntInsn(whole == (byte) whole ? BIPUSH : SIPUSH, whole);
        } else if (number.equals(0L) || number.equals(1L)) {
            code.visitInsn(LCONST_0 + whole);
        } else if (number.equals(0f) || number.equals(1f) || number.equals(2f)) {
            code.visitInsn(FCONST_0 + whole);
        } else if (number.equals(0d) || number.equals(1d)) {
            code.visitInsn(DCONST_0 + whole);
        } else {
            code.visitLdcInsn(number);
        }
    }
}

package kit;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.objectweb.asm.*;

/**
 * A loader of classes that javac would not write, assembled from text by ASM.
 * Instructions are separated by semicolons. "x:" is a label, "try from to handler [type]" an exception
 * table entry, "make T" is new, dup and the constructor, "*" before an owner marks an interface, and
 * "#" in the descriptor of a call stands for Object.
 */
public class Forge extends ClassLoader implements Opcodes {
    public static final String OBJECT = "java/lang/Object";
    private final Map<String, Draft> drafts = new HashMap<>();
    public int version = V17;
    private int snippets;

    public Forge() {}
    public Forge(ClassLoader parent) { super(parent); }

    public Draft type(int access, String name, String parent, String... interfaces) {
        Draft draft = new Draft();
        draft.writer.visit(version, access, name, null, parent, interfaces);
        drafts.put(name.replace('/', '.'), draft);
        return draft;
    }

    public Draft cls(String name, String parent, String... interfaces) {
        return type(ACC_PUBLIC | ACC_SUPER, name, parent, interfaces)
                .method(ACC_PUBLIC, "<init>()V", "aload 0; invokespecial " + parent + ".<init>()V; return");
    }

    public Draft itf(String name, String... parents) {
        return type(ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, name, OBJECT, parents);
    }

    public Class<?> define(byte[] file) { return defineClass(null, file, 0, file.length); }

    @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (!drafts.containsKey(name)) throw new ClassNotFoundException(name);
        return define(drafts.get(name).bytes());
    }

    /** Calls a static method and throws what it throws. */
    public Object call(String owner, String name, Object... arguments) throws Throwable {
        for (Method method : loadClass(owner).getDeclaredMethods()) {
            try {
                if (method.getName().equals(name)) return method.invoke(null, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
        throw new NoSuchMethodException(name);
    }

    /** Runs code as the only method of a new class; its last instruction gives the return type. */
    public Object eval(String code) throws Throwable {
        String name = "Snippet" + snippets++, result = switch (code.substring(code.lastIndexOf(' ') + 1)) {
            case "ireturn" -> "I";
            case "lreturn" -> "J";
            case "freturn" -> "F";
            case "dreturn" -> "D";
            case "areturn" -> "Ljava/lang/Object;";
            default -> "V";
        };
        type(ACC_PUBLIC | ACC_SUPER, name, OBJECT).method(ACC_PUBLIC | ACC_STATIC, "run()" + result, code);
        return call(name, "run");
    }

    public static final class Draft {
        public final ClassWriter writer = new ClassWriter(0);

        public byte[] bytes() { return writer.toByteArray(); }

        public Draft field(int access, String name, String type, Object value) {
            writer.visitField(access, name, type, null, value);
            return this;
        }

        /** A public method that returns the given text. */
        public Draft says(String name, String text) { return says(ACC_PUBLIC, name, text); }

        public Draft says(int access, String name, String text) {
            return method(access, name + "()Ljava/lang/Object;", "ldc '" + text + "; areturn");
        }

        /** Every body gets 8 stack slots, 310 locals and no stack map. */
        public Draft method(int access, String signature, String code) {
            int split = signature.indexOf('(');
            MethodVisitor m = writer.visitMethod(access, signature.substring(0, split), signature.substring(split), null, null);
            if (code == null) return this;
            Map<String, Label> labels = new HashMap<>();
            for (String line : code.split("; ")) emit(m, line.split(" "), l -> labels.computeIfAbsent(l, k -> new Label()));
            m.visitMaxs(8, 310);
            return this;
        }
    }

    private static void emit(MethodVisitor m, String[] w, Function<String, Label> label) {
        if (w[0].endsWith(":")) {
            m.visitLabel(label.apply(w[0].replace(":", "")));
        } else if (w[0].equals("try")) {
            m.visitTryCatchBlock(label.apply(w[1]), label.apply(w[2]), label.apply(w[3]), w.length > 4 ? w[4] : null);
        } else if (w[0].equals("make")) {
            m.visitTypeInsn(NEW, w[1]);
            m.visitInsn(DUP);
            m.visitMethodInsn(INVOKESPECIAL, w[1], "<init>", "()V", false);
        } else {
            int op = opcode(w[0]);
            if (w.length == 1) m.visitInsn(op);
            else if (op == LDC) m.visitLdcInsn(constant(w[1]));
            else if (op == BIPUSH || op == SIPUSH || op == NEWARRAY) m.visitIntInsn(op, Integer.parseInt(w[1]));
            else if (op <= ASTORE || op == RET) m.visitVarInsn(op, Integer.parseInt(w[1]));
            else if (op == IINC) m.visitIincInsn(Integer.parseInt(w[1]), Integer.parseInt(w[2]));
            else if (op <= JSR || op >= IFNULL) m.visitJumpInsn(op, label.apply(w[1]));
            else if (op <= PUTFIELD) m.visitFieldInsn(op, w[1].split("\\.")[0], w[1].split("\\.")[1], w[2]);
            else if (op <= INVOKEINTERFACE) {
                int dot = w[1].indexOf('.'), open = w[1].indexOf('(');
                String descriptor = w[1].substring(open).replace("#", "Ljava/lang/Object;");
                m.visitMethodInsn(op, w[1].substring(0, dot).replace("*", ""), w[1].substring(dot + 1, open),
                        descriptor, op == INVOKEINTERFACE || w[1].startsWith("*"));
            } else m.visitTypeInsn(op, w[1]);
        }
    }

    private static Object constant(String text) {
        if (text.startsWith("'")) return text.substring(1);
        if (text.endsWith("L")) return Long.valueOf(text.substring(0, text.length() - 1));
        if (text.contains(".")) return Double.valueOf(text);
        return Integer.valueOf(text);
    }

    static int opcode(String name) {
        try {
            return Opcodes.class.getField(name.toUpperCase(Locale.ROOT)).getInt(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(name, e);
        }
    }
}

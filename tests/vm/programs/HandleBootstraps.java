// test: linking
import static kit.Kit.*;
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.util.*;
import java.util.function.Consumer;
import kit.Assembly;
import kit.Forge;
import org.objectweb.asm.*;

/** Bootstrap methods and loadable constants: their arguments, and how each failure surfaces. */
public class HandleBootstraps {
    static final String SELF = "HandleBootstraps", ANY = "Ljava/lang/Object;";
    static final Handle SITE = bootstrap("site", "Ljava/lang/invoke/MethodType;");
    static final Handle CONSTANT = bootstrap("constant", "Ljava/lang/Class;");
    static int runs;
    private static int hidden;

    static Handle bootstrap(String name, String type) {
        return new Handle(H_INVOKESTATIC, SELF, name,
                "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;" + type + "[" + ANY + ")" + ANY, false);
    }

    public static Object constant(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) throws Exception {
        runs++;
        return switch (name) {
            case "first" -> arguments[0];
            case "none" -> null;
            case "array" -> new int[] {1, 2};
            case "checked" -> throw new Exception("checked");
            case "error" -> throw new AssertionError("error");
            case "linkage" -> throw new NoSuchFieldError("linkage");
            default -> Arrays.deepToString(arguments);
        };
    }

    public static Object site(MethodHandles.Lookup lookup, String name, MethodType type, Object... arguments) throws Exception {
        Object value = constant(lookup, name, Object.class, arguments);
        return name.equals("list") ? new ConstantCallSite(MethodHandles.constant(Object.class, value)) : value;
    }

    static ConstantDynamic dynamic(String name, String type, Object... arguments) {
        return new ConstantDynamic(name, type, CONSTANT, arguments);
    }

    static Assembly assemble(Consumer<MethodVisitor> body) {
        Assembly user = new Assembly("User", Forge.OBJECT);
        MethodVisitor code = user.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "()" + ANY, null, null);
        body.accept(code);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        return user;
    }

    /** Runs it twice, to show what is remembered. */
    static void run(String label, Class<?> user) throws Throwable {
        MethodHandle run = MethodHandles.publicLookup().findStatic(user, "run", MethodType.methodType(Object.class));
        runs = 0;
        attempt(label, () -> run.invoke());
        try {
            show("  again", (Object) run.invoke());
        } catch (Error e) {
            show("  again", e.getClass());
        }
        show("  bootstraps", runs);
    }

    static void link(String name, Object... arguments) throws Throwable {
        run("site " + name, assemble(code -> code.visitInvokeDynamicInsn(name, "()" + ANY, SITE, arguments)).load());
    }

    static void load(Object constant) throws Throwable {
        run("ldc " + constant, assemble(code -> code.visitLdcInsn(constant)).load());
    }

    /** Patches the only argument of a dynamic constant to be that constant. */
    static void cycle() throws Throwable {
        ConstantDynamic loop = dynamic("first", ANY, 123456);
        Assembly user = assemble(code -> code.visitLdcInsn(loop));
        int index = user.newConst(loop);
        byte[] file = user.toByteArray();
        file[file.length - 1] = (byte) index;
        run("cycle", new Forge().define(file));
    }

    public static void main(String[] args) throws Throwable {
        link("list");
        link("list", "one");
        link("list", dynamic("none", ANY));
        link("list", dynamic("array", "[I"));
        link("list", 1, 2f, 3L, 4.0, Type.getType("[J"), Type.getMethodType("(I[Z)V"), CONSTANT);
        link("list", dynamic("first", "Z", 1), dynamic("first", "B", 200), dynamic("first", "C", 65), dynamic("first", "S", -1),
                dynamic("first", "J", 1), dynamic("first", "F", 1), dynamic("first", "D", 1f));
        link("list", Type.getObjectType("Absent"));
        link("list", dynamic("checked", ANY));
        for (String name : List.of("none", "array", "checked", "error", "linkage")) {
            link(name);
            load(dynamic(name, ANY));
        }
        load(dynamic("array", "Ljava/lang/String;"));
        load(dynamic("none", "LAbsent;"));
        load(Type.getMethodType("(LAbsent;)V"));
        load(Type.getMethodType("()[Ljava/lang/AbstractStringBuilder;"));
        load(new Handle(H_GETSTATIC, SELF, "hidden", "I", false));
        load(new Handle(H_GETSTATIC, SELF, "absent", "I", false));
        load(new Handle(H_GETFIELD, "java/lang/System", "out", "Ljava/io/PrintStream;", false));
        load(new Handle(H_PUTSTATIC, "java/lang/Integer", "MAX_VALUE", "I", false));
        load(new Handle(H_INVOKESTATIC, "java/lang/String", "length", "()I", false));
        load(new Handle(H_INVOKESTATIC, "java/util/List", "of", "()Ljava/util/List;", false));
        load(new Handle(H_INVOKESTATIC, "java/util/List", "of", "()Ljava/util/List;", true));
        load(new Handle(H_INVOKEVIRTUAL, "java/util/List", "size", "()I", false));
        load(new Handle(H_INVOKEVIRTUAL, "[I", "clone", "()" + ANY, false));
        load(new Handle(H_INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invokeExact", "(J)I", false));
        load(new Handle(H_INVOKEVIRTUAL, "java/lang/invoke/VarHandle", "get", "(J)I", false));
        load(new Handle(H_INVOKESPECIAL, Forge.OBJECT, "hashCode", "()I", false));
        load(new Handle(H_NEWINVOKESPECIAL, "java/lang/Void", "<init>", "()V", false));
        load(new Handle(H_NEWINVOKESPECIAL, "java/lang/String", "<init>", "([C)V", false));
        cycle();
    }
}

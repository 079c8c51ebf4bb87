// test: linking stress=20011
import static kit.Kit.*;
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import kit.Assembly;
import kit.Forge;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Sites that javac would not write: each pair of types in a lambda, and odd recipes. */
public class ShortcutSweep {
    static final Map<Class<?>, Object> SAMPLES = new LinkedHashMap<>();
    static final Handle LAMBDA = bootstrap(LambdaMetafactory.class, "metafactory");
    static final Handle FLAGGED = bootstrap(LambdaMetafactory.class, "altMetafactory");
    static final Handle CONCATENATION = bootstrap(StringConcatFactory.class, "makeConcatWithConstants");
    public static Object given;

    static {
        Object[] pairs = {boolean.class, true, byte.class, (byte) -3, char.class, 'c', int.class, 16777217,
                long.class, (1L << 53) + 1, float.class, 0.1f, double.class, 0.1, Integer.class, 16777217,
                Character.class, 'c', Number.class, 5L, String.class, "text", Object.class, 7};
        for (int i = 0; i < pairs.length; i += 2) SAMPLES.put((Class<?>) pairs[i], pairs[i + 1]);
    }

    public interface Target {}

    static Handle bootstrap(Class<?> owner, String name) {
        Method method = Arrays.stream(owner.getMethods()).filter(m -> m.getName().equals(name)).findAny().get();
        return new Handle(H_INVOKESTATIC, Type.getInternalName(owner), name, Type.getMethodDescriptor(method), false);
    }

    static Type type(Class<?> result, Class<?>... parameters) {
        return Type.getType(MethodType.methodType(result, parameters).descriptorString());
    }

    static Class<?> box(Class<?> type) { return MethodType.methodType(type).wrap().returnType(); }

    /** Adds a method that passes its parameters to a call site. */
    static void addSite(Assembly out, Type type, Handle bootstrap, Object... arguments) {
        MethodVisitor code = out.visitMethod(ACC_PUBLIC | ACC_STATIC, "site", type.getDescriptor(), null, null);
        int local = 0;
        for (Type parameter : type.getArgumentTypes()) {
            code.visitVarInsn(parameter.getOpcode(ILOAD), local);
            local += parameter.getSize();
        }
        code.visitInvokeDynamicInsn("run", type.getDescriptor(), bootstrap, arguments);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
    }

    /** Adds a method that stores its parameter, if it has one, or returns what is stored. */
    static Handle addTarget(Assembly out, Class<?> type, boolean takes) {
        String descriptor = (takes ? type(void.class, type) : type(type)).getDescriptor(), box = Type.getInternalName(box(type));
        MethodVisitor code = out.visitMethod(ACC_PRIVATE | ACC_STATIC, "target", descriptor, null, null);
        if (takes) {
            code.visitVarInsn(Type.getType(type).getOpcode(ILOAD), 0);
            if (type.isPrimitive()) code.visitMethodInsn(INVOKESTATIC, box, "valueOf", type(box(type), type).getDescriptor(), false);
            code.visitFieldInsn(PUTSTATIC, "ShortcutSweep", "given", "Ljava/lang/Object;");
        } else if (type != void.class) {
            code.visitFieldInsn(GETSTATIC, "ShortcutSweep", "given", "Ljava/lang/Object;");
            code.visitTypeInsn(CHECKCAST, box);
            if (type.isPrimitive()) code.visitMethodInsn(INVOKEVIRTUAL, box, type + "Value", type(type).getDescriptor(), false);
        }
        code.visitInsn(takes ? RETURN : Type.getType(type).getOpcode(IRETURN));
        code.visitMaxs(0, 0);
        return new Handle(H_INVOKESTATIC, "Site", "target", descriptor, false);
    }

    static Object call(Class<?> owner, String name, Object receiver, Object... arguments) throws Throwable {
        Method method = Arrays.stream(owner.getMethods()).filter(m -> m.getName().equals(name)).findAny().get();
        method.setAccessible(true);
        try {
            return method.invoke(receiver, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    static String typed(Object value) { return value == null ? "null" : value.getClass().getSimpleName() + " " + value; }

    static Object parameter(Class<?> erased, Class<?> exact, Class<?> target) throws Throwable {
        Assembly out = new Assembly("Site", Forge.OBJECT);
        addSite(out, type(Target.class), LAMBDA, type(void.class, erased), addTarget(out, target, true), type(void.class, exact));
        Object lambda = call(out.load(), "site", null);
        call(lambda.getClass(), "run", lambda, SAMPLES.get(exact));
        return typed(given);
    }

    static Object result(Class<?> erased, Class<?> exact, Class<?> target) throws Throwable {
        Assembly out = new Assembly("Site", Forge.OBJECT);
        addSite(out, type(Target.class), LAMBDA, type(erased), addTarget(out, target, false), type(exact));
        Object lambda = call(out.load(), "site", null);
        given = SAMPLES.get(target);
        return typed(call(lambda.getClass(), "run", lambda));
    }

    static void site(String label, Type type, Handle bootstrap, List<Object> arguments, Object... values) {
        Assembly out = new Assembly("Site", Forge.OBJECT);
        addTarget(out, String.class, true);
        addSite(out, type, bootstrap, arguments.toArray());
        Class<?> owner = out.load();
        attempt(label, () -> call(owner, "site", null, values) instanceof String text ? text : "linked");
    }

    static void oddLambdas() {
        Type nothing = type(void.class), text = type(void.class, String.class);
        Handle target = new Handle(H_INVOKESTATIC, "Site", "target", text.getDescriptor(), false);
        site("captured", type(Target.class, String.class), LAMBDA, List.of(nothing, target, nothing), "a");
        site("captured supertype", type(Target.class, Object.class), LAMBDA, List.of(nothing, target, nothing), "a");
        site("too few", type(Target.class), LAMBDA, List.of(nothing, target, nothing));
        site("no interface", type(Object.class), LAMBDA, List.of(text, target, text));
        site("sealed", type(java.lang.constant.ConstantDesc.class), LAMBDA, List.of(text, target, text));
        site("two arguments", type(Target.class), LAMBDA, List.of(text, target));
        site("missing class", type(Target.class), LAMBDA, List.of(Type.getType("(LMissing;)V"), target, text));
        Type marker = Type.getType(Cloneable.class), bridge = type(void.class, Object.class);
        for (List<?> rest : List.of(List.of(), List.of(0), List.of(0, 0), List.of(2), List.of(2, -1), List.of(2, 2, marker),
                List.of(2, 2, marker, marker), List.of(2, 1, Type.getType(String.class)), List.of(4, 1, bridge),
                List.of(4, 1, text), List.of(4, 1, nothing), List.of(7, 1, marker, 1, bridge), List.of(8))) {
            List<Object> arguments = new ArrayList<>(List.of(text, target, text));
            arguments.addAll(rest);
            site("flags " + rest, type(Target.class), FLAGGED, arguments);
        }
        for (Handle odd : List.of(new Handle(H_INVOKESTATIC, "Site", "missing", "()V", false),
                new Handle(H_INVOKESTATIC, "java/lang/System", "initPhase1", "()V", false),
                new Handle(H_INVOKEVIRTUAL, "java/lang/System", "gc", "()V", false),
                new Handle(H_GETSTATIC, "ShortcutSweep", "given", "Ljava/lang/Object;", false))) {
            site(odd.toString(), type(Target.class), LAMBDA, List.of(nothing, odd, nothing));
        }
    }

    static void oddRecipes() {
        Type none = type(String.class), one = type(String.class, int.class);
        site("empty", none, CONCATENATION, List.of(""));
        site("only text", none, CONCATENATION, List.of("a\2", "b"));
        site("number constant", one, CONCATENATION, List.of("\2\1", 1.5), 1);
        site("too few tags", one, CONCATENATION, List.of("a"), 1);
        site("too many tags", one, CONCATENATION, List.of("\1\1"), 1);
        site("too few constants", one, CONCATENATION, List.of("\1\2"), 1);
        site("too many constants", one, CONCATENATION, List.of("\1", "a"), 1);
        site("no recipe", one, CONCATENATION, List.of(), 1);
        site("supertype", type(Object.class, int.class), CONCATENATION, List.of("\1!"), 1);
        site("other type", type(Integer.class, int.class), CONCATENATION, List.of("\1!"), 1);
        site("long text", one, CONCATENATION, List.of("\2\2\1", "a".repeat(40000), "b".repeat(40000)), 1);
        for (int count : new int[] {100, 101}) {
            site("longs", type(String.class, Collections.nCopies(count, long.class).toArray(Class[]::new)), CONCATENATION,
                    List.of("\1,".repeat(count)), Collections.nCopies(count, 9L).toArray());
        }
    }

    public static void main(String[] args) {
        List<Class<?>> results = new ArrayList<>(SAMPLES.keySet());
        results.add(void.class);
        for (Class<?> exact : results) {
            for (Class<?> target : results) {
                for (Class<?> erased : List.of(exact, Object.class)) {
                    String label = erased + ", " + exact + ", " + target;
                    if (exact != void.class && target != void.class) attempt("parameter " + label, () -> parameter(erased, exact, target));
                    attempt("result " + label, () -> result(erased, exact, target));
                }
            }
        }
        oddLambdas();
        oddRecipes();
    }
}

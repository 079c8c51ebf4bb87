package fuzz;

import static org.objectweb.asm.Opcodes.*;
import java.util.*;
import kit.Assembly;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Makes a class of random methods that pass the verifier. */
public final class Generator {
    public static final int ENTRIES = 6;
    private static final int CALLEES = 4, MAX_PARAMETERS = 20;
    private static final List<Type> NARROW_RESULTS = List.of(Type.VOID_TYPE, Type.BOOLEAN_TYPE,
            Type.BYTE_TYPE, Type.CHAR_TYPE, Type.SHORT_TYPE);

    private final Random random;
    private final String name;
    private final Assembly assembly;
    /** Draws choices, and writes no code. */
    private final Emitter dice;

    public Generator(long seed, String name) {
        this.random = new Random(seed);
        this.name = name;
        this.assembly = new Assembly(name, "fuzz/Box");
        this.dice = new Emitter(random, null);
    }

    /** The class has static methods without parameters, from entry0 on. */
    public Assembly generate() {
        List<Steps.Callee> callees = new ArrayList<>();
        for (int i = 0; i < CALLEES; i++) callees.add(callee("callee" + i));
        for (int i = 0; i < ENTRIES; i++) {
            String descriptor = "()" + dice.pick(Emitter.NUMBERS);
            method(ACC_PUBLIC | ACC_STATIC, "entry" + i, descriptor, callees);
        }
        return assembly;
    }

    private Steps.Callee callee(String methodName) {
        Type[] parameters = new Type[random.nextInt(MAX_PARAMETERS + 1)];
        Arrays.setAll(parameters, i -> dice.anyType());
        Type result = dice.oneIn(3) ? dice.pick(NARROW_RESULTS) : dice.anyType();
        String descriptor = Type.getMethodDescriptor(result, parameters);
        int opcode = dice.pick(List.of(INVOKESTATIC, INVOKEVIRTUAL, INVOKESPECIAL));
        int access = opcode == INVOKESTATIC ? ACC_STATIC : dice.oneIn(2) ? ACC_PRIVATE : 0;
        method(access | (dice.oneIn(4) ? ACC_SYNCHRONIZED : 0), methodName, descriptor, List.of());
        return new Steps.Callee(opcode, name, Type.getObjectType(name), methodName, descriptor);
    }

    private void method(int access, String methodName, String descriptor,
                        List<Steps.Callee> callees) {
        MethodVisitor code = assembly.visitMethod(access, methodName, descriptor, null, null);
        new Body(random, code, callees).write((access & ACC_STATIC) != 0, descriptor);
    }
}

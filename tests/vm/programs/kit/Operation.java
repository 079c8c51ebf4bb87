package kit;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.objectweb.asm.Type;

/** An instruction that makes a number out of numbers. */
public record Operation(String name, int opcode, List<Type> operands, Type result) {
    public static final List<Operation> ALL = all();

    private static List<Operation> all() {
        List<Operation> all = new ArrayList<>();
        for (String type : List.of("I", "J", "F", "D")) {
            add(all, type + type, type, "add", "sub", "mul", "div", "rem");
            add(all, type, type, "neg");
            for (String to : List.of("I", "J", "F", "D")) {
                if (!to.equals(type)) add(all, type, to, "2" + prefix(to));
            }
        }
        for (String type : List.of("I", "J")) {
            add(all, type + type, type, "and", "or", "xor");
            add(all, type + "I", type, "shl", "shr", "ushr");
        }
        add(all, "I", "I", "2b", "2c", "2s");
        add(all, "JJ", "I", "cmp");
        add(all, "FF", "I", "cmpl", "cmpg");
        add(all, "DD", "I", "cmpl", "cmpg");
        return all;
    }

    private static void add(List<Operation> all, String operands, String result, String... stems) {
        List<Type> types = List.of(Type.getArgumentTypes("(" + operands + ")V"));
        for (String stem : stems) {
            String name = prefix(operands) + stem;
            all.add(new Operation(name, Forge.opcode(name), types, Type.getType(result)));
        }
    }

    private static String prefix(String types) {
        return types.substring(0, 1).replace('J', 'L').toLowerCase(Locale.ROOT);
    }

    public boolean isComparison() {
        return name.contains("cmp");
    }
}

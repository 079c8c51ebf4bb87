package fuzz;

import java.util.*;
import org.objectweb.asm.Type;

/** The types on the operand stack and in the readable locals, at a point of the code. */
final class Frame {
    final List<Type> stack = new ArrayList<>();
    final TreeMap<Integer, Type> locals = new TreeMap<>();

    Frame copy() {
        Frame copy = new Frame();
        copy.stack.addAll(stack);
        copy.locals.putAll(locals);
        return copy;
    }

    Type top() {
        return stack.get(stack.size() - 1);
    }

    List<Type> top(int count) {
        return stack.subList(stack.size() - count, stack.size());
    }

    /** How many values fill exactly the top {@code words}; -1 if one straddles the boundary. */
    int valuesIn(int words) {
        int count = 0;
        while (words > 0 && count < stack.size()) {
            words -= stack.get(stack.size() - ++count).getSize();
        }
        return words == 0 ? count : -1;
    }

    /** A store destroys each local that it overlaps. */
    void setLocal(int slot, Type type) {
        if (locals.containsKey(slot - 1) && locals.get(slot - 1).getSize() == 2) {
            locals.remove(slot - 1);
        }
        if (type.getSize() == 2) locals.remove(slot + 1);
        locals.put(slot, type);
    }

    /** Where two paths meet, only the locals on which they agree stay readable. */
    void meet(Frame other) {
        locals.entrySet().retainAll(other.locals.entrySet());
    }
}

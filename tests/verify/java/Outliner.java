import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Moves runs of real code into subroutines, since today's compilers no longer write any. */
class Outliner implements Opcodes {
    static byte[] outline(byte[] bytes, Random random) {
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, ClassReader.SKIP_FRAMES | ClassReader.SKIP_DEBUG);
        node.version = V1_5;
        MethodNode method = node.methods.stream()
                                .max((a, b) -> a.instructions.size() - b.instructions.size())
                                .orElseThrow();
        method.maxStack++;
        for (int runs = random.nextInt(4); runs > 0; runs--) {
            outlineRun(method, random);
        }
        callSharedSubroutine(method, random);
        ClassWriter writer = new ClassWriter(0);
        node.accept(writer);
        return writer.toByteArray();
    }

    /** The instructions before which no object awaits its constructor: a jsr would lose it. */
    private static List<AbstractInsnNode> places(InsnList code) {
        List<AbstractInsnNode> places = new ArrayList<>();
        int waiting = 0;
        for (AbstractInsnNode node : code) {
            if (waiting == 0 && node.getOpcode() >= 0 && !storesReturnAddress(node)) {
                places.add(node);
            }
            if (node.getOpcode() == NEW) {
                waiting++;
            } else if (waiting > 0 && node instanceof MethodInsnNode call
                && call.name.equals("<init>")) {
                waiting--;
            }
        }
        return places;
    }

    private static boolean storesReturnAddress(AbstractInsnNode node) {
        return node.getOpcode() == ASTORE && node.getPrevious() instanceof LabelNode;
    }

    /** The subroutine stays in place, behind a goto, so that its handlers still apply. */
    private static void outlineRun(MethodNode method, Random random) {
        List<AbstractInsnNode> places = places(method.instructions);
        AbstractInsnNode first = places.get(random.nextInt(places.size())), end = first;
        AbstractInsnNode node = first;
        for (int left = random.nextInt(12);
             left > 0 && node.getNext() != null && node.getOpcode() >= 0 && node.getOpcode() != RET;
             left--) {
            node = node.getNext();
            end = places.contains(node) ? node : end;
        }
        LabelNode entry = new LabelNode(), after = new LabelNode();
        int slot = method.maxLocals++;
        insertBefore(method, first, new JumpInsnNode(JSR, entry), new JumpInsnNode(GOTO, after),
            entry, new VarInsnNode(ASTORE, slot));
        insertBefore(method, end, new VarInsnNode(RET, slot), after);
    }

    /** Like a finally block, it is called with different locals: after statements. */
    private static void callSharedSubroutine(MethodNode method, Random random) {
        LabelNode entry = new LabelNode();
        int slot = method.maxLocals++;
        for (AbstractInsnNode node : places(method.instructions)) {
            if (node.getOpcode() == RETURN || node.getOpcode() == IINC && random.nextBoolean()) {
                insertBefore(method, node, new JumpInsnNode(JSR, entry));
            }
        }
        method.instructions.insert(new JumpInsnNode(JSR, entry));
        method.instructions.add(entry);
        method.instructions.add(new VarInsnNode(ASTORE, slot));
        method.instructions.add(new VarInsnNode(RET, slot));
    }

    private static void insertBefore(
        MethodNode method, AbstractInsnNode place, AbstractInsnNode... nodes) {
        for (AbstractInsnNode node : nodes) {
            method.instructions.insertBefore(place, node);
        }
    }
}

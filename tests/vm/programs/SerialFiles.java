// Serialization through files: stream bytes, cycles, skipped constructors, records, enums and lambdas.
// test: core
import static kit.Kit.*;
import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.function.*;

public class SerialFiles {
    static class Plain { int made = 1; Plain() { show("plain constructor"); } }
    static class Node extends Plain implements Serializable {
        static final int[] INITIALISED = {1};
        final String name;
        transient int cache = 5;
        Node next;
        double[] weights = {-0.0, 1e-310};
        Node(String name) { this.name = name; made = 2; show("node constructor", name); }
    }
    record Range(int low, long high) implements Serializable { Range { show("range constructor", low, high); } }
    static class Bare implements Serializable { char letter; }

    public static void main(String[] args) throws Exception {
        Node a = new Node("a"), b = new Node("b");
        a.next = b;
        b.next = a;
        int offset = args.length + 3;
        try (var out = new ObjectOutputStream(new FileOutputStream("graph.bin"))) {
            out.writeObject(new Object[] {a, new Range(1, 2), Thread.State.NEW, (IntUnaryOperator & Serializable) n -> n + offset, int.class});
            attempt("not serializable", () -> new ObjectOutputStream(new ByteArrayOutputStream()).writeObject(new Object()));
        }
        show("default UIDs", ObjectStreamClass.lookup(Node.class).getSerialVersionUID(), ObjectStreamClass.lookup(Bare.class).getSerialVersionUID());
        try (var in = new ObjectInputStream(Files.newInputStream(Path.of("graph.bin")))) {
            Object[] read = (Object[]) in.readObject();
            Node n = (Node) read[0];
            show("read", n.name, n.next.name, n.next.next == n, n.cache, n.made, n.weights, read[1], read[2] == Thread.State.NEW,
                    ((IntUnaryOperator) read[3]).applyAsInt(4), read[4]);
            attempt("past the end", () -> in.readObject());
        }
        try (var file = new RandomAccessFile("data.bin", "rw")) {
            file.seek(10);
            file.writeLong(0x0102030405060708L);
            MappedByteBuffer map = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 24);
            map.putShort(1, (short) -2);
            file.seek(0);
            show("mapped", file.length(), map.getInt(11), file.readInt());
        }
        try {
            new FileInputStream("absent");
        } catch (FileNotFoundException e) {
            show("native frame", e.getMessage(), e.getStackTrace()[0], e.getStackTrace()[0].isNativeMethod());
        }
    }
}

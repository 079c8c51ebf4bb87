// Classes with names that are never used again come and go, and take their names with them.
// test: gc collects stress=5000 -Xmx64m -XX:MaxMetaspaceSize=24m
import static kit.Kit.*;

import java.io.*;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.file.*;
import java.util.function.Supplier;

public class ManyNames {
    /** Each copy has its own word in place of "Mould". */
    public record Mould(int countMould) implements Supplier<Object> {
        public Mould nextMould(Mould[] unused) {
            return new Mould(countMould + 1);
        }

        public Object get() {
            Supplier<Mould> next = () -> nextMould(new Mould[0]);
            return next.get().equals(this) ? 0 : 1;
        }
    }

    static class Loader extends ClassLoader {
        final byte[] bytes;

        Loader(byte[] bytes) {
            this.bytes = bytes;
        }

        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!name.startsWith("ManyNames$")) throw new ClassNotFoundException();
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    /** Lengthens every constant with the word in it. The outer class would not know the new name. */
    static byte[] renamed(byte[] file, String word) throws Exception {
        var in = new DataInputStream(new ByteArrayInputStream(file));
        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);
        out.write(in.readNBytes(8));
        int count = in.readUnsignedShort();
        out.writeShort(count);
        for (int i = 1, tag; i < count; i++) {
            out.write(tag = in.read());
            if (tag == 1) out.writeUTF(in.readUTF().replace("Mould", word).replace("InnerClasses", "Ignored"));
            else out.write(in.readNBytes(tag == 15 ? 3 : tag == 7 || tag == 8 || tag == 16 ? 2 : 4));
        }
        in.transferTo(out);
        return bytes.toByteArray();
    }

    public static void main(String[] args) throws Exception {
        byte[] file = ManyNames.class.getResourceAsStream("ManyNames$Mould.class").readAllBytes();
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 40, sum = 0;
        for (int i = 0; i < rounds; i++) {
            String word = "W" + i + "x".repeat(10_000);
            Loader loader = new Loader(renamed(file, word));
            Class<?> cls = Class.forName("ManyNames$" + word, true, loader);
            sum += (Integer) ((Supplier<?>) cls.getConstructor(int.class).newInstance(i)).get();
            for (Method method : cls.getDeclaredMethods()) sum += method.getName().length();
            sum += cls.getRecordComponents()[0].getAccessor().getName().length();
            try {
                MethodHandles.publicLookup().findVirtual(cls, "no" + word, MethodType.methodType(cls));
            } catch (ReflectiveOperationException expected) {
                sum++;
            }
        }
        show("sum", sum);
        Files.readAllLines(Path.of("/proc/self/status")).stream().filter(line -> line.startsWith("VmHWM")).forEach(System.err::println);
    }
}

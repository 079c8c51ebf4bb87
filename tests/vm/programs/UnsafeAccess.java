// Each family of Unsafe's accesses, on and off the heap, and the buffers that are built on them.
// test: core stress=1000 --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import java.lang.reflect.*;
import java.nio.*;
import java.util.*;

public class UnsafeAccess {
    static final Class<?> UNSAFE = load("jdk.internal.misc.Unsafe");
    static Object unsafe;
    static long counter = 5;
    int number = 3;

    static Class<?> load(String name) {
        try {
            return Class.forName(name);
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    static void show(Object... values) { System.out.println(Arrays.deepToString(values)); }

    // The class is not exported to the compiler, so every call is reflective.
    static Object call(String name, Object... args) throws Exception {
        for (Method method : UNSAFE.getMethods()) {
            if (!method.getName().equals(name) || method.getParameterCount() != args.length) continue;
            try {
                return method.invoke(unsafe, args);
            } catch (InvocationTargetException e) {
                return e.getCause().getClass();
            }
        }
        throw new NoSuchMethodException(name);
    }

    static long offset(Object array, int index) throws Exception {
        return (int) call("arrayBaseOffset", array.getClass())
                + index * (int) call("arrayIndexScale", array.getClass());
    }

    // Runs every access that takes a holder and an offset, each on the same three elements.
    static void sweep(String type, Object array, Object held, Object other) throws Exception {
        Method[] methods = UNSAFE.getMethods();
        Arrays.sort(methods, Comparator.comparing(Method::toString));
        for (Method method : methods) {
            Class<?>[] types = method.getParameterTypes();
            String name = method.getName();
            if (!name.contains(type) || types.length < 2 || types[0] != Object.class) continue;
            for (boolean variant : new boolean[] {false, true}) {
                for (int i = 0; i < 3; i++) Array.set(array, i, held);
                Object[] args = {array, offset(array, 1), variant ? held : other, other};
                args = Arrays.copyOf(args, types.length);
                if (name.endsWith("Unaligned") && types[types.length - 1] == boolean.class) {
                    args[types.length - 1] = variant;
                }
                show(name, method.invoke(unsafe, args), array);
            }
        }
    }

    static void memory() throws Exception {
        long address = (long) call("reallocateMemory", call("allocateMemory", 4L), 32L);
        byte[] bytes = new byte[16];
        long base = offset(bytes, 0);
        call("setMemory", address, 32L, (byte) -2);
        call("putLongUnaligned", null, address + 3, 0x0102030405060708L);
        call("copyMemory", null, address, bytes, base, 16L);
        show(bytes, call("getInt", address + 4), call("getBoolean", null, address));
        for (long width : new long[] {2, 4, 8}) {
            call("copySwapMemory", null, address, bytes, base, 16L, width);
            show(bytes);
        }
        call("freeMemory", address);
        show(call("allocateMemory", Long.MAX_VALUE >> 1));
    }

    static void objects() throws Exception {
        Field field = UnsafeAccess.class.getDeclaredField("counter");
        call("getAndAddLong", call("staticFieldBase", field), call("staticFieldOffset", field), 2L);
        Object blank = call("allocateInstance", UnsafeAccess.class);
        Object offset = call("objectFieldOffset", UnsafeAccess.class, "number");
        show(counter, call("getInt", blank, offset), call("getInt", new UnsafeAccess(), offset));
        show(call("objectFieldOffset", field), call("objectFieldOffset", Object.class, "absent"));
        for (Class<?> c : new Class<?>[] {Number.class, List.class, int.class, int[].class, Class.class}) {
            show(c, call("allocateInstance", c));
        }
        show(Array.getLength(call("allocateUninitializedArray", int.class, 3)),
                call("allocateUninitializedArray", int.class, -1),
                call("allocateUninitializedArray", String.class, 1),
                call("throwException", new java.io.IOException()));
    }

    static void buffers(ByteBuffer buffer) {
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            buffer.clear().order(order).put((byte) -1).putShort((short) -300).putChar('\ufedc')
                    .putInt(-70000).putLong(-5L << 33).putFloat(1.5f).putDouble(-2.5).flip();
            show(buffer.get(2), buffer.get(), buffer.getShort(), (int) buffer.getChar(), buffer.getInt(),
                    buffer.getLong(), buffer.getFloat(), buffer.getDouble());
        }
    }

    public static void main(String[] args) throws Exception {
        unsafe = call("getUnsafe");
        sweep("Boolean", new boolean[3], true, false);
        sweep("Byte", new byte[3], (byte) -3, (byte) 100);
        sweep("Short", new short[3], (short) -300, (short) 0x1280);
        sweep("Char", new char[3], '\u80fc', 'a');
        sweep("Int", new int[3], -70000, 0x12345680);
        sweep("Long", new long[3], -5L << 33, 0x123456789abcdef0L);
        sweep("Float", new float[3], -1.5f, 0.25f);
        sweep("Double", new double[3], -1.5e100, 0.25);
        sweep("Reference", new String[3], "held", "other");
        memory();
        objects();
        buffers(ByteBuffer.allocate(32));
        buffers(ByteBuffer.allocateDirect(32));
    }
}

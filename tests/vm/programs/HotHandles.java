// Method handles, var handles and Unsafe in hot code: mixed with plain accesses, then failing.
// test: jit stress=2000 -XX:-OmitStackTraceInFastThrow
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;
import static kit.Kit.*;
import java.lang.invoke.*;
import java.lang.reflect.Field;
import java.nio.ByteOrder;
import sun.misc.Unsafe;

public class HotHandles {
    static final int TRIPS = 15_000;

    static class Cell {
        int small;
        long large;
        byte tiny;
        Object held;
        int twice(int n) { return 2 * n + small; }
    }

    static class OddCell extends Cell { int twice(int n) { return -n; } }

    static int counter;
    static double wide(int a, long b, float c, double d, Object e, byte f, long g, double h, int i) { return a + b + c + d + f + g * h - i; }
    static int divide(int a, int b) { return a / b; }
    static boolean isEven(int n) { return n % 2 == 0; }

    static final MethodHandle VIRTUAL, MAKE, WIDE, BOXING, CAUGHT, CHOSEN, SPREAD;
    static final VarHandle SMALL, LARGE, TINY, HELD, COUNTER;
    static final VarHandle INTS = arrayElementVarHandle(int[].class), OBJECTS = arrayElementVarHandle(Object[].class);
    static final VarHandle LONG_VIEW = byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    static final Unsafe UNSAFE;
    static final long SMALL_AT, LARGE_AT, HELD_AT, BYTES_AT = Unsafe.ARRAY_BYTE_BASE_OFFSET;

    static {
        try {
            Lookup lookup = lookup();
            MethodHandle divide = lookup.findStatic(HotHandles.class, "divide", methodType(int.class, int.class, int.class));
            VIRTUAL = lookup.findVirtual(Cell.class, "twice", methodType(int.class, int.class));
            MAKE = lookup.findConstructor(Cell.class, methodType(void.class));
            WIDE = insertArguments(lookup.findStatic(HotHandles.class, "wide", MethodType.fromMethodDescriptorString(
                    "(IJFDLjava/lang/Object;BJDI)D", null)), 2, 1.5f, 2.5, "bound", (byte) -3);
            BOXING = divide.asType(methodType(Object.class, Object.class, Integer.class));
            CAUGHT = catchException(divide, ArithmeticException.class, dropArguments(constant(int.class, -7), 0, Exception.class));
            CHOSEN = guardWithTest(lookup.findStatic(HotHandles.class, "isEven", methodType(boolean.class, int.class)),
                    divide, permuteArguments(divide, divide.type(), 1, 0));
            SPREAD = divide.asSpreader(int[].class, 2);
            SMALL = lookup.findVarHandle(Cell.class, "small", int.class);
            LARGE = lookup.findVarHandle(Cell.class, "large", long.class);
            TINY = lookup.findVarHandle(Cell.class, "tiny", byte.class);
            HELD = lookup.findVarHandle(Cell.class, "held", Object.class);
            COUNTER = lookup.findStaticVarHandle(HotHandles.class, "counter", int.class);
            Field unsafe = Unsafe.class.getDeclaredField("theUnsafe");
            unsafe.setAccessible(true);
            UNSAFE = (Unsafe) unsafe.get(null);
            SMALL_AT = UNSAFE.objectFieldOffset(Cell.class.getDeclaredField("small"));
            LARGE_AT = UNSAFE.objectFieldOffset(Cell.class.getDeclaredField("large"));
            HELD_AT = UNSAFE.objectFieldOffset(Cell.class.getDeclaredField("held"));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    interface Step { long of(int n) throws Throwable; }

    /** Then tries -1, on which a step takes a path that it has not taken before. */
    static void heat(String name, Step step) throws Throwable {
        long sum = 0;
        for (int i = 0; i < TRIPS; i++) sum = sum * 31 + step.of(i);
        show(name, sum);
        attempt(name + " at -1", () -> step.of(-1));
    }

    static void methodHandles(Cell cell) throws Throwable {
        heat("virtual", n -> (int) VIRTUAL.invokeExact((Cell) (n < 0 ? new OddCell() : cell), n));
        heat("null receiver", n -> (int) VIRTUAL.invokeExact((Cell) (n < 0 ? null : (Cell) MAKE.invokeExact()), n));
        heat("many arguments", n -> (long) (double) WIDE.invokeExact(n, 1L << 40, (long) n, 0.25, -n));
        heat("boxing", n -> (Integer) (Object) BOXING.invokeExact(n < 0 ? "text" : (Object) n, (Integer) 3));
        heat("caught", n -> (int) CAUGHT.invokeExact(1000, n + 1));
        heat("guard", n -> (int) CHOSEN.invokeExact(n + 2, n + 1) + (int) CHOSEN.invokeExact(n + 1, 7 * n + 7));
        heat("spread", n -> (int) SPREAD.invokeExact((int[]) (n < 0 ? new int[3] : new int[] {n, 5})));
        heat("inexact", n -> (long) CAUGHT.invoke((short) n, (Object) (n < 0 ? null : 9)));
        MethodHandle[] varying = {CAUGHT, CHOSEN, VIRTUAL};
        heat("not constant", n -> (int) varying[n < 0 ? 2 : n & 1].invokeExact(n + 1, 3));
    }

    static void varHandles(Cell cell) throws Throwable {
        heat("field", n -> {
            cell.small = n;
            int old = (int) SMALL.getAndAdd((Cell) (n < 0 ? null : cell), 5);
            SMALL.compareAndSet(cell, n + 5 + (n & 1), 9);
            LARGE.setRelease(cell, cell.large + cell.small);
            return old + cell.large + (byte) TINY.getAndBitwiseXor(cell, (byte) n) + cell.tiny;
        });
        heat("static", n -> counter++ + (int) COUNTER.compareAndExchange(2 * n + 1, 2 * n + 2) + counter);
        heat("new object", n -> {
            Cell local = new Cell();
            SMALL.setVolatile(local, n);
            HELD.compareAndSet(local, (Object) null, (Object) cell);
            return local.small + (local.held == cell ? 1 : 0);
        });
        int[] ints = new int[8];
        heat("element", n -> (ints[n & 7] = n) + (int) INTS.getAndSet(ints, n % 8, 3) + ints[n & 7]);
        Object[] cells = new Cell[1];
        heat("store check", n -> (Object) OBJECTS.getAndSet(cells, 0, n < 0 ? "text" : new Cell()) == cells[0] ? 1 : 2);
        byte[] bytes = new byte[24];
        heat("view", n -> {
            bytes[9] = (byte) n;
            LONG_VIEW.set(bytes, n < 0 ? 17 : n % 17, (long) LONG_VIEW.get(bytes, 3) * 31 + n);
            return bytes[9] + bytes[16];
        });
    }

    static void unsafe(Cell cell) throws Throwable {
        heat("unsafe field", n -> {
            cell.small = n;
            cell.large = -n;
            UNSAFE.putInt(cell, n % 3 == 0 ? SMALL_AT : LARGE_AT + 4, UNSAFE.getInt(cell, SMALL_AT) + 1);
            return cell.small + cell.large + UNSAFE.getAndAddLong(cell, LARGE_AT, 3) + cell.large;
        });
        heat("part of a new object's field", n -> {
            Cell local = new Cell();
            local.large = n * 0x100000001L;
            UNSAFE.putShort(local, LARGE_AT + 2, (short) ~n);
            return local.large + UNSAFE.getByte(local, LARGE_AT + 4) + (long) UNSAFE.getFloat(local, SMALL_AT);
        });
        byte[] bytes = new byte[16];
        long memory = UNSAFE.allocateMemory(16);
        UNSAFE.setMemory(memory, 16, (byte) 1);
        heat("on and off the heap", n -> {
            bytes[5] = (byte) n;
            UNSAFE.putLong(n % 2 == 0 ? bytes : null, (n % 2 == 0 ? BYTES_AT : memory) + (n & 7), n * 0x0101010101L);
            return bytes[5] + UNSAFE.getLong(memory + 3) + UNSAFE.getChar(bytes, BYTES_AT + 7);
        });
        UNSAFE.freeMemory(memory);
        System.gc();
        heat("young objects in an old one", n -> {
            int[] old = (int[]) cell.held;
            if (n % 3 == 0) UNSAFE.putObject(cell, HELD_AT, new int[] {n});
            else if (n % 3 == 1) UNSAFE.compareAndSwapObject(cell, HELD_AT, old, new int[] {-n});
            else HELD.setOpaque(cell, (Object) new int[] {n * n});
            sink = new byte[1000];
            return (old == null ? 0 : old[0]) + ((int[]) cell.held)[0];
        });
    }

    public static void main(String[] args) throws Throwable {
        methodHandles(new Cell());
        varHandles(new Cell());
        unsafe(new Cell());
    }
}

// arraycopy, clone, hashCode and the methods of Arrays, with overlaps, bad ranges and bad types.
// test: core stress=500 -XX:-OmitStackTraceInFastThrow
import static kit.Kit.*;
import java.lang.reflect.Array;
import java.util.*;
import kit.*;

public class ArrayIntrinsics {
    static final List<Class<?>> PRIMITIVES = List.of(boolean.class, byte.class, char.class,
            short.class, int.class, long.class, float.class, double.class);
    static final int[] POSITIONS = {0, 1, 3, 9, 10, -1, Integer.MAX_VALUE, Integer.MIN_VALUE};

    static class Plain { Object self() throws Exception { return clone(); } }

    static class Mixed extends Plain implements Cloneable {
        byte small = -3;
        long large = Long.MIN_VALUE + 1;
        String text = "kept";
    }

    static Object element(Class<?> type, int n) {
        if (type == boolean.class) return n % 3 == 0;
        if (type == char.class) return (char) -n;
        return type.isPrimitive() ? (Object) (byte) (n * 37) : (Object) ("#" + n);
    }

    /** Counts up, but for a different element at {@code odd}. */
    static Object array(Class<?> type, int length, int odd) {
        Object array = Array.newInstance(type, length);
        for (int i = 0; i < length; i++) Array.set(array, i, element(type, i == odd ? 99 : i));
        return array;
    }

    static void copy(Object from, int at, Object to, int into, int length) {
        try {
            System.arraycopy(from, at, to, into, length);
        } catch (RuntimeException e) {
            Checksum.add(e);
        }
        Checksum.add(to);
    }

    static void copyRanges(Class<?> type) {
        for (int at : POSITIONS) {
            for (int into : POSITIONS) {
                for (int length : POSITIONS) {
                    Object both = array(type, 9, -1);
                    copy(both, at, array(type, 10, 0), into, length);
                    copy(both, at, both, into, length);
                }
            }
        }
        for (int shift = -9; shift <= 9; shift++) {
            for (int length = 0; length < 40; length += 3) {
                Object both = array(type, 60, -1);
                copy(both, 10, both, 10 + shift, length);
            }
        }
        Checksum.report("arraycopy " + type);
    }

    static Object[] oddOnes() {
        return new Object[] {null, "text", new int[3], new long[3], new byte[3], new boolean[3],
            new Object[] {"a", 2, "c"}, new String[] {"a", null, "c"}, new Integer[] {null, 2, 3},
            new Comparable<?>[] {1, "b", 3}, new int[3][1], new Cloneable[3]};
    }

    static void copyTypes() {
        for (Object from : oddOnes()) {
            for (int length : new int[] {0, 3, 4}) {
                for (Object to : oddOnes()) {
                    explain("arraycopy", () -> System.arraycopy(from, 0, to, 0, length));
                    Checksum.add(to);
                }
            }
        }
        Checksum.report("partial copies");
    }

    static void sweepArrays() throws Exception {
        Sweep sweep = new Sweep(400);
        for (Class<?> type : PRIMITIVES) {
            sweep.withEach(type, element(type, 3), element(type, 7));
            sweep.withEach(type.arrayType(), null, array(type, 0, -1), array(type, 1, -1),
                    array(type, 7, 6), array(type, 8, -1), array(type, 9, 8), array(type, 33, -1),
                    array(type, 33, 0), array(type, 33, 15), array(type, 33, 32));
        }
        sweep.withEach(int.class, 0, 0, 0, 1, 1, 7, 8, 9, 16, 33, 33, 34, -1)
                .withEach(Object.class, null, "text", 7)
                .withEach(Class.class, Object[].class, String[].class, Integer[].class)
                .withEach(Object[].class, null, new Object[0], new Object[] {"a", 2},
                        array(String.class, 9, -1), array(Object.class, 33, 8))
                .run(Arrays.class, "equals|mismatch|hashCode|fill|copyOf.*|compare.*");
        float nan = Float.intBitsToFloat(0x7fc00001);
        show("NaN and zero", Arrays.equals(new float[] {1, nan, 2}, new float[] {1, Float.NaN, 2}),
                Arrays.mismatch(new double[] {1, 0.0}, new double[] {1, -0.0}));
    }

    static void cloneObjects() throws Exception {
        Mixed original = new Mixed();
        int hash = original.hashCode();
        synchronized (original) {
            Mixed copy = (Mixed) original.self();
            show("clone", copy.small, copy.large, copy.text, Thread.holdsLock(copy));
        }
        int sameHashes = 0;
        for (int i = 0; i < 10; i++) if (original.self().hashCode() == hash) sameHashes++;
        System.gc();
        show("hashes", sameHashes < 2, original.hashCode() == hash,
                System.identityHashCode(original) == hash, System.identityHashCode(null));
        explain("not cloneable", () -> new Plain().self());
        show("arrays", new byte[] {1, 2, 3}.clone(), new long[0].clone(),
                new String[][] {{"a"}}.clone(), ((Object[]) new String[1]).clone().getClass());
        explain("null array", () -> ((int[]) null).clone());
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> type : PRIMITIVES) copyRanges(type);
        copyRanges(String.class);
        copyTypes();
        sweepArrays();
        cloneObjects();
    }
}

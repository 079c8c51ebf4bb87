import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Where new objects go after a collection has freed every other old one. */
public class Holes {
    static final Object[] probe = new Object[1];
    static Object unsafe;
    static Method getInt;

    /** In modvm an array's elements start at byte 16, and a reference is an address divided by 8. */
    static long address(Object object) throws Exception {
        probe[0] = object;
        return Integer.toUnsignedLong((int) getInt.invoke(unsafe, probe, 16L)) * 8;
    }

    public static void main(String[] args) throws Exception {
        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = field.get(null);
        getInt = field.getType().getMethod("getInt", Object.class, long.class);

        byte[][] blocks = new byte[2000][];
        for (int i = 0; i < blocks.length; i++)
            blocks[i] = new byte[1008]; // 1,024 bytes with the header
        for (int i = 0; i < blocks.length; i += 2)
            blocks[i] = null;
        long before = address(blocks[1001]);
        System.gc();
        System.out.println("a survivor moved: " + (address(blocks[1001]) != before));

        long[] steps = new long[blocks.length / 2 - 1];
        for (int i = 0; i < blocks.length; i += 2)
            blocks[i] = new byte[1008];
        for (int i = 0; i < steps.length; i++)
            steps[i] = Math.abs(address(blocks[2 * i + 2]) - address(blocks[2 * i]));
        java.util.Arrays.sort(steps);
        System.out.println("the usual step between new objects: " + steps[steps.length / 2]);
    }
}

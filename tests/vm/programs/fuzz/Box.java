package fuzz;

import java.util.Arrays;

/** What random code works on: it uses every public field, and every method with a $ in its name. */
public class Box implements Face {
    public static class Heir extends Box {
        public Heir(int i, long j, Object object) { super(i, j, object); }
        @Override public int $tag() { return -i; }
        @Override public long $getJ() { return j + 1; }
        @Override public void $setObject(Object value) { shared = value; }
    }

    public static final int LENGTH = 8;
    private static final int CALLS_PER_COLLECTION = 8;
    private static int serials, collectCalls;

    public static boolean sharedZ;
    public static byte sharedB;
    public static char sharedC;
    public static short sharedS;
    public static int sharedI;
    public static volatile long sharedJ;
    public static float sharedF;
    public static double sharedD;
    public static Object shared;
    public static Box sharedBox = new Box();

    private final int serial = ++serials;
    public boolean z;
    public byte b;
    public char c;
    public short s;
    public int i = serial;
    public long j = -serial;
    public float f = 1.5f;
    public double d = -2.25;
    public volatile int volatileI;
    public volatile double volatileD;
    public volatile Object volatileObject;
    public Object object = "field";
    public Box next = this;
    public int[] ints = new int[LENGTH];

    public Box() {}

    public Box(int i, long j, Object object) {
        this.i = i;
        this.j = j;
        this.object = object;
    }

    @Override public int $tag() { return serial; }
    public final boolean $getZ() { return z; }
    public byte $getB() { return b; }
    public char $getC() { return c; }
    public final short $getS() { return s; }
    public long $getJ() { return j; }
    public final float $getF() { return f; }
    public double $getD() { return d; }
    public final Box $getNext() { return next; }
    public Object $getObject() { return object; }
    public void $setB(byte value) { b = value; }
    public final void $setI(int value) { i = value; }
    public void $setD(double value) { d = value; }
    public void $setObject(Object value) { object = value; }
    public void $nothing(int ignored, long alsoIgnored) {}
    public Box $self() { return this; }
    public int $seven() { return 7; }
    public synchronized int $count() { return ++i; }
    public static int $getSharedI() { return sharedI; }
    public static long $second(int first, long second) { return second; }
    public static int $tagOf(Box box) { return box.serial; }

    /** Moves every object, on some calls. */
    public static void collect() {
        if (++collectCalls % CALLS_PER_COLLECTION == 0) System.gc();
    }

    /** Tells objects apart by their state, never by their identity. */
    public static int digest(Object value) {
        if (value instanceof Object[] array) {
            int sum = 1;
            for (Object element : array) {
                sum = 31 * sum + (element instanceof Object[] ? 1 : digest(element));
            }
            return sum;
        }
        if (value instanceof Box box) {
            return Arrays.hashCode(new long[] {box.serial, box.z ? 1 : 0, box.b, box.c, box.s,
                box.i, box.j, Float.hashCode(box.f), Double.hashCode(box.d), box.volatileI});
        }
        if (value instanceof Throwable thrown) return digestThrown(thrown);
        return Arrays.deepHashCode(new Object[] {value});
    }

    /** Every random instruction has a line of its own, so this checks which one threw. */
    private static int digestThrown(Throwable thrown) {
        boolean isPlain = !(thrown instanceof NullPointerException
                || thrown instanceof ClassCastException);
        int sum = (isPlain ? thrown.toString() : thrown.getClass().getName()).hashCode();
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getClassName().startsWith("jdk.internal.reflect")) break;
            sum = 31 * sum + frame.getLineNumber();
        }
        return sum;
    }
}

// Crashes the process, from the main thread or from another.
import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class Crash {
    static native void inNative(String how);

    static void crash(String how) {
        if (!how.equals("unsafe")) {
            inNative(how);
            return;
        }
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            ((Unsafe) field.get(null)).putInt(8, 1);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) {
        System.loadLibrary("crash");
        if (args.length > 1) {
            new Thread(() -> crash(args[0]), args[1]).start();
        } else {
            crash(args[0]);
        }
    }
}

/** Runs out of stack and of heap in native frames, and in the calls that they make. */
public class Exhaustion {
    /** Calls back {@code again} with a large frame of its own. */
    static native int descend(int depth);

    /** Makes objects in the given way, and keeps them by local references, until that fails. */
    static native Throwable hoard(int way);

    static synchronized int again(int depth) { return descend(depth + 1); }
    static Object make() { return new long[500]; }

    static void overflow() {
        try {
            descend(0);
        } catch (StackOverflowError e) {
            System.out.println("overflow; lock held: " + Thread.holdsLock(Exhaustion.class));
        }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("natives");
        overflow();
        Thread[] threads = new Thread[3];
        for (int i = 0; i < threads.length; i++) (threads[i] = new Thread(null, Exhaustion::overflow, "", 150_000 << i)).start();
        for (Thread thread : threads) thread.join();
        for (int way = 0; way < 6; way++) System.out.println(way + " " + hoard(way).getClass() + " " + (make() != null));
    }
}

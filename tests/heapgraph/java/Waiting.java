import java.io.IOException;

/** Lets a test dump the heap. */
final class Waiting {
    /** Says "ready", and waits for a line. False when the input ends instead. */
    static boolean pause() throws IOException {
        System.out.println("ready");
        return System.in.read() >= 0;
    }
}

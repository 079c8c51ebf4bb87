/** Two classes that share a private field through their host. */
public class Nest {
    static class Owner { private static int secret; }
    static class Guest { static int peek() { return Owner.secret; } }
}

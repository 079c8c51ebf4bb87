// Calls each part of natives.c, which reports what the JNI functions do.
import java.io.*;
import java.lang.reflect.*;
import java.nio.*;

public class Natives {
    static class Base {
        static int inherited = 5;
        boolean z; byte b; char c; short s; int i; volatile long j; float f; double d; Object l;
        static boolean sz; static byte sb; static char sc; static short ss; static int si;
        static long sj; static float sf; static double sd; static Object sl;

        Base() {}
        Base(int i, double d, String l) { this.i = i; this.d = d; this.l = l; }
        Base(String problem) { throw new IllegalStateException(problem); }
        boolean z(boolean x) { return x; }
        byte b(byte x) { return x; }
        char c(char x) { return x; }
        short s(short x) { return x; }
        int i(int x) { return x; }
        long j(long x) { return x; }
        float f(float x) { return x; }
        double d(double x) { return x; }
        Object l(Object x) { return "base " + x; }
        void v(long j, float f, Object l) { show("base", j, f, l); }
        static boolean sz(boolean x) { return !x; }
        static byte sb(byte x) { return (byte) (x - 1); }
        static char sc(char x) { return (char) (x - 1); }
        static short ss(short x) { return (short) (x - 1); }
        static int si(int x) { return x - 1; }
        static long sj(long x) { return x - 1; }
        static float sf(float x) { return x - 1; }
        static double sd(double x) { return x - 1; }
        static Object sl(Object x) { return "static " + x; }
        static void sv(long j, float f, Object l) { show("static", j, f, l); }
        @Override public String toString() { return line(z, b, (int) c, s, i, j, f, d, l); }
    }

    static class Derived extends Base implements Greeter {
        @Override boolean z(boolean x) { return !x; }
        @Override byte b(byte x) { return (byte) (x + 1); }
        @Override char c(char x) { return (char) (x + 1); }
        @Override short s(short x) { return (short) (x + 1); }
        @Override int i(int x) { return x + 1; }
        @Override long j(long x) { return x + 1; }
        @Override float f(float x) { return x + 1; }
        @Override double d(double x) { return x + 1; }
        @Override Object l(Object x) { return "derived " + x; }
        @Override void v(long j, float f, Object l) { show("derived", j, f, l); }
    }

    interface Greeter { default String greet() { return "hello"; } }
    static class Lazy { static { show("Lazy is initialised"); } }
    static class Defined { @Override public String toString() { return "defined"; } }

    static String line(Object... values) {
        StringBuilder text = new StringBuilder();
        for (Object value : values) text.append(text.isEmpty() ? "" : " ").append(value);
        return text.toString();
    }

    static void show(Object... values) { System.out.println(line(values)); }

    static void attempt(String what, Runnable action) {
        try {
            action.run();
            show(what, "returns");
        } catch (Throwable e) {
            show(what, "throws", e);
        }
    }

    static int descend(int depth) { return depth == 0 ? 0 : 1 + recurse(depth - 1); }

    static native void calls(Base derived);
    static native void fields(Base derived);
    static native void arrays();
    static native void strings();
    static native void classes(byte[] definedFile, ClassLoader loader, Method method, Field field);
    static native void references();
    static native void exceptions();
    static native void monitors(Object lock);
    static native ByteBuffer buffers(ByteBuffer direct, ByteBuffer heap);
    static native void threads();
    static native void raise(String message);
    static native int recurse(int depth);
    static native void register(boolean on);
    static native int registered(int x);
    static native void unbound(int[] x);
    static native long churn(int rounds);
    static native boolean fillWhileCritical(int[] array);

    static native int overloaded(int x);
    static native int overloaded(String[] x);
    static native int odd_name$é();
    static native boolean truthy();
    static native byte narrow(int x);
    static native float mix(byte b, float f, char c, double d, short s, boolean z);
    static native double many(int a, double b, long c, float d, byte e, double f, short g, float h,
            char i, double j, boolean k, float l, String m, double n, long o, double p, float q);
    synchronized native boolean holdsOwnLock();

    static void signatures() {
        show(overloaded(1), overloaded(new String[3]), odd_name$é(), truthy(), narrow(0x1ff));
        show(mix((byte) -1, 0.5f, '\uffff', 0.25, (short) -2, true));
        show(many(-1, 2, 3L << 40, 4, (byte) -5, 6, (short) -7, 8, '\ufff9', 10, true, 12, "13",
                14, -15, 16, 17));
        show(new Natives().holdsOwnLock(), recurse(50));
        attempt("unbound", () -> unbound(null));
        attempt("not yet registered", () -> registered(1));
        register(true);
        show(registered(20));
        register(false);
        attempt("unregistered", () -> registered(1));
    }

    // No collection may move the array while native code writes through its pointer.
    static void criticalSections() throws InterruptedException {
        Thread collector = new Thread(() -> { for (int i = 0; i < 5; i++) System.gc(); });
        boolean intact = true;
        collector.start();
        do {
            int[] array = new int[1000];
            intact &= fillWhileCritical(array) && array[0] == 1 && array[999] == 1000;
        } while (collector.isAlive());
        show("critical sections", intact);
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("natives");
        if (args.length > 0) {
            show(churn(Integer.parseInt(args[0])));
            return;
        }
        signatures();
        calls(new Derived());
        fields(new Derived());
        show(Base.sz, Base.sb, (int) Base.sc, Base.ss, Base.si, Base.sj, Base.sf, Base.sd, Base.sl);
        arrays();
        strings();
        try (InputStream in = Natives.class.getResourceAsStream("Natives$Defined.class")) {
            classes(in.readAllBytes(), new ClassLoader(null) {},
                    Base.class.getDeclaredMethod("si", int.class), Base.class.getDeclaredField("si"));
        }
        references();
        exceptions();
        attempt("raise", () -> raise("caf\u00e9"));
        monitors(new Object());
        ByteBuffer made = buffers(ByteBuffer.allocateDirect(9).put(3, (byte) 7), ByteBuffer.allocate(9));
        show(made, made.get(1));
        threads();
        criticalSections();
    }
}

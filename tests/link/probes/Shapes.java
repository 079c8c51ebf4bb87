import java.lang.reflect.*;

/** Classes for the views, and a main that prints what the running VM makes of them. */
public class Shapes {
    static int note(String name) { System.out.println(name); return 0; }

    interface Plain { int X = note("Shapes$Plain"); void plain(); }
    interface Upper { int X = note("Shapes$Upper"); default String who() { return "Shapes$Upper"; } }
    interface Lower extends Plain, Upper { int X = note("Shapes$Lower"); default String who() { return "Shapes$Lower"; } }
    interface Side { int X = note("Shapes$Side"); default void side() {} }
    abstract static class Base implements Side { static { note("Shapes$Base"); } byte flag; Object link; abstract void hole(); void kept() {} }
    static class Derived extends Base implements Upper, Lower {
        static { note("Shapes$Derived"); }
        static long total;
        static String label;
        long wide;
        short half;
        byte small;
        int[] array;
        void hole() {}
        public void plain() {}
    }
    static class Loader extends ClassLoader { byte own; long more; }

    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            new Derived();
            return;
        }
        Field access = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        access.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) access.get(null);
        for (Field field : Class.forName(args[0], false, Shapes.class.getClassLoader()).getDeclaredFields()) {
            boolean isStatic = Modifier.isStatic(field.getModifiers());
            System.out.println(field.getName() + " " + (isStatic ? unsafe.staticFieldOffset(field) : unsafe.objectFieldOffset(field)));
        }
    }
}

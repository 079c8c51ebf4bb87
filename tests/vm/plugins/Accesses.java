import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;
import sun.misc.Unsafe;

/** Every way to load and store a reference, each between two collections. */
public class Accesses implements Cloneable {
    static final Unsafe UNSAFE = unsafe();
    static final long FIRST = Unsafe.ARRAY_OBJECT_BASE_OFFSET;
    static Object shared = "shared";
    static volatile Object volatileShared = "volatile shared";
    Object field = "field";
    volatile Object volatileField = "volatile field";

    static native Object throughJni(Accesses holder, Object[] array);

    Object get() { return field; }
    void set(Object value) { field = value; }

    static Unsafe unsafe() {
        try {
            Field instance = Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            return (Unsafe) instance.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** Runs three times, since an engine rewrites an instruction after it has first run it. */
    static void check(String label, Callable<Object> access) throws Exception {
        for (int i = 0; i < 3; i++) {
            System.gc();
            Object result = access.call();
            System.gc();
            System.out.println(label + " " + Arrays.deepToString(new Object[] {result}));
        }
    }

    public static void main(String[] args) throws Exception {
        System.load(args[0]);
        Accesses holder = new Accesses();
        Object[] array = {"a", "b", "c", "d"};
        Field field = Accesses.class.getDeclaredField("field");
        long offset = UNSAFE.objectFieldOffset(field);
        VarHandle handle = MethodHandles.lookup().unreflectVarHandle(field);
        MethodHandle setter = MethodHandles.lookup().unreflectSetter(field);

        check("field", () -> holder.field += "+");
        check("volatile field", () -> holder.volatileField += "+");
        check("static", () -> shared += "+");
        check("volatile static", () -> volatileShared += "+");
        check("element", () -> array[1] += "+");
        check("null", () -> array[3] = array[3] == null ? "d" : null);
        check("accessors", () -> { holder.set(holder.get() + "+"); return holder.get(); });
        check("multianewarray", () -> new int[2][2][1]);
        check("clone", () -> ((Accesses) holder.clone()).field);
        check("array clone", () -> array.clone());
        check("copyOf", () -> Arrays.copyOf(array, 5));
        check("checked copy", () -> Arrays.copyOfRange(array, 1, 3, String[].class));
        check("fill", () -> { Arrays.fill(array, 2, 3, array[2] + "+"); return array; });
        check("overlap", () -> { System.arraycopy(array, 1, array, 0, 2); return array; });
        check("failing copy", () -> {
            String[] target = new String[2];
            try {
                System.arraycopy(new Object[] {array[0], 1}, 0, target, 0, 2);
            } catch (ArrayStoreException e) {
                return target;
            }
            return null;
        });
        check("Unsafe", () -> {
            UNSAFE.putObject(holder, offset, UNSAFE.getObject(array, FIRST) + "u");
            UNSAFE.putObjectVolatile(array, FIRST + 4, UNSAFE.getObjectVolatile(array, FIRST + 8));
            UNSAFE.putOrderedObject(array, FIRST + 12, holder.field);
            return array;
        });
        check("exchange", () -> UNSAFE.getAndSetObject(holder, offset, array[0] + "x"));
        check("failed swap", () -> UNSAFE.compareAndSwapObject(holder, offset, null, "never"));
        check("swap", () -> UNSAFE.compareAndSwapObject(array, FIRST, array[0], "swapped"));
        check("VarHandle", () -> handle.getAndSet(holder, array[1] + "v"));
        check("MethodHandle", () -> {
            MethodHandleProxies.asInterfaceInstance(Runnable.class,
                    MethodHandles.insertArguments(setter, 0, holder, holder.field + "m")).run();
            return holder.field;
        });
        check("Field", () -> { field.set(holder, field.get(holder) + "f"); return holder.field; });
        check("Array", () -> { Array.set(array, 2, Array.get(array, 2) + "r"); return array; });
        check("JNI", () -> List.of(Arrays.asList((Object[]) throughJni(holder, array)),
                holder.field, shared, array[0]));
        check("weak", () -> {
            WeakReference<Object> weak = new WeakReference<>(array);
            System.gc();
            Object referent = weak.get();
            weak.clear();
            return referent;
        });
        check("made by the VM", () -> List.of(new Throwable().getStackTrace()[0].getLineNumber(),
                ("in" + shared).intern(), Accesses.class.getDeclaredFields().length));
    }
}

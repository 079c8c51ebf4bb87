// Every way of storing a young object into an old one must be seen by the collector.
// test: gc collects stress=500 -Xmx48m
import static kit.Kit.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

public class OldToYoung {
    static class Holder implements Cloneable {
        volatile Object slot;
        Holder copy() throws Exception { return (Holder) clone(); }
    }
    interface Store { void put(int index, Object value) throws Throwable; }
    static final int SIZE = 2000;
    static Holder[] holders = new Holder[SIZE];
    static Object[] table = new Object[SIZE * 150];

    static void check(String label, boolean inTable, Store store) throws Throwable {
        for (int i = 0; i < SIZE; i++) store.put(i, new int[] {i * label.length()});
        churn(40);
        long sum = 0;
        for (int i = 0; i < SIZE; i++) sum = sum * 33 + ((int[]) (inTable ? table[i * 150] : holders[i].slot))[0] + label.charAt(0);
        show(label, sum);
    }

    public static void main(String[] args) throws Throwable {
        Arrays.setAll(holders, i -> new Holder());
        System.gc();
        churn(100);
        Field field = Holder.class.getDeclaredField("slot");
        VarHandle handle = MethodHandles.lookup().unreflectVarHandle(field), element = MethodHandles.arrayElementVarHandle(Object[].class);
        MethodHandle setter = MethodHandles.lookup().unreflectSetter(field);
        check("putfield", false, (i, v) -> holders[i].slot = v);
        check("reflection", false, (i, v) -> field.set(holders[i], v));
        check("compareAndSet", false, (i, v) -> handle.compareAndSet(holders[i], holders[i].slot, v));
        check("getAndSet", false, (i, v) -> handle.getAndSet(holders[i], v));
        check("method handle", false, (i, v) -> setter.invoke(holders[i], v));
        check("clone", false, (i, v) -> { holders[i].slot = v; holders[i] = holders[i].copy(); });
        check("aastore", true, (i, v) -> table[i * 150] = v);
        check("arraycopy", true, (i, v) -> System.arraycopy(new Object[] {v, v}, 0, table, i * 150, 2));
        check("Array.set by reflection", true, (i, v) -> Array.set(table, i * 150, v));
        check("setRelease", true, (i, v) -> element.setRelease(table, i * 150, v));
        check("clone of a large array", true, (i, v) -> { table[i * 150] = v; if (i == SIZE - 1) table = table.clone(); });
    }
}

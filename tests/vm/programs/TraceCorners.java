// test: core -XX:MaxJavaStackTraceDepth=1500
import static kit.Kit.*;
import static org.objectweb.asm.Opcodes.*;

import java.lang.StackWalker.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import kit.Forge;

/** Which frames stack traces, StackWalker and caller-sensitive methods see. */
public class TraceCorners {
    static class Refilled extends RuntimeException {
        Refilled() { this(0); }
        Refilled(int unused) {}
        @Override public Throwable fillInStackTrace() { return super.fillInStackTrace(); }
    }

    static class Maker { final Throwable made = new Throwable(); }
    static class Lazy { static final Throwable MADE = new Throwable(); }

    static <T> T nested(int depth, Supplier<T> action) { return depth == 0 ? action.get() : nested(depth - 1, action); }
    public static Throwable make() { return new Throwable(); }
    public static Class<?> caller() { return StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }

    public static List<String> walk(Set<Option> options) {
        return StackWalker.getInstance(options).walk(s -> s.map(f -> f.getMethodName() + ":" + f.getLineNumber()).toList());
    }

    static void trace(String label, Object made) { show(label, (Object[]) ((Throwable) made).getStackTrace()); }

    static void traces() throws Throwable {
        trace("own frames", new Refilled());
        trace("another's constructor", new Maker().made);
        trace("initialiser", Lazy.MADE);
        trace("refilled", make().fillInStackTrace());
        trace("lambda", nested(1, TraceCorners::make));
        trace("reflection", TraceCorners.class.getMethod("make").invoke(null));
        trace("handle", MethodHandles.lookup().findStatic(TraceCorners.class, "make", MethodType.methodType(Throwable.class)).invoke());
        try {
            System.arraycopy(new int[1], 0, new int[0], 0, 1);
        } catch (RuntimeException e) {
            trace("native", e);
        }
        for (int depth : new int[] {1019, 1020, 1021, 1022, 1023, 1400, 2000}) {
            StackTraceElement[] deep = nested(depth, TraceCorners::make).getStackTrace();
            show("depth " + depth, deep.length, deep[deep.length - 1]);
        }
        Forge forge = new Forge();
        forge.version = V1_4;
        forge.cls("Old", Forge.OBJECT).method(ACC_PUBLIC | ACC_STATIC, "run(Ljava/util/function/Supplier;)Ljava/lang/Object;",
                "jsr sub; jsr sub; aload 2; areturn; sub:; astore 1; aload 0; invokeinterface java/util/function/Supplier.get()#; astore 2; ret 1");
        Supplier<Object> probe = () -> StackWalker.getInstance().walk(s -> s.skip(1).findFirst().map(f -> f + " at " + f.getByteCodeIndex()).get());
        show("in a subroutine", forge.call("Old", "run", probe));
    }

    static void walks() throws Throwable {
        show("plain", TraceCorners.class.getMethod("walk", Set.class).invoke(null, Set.of()));
        show("reflection", TraceCorners.class.getMethod("walk", Set.class).invoke(null, Set.of(Option.SHOW_REFLECT_FRAMES)));
        show("hidden", nested(0, () -> walk(Set.of(Option.SHOW_HIDDEN_FRAMES))));
        show("many batches", nested(700, () -> walk(Set.of())).size());
        StackFrame frame = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).walk(s -> s.findFirst()).get();
        show("frame", frame, frame.getDescriptor(), frame.getMethodType(), frame.getByteCodeIndex(), frame.getDeclaringClass(), frame.isNativeMethod());
        show("walk in a walk", StackWalker.getInstance().<Object>walk(s -> s.map(f -> { System.gc(); return walk(Set.of()).get(0) + f; }).toList()));
        explain("thrown through", () -> StackWalker.getInstance().walk(s -> { throw new IllegalStateException("inside"); }));
        explain("after the walk", () -> StackWalker.getInstance().walk(s -> s).count());
        show("callers", caller(), TraceCorners.class.getMethod("caller").invoke(null), nested(0, TraceCorners::caller));
        show("lookups", MethodHandles.class.getMethod("lookup").invoke(null), nested(0, () -> MethodHandles.lookup()));
    }

    static void otherThreads() throws Throwable {
        CountDownLatch done = new CountDownLatch(1);
        Thread waiter = new Thread() {
            @Override public void run() { attempt("woken", () -> done.await()); }
        };
        show("not started", (Object[]) waiter.getStackTrace());
        waiter.start();
        reach(waiter, Thread.State.WAITING);
        show("waiting", frames(waiter.getStackTrace(), 20), waiter.getStackTrace()[0], Thread.getAllStackTraces().get(waiter).length);
        done.countDown();
        waiter.join();
        show("ended", (Object[]) waiter.getStackTrace());
    }

    public static void main(String[] args) throws Throwable {
        traces();
        walks();
        otherThreads();
    }
}

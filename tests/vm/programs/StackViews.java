// StackWalker and the stack traces of other threads: hidden frames, callers and line numbers.
// test: manage
import static java.lang.invoke.MethodType.methodType;
import static kit.Kit.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

public class StackViews {
    static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    static class Callee { static Class<?> caller() { return WALKER.getCallerClass(); } }

    public static List<String> walk() {
        return WALKER.walk(s -> s.map(f -> f.getMethodName() + f.getDescriptor() + ":" + f.getLineNumber() + "@" + f.getByteCodeIndex()).toList());
    }
    static long deep(int n) { return n > 0 ? deep(n - 1) : WALKER.walk(s -> s.filter(f -> f.getMethodName().equals("deep")).count()); }
    static void nap(CountDownLatch latch) throws Exception { latch.await(); }

    public static void main(String[] args) throws Throwable {
        show("direct", walk());
        show("through a lambda", ((Supplier<Object>) () -> walk()).get());
        show("through reflection", StackViews.class.getMethod("walk").invoke(null));
        show("through a handle", MethodHandles.lookup().findStatic(StackViews.class, "walk", methodType(List.class)).invoke());
        show("caller", Callee.caller(), ((Supplier<Object>) Callee::caller).get(), deep(700));
        attempt("classes not retained", () -> StackWalker.getInstance().getCallerClass());
        attempt("stream after the walk", () -> WALKER.walk(s -> s).count());
        show("own trace", Thread.currentThread().getStackTrace()[0].getMethodName(), Thread.currentThread().getStackTrace()[1]);
        CountDownLatch latch = new CountDownLatch(1);
        Thread napper = start("napper", () -> nap(latch));
        reach(napper, Thread.State.WAITING);
        Map<Thread, StackTraceElement[]> all = Thread.getAllStackTraces();
        show("all threads", all.containsKey(Thread.currentThread()), all.get(napper)[0].isNativeMethod());
        for (StackTraceElement frame : all.get(napper)) {
            show(" frame", frame.getModuleName(), frame.getClassName(), frame.getMethodName());
            if (frame.getMethodName().equals("nap")) break;
        }
        latch.countDown();
        napper.join();
        show("ended and unborn", napper.getStackTrace(), new Thread().getStackTrace(), Thread.getAllStackTraces().containsKey(napper));
    }
}

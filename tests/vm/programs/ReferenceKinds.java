// Soft, weak and phantom references, finalizers that resurrect, and Cleaner.
// test: gc collects -Xmx48m
import static kit.Kit.*;
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.atomic.*;

public class ReferenceKinds {
    static volatile Phoenix risen;
    static final AtomicInteger finalized = new AtomicInteger();
    static class Phoenix {
        int[] payload = {4, 2};
        @SuppressWarnings("deprecation")
        @Override protected void finalize() { finalized.incrementAndGet(); risen = this; throw new Error("ignored"); }
    }
    static Object strong = new Object();

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> kept = new WeakReference<>(strong, queue), lost = new WeakReference<>(new Object(), queue);
        show("weak", collectUntil(() -> lost.refersTo(null)), queue.remove() == lost, kept.get() == strong, queue.poll());
        risen = new Phoenix();
        Reference<Object> weak = new WeakReference<>(risen), phantom = new PhantomReference<>(risen, queue);
        risen = null;
        show("resurrected", collectUntil(() -> risen != null), risen.payload, weak.get(), phantom.refersTo(risen), phantom.get(), queue.poll());
        risen = null;
        show("second death", collectUntil(() -> phantom.refersTo(null)), queue.remove() == phantom, finalized, risen);
        AtomicInteger cleaned = new AtomicInteger();
        Cleaner cleaner = Cleaner.create();
        for (int i = 0; i < 100; i++) cleaner.register(new Object(), cleaned::incrementAndGet);
        Cleaner.Cleanable byHand = cleaner.register(strong, cleaned::incrementAndGet);
        show("cleaner", collectUntil(() -> cleaned.get() == 100));
        byHand.clean();
        byHand.clean();
        show("cleaned once", cleaned);
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 600; i++) cache.add(new SoftReference<>(new byte[256 << 10]));
        show("soft references give way", cache.size(), cache.stream().filter(r -> r.refersTo(null)).count() >= 400);
        Reference<Object> softKept = new SoftReference<>(strong);
        attempt("exhaust", () -> { for (Object[] chain = null; ; ) chain = new Object[] {chain, new byte[1 << 16]}; });
        show("all cleared before the error", cache.stream().allMatch(r -> r.refersTo(null)), softKept.get() == strong, kept.get() == strong);
    }
}

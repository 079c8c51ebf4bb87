// What keeps a class loaded, and that nothing which knew an unloaded class mistakes another for it.
// test: gc collects stress=500 -Xmx64m
import static kit.Forge.OBJECT;
import static kit.Kit.*;
import static org.objectweb.asm.Opcodes.*;
import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.module.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;
import kit.*;

public class GcUnloading {
    static final String GUEST = "GcUnloading$Guest", TOKEN = "GcUnloading$Token";
    static final String MAKER = "GcUnloading$Maker", USER = "GcUnloading$User";
    static Object holder;

    public static class Guest implements Supplier<Object> {
        public static Object kept = new long[1000];
        public Object get() { return new Throwable("from a guest"); }
        public static Runnable lambda() { return () -> {}; }
    }

    public static class Token {}
    public static class Maker { public static Token make() { return new Token(); } }
    public static class User implements Supplier<Object> {
        public Object get() { return Maker.make().getClass() == Token.class; }
    }

    interface Hold { Object of(Class<?> type) throws Throwable; }

    static Class<?> guest() throws Exception { return new Copier("guest", GUEST).loadClass(GUEST); }
    static Object instance(Class<?> type) throws Exception { return type.getConstructor().newInstance(); }
    static boolean dies(Reference<?> watched) throws Exception { return collectUntil(() -> watched.refersTo(null)); }

    static Reference<?> hold(Value source, Hold hold) throws Throwable {
        Class<?> type = (Class<?>) source.get();
        holder = hold.of(type);
        return new WeakReference<>(type);
    }

    static void release() {
        if (holder instanceof Throwable trace) show("trace", frames(trace.getStackTrace(), 1));
        holder = null;
    }

    static void pins(String label, Value source, Hold hold) throws Throwable {
        Reference<?> type = hold(source, hold);
        System.gc();
        churn(2);
        boolean pinned = !type.refersTo(null);
        release();
        show(label, pinned, dies(type));
    }

    static Class<?> hidden(ClassOption... options) throws Exception {
        return MethodHandles.lookup().defineHiddenClass(Copier.bytes(GUEST), true, options).lookupClass();
    }

    static void whatPins() throws Throwable {
        Value guest = GcUnloading::guest;
        pins("loader", guest, Class::getClassLoader);
        pins("instance", guest, GcUnloading::instance);
        pins("array", guest, type -> Array.newInstance(type, 0, 0));
        pins("method", guest, type -> type.getMethod("get"));
        pins("handle", guest, type -> MethodHandles.publicLookup().findStaticGetter(type, "kept", Object.class));
        pins("lambda", guest, type -> type.getMethod("lambda").invoke(null));
        pins("stack trace", guest, type -> ((Supplier<?>) instance(type)).get());
        pins("module", guest, Class::getModule);
        pins("its own static", guest, type -> { type.getField("kept").set(null, instance(type)); return null; });
        pins("hidden instance", GcUnloading::hidden, GcUnloading::instance);
        pins("loader of a hidden class", GcUnloading::hidden, Class::getClassLoader);
        Reference<?> strong = hold(() -> hidden(ClassOption.STRONG), type -> null);
        System.gc();
        show("strong hidden class", !strong.refersTo(null));
    }

    static void elementsOutliveTheirClass() throws Throwable {
        Reference<?> type = hold(GcUnloading::guest,
                guest -> ((Throwable) ((Supplier<?>) instance(guest)).get()).getStackTrace()[0]);
        show("element", dies(type), holder);
    }

    static Object callNew(int round) throws Exception {
        Forge forge = new Forge();
        String face = round % 3 == 0 ? "java/lang/Runnable" : "java/lang/Cloneable";
        Forge.Draft draft = forge.cls("Passing", OBJECT, face, "java/util/function/Supplier");
        if (round % 2 == 0) draft.says("padding", "moves the others");
        draft.says("get", "get" + round).method(ACC_PUBLIC, "hashCode()I", "bipush " + round + "; ireturn");
        Object passing = instance(forge.loadClass("Passing"));
        holder = new WeakReference<>(forge);
        Set<String> seen = new TreeSet<>();
        for (int i = 0; i < 50; i++) {
            seen.add(((Supplier<?>) passing).get() + " " + passing.hashCode() + " " + (passing instanceof Runnable));
        }
        return seen;
    }

    /** Each class is likely to be given the memory of the one before. */
    static void inlineCaches() throws Exception {
        for (int round = 0; round < 6; round++) show("calls", callNew(round), dies((Reference<?>) holder));
    }

    /** Has its own User, and takes Maker from one loader and Token from another. */
    static ClassLoader user(ClassLoader maker, ClassLoader token) {
        return new Copier("user", USER) {
            @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                return name.equals(MAKER) ? maker.loadClass(name)
                        : name.equals(TOKEN) ? token.loadClass(name) : super.loadClass(name, resolve);
            }
        };
    }

    static Reference<?> use(ClassLoader maker, ClassLoader token) {
        ClassLoader user = user(maker, token);
        attempt("constrained", () -> ((Supplier<?>) instance(user.loadClass(USER))).get());
        return new WeakReference<>(user);
    }

    static void constraints() throws Exception {
        ClassLoader maker = new Copier("maker", MAKER, TOKEN);
        for (int round = 0; round < 2; round++) {
            show("agreeing user", dies(use(maker, maker)));
            show("disagreeing user", dies(use(maker, new Copier("other", TOKEN))));
        }
    }

    static ModuleLayer.Controller layer(String name, ClassLoader loader) {
        ModuleReference reference = new ModuleReference(ModuleDescriptor.newModule(name).packages(Set.of(name)).build(), null) {
            @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
        };
        ModuleFinder finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String wanted) { return Optional.of(reference).filter(r -> wanted.equals(name)); }
            public Set<ModuleReference> findAll() { return Set.of(reference); }
        };
        Configuration graph = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of(name));
        return ModuleLayer.defineModules(graph, List.of(ModuleLayer.boot()), module -> loader);
    }

    static Reference<?> visit(ModuleLayer.Controller host, Forge library, boolean invited) {
        Forge forge = new Forge(library);
        ModuleLayer.Controller own = layer("visitor", forge);
        Module visitor = own.layer().findModule("visitor").get(), hosting = host.layer().findModule("host").get();
        own.addReads(visitor, hosting);
        if (invited) host.addExports(hosting, "host", visitor).addReads(hosting, visitor);
        forge.cls("visitor/Main", OBJECT).method(ACC_PUBLIC | ACC_STATIC, "run()V", "make host/Inside; return");
        attempt("invited " + invited, () -> forge.call("visitor.Main", "run"));
        return new WeakReference<>(forge);
    }

    /** An export to a module that has gone must not pass to the next. */
    static void modules() throws Exception {
        Forge library = new Forge();
        ModuleLayer.Controller host = layer("host", library);
        library.cls("host/Inside", OBJECT);
        for (int round = 0; round < 4; round++) show("visitor", dies(visit(host, library, round % 2 == 0)));
    }

    public static void main(String[] args) throws Throwable {
        whatPins();
        elementsOutliveTheirClass();
        inlineCaches();
        constraints();
        modules();
    }
}

// test: core
import static kit.Kit.*;

import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.stream.Stream;

/** What Class and its members report about classes that javac wrote. */
public class ReflectMembers {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag {
        int i() default -7;
        long j() default 1L << 40;
        float f() default 1.5f;
        double d() default -0.0;
        String text() default "\u0000\u00e9\ud83d\ude00";
        Class<?> type() default int[].class;
        Thread.State[] states() default {Thread.State.NEW};
    }

    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface Use { int value(); }

    @Tag(i = 1)
    protected abstract static class Sample<T extends Comparable<T>> extends @Use(1) ArrayList<T> implements Runnable {
        @Tag(j = 2) public volatile @Use(2) Map<String, ? super T> map;
        private static final transient long[][] GRID = {};
        static { GRID.clone(); }

        protected Sample() throws IllegalStateException {}
        @Tag public <U> Sample(@Tag(f = 3) U first, int... rest) {}

        public abstract <E extends Exception> @Use(3) T pick(long a, @Tag T b) throws E, Error;
        synchronized native void foreign(byte b, char c, short s, float f, double d, boolean z);
        @Override public Sample<T> clone() { return this; }
    }

    record Pair<A>(@Tag @Use(4) A first, long[] second) {}
    record Empty() {}
    sealed interface Shape { enum Dot implements Shape { ONE {} } final class Line implements Shape {} }
    private class Inner {}

    static final Object IN_INITIALIZER = new Object() {};

    static Object[] sorted(Object[] values) {
        return values == null ? null : Stream.of(values).map(String::valueOf).sorted().toArray();
    }

    static void describe(Class<?> c) {
        show(c.getName(), c.getModifiers(), c.getSimpleName(), c.getCanonicalName(), c.getInterfaces(),
                c.getDeclaringClass(), c.getEnclosingClass(), c.getEnclosingMethod(), c.getEnclosingConstructor(),
                c.getNestHost(), c.isRecord(), c.isHidden(), c.getPermittedSubclasses(), c.getSigners(),
                c.getRecordComponents(), sorted(c.getDeclaredClasses()), c.toGenericString());
    }

    static void members(Class<?> c) {
        List<String> lines = new ArrayList<>();
        for (Field f : c.getDeclaredFields()) {
            lines.add(f.toGenericString() + f.getModifiers() + f.getAnnotatedType() + tag(f.getAnnotation(Tag.class)));
        }
        Stream.concat(Stream.of(c.getDeclaredMethods()), Stream.of(c.getDeclaredConstructors())).forEach(e -> {
            StringBuilder line = new StringBuilder(e.toGenericString() + e.getModifiers() + e.getAnnotatedReturnType());
            for (Parameter p : e.getParameters()) line.append(" " + p + p.getModifiers() + tag(p.getAnnotation(Tag.class)));
            lines.add(line + tag(e.getAnnotation(Tag.class)));
        });
        Collections.sort(lines);
        show("members of " + c.getName(), lines.size(), c.getFields().length, c.getConstructors().length);
        lines.forEach(System.out::println);
    }

    static String tag(Tag t) {
        return t == null ? "" : List.of(t.i(), t.j(), t.f(), t.d(), t.text().chars().boxed().toList(), t.type(), t.states()[0]).toString();
    }

    ReflectMembers() {
        class InConstructor {}
        describe(InConstructor.class);
    }

    public static void main(String[] args) throws Throwable {
        class Local {}
        new ReflectMembers();
        for (Class<?> c : List.of(Sample.class, Pair.class, Empty.class, Shape.class, Shape.Dot.class, Tag.class,
                Shape.Dot.ONE.getClass(), Inner.class, Inner[][].class, Sample[].class, Local.class, int.class,
                void.class, long[].class, IN_INITIALIZER.getClass(), Object.class, Map.Entry.class)) {
            describe(c);
        }
        for (Class<?> c : List.of(Sample.class, Pair.class, Shape.Dot.class, Tag.class, Inner.class, int.class, Object[].class)) {
            members(c);
        }
        show("class annotations", tag(Sample.class.getAnnotation(Tag.class)), Sample.class.getAnnotatedSuperclass());
        show("default", Tag.class.getMethod("j").getDefaultValue(), Sample.class.getMethod("clone").getDefaultValue());
        show("nest", sorted(Local.class.getNestMembers()), Local.class.getNestMembers()[0], Local.class.isNestmateOf(Inner.class));
        for (RecordComponent r : Pair.class.getRecordComponents()) {
            show("component", r, r.getAccessor(), r.getGenericSignature(), r.getAnnotatedType(), tag(r.getAnnotation(Tag.class)));
        }
        show("names are interned", Sample.class.getField("map").getName() == "map",
                Pair.class.getMethod("first").getName() == "first", Pair.class.getName() == "ReflectMembers$Pair");
        for (String name : List.of("java.lang.Class", "java.lang.invoke.MemberName", "java.lang.Module", "java.lang.ClassLoader")) {
            show("fields of " + name, Stream.of(Class.forName(name).getDeclaredFields()).map(Field::getName).toArray());
        }
        Field first = Pair.class.getDeclaredField("first");
        first.setAccessible(true);
        explain("a record's field", () -> first.set(new Pair<>(1, null), "two"));
        for (String name : List.of("[[I", "[LReflectMembers;", "[V", "int", "java/lang/String", "", "[", "[Lno.Such;", "no.Such",
                "Ljava.lang.String;", "[".repeat(256) + "I")) {
            explain("forName", () -> Class.forName(name));
            explain("forName, boot", () -> Class.forName(name, true, null));
        }
        show("packages", Object.class.getPackage(), Stream.of(Package.getPackages()).anyMatch(p -> p.getName().equals("java.util")));
        show("domains", int.class.getProtectionDomain().getCodeSource(), Inner[].class.getProtectionDomain() == Inner.class.getProtectionDomain());
    }
}

// test: linking --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/jdk.internal.reflect=ALL-UNNAMED
import static kit.Forge.OBJECT;
import static kit.Kit.*;
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.util.*;
import kit.Forge;
import org.objectweb.asm.*;

/** Reflection on classes whose attributes disagree, dangle or come from an old compiler. */
public class ReflectOddClasses {
    static final Forge forge = new Forge();

    static ClassWriter cls(String name) { return forge.cls(name, OBJECT).writer; }

    static void innerClasses() throws Throwable {
        cls("Silent");
        cls("Silent$Claims").visitInnerClass("Silent$Claims", "Silent", "Claims", ACC_PRIVATE | ACC_STATIC);
        cls("Lists").visitInnerClass("Lists$Unaware", "Lists", "Unaware", ACC_PUBLIC);
        cls("Lists$Unaware");
        cls("Dangles").visitInnerClass("Dangles$Gone", "Dangles", "Gone", 0);
        cls("Gone$Orphan").visitInnerClass("Gone$Orphan", "Gone", "Orphan", 0);
        ClassWriter local = cls("Silent$1");
        local.visitOuterClass("Silent", "absent", "()V");
        local.visitInnerClass("Silent$1", null, null, 0);
        cls("Lonely$1").visitInnerClass("Lonely$1", null, "Named", ACC_FINAL);
        for (String name : List.of("Silent$Claims", "Lists", "Lists$Unaware", "Dangles", "Gone$Orphan", "Silent$1", "Lonely$1")) {
            Class<?> c = forge.loadClass(name);
            show(name, c.getModifiers());
            explain("  declaring", () -> c.getDeclaringClass());
            explain("  declared", () -> c.getDeclaredClasses());
            explain("  simple name", () -> c.getSimpleName());
            explain("  enclosing method", () -> c.getEnclosingMethod());
        }
    }

    static void nestsAndSeals() throws Throwable {
        ClassWriter host = cls("Host"), sealed = cls("Sealed");
        for (String member : List.of("Mate", "Absent", "Stranger", "other/Far", "Mate")) host.visitNestMember(member);
        for (String name : List.of("Mate", "other/Far", "Unlisted")) cls(name).visitNestHost("Host");
        cls("Stranger");
        cls("Homeless").visitNestHost("Absent");
        for (String name : List.of("Absent", "Stranger", "[I")) sealed.visitPermittedSubclass(name);
        for (String name : List.of("Host", "Mate", "other.Far", "Unlisted", "Homeless", "Sealed")) {
            Class<?> c = forge.loadClass(name);
            explain(name, () -> new Object[] {c.getNestHost(), c.getNestMembers(), c.getPermittedSubclasses(), c.isSealed()});
        }
    }

    static void members() throws Throwable {
        forge.cls("BadField", OBJECT).field(0, "f", "LAbsent;", null);
        forge.cls("BadMethod", OBJECT).method(ACC_NATIVE, "m([LAbsent;)V", null);
        cls("BadThrows").visitMethod(ACC_NATIVE | ACC_PUBLIC, "m", "()V", null, new String[] {"Absent"});
        cls("NotRecord").visitRecordComponent("x", "I", null);
        forge.type(ACC_PUBLIC | ACC_FINAL, "NoAccessor", "java/lang/Record").writer.visitRecordComponent("x", "I", null);
        explain("field", () -> forge.loadClass("BadField").getDeclaredFields());
        explain("public fields", () -> forge.loadClass("BadField").getFields());
        explain("method", () -> forge.loadClass("BadMethod").getDeclaredMethods());
        explain("throws", () -> forge.loadClass("BadThrows").getDeclaredMethods());
        explain("not a record", () -> forge.loadClass("NotRecord").isRecord());
        explain("no accessor", () -> forge.loadClass("NoAccessor").getRecordComponents()[0].getAccessor());

        String[][] names = {{"a", null}, {"a"}, {"a", "b;"}, {"", "b"}};
        for (int i = 0; i < names.length; i++) {
            String owner = "Parameters" + i;
            MethodVisitor m = cls(owner).visitMethod(ACC_NATIVE, "m", "(IJ)V", null, null);
            for (String name : names[i]) m.visitParameter(name, ACC_FINAL);
            explain(owner, () -> forge.loadClass(owner).getDeclaredMethods()[0].getParameters());
        }

        forge.version = V1_2;
        forge.type(ACC_PUBLIC | ACC_INTERFACE | ACC_SYNTHETIC, "Old", OBJECT)
                .field(ACC_PUBLIC | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC | 0x100, "f", "I", 1)
                .method(ACC_PUBLIC | ACC_ABSTRACT | ACC_SYNTHETIC, "m()V", null);
        forge.version = V17;
        Class<?> old = forge.loadClass("Old");
        show("old flags", old.getModifiers(), old.getField("f").getModifiers(), old.getMethod("m").getModifiers());
    }

    static void hiddenClasses() throws Throwable {
        Forge.Draft draft = forge.cls("Veiled", OBJECT).field(ACC_PRIVATE, "self", "LVeiled;", null).says("say", "hello");
        draft.writer.visitInnerClass("Veiled", "ReflectOddClasses", "Veiled", ACC_PRIVATE);
        Class<?> c = MethodHandles.lookup().defineHiddenClass(draft.bytes(), true, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
        show("hidden", c.isHidden(), c.getName().matches("Veiled/0x[0-9a-f]+"), c.getModifiers(), c.getNestHost(), c.getCanonicalName(),
                c.arrayType().isHidden(), c.arrayType().getName().matches("\\[LVeiled/0x[0-9a-f]+;"), c.getMethod("say").invoke(c.getConstructor().newInstance()));
        explain("its own name in a descriptor", () -> c.getDeclaredFields());
        attempt("its outer class", () -> c.getDeclaringClass());
        attempt("by name", () -> Class.forName(c.getName()));
    }

    static void constantPool() throws Throwable {
        ClassWriter w = cls("Pool");
        w.visitField(ACC_STATIC, "f", "I", null, null);
        for (Object constant : List.of(1, 2f, 3L, 4.0, "five")) w.newConst(constant);
        w.newField("Pool", "f", "I");
        w.newField("Pool", "absent", "I");
        w.newMethod("java/lang/Runnable", "run", "()V", true);
        w.newMethod("Absent", "m", "()V", false);
        Method getPool = Class.class.getDeclaredMethod("getConstantPool");
        getPool.setAccessible(true);
        Object pool = getPool.invoke(Class.forName("Pool", true, forge));
        int size = (Integer) pool.getClass().getMethod("getSize").invoke(pool);
        for (String reader : List.of("Int", "Long", "Float", "Double", "String", "UTF8", "Class", "Field", "Method",
                "MemberRefInfo", "NameAndTypeRefInfo", "ClassRefIndex", "NameAndTypeRefIndex")) {
            Method read = pool.getClass().getMethod("get" + reader + "At", int.class);
            List<Object> results = new ArrayList<>();
            for (int index = 0; index <= size; index++) {
                try {
                    results.add(read.invoke(pool, index));
                } catch (InvocationTargetException e) {
                    if (!e.getCause().getMessage().startsWith("Wrong type")) results.add(e.getCause());
                }
            }
            show(reader, results.toArray());
        }
        show("no pool", getPool.invoke(int.class), getPool.invoke(int[].class));
    }

    public static void main(String[] args) throws Throwable {
        innerClasses();
        nestsAndSeals();
        members();
        hiddenClasses();
        constantPool();
    }
}

// -Xbootclasspath/a puts a jar in the boot loader; modules guard what they do not export or open.
// test: linking -Xbootclasspath/a:{jar:asm} --add-opens=java.base/java.util=ALL-UNNAMED
import static kit.Kit.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import kit.Forge;

public class BootAndModules {
    static Object open(Class<?> owner, String name) throws Exception {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field.getType();
    }

    public static void main(String[] args) throws Exception {
        Class<?> appended = Class.forName("org.objectweb.asm.ClassWriter");
        show("boot wins over the class path", appended.getClassLoader(), appended.getModule().isNamed(), appended.getPackageName());
        show("from any loader", Class.forName("org.objectweb.asm.Label", true, null).getClassLoader(),
                ClassLoader.getPlatformClassLoader().loadClass(appended.getName()) == appended);
        Module base = Object.class.getModule(), mine = BootAndModules.class.getModule();
        show("modules", base, mine.isNamed(), mine == appended.getModule(), mine.canRead(base), base.getLayer() == ModuleLayer.boot());
        for (String name : List.of("java.lang", "java.util", "jdk.internal.misc")) show(name, base.isExported(name, mine), base.isOpen(name, mine));
        attempt("opened", () -> open(ArrayList.class, "elementData"));
        attempt("closed", () -> open(String.class, "value"));
        attempt("private lookup", () -> MethodHandles.privateLookupIn(String.class, MethodHandles.lookup()));
        attempt("internal by reflection", () -> Class.forName("jdk.internal.misc.VM").getMethod("isBooted").invoke(null));
        Forge forge = new Forge();
        attempt("internal by bytecode", () -> forge.eval("invokestatic jdk/internal/misc/VM.isBooted()Z; ireturn"));
        attempt("internal array", () -> forge.eval("iconst_1; anewarray jdk/internal/misc/VM; areturn"));
        attempt("package-private class", () -> forge.eval("iconst_0; anewarray java/lang/StringLatin1; areturn"));
        attempt("opening is not linking", () -> forge.eval("make java/util/ArrayList; getfield java/util/ArrayList.size I; ireturn"));
        attempt("exported", () -> forge.eval("ldc -4; invokestatic java/lang/Math.abs(I)I; ireturn"));
    }
}

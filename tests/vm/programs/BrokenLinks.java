// Linkage errors are thrown where a broken reference is used, with the right class, every time.
// test: linking
import static kit.Forge.OBJECT;
import static kit.Kit.*;
import static org.objectweb.asm.Opcodes.*;
import kit.Forge;

public class BrokenLinks {
    public static void main(String[] args) {
        Forge f = new Forge();
        f.cls("Lib", OBJECT).field(ACC_PUBLIC | ACC_STATIC, "s", "I", null).field(ACC_PUBLIC, "i", "I", null)
                .field(ACC_PRIVATE | ACC_STATIC, "hidden", "I", null).field(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "fixed", "I", 7)
                .says("virtual", "v").says(ACC_PUBLIC | ACC_STATIC, "plain", "p").says(ACC_PRIVATE | ACC_STATIC, "own", "o")
                .method(ACC_PUBLIC | ACC_STATIC | ACC_NATIVE, "foreign()V", null).says(ACC_PUBLIC | ACC_FINAL, "last", "l");
        f.itf("Api").says("m", "m");
        for (String code : new String[] {"getstatic Lib.fixed I", "getstatic Lib.gone I", "getstatic Lib.s J", "getstatic Lib.i I",
                "make Lib; getfield Lib.s I", "getstatic Lib.hidden I", "iconst_1; putstatic Lib.fixed I", "invokestatic Lib.gone()V",
                "invokestatic Lib.virtual()#", "make Lib; invokevirtual Lib.plain()#", "invokestatic Lib.own()#", "invokestatic Lib.foreign()V",
                "aconst_null; invokevirtual Api.m()#", "aconst_null; invokeinterface Lib.virtual()#", "aconst_null; getfield Lib.gone I",
                "new Api", "new java/lang/Number", "new Gone", "aconst_null; checkcast Gone", "ldc 'x; instanceof Gone"}) {
            attempt(code, () -> f.eval(code + "; return"));
        }
        f.cls("ExtendsInterface", "Api");
        f.cls("ImplementsClass", OBJECT, "Lib");
        f.cls("ExtendsFinal", "java/lang/String");
        f.cls("OverridesFinal", "Lib").says("last", "x");
        f.cls("Orphan", "Gone");
        f.cls("Hen", "Egg");
        f.cls("Egg", "Hen");
        f.cls("Closed", OBJECT).writer.visitPermittedSubclass("Invited");
        f.cls("Invited", "Closed");
        f.cls("Uninvited", "Closed");
        for (String name : "ExtendsInterface ImplementsClass ExtendsFinal OverridesFinal Orphan Hen Invited Uninvited".split(" ")) {
            attempt(name, () -> f.loadClass(name));
        }
        f.cls("User", OBJECT).says(ACC_PUBLIC | ACC_STATIC, "fine", "lazy").method(ACC_PUBLIC | ACC_STATIC, "use()V", "new Late; return");
        explain("unused reference", () -> f.call("User", "fine"));
        explain("first use", () -> f.call("User", "use"));
        f.cls("Late", OBJECT);
        attempt("now loadable", () -> f.loadClass("Late"));
        explain("the failure sticks", () -> f.call("User", "use"));
    }
}

// Method selection: defaults, diamonds, re-abstraction, package-private overriding and invokespecial.
// test: linking
import static kit.Forge.OBJECT;
import static kit.Kit.*;
import static org.objectweb.asm.Opcodes.*;
import kit.Forge;

public class MethodSelection {
    public static void main(String[] args) {
        Forge f = new Forge();
        f.itf("I").says("m", "I");
        f.itf("J", "I").says("m", "J");
        f.itf("K").says("m", "K");
        f.itf("Again", "I").method(ACC_PUBLIC | ACC_ABSTRACT, "m()Ljava/lang/Object;", null);
        f.itf("Empty", "I");
        f.itf("Static").says(ACC_PUBLIC | ACC_STATIC, "m", "Static");
        f.cls("Base", OBJECT).says("m", "Base");
        f.cls("Specific", OBJECT, "I", "J");
        f.cls("Diamond", OBJECT, "Empty", "J");
        f.cls("Conflict", OBJECT, "I", "K");
        f.cls("Abstracted", OBJECT, "Again");
        f.cls("ClassWins", "Base", "J");
        f.cls("IgnoresStatic", OBJECT, "Static", "I");
        f.cls("Inherits", "Specific", "I");
        f.cls("Guarded", OBJECT, "I").says(ACC_PROTECTED, "m", "Guarded");
        for (String c : "Specific Diamond Abstracted ClassWins IgnoresStatic Inherits".split(" ")) {
            attempt(c + " by interface", () -> f.eval("make " + c + "; invokeinterface I.m()#; areturn"));
            attempt(c + " by class", () -> f.eval("make " + c + "; invokevirtual " + c + ".m()#; areturn"));
        }
        attempt("conflict", () -> f.eval("make Conflict; invokevirtual Conflict.m()#; areturn"));
        attempt("not public", () -> f.eval("make Guarded; invokeinterface I.m()#; areturn"));
        attempt("not implemented", () -> f.eval("make Base; invokeinterface I.m()#; areturn"));
        f.cls("p/A", OBJECT).says(0, "m", "p.A").method(ACC_PUBLIC, "call()Ljava/lang/Object;", "aload 0; invokevirtual p/A.m()#; areturn");
        f.cls("q/B", "p/A").says("m", "q.B");
        f.cls("p/C", "q/B").says("m", "p.C");
        f.cls("p/D", "p/A").says("m", "p.D");
        f.cls("q/E", "p/D").says("m", "q.E");
        f.cls("p/F", "p/A").says(ACC_PRIVATE, "m", "p.F");
        for (String c : "p/A q/B p/C p/D q/E p/F".split(" ")) attempt(c, () -> f.eval("make " + c + "; invokevirtual p/A.call()#; areturn"));
        f.cls("Mid", "Base").says("m", "Mid");
        f.cls("Low", "Mid").says("m", "Low").method(ACC_PUBLIC, "up()Ljava/lang/Object;", "aload 0; invokespecial Base.m()#; areturn");
        attempt("super starts at the direct parent", () -> f.eval("make Low; invokevirtual Low.up()#; areturn"));
    }
}

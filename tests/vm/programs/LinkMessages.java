// Each linkage error says what HotSpot's says, the first time and when it is repeated.
// test: linking
import static kit.Forge.OBJECT;
import static org.objectweb.asm.Opcodes.*;
import kit.*;

public class LinkMessages {
    static final Forge f = new Forge();

    /** As Kit.explain, with the cause, and without the identity hashes that name loaders and modules. */
    static void report(String label, Kit.Value value) {
        Object outcome;
        try {
            outcome = value.get();
        } catch (Throwable t) {
            outcome = t.getCause() == null ? t : t + " from " + t.getCause();
        }
        System.out.println(label + ": " + String.valueOf(outcome).replaceAll("@(0x)?\\p{XDigit}+", "@"));
    }

    static void run(String... snippets) {
        for (String code : snippets) report(code, () -> f.eval(code + "; return"));
    }

    static void load(String names) {
        for (String name : names.split(" ")) report(name, () -> f.loadClass(name));
    }

    static void members() {
        f.cls("p/Lib", OBJECT).field(ACC_PUBLIC | ACC_STATIC, "s", "I", null).field(ACC_PUBLIC, "i", "I", null)
                .field(ACC_PRIVATE | ACC_STATIC, "own", "I", null).field(ACC_STATIC, "local", "I", null)
                .field(ACC_PROTECTED | ACC_STATIC, "guarded", "I", null).field(ACC_PUBLIC | ACC_FINAL, "last", "I", null)
                .field(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "fixed", "I", 7)
                .says("virtual", "v").says(ACC_PUBLIC | ACC_STATIC, "plain", "p").says(ACC_PRIVATE | ACC_STATIC, "own", "o")
                .says(ACC_PROTECTED | ACC_STATIC, "guarded", "g").says(ACC_STATIC, "local", "l")
                .method(ACC_ABSTRACT, "hole()V", null).method(ACC_PUBLIC, "<init>(I)V", "aload 0; invokespecial java/lang/Object.<init>()V; return")
                .method(ACC_PUBLIC | ACC_STATIC, "change()V", "iconst_1; putstatic p/Lib.fixed I; return");
        f.cls("p/Sub", "p/Lib").method(ACC_PUBLIC, "up()V", "aload 0; invokespecial p/Lib.plain()#; return")
                .method(ACC_PUBLIC, "down()V", "aload 0; invokespecial p/Lib.hole()V; return");
        f.itf("p/Api").says("m", "m").says(ACC_PUBLIC | ACC_STATIC, "s", "s").says(ACC_PRIVATE, "own", "o");
        run("getstatic p/Sub.gone I", "getstatic p/Sub.i I", "make p/Sub; getfield p/Sub.s I", "getstatic p/Sub.own I",
                "getstatic p/Sub.local I", "getstatic p/Sub.guarded I", "iconst_1; putstatic p/Sub.fixed I",
                "make p/Sub; iconst_1; putfield p/Sub.last I", "invokestatic p/Lib.change()V", "invokestatic p/Sub.gone()[[I",
                "invokestatic p/Sub.virtual()#", "make p/Sub; invokevirtual p/Sub.plain()#", "invokestatic p/Sub.own()#",
                "invokestatic p/Sub.guarded()#", "invokestatic p/Sub.local()#", "make p/Sub; invokevirtual p/Sub.hole()V",
                "make p/Sub; invokevirtual p/Sub.up()V", "make p/Sub; invokevirtual p/Sub.down()V",
                "new p/Sub; iconst_1; invokespecial p/Sub.<init>(I)V", "new p/Sub; lconst_1; invokespecial p/Sub.<init>(J)V",
                "aconst_null; invokevirtual p/Api.m()#", "aconst_null; invokeinterface p/Lib.virtual()#",
                "invokestatic p/Api.s()#", "invokestatic *p/Lib.plain()#", "invokestatic *p/Api.m()#",
                "aconst_null; invokeinterface p/Api.s()#", "aconst_null; invokeinterface p/Api.own()#",
                "aconst_null; invokeinterface p/Api.clone()#", "make p/Lib; invokeinterface p/Api.m()#",
                "iconst_0; newarray 10; invokevirtual [I.gone()V", "new p/Api", "new java/lang/Class");
    }

    static void selection() {
        f.itf("Need").method(ACC_PUBLIC | ACC_ABSTRACT, "m(I)V", null);
        f.itf("Left").says("n", "left");
        f.itf("Right").says("n", "right");
        f.cls("Partial", OBJECT).method(ACC_PUBLIC | ACC_ABSTRACT, "m(I)V", null).says("whole", "w");
        f.cls("Lacks", OBJECT, "Need");
        f.cls("Inherits", "Partial", "Need").method(ACC_PUBLIC | ACC_ABSTRACT, "whole()Ljava/lang/Object;", null);
        f.cls("Hides", OBJECT, "Need").method(ACC_PROTECTED, "m(I)V", "return");
        f.cls("StillHides", "Hides");
        f.cls("Torn", OBJECT, "Left", "Right");
        f.itf("Middle").says("n", "middle");
        f.cls("Half", OBJECT, "Right");
        f.cls("TornThrice", "Half", "Middle", "Left");
        run("make Lacks; iconst_1; invokeinterface Need.m(I)V", "make Lacks; iconst_1; invokevirtual Lacks.m(I)V",
                "make Inherits; iconst_1; invokevirtual Partial.m(I)V", "make Inherits; invokevirtual Partial.whole()#",
                "make Inherits; iconst_1; invokeinterface Need.m(I)V", "make StillHides; iconst_1; invokeinterface Need.m(I)V",
                "make Torn; invokevirtual Torn.n()#", "make TornThrice; invokevirtual TornThrice.n()#");
    }

    static void classes() {
        f.type(ACC_SUPER, "p/Local", OBJECT);
        f.type(ACC_SUPER | ACC_ABSTRACT, "p/LocalAbstract", OBJECT);
        f.type(ACC_INTERFACE | ACC_ABSTRACT, "p/LocalApi", OBJECT);
        f.cls("Sealed", OBJECT).writer.visitPermittedSubclass("Other");
        f.itf("SealedApi").writer.visitPermittedSubclass("Other");
        f.cls("Final", OBJECT).says(ACC_PUBLIC | ACC_FINAL, "m", "m");
        String[][] supertypes = {{"p/Api"}, {OBJECT, "p/Lib"}, {"java/lang/String"}, {"p/Local"}, {"p/LocalAbstract"},
            {OBJECT, "p/LocalApi"}, {"Sealed"}, {OBJECT, "SealedApi"}, {"Gone"}, {OBJECT, "Gone"}, {"java/lang/String", "p/Lib"},
            {OBJECT, "SealedApi", "p/LocalApi"}, {"sun/nio/ch/Util"}, {OBJECT, "sun/nio/ch/DirectBuffer"}, {"java/lang/AbstractStringBuilder"}};
        for (int i = 0; i < supertypes.length; i++) {
            f.cls("Heir" + i, supertypes[i][0], java.util.Arrays.copyOfRange(supertypes[i], 1, supertypes[i].length));
            load("Heir" + i);
        }
        f.itf("ExtendsSealed", "SealedApi");
        f.cls("Overrides", "Final").says("m", "m");
        f.cls("Self", "Self");
        f.cls("Rock", "Paper");
        f.cls("Paper", "Scissors");
        f.cls("Scissors", "Rock");
        f.cls("Bystander", "Paper");
        f.itf("Yin", "Yang");
        f.itf("Yang", "Yin");
        load("ExtendsSealed Overrides Self Rock Bystander Yin");
        run("new p/Local", "iconst_1; anewarray [Lp/Local;", "new Gone", "iconst_1; anewarray [LGone;", "new java/lang/Gone",
                "new sun/nio/ch/Util", "new java/lang/AbstractStringBuilder");
        report("twice", () -> f.define(f.itf("Yin2").bytes()) + " " + f.define(f.itf("Yin2").bytes()));
    }

    static void nests() {
        var host = f.cls("n/Host", OBJECT).says(ACC_PRIVATE | ACC_STATIC, "secret", "shared").field(ACC_PRIVATE | ACC_STATIC, "f", "I", null);
        for (String listed : new String[] {"n/Member", "o/Abroad", "n/Unclaimed"}) host.writer.visitNestMember(listed);
        for (String pair : new String[] {"n/Member n/Host", "n/Unlisted n/Host", "o/Abroad n/Host", "n/Orphan n/Gone", "n/Unclaimed"}) {
            String[] names = pair.split(" ");
            var member = f.cls(names[0], OBJECT).method(ACC_PUBLIC | ACC_STATIC, "call()Ljava/lang/Object;", "invokestatic n/Host.secret()#; areturn")
                    .method(ACC_PUBLIC | ACC_STATIC, "read()I", "getstatic n/Host.f I; ireturn");
            if (names.length > 1) member.writer.visitNestHost(names[1]);
            for (String use : new String[] {"call", "read"}) report(pair + " " + use, () -> f.call(names[0].replace('/', '.'), use));
        }
    }

    static void repeats() {
        f.cls("Fails", OBJECT).method(ACC_STATIC, "<clinit>()V", "make java/lang/IllegalStateException; athrow");
        f.cls("FailsToo", "Fails");
        for (String missing : "Later Heir2 p/Local Rock FailsToo Fails".split(" ")) {
            String user = "Uses" + missing.replace("/", "");
            f.cls(user, OBJECT).method(ACC_PUBLIC | ACC_STATIC, "use()V", "new " + missing + "; return");
            report(user, () -> f.call(user, "use"));
            if (missing.equals("Later")) f.cls("Later", OBJECT);
            report(user + " again", () -> f.call(user, "use"));
        }
    }

    public static void main(String[] args) {
        members();
        selection();
        classes();
        nests();
        repeats();
    }
}

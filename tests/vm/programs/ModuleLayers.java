// test: linking
import static kit.Forge.OBJECT;
import static kit.Kit.*;
import static org.objectweb.asm.Opcodes.*;

import java.lang.module.*;
import java.util.*;
import java.util.stream.*;
import kit.Forge;

/** Modules defined at run time: readability, exports, their errors, and conflicting definitions. */
public class ModuleLayers {
    static ModuleLayer.Controller define(ClassLoader loader, ModuleDescriptor... descriptors) {
        Map<String, ModuleReference> found = new HashMap<>();
        for (ModuleDescriptor descriptor : descriptors) {
            found.put(descriptor.name(), new ModuleReference(descriptor, null) {
                @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
            });
        }
        ModuleFinder finder = new ModuleFinder() {
            @Override public Optional<ModuleReference> find(String name) { return Optional.ofNullable(found.get(name)); }
            @Override public Set<ModuleReference> findAll() { return new HashSet<>(found.values()); }
        };
        Configuration graph = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), found.keySet());
        return ModuleLayer.defineModules(graph, List.of(ModuleLayer.boot()), name -> loader);
    }

    static ModuleDescriptor.Builder module(String name, String... packages) {
        return ModuleDescriptor.newModule(name).packages(Set.of(packages));
    }

    static final Forge forge = new Forge();
    static int users;

    /** Runs code in a new class of a package, since a failed resolution is never retried. */
    static void run(String from, String code) {
        String name = from + "/User" + users++;
        forge.cls(name, OBJECT).method(ACC_PUBLIC | ACC_STATIC, "run()Ljava/lang/Object;", code + "; areturn");
        report(from, () -> forge.call(name.replace('/', '.'), "run"));
    }

    static void report(String label, Value value) {
        try {
            show(label, value.get());
        } catch (Throwable t) {
            show(label, t.toString().replaceAll("@(0x)?[0-9a-f]+(?![.0-9a-f])", "@HASH"));
        }
    }

    static void use(String from, String... packages) {
        for (String target : packages) run(from, "invokestatic " + target + "/Api.name()#");
    }

    public static void main(String[] args) throws Throwable {
        ModuleLayer.Controller layer = define(forge,
                module("lib", "lib.closed").version("1.2").exports("lib.all").exports("lib.some", Set.of("friend")).build(),
                module("friend").requires("lib").exports("friend").build(),
                module("client").requires("lib").requires("opened").exports("client").build(),
                module("loner").exports("loner").build(),
                ModuleDescriptor.newOpenModule("opened").packages(Set.of("opened")).build());
        for (String name : List.of("lib/all", "lib/some", "lib/closed", "opened", "plain")) {
            forge.cls(name + "/Api", OBJECT).says(ACC_PUBLIC | ACC_STATIC, "name", name)
                    .method(ACC_PUBLIC | ACC_STATIC, "trace()Ljava/lang/Object;", "make java/lang/Error; areturn");
        }
        for (String from : List.of("friend", "client", "loner", "plain")) use(from, "lib/all", "lib/some", "lib/closed", "opened", "plain");

        Module lib = layer.layer().findModule("lib").get(), loner = layer.layer().findModule("loner").get();
        layer.addReads(loner, lib).addReads(loner, forge.getUnnamedModule());
        use("loner", "lib/all", "lib/closed", "plain");
        layer.addExports(lib, "lib.closed", loner).addOpens(lib, "lib.some", forge.getUnnamedModule());
        use("loner", "lib/closed", "lib/some");
        use("plain", "lib/some", "lib/closed");

        run("plain", "iconst_0; anewarray [Llib/closed/Api;");
        run("loner", "invokestatic jdk/internal/misc/VM.isBooted()Z; aconst_null");
        run("loner", "iconst_0; anewarray java/util/logging/Level");
        run("plain", "make lib/all/Api; checkcast plain/Api");
        run("plain", "make lib/all/Api; checkcast lib/some/Api");
        run("plain", "make lib/all/Api; checkcast java/sql/Date");
        forge.cls("client/Heir", "lib/closed/Api");
        report("superclass", () -> forge.loadClass("client.Heir"));

        StackTraceElement top = ((Error) forge.call("lib.all.Api", "trace")).getStackTrace()[0];
        show("frame", top, top.getModuleName(), top.getModuleVersion(), top.getClassLoaderName());
        show("modules", Stream.of(int.class, int[].class, Object.class, String[].class, java.sql.Date.class,
                forge.loadClass("lib.all.Api").arrayType()).map(Class::getModule).collect(Collectors.toList()));

        report("same name", () -> define(forge, module("lib", "fresh").build()) != null);
        report("same package", () -> define(forge, module("second", "lib.all").build()) != null);
        report("package in use", () -> define(forge, module("third", "plain").build()) != null);
        report("reserved package", () -> define(forge, module("fourth", "java.mine").build()) != null);
        report("nothing was left behind", () -> define(forge, module("second", "fresh").build()) != null);
        report("another loader", () -> define(new Forge(), module("lib", "lib.all").build()) != null);
    }
}

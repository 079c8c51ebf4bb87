// Random hierarchies of classes and interfaces, each of which may declare a method m and a field f
// in any way, and every kind of use of those. Arguments: SEED ROUNDS. -Dverbose=true shows each use.
// test: linking
import static kit.Forge.OBJECT;
import static org.objectweb.asm.Opcodes.*;
import java.lang.reflect.*;
import java.util.*;
import kit.*;

public class LinkHierarchies {
    static final int[] VISIBILITIES = {ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC, ACC_PROTECTED, 0, 0, ACC_PRIVATE};
    static final int[] CLASS_METHODS = {0, 0, 0, 0, 0, 0, 0, 0, ACC_ABSTRACT, ACC_ABSTRACT, ACC_STATIC, ACC_STATIC, ACC_FINAL, ACC_STATIC | ACC_FINAL};
    static final int[] INTERFACE_METHODS = {ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC | ACC_ABSTRACT,
        ACC_PUBLIC | ACC_ABSTRACT, ACC_PUBLIC | ACC_STATIC, ACC_PRIVATE, ACC_PRIVATE | ACC_STATIC};
    static final int[] FIELDS = {0, ACC_STATIC, ACC_FINAL, ACC_STATIC | ACC_FINAL};
    static final String TEXT = "Ljava/lang/String;";

    static class Type {
        String name, description;
        boolean isInterface, offersMethod;
        Type parent;
        List<Type> interfaces = new ArrayList<>();
        Set<Type> ancestors = new LinkedHashSet<>(List.of(this));
        Forge.Draft draft;
        Object instance;
        Map<String, String> uses = new LinkedHashMap<>();

        String owner() { return isInterface ? "*".concat(name) : name; }
    }

    final Random random;
    final Forge forge = new Forge();
    final List<Type> types = new ArrayList<>();

    LinkHierarchies(Random random) { this.random = random; }

    int pick(int[] choices) { return choices[random.nextInt(choices.length)]; }
    <T> T pick(Collection<T> choices) { return List.copyOf(choices).get(random.nextInt(choices.size())); }

    void addType(boolean isInterface) {
        Type type = new Type();
        type.isInterface = isInterface;
        type.name = (random.nextBoolean() ? "p/" : "q/") + (isInterface ? "I" : "C") + types.size();
        for (Type earlier : types) {
            if (earlier.isInterface && random.nextInt(10) < 3) type.interfaces.add(earlier);
            if (!earlier.isInterface && random.nextInt(10) < 7) type.parent = earlier;
        }
        Collections.shuffle(type.interfaces, random);
        if (type.parent != null) type.ancestors.addAll(type.parent.ancestors);
        for (Type parent : type.interfaces) type.ancestors.addAll(parent.ancestors);
        String[] names = type.interfaces.stream().map(t -> t.name).toArray(String[]::new);
        String parent = type.parent == null ? OBJECT : type.parent.name;
        type.draft = isInterface ? forge.itf(type.name, names) : forge.cls(type.name, parent, names);
        type.description = type.name + " : " + parent + " " + Arrays.toString(names);
        if (random.nextInt(10) < (isInterface ? 7 : 5)) addMethod(type);
        if (random.nextInt(10) < 3) addField(type);
        types.add(type);
    }

    static boolean offerMethod(Collection<Type> types) { return types.stream().anyMatch(t -> t.isInterface && t.offersMethod); }

    void addMethod(Type type) {
        int access = type.isInterface ? pick(INTERFACE_METHODS) : pick(VISIBILITIES) | pick(CLASS_METHODS);
        if (Modifier.isPrivate(access)) access &= ~ACC_ABSTRACT;
        // HotSpot is no oracle for these: it departs from JVMS 5.4.6 on the first, and can crash on the second.
        if (!type.isInterface && offerMethod(types)) access &= ~(ACC_PRIVATE | ACC_STATIC);
        if (type.parent != null && offerMethod(type.parent.ancestors) && !Modifier.isPublic(access)) access |= ACC_PROTECTED;
        type.offersMethod = (access & (ACC_PRIVATE | ACC_STATIC)) == 0;
        if (Modifier.isAbstract(access)) type.draft.method(access, "m()Ljava/lang/Object;", null);
        else type.draft.says(access, "m", type.name);
        type.description += " {" + Modifier.toString(access) + " m}";
    }

    void addField(Type type) {
        int access = type.isInterface ? ACC_PUBLIC | ACC_STATIC | ACC_FINAL : pick(VISIBILITIES) | pick(FIELDS);
        type.draft.field(access, "f", TEXT, Modifier.isStatic(access) ? type.name : null);
        type.description += " {" + Modifier.toString(access) + " f}";
    }

    /** Each takes `this` as its receiver, and so passes the verifier wherever it is put. */
    List<String> usesIn(Type user) {
        Type named = pick(user.ancestors), any = pick(types);
        List<String> uses = new ArrayList<>(List.of(
                "aload 0; invoke" + (named.isInterface ? "interface " : "virtual ") + named.name + ".m()#",
                "invokestatic " + any.owner() + ".m()#",
                "getstatic " + any.name + ".f " + TEXT,
                "ldc '" + any.name + "; putstatic " + any.name + ".f " + TEXT + "; aconst_null",
                "aload 0; getfield " + named.name + ".f " + TEXT,
                "aload 0; ldc '" + named.name + "; putfield " + named.name + ".f " + TEXT + "; aconst_null"));
        if (!named.isInterface || named == user || user.interfaces.contains(named)) {
            uses.add("aload 0; invokespecial " + named.owner() + ".m()#");
        }
        return uses;
    }

    void addUses(Type user) {
        for (int i = 0; i < 3; i++) {
            for (String code : usesIn(user)) {
                if (user.uses.containsValue(code) || !code.contains("#") && i > 0) continue;
                String name = "use" + types.indexOf(user) + "_" + user.uses.size();
                user.uses.put(name, code);
                user.draft.method(ACC_PUBLIC, name + "()Ljava/lang/Object;", code + "; areturn");
            }
        }
    }

    static void note(String what, Object outcome) {
        if (Boolean.getBoolean("verbose")) System.out.println(what + " = " + outcome);
        Checksum.add(outcome);
    }

    /** Twice, as the second run finds the instruction linked. */
    static void run(Type user, Method use, Type receiver) throws ReflectiveOperationException {
        String code = user.uses.get(use.getName());
        for (int i = 0; i < 2; i++) {
            Object outcome;
            try {
                outcome = use.invoke(receiver.instance);
            } catch (InvocationTargetException e) {
                outcome = e.getCause().getClass().getSimpleName();
            }
            note(String.join(" ", user.name, "on", receiver.name, code), outcome);
        }
    }

    void round() throws ReflectiveOperationException {
        for (int i = random.nextInt(6); i > 0; i--) addType(true);
        for (int i = 2 + random.nextInt(4); i > 0; i--) addType(false);
        for (Type type : types) addUses(type);
        for (Type type : types) {
            try {
                Class<?> loaded = forge.loadClass(type.name.replace('/', '.'));
                if (!type.isInterface) type.instance = loaded.getConstructor().newInstance();
                note(type.description, "loaded");
            } catch (LinkageError e) {
                note(type.description, e.getClass().getSimpleName());
            }
        }
        for (Type receiver : types) {
            if (receiver.instance == null) continue;
            for (Type user : receiver.ancestors) {
                Class<?> loaded = forge.loadClass(user.name.replace('/', '.'));
                for (String use : user.uses.keySet()) run(user, loaded.getDeclaredMethod(use), receiver);
            }
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Random random = new Random(args.length > 0 ? Long.parseLong(args[0]) : 1);
        int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 40;
        for (int round = 0; round < rounds; round++) {
            new LinkHierarchies(random).round();
            Checksum.report("round " + round);
        }
    }
}

#include "program.h"
#include "jdk/known.h"
#include "levels.h"
#include "resolve.h"
#include <jvmkit/descriptor.h>

const char *java_error_name(const GError *error)
{
    static const char *const of_file[] = {
        [CF_ERROR_FORMAT] = "ClassFormatError",
        [CF_ERROR_VERSION] = "UnsupportedClassVersionError",
        [CF_ERROR_MODULE] = "NoClassDefFoundError",
        [CF_ERROR_CODE] = "VerifyError",
        [CF_ERROR_IO] = "NoClassDefFoundError",
    };
    static const char *const of_link[] = {
        [LK_ERROR_NO_SUCH_FIELD] = "NoSuchFieldError",
        [LK_ERROR_NO_SUCH_METHOD] = "NoSuchMethodError",
        [LK_ERROR_ILLEGAL_ACCESS] = "IllegalAccessError",
        [LK_ERROR_ABSTRACT_METHOD] = "AbstractMethodError",
        [LK_ERROR_INCOMPATIBLE_CLASS_CHANGE] = "IncompatibleClassChangeError",
    };

    return (error->domain == LK_ERROR ? of_link : of_file)[error->code];
}

static const char *keep(Program *program, const char *text)
{
    return lk_intern(program->symbols, cf_text(text))->text;
}

const Failure *program_failure(Program *program, const char *error, char *cause,
                               const char *message, const LkClass *at_fault)
{
    Failure *failure = cf_arena_array(program->arena, Failure, 1);
    const FoundClass *found = at_fault ? class_of(at_fault)->found : NULL;

    *failure = (Failure){error, keep(program, cause), keep(program, message),
                         found ? found->origin : NULL};
    g_free(cause);
    return failure;
}

/* Gives false. */
static bool fail(Program *program, Class *cls, const char *error, const char *message)
{
    char *name = g_strdelimit(g_strdup(cls->lk.name->text), "/", '.');

    cls->failure = program_failure(program, error, name, message, &cls->lk);
    return false;
}

static bool fail_with(Program *program, Class *cls, const GError *error)
{
    return fail(program, cls, java_error_name(error), error->message);
}

static LkClass *load_supertype(Program *program, Class *cls, uint16_t index)
{
    Class *super = program_load(program, cf_name(cls->lk.file, index));

    if (super->is_loading && !super->failure)
        fail(program, super, "ClassCircularityError", super->lk.name->text);
    cls->failure = cls->failure ? cls->failure : super->failure;
    return &super->lk;
}

static bool load_supertypes(Program *program, Class *cls)
{
    LkClass *lk = &cls->lk;

    /* Only a ring of supertypes can pass the second test and not the first. */
    if (has_too_many_levels(program->path, lk->file) || program->load_depth > MOST_LEVELS)
        return fail(program, cls, "StackOverflowError", "it has " TOO_MANY_LEVELS);
    program->load_depth++;
    cls->is_loading = true;
    lk->interface_count = lk->file->interface_count;
    lk->interfaces = cf_arena_array(program->arena, LkClass *, lk->interface_count);
    for (uint32_t i = 0; i < lk->interface_count && !cls->failure; i++)
        lk->interfaces[i] = load_supertype(program, cls, lk->file->interfaces[i]);
    if (lk->file->super_index && !cls->failure)
        lk->super = load_supertype(program, cls, lk->file->super_index);
    cls->is_loading = false;
    program->load_depth--;
    return !cls->failure;
}

#define AS_NAME(id, name) name,
#define AS_FIELD(id, member, name, descriptor, injected) {VM_##id, injected, name, descriptor},

/* The fields that the VM adds move those of every subclass. */
static void create_members(Program *program, Class *cls)
{
    static const char *const class_names[] = {VM_KNOWN_CLASSES(AS_NAME)};
    static const struct {
        VmKnownClass owner;
        bool is_injected;
        const char *name, *descriptor;
    } known[] = {VM_KNOWN_FIELDS(AS_FIELD)};
    LkField added[G_N_ELEMENTS(known)];
    LkMemberPlan plan = {sizeof(LkField), sizeof(Method), added, 0, NULL};

    for (size_t i = 0; class_module(cls) && i < G_N_ELEMENTS(known); i++)
        if (known[i].is_injected && g_str_equal(class_names[known[i].owner], cls->lk.name->text))
            added[plan.added_field_count++] = (LkField){
                .name = lk_intern(program->symbols, cf_text(known[i].name)),
                .descriptor = lk_intern(program->symbols, cf_text(known[i].descriptor)),
                .access = CF_ACC_PRIVATE | CF_ACC_SYNTHETIC,
            };
    lk_create_members(program->arena, program->symbols, &cls->lk, &plan);
}

/* No package is shared by the JDK and the class path, so one loader can stand for all of them. */
static bool define(Program *program, Class *cls)
{
    g_autoptr(GError) error = NULL;
    LkClass *lk = &cls->lk;

    cls->found = class_path_find(program->path, lk_text(lk->name));
    if (!cls->found)
        return fail(program, cls, "NoClassDefFoundError", lk->name->text);
    if (!cls->found->cls)
        return fail_with(program, cls, cls->found->error);
    if (!cls->found->module && g_str_has_prefix(lk->name->text, "java/"))
        return fail(program, cls, "SecurityException", "only the JDK may define java.* classes");
    lk->file = cls->found->cls;
    lk->access = lk->file->access;
    lk->package = lk_package_of(program->symbols, lk_text(lk->name));
    if (!load_supertypes(program, cls))
        return false;
    create_members(program, cls);
    if (!lk_check_supertypes(&program->host, lk, &error) ||
        !lk_build_tables(program->arena, lk, &error))
        return fail_with(program, cls, error);
    lk_lay_out(program->arena, lk);
    return true;
}

static LkClass *load_named(Program *program, const char *name)
{
    return &program_load(program, cf_text(name))->lk;
}

static Class *new_class(Program *program, const LkSymbol *name)
{
    Class *cls = cf_arena_array(program->arena, Class, 1);

    cls->lk.name = name;
    return cls;
}

static Class *load_component(Program *program, CfText descriptor)
{
    if (descriptor.bytes[0] == '[')
        return program_load(program, descriptor);
    if (descriptor.bytes[0] == 'L')
        return program_load(program, (CfText){descriptor.bytes + 1, descriptor.length - 2});
    Class *primitive = new_class(program, lk_intern(program->symbols, descriptor));
    primitive->lk.access = CF_ACC_PUBLIC;
    primitive->lk.display[0] = &primitive->lk;
    primitive->lk.package = load_named(program, "java/lang/Object")->package;
    return primitive;
}

static void define_array(Program *program, Class *cls)
{
    const LkSymbol *name = cls->lk.name;
    Class *component = load_component(program, (CfText){name->text + 1, name->length - 1});
    const LkArraySupertypes supertypes = {load_named(program, "java/lang/Object"),
                                          load_named(program, "java/lang/Cloneable"),
                                          load_named(program, "java/io/Serializable")};

    cls->failure = component->failure;
    if (!cls->failure)
        lk_create_array(program->arena, &cls->lk, &component->lk, &supertypes);
}

Class *program_load(Program *program, CfText name)
{
    const LkSymbol *symbol = lk_intern(program->symbols, name);
    Class *cls = g_hash_table_lookup(program->classes, symbol);

    if (cls)
        return cls;
    cls = new_class(program, symbol);
    g_hash_table_insert(program->classes, (void *)symbol, cls);
    if (symbol->text[0] == '[' && cf_is_class_name(name))
        define_array(program, cls);
    else
        define(program, cls);
    return cls;
}

Class *program_resolve(Program *program, Class *from, CfText name, const Failure **failure)
{
    Class *cls = program_load(program, name);
    g_autoptr(GError) error = NULL;

    if (cls->failure) {
        *failure = cls->failure;
        return NULL;
    }
    if (lk_check_class_access(&program->host, &from->lk, &cls->lk, &error))
        return cls;
    const LkClass *element = &cls->lk;
    while (element->component)
        element = element->component;
    *failure = program_failure(program, java_error_name(error), lk_class_name(element),
                               error->message, element);
    return NULL;
}

static LkClass *nest_host(const LkHost *host, LkClass *member)
{
    Class *cls = class_of(member);

    if (!cls->nest_host) {
        uint16_t claim = lk_claimed_nest_host(member);
        Class *claimed = claim ? resolve_class((Program *)host, cls, claim)->cls : NULL;

        cls->nest_host = claimed && !lk_nest_refusal(&claimed->lk, member) ? claimed : cls;
    }
    return &cls->nest_host->lk;
}

/* A private member is often out of reach only because the class that holds the nest is. */
static void explain(const LkHost *host, GString *message, const LkClass *a, const LkClass *b,
                    bool about_nests)
{
    const LkClass *members[] = {a, b};

    for (size_t i = 0; about_nests && i < G_N_ELEMENTS(members); i++) {
        uint16_t claim = lk_claimed_nest_host(members[i]);
        const Failure *failure =
            claim ? resolve_class((Program *)host, class_of(members[i]), claim)->failure : NULL;

        if (failure) {
            g_string_append_printf(message, " (a nest host cannot be loaded: %s: %s)",
                                   failure->error, failure->message);
            return;
        }
    }
}

static bool same_module(G_GNUC_UNUSED const LkHost *host, const LkClass *a, const LkClass *b)
{
    return g_strcmp0(class_module(class_of(a)), class_module(class_of(b))) == 0;
}

/* The class path reads every module, and the JDK's modules read those that they use. */
static bool module_allows(const LkHost *host, const LkClass *from, const LkClass *to,
                          GError **error)
{
    const char *user = class_module(class_of(from)), *owner = class_module(class_of(to));

    if (!owner || same_module(host, from, to) ||
        exports_allow(((const Program *)host)->exports, owner, to->package, user))
        return true;
    g_autofree char *from_name = lk_class_name(from), *to_name = lk_class_name(to);
    g_autofree char *package = g_strdelimit(g_strdup(to->package->text), "/", '.');
    g_autofree char *place = g_strconcat(user ? "module " : "unnamed module", user, NULL);
    g_set_error(error, LK_ERROR, LK_ERROR_ILLEGAL_ACCESS,
                "class %s (in %s) cannot access class %s (in module %s) because module %s does not "
                "export %s to %s",
                from_name, place, to_name, owner, owner, package, place);
    return false;
}

Program *program_new(ClassPath *path)
{
    Program *program = g_new0(Program, 1);

    program->host = (LkHost){nest_host, module_allows, same_module, explain};
    program->path = path;
    program->arena = cf_arena_new();
    program->symbol_arena = cf_arena_new();
    program->symbols = lk_symbols_new(program->symbol_arena);
    program->classes = g_hash_table_new(NULL, NULL);
    program->exports = exports_new(path, program->symbols);
    return program;
}

void program_free(Program *program)
{
    exports_free(program->exports);
    g_hash_table_unref(program->classes);
    lk_symbols_free(program->symbols);
    cf_arena_free(program->symbol_arena);
    cf_arena_free(program->arena);
    g_free(program);
}

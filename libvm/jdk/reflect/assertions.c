/* What -ea, -da, -esa and -dsa mean for a class. */
#include "jdk/objects.h"
#include "jni/env.h"
#include "runtime/heap.h"
#include "runtime/loaders.h"
#include "runtime/options.h"
#include "runtime/text.h"

typedef enum { FOR_SYSTEM, FOR_USER, FOR_PACKAGE, FOR_CLASS } Reach;

typedef struct {
    Reach reach;
    CfText name; /* with dots */
    bool is_enabled;
} Directive;

static guint directive_count(void)
{
    return vm_assertion_options ? vm_assertion_options->len : 0;
}

static Directive directive_at(guint index)
{
    const char *option = vm_assertion_options->pdata[index];
    const char *colon = strchr(option, ':');
    Directive directive = {.name = cf_text(colon ? colon + 1 : ""), .is_enabled = option[1] == 'e'};

    if (!colon && (g_str_has_suffix(option, "sa") || strstr(option, "system")))
        directive.reach = FOR_SYSTEM;
    else if (directive.name.length == 0)
        directive.reach = FOR_USER;
    else
        directive.reach = g_str_has_suffix(option, "...") ? FOR_PACKAGE : FOR_CLASS;
    if (directive.reach == FOR_PACKAGE)
        directive.name.length -= strlen("...");
    return directive;
}

/* Sets `is_enabled` by the last directive of that reach and name; false when there is none. */
static bool find_directive(Reach reach, const char *name, bool *is_enabled)
{
    for (guint i = directive_count(); i-- > 0;) {
        Directive directive = directive_at(i);
        if (directive.reach == reach && cf_text_is(directive.name, name)) {
            *is_enabled = directive.is_enabled;
            return true;
        }
    }
    return false;
}

/* The class itself decides, then each package around it from the innermost, then the default. */
static bool wants_assertions(const VmClass *cls)
{
    g_autofree char *name = vm_class_name(cls);
    bool is_enabled = false;

    if (find_directive(FOR_CLASS, name, &is_enabled) ||
        (!strchr(name, '.') && find_directive(FOR_PACKAGE, "", &is_enabled)))
        return is_enabled;
    for (char *dot = strrchr(name, '.'); dot; dot = strrchr(name, '.')) {
        *dot = '\0';
        if (find_directive(FOR_PACKAGE, name, &is_enabled))
            return is_enabled;
    }
    find_directive(cls->loader == vm_boot_loader ? FOR_SYSTEM : FOR_USER, "", &is_enabled);
    return is_enabled;
}

VM_EXPORT(jboolean, JVM_DesiredAssertionStatus, JNIEnv *env, jclass unused G_GNUC_UNUSED,
          jclass mirror)
{
    VM_ENTER(thread, env);
    const VmClass *cls = vm_unwrap_class(mirror);

    return directive_count() > 0 && cls->lk.file && wants_assertions(cls);
}

/* Stores the names and the verdicts of the directives of one reach as two parallel arrays. */
static bool list_directives(VmThread *thread, VmHandle holder, Reach reach, uint32_t names_offset,
                            uint32_t verdicts_offset)
{
    size_t count = 0;

    for (guint i = 0; i < directive_count(); i++)
        count += directive_at(i).reach == reach;
    VmHandle names = vm_new_blank_array(thread, VM_STRING, count);
    if (!names || !vm_set_field(thread, holder, verdicts_offset,
                                vm_new_array_of(thread, vm_primitive_class('Z'), (int32_t)count)))
        return false;
    for (guint i = 0, filled = 0; filled < count; i++) {
        Directive directive = directive_at(i);
        if (directive.reach != reach)
            continue;
        VM_ELEMENTS(bool, vm_load_ref(vm_deref(holder), verdicts_offset))
        [filled] = directive.is_enabled;
        if (!vm_set_element(thread, names, filled++, vm_new_string(thread, directive.name)))
            return false;
    }
    return vm_set_field(thread, holder, names_offset, vm_deref(names));
}

VM_EXPORT(jobject, JVM_AssertionStatusDirectives, JNIEnv *env, jclass unused G_GNUC_UNUSED)
{
    VM_ENTER(thread, env);
    VmHandle holder = vm_new_blank(thread, VM_ASSERTION_DIRECTIVES);

    if (!holder ||
        !list_directives(thread, holder, FOR_CLASS, vm_offsets.directives_classes,
                         vm_offsets.directives_class_enabled) ||
        !list_directives(thread, holder, FOR_PACKAGE, vm_offsets.directives_packages,
                         vm_offsets.directives_package_enabled))
        return NULL;
    find_directive(FOR_USER, "", &VM_FIELD(bool, vm_deref(holder), vm_offsets.directives_default));
    return (jobject)holder;
}

/* Tells which shortcut, if any, is for a call site. */
#include "jdk/invoke/shortcuts.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"

#define BOOTSTRAP_START "(Ljava/lang/invoke/MethodHandles$Lookup;" VM_STRING_TYPE
#define METHOD_TYPE "Ljava/lang/invoke/MethodType;"
#define METHOD_HANDLE "Ljava/lang/invoke/MethodHandle;"
#define CALL_SITE "Ljava/lang/invoke/CallSite;"

typedef struct {
    const char *owner, *name, *descriptor;
    bool (*link)(const VmSite *site, VmInvoker *invoker);
} Shortcut;

static const Shortcut shortcuts[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory",
     BOOTSTRAP_START METHOD_TYPE METHOD_TYPE METHOD_HANDLE METHOD_TYPE ")" CALL_SITE,
     vm_link_lambda},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory",
     BOOTSTRAP_START METHOD_TYPE "[" VM_OBJECT_TYPE ")" CALL_SITE, vm_link_flagged_lambda},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
     BOOTSTRAP_START METHOD_TYPE VM_STRING_TYPE "[" VM_OBJECT_TYPE ")" CALL_SITE,
     vm_link_concatenation},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     BOOTSTRAP_START "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;" VM_STRING_TYPE
                     "[" METHOD_HANDLE ")" VM_OBJECT_TYPE,
     vm_link_record_method},
};

uint16_t vm_site_argument(const VmSite *site, uint32_t n, CfTag tag)
{
    const CfBootstrap *bootstrap = site->bootstrap;
    uint16_t index =
        n < bootstrap->argument_count ? cf_u2(bootstrap->arguments + (size_t)n * 2) : 0;

    return cf_tag(site->from->lk.file, index) == tag ? index : 0;
}

static const Shortcut *find_shortcut(const CfClass *file, uint16_t handle)
{
    uint16_t method = cf_handle_member(file, handle);

    if (cf_handle_kind(file, handle) != CF_REF_INVOKE_STATIC ||
        cf_tag(file, method) != CF_TAG_METHODREF)
        return NULL;
    for (const Shortcut *row = shortcuts; row < shortcuts + G_N_ELEMENTS(shortcuts); row++)
        if (cf_text_is(cf_name(file, cf_first(file, method)), row->owner) &&
            cf_text_is(cf_ref_name(file, method), row->name) &&
            cf_text_is(cf_ref_descriptor(file, method), row->descriptor))
            return row;
    return NULL;
}

bool vm_link_by_shortcut(VmThread *thread, VmClass *from, uint16_t index, VmInvoker *invoker)
{
    const CfClass *file = from->lk.file;
    const CfBootstrap *bootstrap = &file->bootstraps[cf_first(file, index)];
    const Shortcut *shortcut = find_shortcut(file, bootstrap->handle_index);

    /* A security manager has a say in what the library's lookups find. */
    if (!shortcut || vm_has_security_manager() || vm_refuse_if_quiet(thread))
        return false;
    /* A loader may keep the bootstrap method's class from its own. */
    uint16_t owner = cf_first(file, cf_handle_member(file, bootstrap->handle_index));
    VmSite site = {.thread = thread,
                   .from = from,
                   .bootstrap = bootstrap,
                   .name = vm_class_symbol(from, cf_ref_name(file, index))};
    return vm_resolve_class(thread, from, owner) &&
           vm_resolve_signature(thread, from, cf_ref_descriptor(file, index), &site.type) &&
           shortcut->link(&site, invoker);
}

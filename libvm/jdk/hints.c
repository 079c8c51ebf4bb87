/* What the library lets a compiler assume. */
#include "jdk/reflection.h"
#include "jdk/stack/traits.h"
#include "runtime/loaders.h"
#include <jvmkit/compiler.h>

static bool is_one_of(const char *text, const char *const *choices)
{
    return g_strv_contains(choices, text);
}

/* Reflection can overwrite any other final field. These are closed to it, and rely on folding. */
static bool guards_its_finals(const VmClass *cls)
{
    static const char *const packages[] = {"java/lang",
                                           "java/lang/invoke",
                                           "sun/invoke/util",
                                           "java/util/concurrent/atomic",
                                           "jdk/internal/foreign",
                                           NULL};

    return cls->loader == vm_boot_loader && is_one_of(cls->lk.package->text, packages);
}

/* System.setIn and its kin overwrite these (JLS 17.5.4). */
static bool is_standard_stream(const VmField *field)
{
    static const char *const names[] = {"in", "out", "err", NULL};

    return vm_field_owner(field) == vm_known[VM_SYSTEM] && is_one_of(field->lk.name->text, names);
}

/* It compares texts, since a compiler asks while it counts as stopped, and so may use no symbols.
 */
static bool names_final(const LkClass *cls, uint16_t index)
{
    for (uint32_t i = 0; i < cls->field_count; i++) {
        const LkField *field = cls->fields[i];
        if (field->access & CF_ACC_FINAL &&
            cf_text_equal(lk_text(field->name), cf_ref_name(cls->file, index)) &&
            cf_text_equal(lk_text(field->descriptor), cf_ref_descriptor(cls->file, index)))
            return true;
    }
    return false;
}

static bool stores_into_final(const LkClass *cls, const CfCode *code)
{
    CfInstruction store;

    for (uint32_t bci = 0; bci < code->length && cf_decode(code, bci, &store);
         bci += store.length) {
        if ((store.opcode == CF_OP_PUTSTATIC || store.opcode == CF_OP_PUTFIELD) &&
            names_final(cls, store.index))
            return true;
    }
    return false;
}

/* Before version 53 any method of a class may store into its final fields (JVMS 6.5 putstatic). */
static bool keeps_its_finals(VmClass *cls)
{
    enum { FIRST_STRICT_VERSION = 53, KEEPS = 1, CHANGES };
    uint8_t found = KEEPS;

    if (cls->lk.file->major_version >= FIRST_STRICT_VERSION || cls->finality)
        return cls->finality != CHANGES;
    for (uint32_t i = 0; i < cls->lk.method_count; i++) {
        const LkMethod *method = cls->lk.methods[i];
        if (method->file->code && method->name->text[0] != '<' &&
            stores_into_final(&cls->lk, method->file->code))
            found = CHANGES;
    }
    cls->finality = found;
    return found == KEEPS;
}

VmFieldTrust vm_field_trust(const VmField *field)
{
    VmClass *owner = vm_field_owner(field);
    const CfMember *member = field->lk.file;

    if (owner == vm_known[VM_CALL_SITE] && field->lk.offset == vm_offsets.site_target)
        return VM_TRUST_CALL_SITE;
    /* These two are set once, and the library relies on that without saying so. */
    if (owner == vm_known[VM_MEMBER_NAME] && field->lk.offset == vm_offsets.member_target)
        return VM_TRUST_STABLE;
    if (owner == vm_known[VM_LAMBDA_FORM] && field->lk.offset == vm_offsets.form_entry)
        return VM_TRUST_STABLE;
    if (member && vm_loader_is_privileged(owner->loader) &&
        cf_has_annotation(owner->lk.file, member->attributes,
                          "Ljdk/internal/vm/annotation/Stable;"))
        return VM_TRUST_STABLE;
    if (!(field->lk.access & CF_ACC_FINAL) || is_standard_stream(field))
        return VM_TRUST_NONE;
    return (vm_is_trusted_final(field) || guards_its_finals(owner)) && keeps_its_finals(owner)
               ? VM_TRUST_FINAL
               : VM_TRUST_NONE;
}

static uint32_t inlining_hint(const VmMethod *method)
{
    if (vm_is_annotated(method, "Ljdk/internal/vm/annotation/DontInline;"))
        return VM_HINT_NEVER_INLINE;
    return vm_is_annotated(method, "Ljdk/internal/vm/annotation/ForceInline;") ||
                   vm_is_annotated(method, "Ljava/lang/invoke/LambdaForm$Compiled;")
               ? VM_HINT_FORCE_INLINE
               : 0;
}

uint32_t vm_method_hints(VmMethod *method)
{
    return inlining_hint(method) |
           (vm_has_trait(method, VM_TRAIT_FORWARDS) ? VM_HINT_FORWARDS : 0) |
           (vm_method_owner(method)->loader == vm_boot_loader ? VM_HINT_LIBRARY : 0);
}

static const VmField *field_at(VmKnownClass id, uint32_t offset)
{
    if (!vm_known[id])
        return NULL;
    LkField *const *field = vm_known[id]->lk.fields;
    while ((*field)->offset != offset || (*field)->access & CF_ACC_STATIC)
        field++;
    return vm_field(*field);
}

VmHandleFields vm_handle_fields(void)
{
    return (VmHandleFields){field_at(VM_METHOD_HANDLE, vm_offsets.handle_form),
                            field_at(VM_LAMBDA_FORM, vm_offsets.form_entry),
                            field_at(VM_MEMBER_NAME, vm_offsets.member_target)};
}

/* The questions that need other classes. A class is loaded only when nothing else gives the
 * answer, and the target of an assignment before the value, as programs see what is loaded. */
#include "verifier.h"

/* NULL after a fault. */
static const VfClass *load(VfVerifier *v, VfType type)
{
    VfName *name = vf_name(&v->types, type);

    if (v->fault)
        return NULL;
    if (!name->cls && !(name->cls = v->host->load(v->host, name->text)))
        vf_fail(v, VF_UNDECIDED, "%.*s", CF_TEXT_ARGS(name->text));
    return name->cls;
}

static bool is_interface(const VfVerifier *v, const VfClass *cls)
{
    return v->host->file(cls)->access & CF_ACC_INTERFACE;
}

static CfText name_of(const VfVerifier *v, const VfClass *cls)
{
    const CfClass *file = v->host->file(cls);

    return cf_name(file, file->this_index);
}

static bool is_subclass(VfVerifier *v, const VfClass *cls, const VfClass *ancestor)
{
    while (cls && cls != ancestor && vf_spend(v, 1))
        cls = v->host->superclass(cls);
    return cls == ancestor;
}

static bool arrays_implement(VfType type)
{
    return type == VF_CLONEABLE || type == VF_SERIALIZABLE;
}

/* Inference sees an array of primitives as an Object, wherever the primitive does not matter. */
static VfType without_primitives(VfType type)
{
    return vf_is_primitive_element(vf_element(type))
               ? VF_OBJECT + (vf_dimensions(type) - 1) * VF_DIMENSION
               : type;
}

/* Any object passes for any interface: invokeinterface checks at run time. */
static bool is_assignable_to_class(VfVerifier *v, VfType from, VfType to)
{
    if (to == VF_OBJECT)
        return true;
    if (v->infers && vf_is_array(from)) {
        from = without_primitives(from);
        if (arrays_implement(to) || vf_is_array(from))
            return arrays_implement(to);
    }
    const VfClass *target = load(v, to);
    if (!target)
        return false;
    if (vf_is_array(from))
        return arrays_implement(to);
    if (is_interface(v, target))
        return true;
    return !(v->infers && from == VF_OBJECT) && is_subclass(v, load(v, from), target);
}

bool vf_is_assignable_slowly(VfVerifier *v, VfType from, VfType to)
{
    if (!vf_is_named(to) || !vf_is_named(from))
        return from == VF_NULL && vf_is_named(to);
    if (vf_dimensions(from) < vf_dimensions(to))
        return false;
    from -= vf_dimensions(to) * VF_DIMENSION;
    to = vf_element(to);
    if (from == to || vf_is_primitive_element(from) || vf_is_primitive_element(to))
        return from == to;
    return is_assignable_to_class(v, from, to);
}

/* Another loader may have given the class its name, so the name alone does not identify it. */
static VfType type_of_class(VfVerifier *v, const VfClass *cls)
{
    if (!v->host->superclass(cls))
        return VF_OBJECT;
    vf_spend(v, v->types.name_count);
    for (uint32_t i = VF_PRIMITIVE_COUNT; i < v->types.name_count; i++)
        if (v->types.names[i].cls == cls)
            return VF_NAMED + i;
    return vf_unnamed_type(&v->types, name_of(v, cls), cls);
}

static const VfClass *load_to_merge(VfVerifier *v, VfType type)
{
    return v->merges_loaded_only ? vf_name(&v->types, type)->cls : load(v, type);
}

static VfType merge_classes(VfVerifier *v, VfType arriving, VfType known)
{
    if (arriving == known || known == VF_OBJECT)
        return known;
    const VfClass *old = load_to_merge(v, known);
    if (old && is_interface(v, old))
        return known;
    const VfClass *other = old && arriving != VF_OBJECT ? load_to_merge(v, arriving) : NULL;
    if (!other)
        return VF_OBJECT;
    const VfClass *common = old;
    while (!v->fault && !is_subclass(v, other, common))
        common = v->host->superclass(common);
    return common == old ? known : type_of_class(v, common);
}

VfType vf_merge_types(VfVerifier *v, VfType arriving, VfType known)
{
    if (arriving == known)
        return known;
    if (!vf_is_initialized(arriving) || !vf_is_initialized(known))
        return VF_TOP;
    if (arriving == VF_NULL || known == VF_NULL)
        return known == VF_NULL ? arriving : known;
    if (arrays_implement(known) || (arrays_implement(arriving) && vf_is_array(known)))
        return vf_is_array(known) ? arriving : known;
    arriving = without_primitives(arriving);
    known = without_primitives(known);

    VfType flatter = vf_dimensions(arriving) < vf_dimensions(known) ? arriving : known;
    VfType element = vf_element(flatter);
    if (vf_dimensions(arriving) == vf_dimensions(known))
        element = merge_classes(v, vf_element(arriving), vf_element(known));
    else if (!arrays_implement(element))
        element = VF_OBJECT;
    return element + vf_dimensions(flatter) * VF_DIMENSION;
}

bool vf_names_superclass(VfVerifier *v, VfType type)
{
    const VfClass *cls = v->cls;

    while (!vf_is_array(type) && (cls = v->host->superclass(cls)) && vf_spend(v, 1))
        if (cf_text_equal(name_of(v, cls), vf_name(&v->types, type)->text))
            return true;
    return false;
}

/* The member of `cls` itself that pool entry `index` describes, or NULL. */
static const CfMember *declared_member(VfVerifier *v, const VfClass *cls, uint16_t index)
{
    const CfClass *file = v->host->file(cls);
    CfText name = cf_ref_name(v->file, index), descriptor = cf_ref_descriptor(v->file, index);
    bool is_field = cf_tag(v->file, index) == CF_TAG_FIELDREF;
    const CfMember *members = is_field ? file->fields : file->methods;
    uint32_t count = is_field ? file->field_count : file->method_count;

    vf_spend(v, 1 + count);
    for (uint32_t i = 0; i < count; i++)
        if (cf_text_equal(cf_utf8(file, members[i].name_index), name) &&
            cf_text_equal(cf_utf8(file, members[i].descriptor_index), descriptor))
            return &members[i];
    return NULL;
}

bool vf_declares_field(VfVerifier *v, uint16_t index)
{
    return declared_member(v, v->cls, index);
}

static bool interfaces_declare(VfVerifier *v, const VfClass *cls, uint16_t index)
{
    for (uint32_t i = 0; i < v->host->file(cls)->interface_count && !v->fault; i++) {
        const VfClass *interface = v->host->interface(cls, i);

        if (declared_member(v, interface, index) || interfaces_declare(v, interface, index))
            return true;
    }
    return false;
}

static CfText package_of(CfText name)
{
    const char *slash = memrchr(name.bytes, '/', name.length);

    return (CfText){name.bytes, slash ? (uint32_t)(slash - name.bytes) : 0};
}

static bool is_in_this_package(const VfVerifier *v, const VfClass *cls)
{
    return v->host->same_loader(v->cls, cls) &&
           cf_text_equal(package_of(name_of(v, cls)), package_of(name_of(v, v->cls)));
}

static bool look_up_protection(VfVerifier *v, uint16_t index)
{
    VfType owner = vf_class_type(&v->types, cf_first(v->file, index));
    const VfClass *cls = vf_names_superclass(v, owner) ? load(v, owner) : NULL;

    if (!cls || !is_subclass(v, v->cls, cls))
        return false;
    for (; cls; cls = v->host->superclass(cls)) {
        const CfMember *member = declared_member(v, cls, index);

        if (member)
            return member->access & CF_ACC_PROTECTED && !is_in_this_package(v, cls);
        if (cf_tag(v->file, index) == CF_TAG_FIELDREF && interfaces_declare(v, cls, index))
            break;
    }
    return false;
}

bool vf_is_protected(VfVerifier *v, uint16_t index)
{
    enum { UNKNOWN, OPEN, PROTECTED };

    if (v->protection[index] == UNKNOWN) {
        bool is_protected = look_up_protection(v, index);

        if (!v->fault)
            v->protection[index] = is_protected ? PROTECTED : OPEN;
    }
    return v->protection[index] == PROTECTED;
}

bool vf_may_use_protected(VfVerifier *v, VfType receiver)
{
    /* Or else an interface could call clone and finalize on any object. */
    if (receiver == VF_OBJECT && !v->infers)
        return false;
    return vf_is_assignable(v, receiver, v->this_type);
}

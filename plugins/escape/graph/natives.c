/* The native methods of the library whose effect on references is known. Object.wait, notify and
 * Thread.holdsLock are not among them, as they need the object's real lock. */
#include "graph.h"

typedef bool (*Effect)(Graph *g, const IrNode *call, const LkMethod *method);

static bool only_looks(Graph *g, const IrNode *call, G_GNUC_UNUSED const LkMethod *method)
{
    point(g, pointer_of(g, call), g->outside);
    return true;
}

static void copy_field(Graph *g, Pointer *to, Pointer *from, const LkField *field,
                       const Reason *how)
{
    Pointer *value = pointer_new(g);

    load(g, value, from, field);
    store(g, to, field, value, how);
}

static bool copies_elements(Graph *g, const IrNode *call, const LkMethod *method)
{
    const LkClass *cls = call->inputs[0]->cls;

    if (!cls || !cls->component || cls->component->super || cls->component->file)
        copy_field(g, argument_in(g, call, 2), argument_in(g, call, 0), NULL,
                   because(g, call, .before = "copied by ", .callee = method));
    return true;
}

static bool clones(Graph *g, const IrNode *call, const LkMethod *method)
{
    const LkClass *cls = call->inputs[0]->cls;
    bool is_exact = call->inputs[0]->flags & IR_EXACT;

    if (!cls || (!cls->component && !(is_exact && ir_may_stay(g->ir, cls))))
        return false;
    const Reason *how = because(g, call, .before = "copied by ", .callee = method);
    Pointer *twin = made_by(g, call, is_exact ? cls : NULL), *original = argument_in(g, call, 0);
    if (cls->component)
        copy_field(g, twin, original, NULL, how);
    for (uint32_t i = 0, count = cls->component ? 0 : ir_field_count(cls); i < count; i++)
        if (ir_type_of(ir_field_at(cls, i)->descriptor->text[0]) == IR_REF)
            copy_field(g, twin, original, ir_field_at(cls, i), how);
    copy(g, pointer_of(g, call), twin, NULL);
    return true;
}

static bool makes_array(Graph *g, const IrNode *call, G_GNUC_UNUSED const LkMethod *method)
{
    copy(g, pointer_of(g, call), made_by(g, call, NULL), NULL);
    return true;
}

static const struct {
    const char *cls, *name;
    Effect apply;
} natives[] = {
    {"java/lang/Class", "isInstance", only_looks},
    {"java/lang/Object", "clone", clones},
    {"java/lang/Object", "getClass", only_looks},
    {"java/lang/Object", "hashCode", only_looks},
    {"java/lang/System", "arraycopy", copies_elements},
    {"java/lang/System", "identityHashCode", only_looks},
    {"java/lang/ref/Reference", "refersTo0", only_looks},
    {"java/lang/reflect/Array", "getLength", only_looks},
    {"java/lang/reflect/Array", "newArray", makes_array},
};

bool apply_native(Graph *g, const IrNode *call, const LkMethod *method)
{
    IrHost *host = g->ir->host;

    for (size_t i = 0; i < G_N_ELEMENTS(natives); i++)
        if (g_str_equal(method->name->text, natives[i].name) &&
            g_str_equal(method->owner->name->text, natives[i].cls))
            return host->traits(host, method) & IR_TRAIT_LIBRARY &&
                   natives[i].apply(g, call, method);
    return false;
}

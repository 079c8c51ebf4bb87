/* Resolution of fields and methods, with the linking checks of each instruction (JVMS 6.5). */
#include "errors.h"
#include "lookup.h"

enum { VERSION_OF_STRICT_FINALS = 53 };

CfRefKind lk_reference_kind(CfOpcode opcode)
{
    static const uint8_t kinds[] = {
        [CF_OP_GETFIELD] = CF_REF_GET_FIELD,
        [CF_OP_GETSTATIC] = CF_REF_GET_STATIC,
        [CF_OP_PUTFIELD] = CF_REF_PUT_FIELD,
        [CF_OP_PUTSTATIC] = CF_REF_PUT_STATIC,
        [CF_OP_INVOKEVIRTUAL] = CF_REF_INVOKE_VIRTUAL,
        [CF_OP_INVOKESTATIC] = CF_REF_INVOKE_STATIC,
        [CF_OP_INVOKESPECIAL] = CF_REF_INVOKE_SPECIAL,
        [CF_OP_INVOKEINTERFACE] = CF_REF_INVOKE_INTERFACE,
    };

    return kinds[opcode];
}

LkReference lk_pool_reference(LkSymbols *symbols, LkClass *from, uint16_t index, LkClass *cls,
                              CfRefKind kind)
{
    return (LkReference){
        .from = from,
        .cls = cls,
        .name = lk_intern(symbols, cf_ref_name(from->file, index)),
        .descriptor = lk_intern(symbols, cf_ref_descriptor(from->file, index)),
        .kind = kind,
        .is_interface = cf_tag(from->file, index) == CF_TAG_INTERFACE_METHODREF,
    };
}

static const char *visibility(uint16_t access)
{
    return access & CF_ACC_PRIVATE ? "private " : access & CF_ACC_PROTECTED ? "protected " : "";
}

static bool is_accessible(const LkHost *host, const LkReference *reference, LkClass *owner,
                          uint16_t access)
{
    return !reference->from ||
           lk_member_is_accessible(host, reference->from, reference->cls, owner, access);
}

static const char *initializer_name(const LkField *field)
{
    return field->access & CF_ACC_STATIC ? "<clinit>" : "<init>";
}

bool lk_may_store(const LkMethod *writer, const LkField *field)
{
    return !(field->access & CF_ACC_FINAL) ||
           (writer->owner == field->owner &&
            (writer->owner->file->major_version < VERSION_OF_STRICT_FINALS ||
             g_str_equal(writer->name->text, initializer_name(field))));
}

static bool refuse_store(const LkReference *reference, const LkField *field, GError **error)
{
    const LkMethod *writer = reference->writer;
    const char *kind = field->access & CF_ACC_STATIC ? "static" : "non-static";

    if (writer->owner != field->owner)
        return lk_fail(error, LK_ERROR_ILLEGAL_ACCESS,
                       "Update to %s final field %C.%s attempted from a different class (%C) than "
                       "the field's declaring class",
                       kind, reference->cls, field->name->text, writer->owner);
    return lk_fail(error, LK_ERROR_ILLEGAL_ACCESS,
                   "Update to %s final field %C.%s attempted from a different method (%s) than "
                   "the initializer method %s ",
                   kind, reference->cls, field->name->text, writer->name->text,
                   initializer_name(field));
}

static bool check_field(const LkHost *host, const LkReference *reference, const LkField *field,
                        GError **error)
{
    const char *name = reference->name->text;
    bool wants_static =
        reference->kind == CF_REF_GET_STATIC || reference->kind == CF_REF_PUT_STATIC;

    if (!field)
        return lk_fail(error, LK_ERROR_NO_SUCH_FIELD, "%s", name);
    if (!is_accessible(host, reference, field->owner, field->access)) {
        lk_fail(error, LK_ERROR_ILLEGAL_ACCESS, "class %C tried to access %sfield %C.%s",
                reference->from, visibility(field->access), field->owner, name);
        return lk_explain(host, error, reference->from, field->owner,
                          field->access & CF_ACC_PRIVATE);
    }
    if (wants_static != !!(field->access & CF_ACC_STATIC))
        return lk_fail(error, LK_ERROR_INCOMPATIBLE_CLASS_CHANGE, "Expected %sstatic field %C.%s",
                       wants_static ? "" : "non-", reference->cls, name);
    return !reference->writer || lk_may_store(reference->writer, field) ||
           refuse_store(reference, field, error);
}

LkField *lk_resolve_field(const LkHost *host, const LkReference *reference, GError **error)
{
    LkField *field = lk_find_field(reference->cls, reference->name, reference->descriptor);

    return check_field(host, reference, field, error) ? field : NULL;
}

static bool check_kind_of_class(const LkReference *reference, GError **error)
{
    const LkMethod wanted = {reference->cls, reference->name, reference->descriptor, NULL, 0, 0};
    const LkError changed = LK_ERROR_INCOMPATIBLE_CLASS_CHANGE;
    bool is_interface = lk_is_interface(reference->cls);

    if (is_interface == reference->is_interface)
        return true;
    if (reference->kind == CF_REF_INVOKE_STATIC || reference->kind == CF_REF_INVOKE_SPECIAL)
        return lk_fail(error, changed, "Method %M must be %sMethodref constant", &wanted,
                       is_interface ? "Interface" : "");
    return lk_fail(error, changed, "Found %s %C, but %s was expected",
                   is_interface ? "interface" : "class", reference->cls,
                   is_interface ? "class" : "interface");
}

static bool check_declared(const LkReference *reference, const LkMethod *method, GError **error)
{
    const LkMethod wanted = {reference->cls, reference->name, reference->descriptor, NULL, 0, 0};

    if (!method)
        return lk_fail(error, LK_ERROR_NO_SUCH_METHOD, "%M", &wanted);
    if (method->name->text[0] != '<' || method->owner == reference->cls)
        return true;
    g_autofree char *signature = lk_method_name(NULL, method->name, method->descriptor);
    return lk_fail(error, LK_ERROR_NO_SUCH_METHOD, "%C: method '%s' not found", reference->cls,
                   signature);
}

static bool check_method_access(const LkHost *host, const LkReference *reference,
                                const LkMethod *method, GError **error)
{
    /* Arrays make Object.clone public (JLS 10.7). */
    bool is_array_clone = reference->cls->component && g_str_equal(method->name->text, "clone");

    if (is_array_clone || is_accessible(host, reference, method->owner, method->access))
        return true;
    lk_fail(error, LK_ERROR_ILLEGAL_ACCESS, "class %C tried to access %s%smethod %M",
            reference->from, method->access & CF_ACC_ABSTRACT ? "abstract " : "",
            visibility(method->access), method);
    return lk_explain(host, error, reference->from, method->owner, method->access & CF_ACC_PRIVATE);
}

static bool check_static(const LkReference *reference, const LkMethod *method, GError **error)
{
    bool wants_static = reference->kind == CF_REF_INVOKE_STATIC;
    const LkMethod named = {reference->cls, method->name, method->descriptor, NULL, 0, 0};
    const LkError changed = LK_ERROR_INCOMPATIBLE_CLASS_CHANGE;

    if (wants_static == !!(method->access & CF_ACC_STATIC))
        return true;
    if (wants_static)
        return lk_fail(error, changed, "Expected static method %M", method);
    if (reference->is_interface)
        return lk_fail(error, changed, "Expected instance not static method %M", &named);
    return lk_fail(error, changed, "Expecting non-static method %M", method);
}

/* The first that `cls` or a superclass declares. */
static LkMethod *instance_method(const LkClass *cls, const LkMethod *like)
{
    for (; cls; cls = cls->super) {
        LkMethod *method = lk_declared_method(cls, like->name, like->descriptor);

        if (method && !(method->access & CF_ACC_STATIC))
            return method;
    }
    return NULL;
}

static LkMethod *select_special(const LkReference *reference, LkMethod *resolved, GError **error)
{
    const LkClass *from = reference->from, *start = reference->cls;
    LkMethod *method = resolved;

    /* A call to a superclass starts at the direct one, whichever the reference names. */
    if (from && resolved->name->text[0] != '<' && !reference->is_interface && from != start &&
        lk_is_subclass(from, start) && from->super != start) {
        start = from->super;
        method = instance_method(start, resolved);
    }
    if (!method || (lk_is_interface(method->owner) && method->owner != start))
        return lk_select_default(start, resolved, CF_REF_INVOKE_SPECIAL, error);
    if (!(method->access & CF_ACC_ABSTRACT))
        return method;
    lk_fail(error, LK_ERROR_ABSTRACT_METHOD, "%M", method);
    return NULL;
}

LkMethod *lk_resolve_method(const LkHost *host, const LkReference *reference, GError **error)
{
    if (!check_kind_of_class(reference, error))
        return NULL;
    LkMethod *method = lk_find_method(reference->cls, reference->name, reference->descriptor);
    if (!check_declared(reference, method, error) ||
        !check_method_access(host, reference, method, error) ||
        !check_static(reference, method, error))
        return NULL;
    return reference->kind == CF_REF_INVOKE_SPECIAL ? select_special(reference, method, error)
                                                    : method;
}

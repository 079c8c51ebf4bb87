/* Resolution of fields and methods, with the linking checks of each instruction (JVMS 6.5). */
#include "errors.h"
#include "lookup.h"

enum { VERSION_OF_STRICT_FINALS = 53 };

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

static bool check_field(const LkHost *host, const LkReference *reference, const LkField *field,
                        GError **error)
{
    const char *name = reference->name->text;
    bool wants_static =
        reference->kind == CF_REF_GET_STATIC || reference->kind == CF_REF_PUT_STATIC;

    if (!field)
        return lk_fail(error, LK_ERROR_NO_SUCH_FIELD, "%s", name);
    if (!is_accessible(host, reference, field->owner, field->access))
        return lk_fail(error, LK_ERROR_ILLEGAL_ACCESS, "class %C tried to access %sfield %C.%s",
                       reference->from, visibility(field->access), field->owner, name);
    if (wants_static != !!(field->access & CF_ACC_STATIC))
        return lk_fail(error, LK_ERROR_INCOMPATIBLE_CLASS_CHANGE, "Expected %sstatic field %C.%s",
                       wants_static ? "" : "non-", reference->cls, name);
    return true;
}

LkField *lk_resolve_field(const LkHost *host, const LkReference *reference, GError **error)
{
    LkField *field = lk_find_field(reference->cls, reference->name, reference->descriptor);

    return check_field(host, reference, field, error) ? field : NULL;
}

bool lk_check_field_store(const LkMethod *writer, const LkField *field, GError **error)
{
    bool is_static = field->access & CF_ACC_STATIC;
    const char *kind = is_static ? "static" : "non-static";
    const char *initializer = is_static ? "<clinit>" : "<init>";

    if (!(field->access & CF_ACC_FINAL))
        return true;
    if (writer->owner != field->owner)
        return lk_fail(error, LK_ERROR_ILLEGAL_ACCESS,
                       "Update to %s final field %C.%s attempted from a different class (%C) than "
                       "the field's declaring class",
                       kind, field->owner, field->name->text, writer->owner);
    if (writer->owner->file->major_version >= VERSION_OF_STRICT_FINALS &&
        !g_str_equal(writer->name->text, initializer))
        return lk_fail(error, LK_ERROR_ILLEGAL_ACCESS,
                       "Update to %s final field %C.%s attempted from a different method (%s) than "
                       "the initializer method %s ",
                       kind, field->owner, field->name->text, writer->name->text, initializer);
    return true;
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

static bool check_method(const LkHost *host, const LkReference *reference, const LkMethod *method,
                         GError **error)
{
    const LkMethod wanted = {reference->cls, reference->name, reference->descriptor, NULL, 0, 0};
    bool wants_static = reference->kind == CF_REF_INVOKE_STATIC;

    if (!method || (method->name->text[0] == '<' && method->owner != reference->cls))
        return lk_fail(error, LK_ERROR_NO_SUCH_METHOD, "%M", &wanted);
    /* Arrays make Object.clone public (JLS 10.7). */
    bool is_array_clone = reference->cls->component && g_str_equal(method->name->text, "clone");
    if (!is_array_clone && !is_accessible(host, reference, method->owner, method->access))
        return lk_fail(error, LK_ERROR_ILLEGAL_ACCESS, "class %C tried to access %s%smethod %M",
                       reference->from, method->access & CF_ACC_ABSTRACT ? "abstract " : "",
                       visibility(method->access), method);
    if (wants_static != !!(method->access & CF_ACC_STATIC))
        return lk_fail(
            error, LK_ERROR_INCOMPATIBLE_CLASS_CHANGE,
            wants_static ? "Expected static method %M" : "Expecting non-static method %M", method);
    return true;
}

static LkMethod *select_special(const LkReference *reference, LkMethod *method, GError **error)
{
    const LkClass *from = reference->from, *start = reference->cls;

    /* A call to a superclass starts at the direct one, whichever the reference names. */
    if (from && method->name->text[0] != '<' && !reference->is_interface && from != start &&
        lk_is_subclass(from, start) && from->super != start) {
        start = from->super;
        LkMethod *nearer = lk_find_method(start, method->name, method->descriptor);
        method = nearer && !(nearer->access & CF_ACC_STATIC) ? nearer : method;
    }
    if (lk_is_interface(method->owner) && method->owner != start)
        return lk_select_default(start, method, error);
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
    if (!check_method(host, reference, method, error))
        return NULL;
    return reference->kind == CF_REF_INVOKE_SPECIAL ? select_special(reference, method, error)
                                                    : method;
}

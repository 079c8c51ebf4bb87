/* Format checks of the constant pool (JVMS 4.4). */
#include "check.h"

static bool reject_text(CfChecker *checker, const char *role, CfText text)
{
    return cf_reject(checker, "illegal %s \"%.*s\"", role, CF_TEXT_ARGS(text));
}

static bool check_name_and_descriptor(CfChecker *checker, uint16_t name, uint16_t descriptor)
{
    return cf_check_index(checker, name, CF_TAG_UTF8, "name") &&
           cf_check_index(checker, descriptor, CF_TAG_UTF8, "descriptor");
}

static bool check_field_texts(CfChecker *checker, CfText name, CfText descriptor)
{
    if (!cf_legal_field_name(name, checker->rules))
        return reject_text(checker, "field name", name);
    return cf_legal_field_descriptor(descriptor, checker->rules) ||
           reject_text(checker, "field descriptor", descriptor);
}

static bool suits_initializer(const CfClass *cls, CfText name, CfText descriptor)
{
    if (cls->major_version >= 51 && cf_text_is(name, "<clinit>"))
        return cf_text_is(descriptor, "()V");
    return descriptor.bytes[descriptor.length - 1] == 'V';
}

static bool check_method_texts(CfChecker *checker, CfText name, CfText descriptor)
{
    if (!cf_legal_method_name(name, checker->rules))
        return reject_text(checker, "method name", name);
    if (!cf_legal_method_descriptor(descriptor, checker->rules))
        return reject_text(checker, "method descriptor", descriptor);
    return name.bytes[0] != '<' || suits_initializer(checker->cls, name, descriptor) ||
           reject_text(checker, "descriptor of an initializer", descriptor);
}

static inline bool check_type(CfChecker *checker, uint16_t name, uint16_t descriptor,
                              bool (*check)(CfChecker *, CfText, CfText))
{
    return check_name_and_descriptor(checker, name, descriptor) &&
           (checker->options->trusted ||
            check(checker, cf_utf8(checker->cls, name), cf_utf8(checker->cls, descriptor)));
}

bool cf_check_field_type(CfChecker *checker, uint16_t name_index, uint16_t descriptor_index)
{
    return check_type(checker, name_index, descriptor_index, check_field_texts);
}

bool cf_check_method_type(CfChecker *checker, uint16_t name_index, uint16_t descriptor_index)
{
    return check_type(checker, name_index, descriptor_index, check_method_texts);
}

static bool starts_with(CfText text, char c)
{
    return text.length && text.bytes[0] == c;
}

bool cf_check_plain_class(CfChecker *checker, uint16_t index, const char *role)
{
    return cf_check_index(checker, index, CF_TAG_CLASS, role) &&
           (!starts_with(cf_name(checker->cls, index), '[') ||
            reject_text(checker, role, cf_name(checker->cls, index)));
}

static bool check_since(CfChecker *checker, CfTag tag, uint16_t version)
{
    return checker->cls->major_version >= version ||
           cf_reject(checker, "a %s needs class file version %u", cf_tag_name(tag), version);
}

static bool handle_may_name(const CfClass *cls, CfRefKind kind, CfTag tag)
{
    switch (kind) {
    case CF_REF_GET_FIELD ... CF_REF_PUT_STATIC:
        return tag == CF_TAG_FIELDREF;
    case CF_REF_INVOKE_VIRTUAL:
    case CF_REF_NEW_INVOKE_SPECIAL:
        return tag == CF_TAG_METHODREF;
    case CF_REF_INVOKE_STATIC:
    case CF_REF_INVOKE_SPECIAL:
        return tag == CF_TAG_METHODREF ||
               (tag == CF_TAG_INTERFACE_METHODREF && cls->major_version >= 52);
    case CF_REF_INVOKE_INTERFACE:
        return tag == CF_TAG_INTERFACE_METHODREF;
    default:
        return false;
    }
}

/* That the entries which `index` refers to are of the right kinds. */
static bool check_links(CfChecker *checker, uint16_t index)
{
    const CfClass *cls = checker->cls;
    CfTag tag = cf_tag(cls, index);

    switch (tag) {
    case CF_TAG_UTF8:
        return checker->options->trusted ||
               cf_mutf8_is_valid(cf_utf8(cls, index), cls->major_version < 48) ||
               cf_reject(checker, "malformed modified UTF-8");
    case CF_TAG_CLASS:
    case CF_TAG_STRING:
        return cf_check_index(checker, cf_first(cls, index), CF_TAG_UTF8, "text");
    case CF_TAG_FIELDREF ... CF_TAG_INTERFACE_METHODREF:
        return cf_check_index(checker, cf_first(cls, index), CF_TAG_CLASS, "class") &&
               cf_check_index(checker, cf_second(cls, index), CF_TAG_NAME_AND_TYPE, "member");
    case CF_TAG_NAME_AND_TYPE:
        return check_name_and_descriptor(checker, cf_first(cls, index), cf_second(cls, index));
    case CF_TAG_METHOD_HANDLE:
        return check_since(checker, tag, 51) &&
               (handle_may_name(cls, cf_handle_kind(cls, index),
                                cf_tag(cls, cf_handle_member(cls, index))) ||
                cf_reject(checker, "a method handle's kind does not suit its member"));
    case CF_TAG_METHOD_TYPE:
        return check_since(checker, tag, 51) &&
               cf_check_index(checker, cf_first(cls, index), CF_TAG_UTF8, "descriptor");
    case CF_TAG_DYNAMIC:
    case CF_TAG_INVOKE_DYNAMIC:
        return check_since(checker, tag, tag == CF_TAG_DYNAMIC ? 55 : 51) &&
               cf_check_index(checker, cf_second(cls, index), CF_TAG_NAME_AND_TYPE, "member") &&
               (cf_first(cls, index) < cls->bootstrap_count ||
                cf_reject(checker, "there is no bootstrap method %u", cf_first(cls, index)));
    case CF_TAG_MODULE:
    case CF_TAG_PACKAGE:
        return checker->is_module
                   ? cf_check_index(checker, cf_first(cls, index), CF_TAG_UTF8, "name")
                   : cf_reject(checker, "a %s outside a module descriptor", cf_tag_name(tag));
    default:
        return true;
    }
}

/* A NameAndType is checked on its own, so its users need only be of the same sort. */
static bool check_reference(CfChecker *checker, uint16_t index, CfTag tag)
{
    CfText name = cf_ref_name(checker->cls, index);
    CfText descriptor = cf_ref_descriptor(checker->cls, index);
    bool wants_field = tag == CF_TAG_FIELDREF || tag == CF_TAG_DYNAMIC;

    if (starts_with(descriptor, '(') == wants_field)
        return reject_text(checker, wants_field ? "field descriptor" : "method descriptor",
                           descriptor);
    return tag != CF_TAG_METHODREF || !starts_with(name, '<') || cf_text_is(name, "<init>") ||
           reject_text(checker, "method name", name);
}

static bool check_handle_name(CfChecker *checker, uint16_t index)
{
    CfRefKind kind = cf_handle_kind(checker->cls, index);
    CfText name = cf_ref_name(checker->cls, cf_handle_member(checker->cls, index));

    return kind <= CF_REF_PUT_STATIC ||
           (kind == CF_REF_NEW_INVOKE_SPECIAL) == cf_text_is(name, "<init>") ||
           reject_text(checker, "method for this kind of handle", name);
}

/* The names and descriptors that `index` reaches. Every link has been checked. */
static bool check_texts(CfChecker *checker, uint16_t index)
{
    const CfClass *cls = checker->cls;
    CfTag tag = cf_tag(cls, index);

    switch (tag) {
    case CF_TAG_CLASS:
        return cf_legal_class_name(cf_name(cls, index), checker->rules) ||
               reject_text(checker, "class name", cf_name(cls, index));
    case CF_TAG_NAME_AND_TYPE:
        return starts_with(cf_utf8(cls, cf_second(cls, index)), '(')
                   ? cf_check_method_type(checker, cf_first(cls, index), cf_second(cls, index))
                   : cf_check_field_type(checker, cf_first(cls, index), cf_second(cls, index));
    case CF_TAG_FIELDREF ... CF_TAG_INTERFACE_METHODREF:
    case CF_TAG_DYNAMIC:
    case CF_TAG_INVOKE_DYNAMIC:
        return check_reference(checker, index, tag);
    case CF_TAG_METHOD_HANDLE:
        return check_handle_name(checker, index);
    case CF_TAG_METHOD_TYPE:
        return cf_legal_method_descriptor(cf_name(cls, index), checker->rules) ||
               reject_text(checker, "method descriptor", cf_name(cls, index));
    default:
        return true;
    }
}

static inline bool check_entries(CfChecker *checker, bool (*check)(CfChecker *, uint16_t))
{
    for (uint32_t index = 1; index < checker->cls->pool_count; index++) {
        if (!check(checker, (uint16_t)index)) {
            g_prefix_error(checker->error, "constant pool entry #%u at byte offset %u: ", index,
                           checker->cls->offsets[index] - 1);
            return false;
        }
    }
    return true;
}

bool cf_check_pool(CfChecker *checker)
{
    return check_entries(checker, check_links) &&
           (checker->options->trusted || check_entries(checker, check_texts));
}

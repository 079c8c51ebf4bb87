/* The lines that declare a class, a field or a method as Java source would. */
#include "printer.h"
#include "signature.h"
#include <jvmkit/descriptor.h>

/* False if there is no usable Signature; a bad one is the job's fault, unless it has one already.
 */
static bool find_signature(Printer *p, CfAttributes attributes, SignatureKind kind,
                           GString *storage, Signature *signature)
{
    uint16_t index = attribute_index(last_attribute(attributes, CF_ATTR_SIGNATURE));

    if (cf_tag(p->cls, index) != CF_TAG_UTF8)
        return false;
    SignatureResult result =
        signature_parse(cf_utf8(p->cls, index), kind, p->settings->verbose, storage, signature);
    if (result != SIGNATURE_OK && !p->job->fault) {
        g_autofree char *problem =
            result == SIGNATURE_TOO_DEEP
                ? g_strdup_printf("types nest more than %d deep", CF_MAX_NESTING)
                : g_strdup("malformed text");

        g_set_error(&p->job->fault, CF_ERROR, CF_ERROR_FORMAT,
                    "%s at byte offset %u, in the signature #%u", problem,
                    p->cls->offsets[index] + 2, index);
    }
    return result == SIGNATURE_OK;
}

static void say_class(Printer *p, uint16_t index)
{
    say_dotted(p, constant_name(p->cls, index, CF_TAG_CLASS));
}

static void print_supertypes(Printer *p, bool is_interface)
{
    const CfClass *cls = p->cls;

    if (!is_interface && cls->super_index &&
        !cf_text_is(constant_name(cls, cls->super_index, CF_TAG_CLASS), "java/lang/Object")) {
        say(p, " extends ");
        say_class(p, cls->super_index);
    }
    for (uint32_t i = 0; i < cls->interface_count; i++) {
        say(p, "%s", i ? "," : is_interface ? " extends " : " implements ");
        say_class(p, cls->interfaces[i]);
    }
}

void print_class_declaration(Printer *p)
{
    const CfClass *cls = p->cls;
    const CfAttribute *module = last_attribute(cls->attributes, CF_ATTR_MODULE);
    bool is_interface = cls->access & CF_ACC_INTERFACE;
    g_autoptr(GString) storage = g_string_new(NULL);
    Signature signature;

    say_style(p, STYLE_HEADING);
    say_modifiers(p, CF_FLAGS_CLASS, cls->access);
    if (module) {
        print_module_declaration(p, module);
    } else {
        say(p, "%s ", is_interface ? "interface" : "class");
        say_class(p, cls->this_index);
    }
    if (find_signature(p, cls->attributes,
                       is_interface ? SIGNATURE_OF_INTERFACE : SIGNATURE_OF_CLASS, storage,
                       &signature))
        say_text(p, text_of(storage));
    else
        print_supertypes(p, is_interface);
}

void print_field_declaration(Printer *p, const CfMember *field)
{
    g_autoptr(GString) storage = g_string_new(NULL);
    Signature signature;

    say_style(p, STYLE_HEADING);
    say_modifiers(p, CF_FLAGS_FIELD, field->access);
    if (find_signature(p, field->attributes, SIGNATURE_OF_FIELD, storage, &signature))
        say_text(p, signature.type);
    else
        say_descriptor(p, cf_utf8_or_unknown(p->cls, field->descriptor_index));
    say(p, " ");
    say_text(p, cf_utf8_or_unknown(p->cls, field->name_index));
}

static Signature signature_of_descriptor(CfText descriptor, GString *storage)
{
    CfText none = cf_text("");

    if (!cf_is_method_descriptor(descriptor))
        return (Signature){none, descriptor, cf_text("?"), none};
    g_string_truncate(storage, 0);
    for (CfParameters each = cf_parameters(descriptor); cf_parameters_next(&each);) {
        text_add(storage, storage->len ? ", " : "");
        cf_append_type(storage, each.type);
    }
    uint32_t split = (uint32_t)storage->len;
    cf_append_type(storage, cf_return_type(descriptor));
    return (Signature){
        none, {storage->str, split}, {storage->str + split, (uint32_t)storage->len - split}, none};
}

static void print_parameters(Printer *p, CfText parameters, bool varargs)
{
    uint32_t end = varargs ? parameters.length : 0;

    while (end >= 2 && memcmp(parameters.bytes + end - 2, "[]", 2) != 0)
        end--;
    say(p, "(");
    if (end >= 2) {
        say_text(p, (CfText){parameters.bytes, end - 2});
        say(p, "...");
        parameters = (CfText){parameters.bytes + end, parameters.length - end};
    }
    say_text(p, parameters);
    say(p, ")");
}

static void print_throws(Printer *p, const CfAttribute *exceptions, CfText generic)
{
    CfReader in = cf_attribute_reader(exceptions);

    say(p, " throws ");
    if (generic.length)
        say_text(p, generic);
    else
        say_class_list(p, &in);
}

void say_class_list(Printer *p, CfReader *in)
{
    for (uint32_t left = cf_read_u2(in); more(in, &left);) {
        say_class(p, cf_read_u2(in));
        say(p, "%s", left ? ", " : "");
    }
}

void print_method_declaration(Printer *p, const CfMember *method)
{
    const CfClass *cls = p->cls;
    const CfAttribute *exceptions = last_attribute(method->attributes, CF_ATTR_EXCEPTIONS);
    CfText name = cf_utf8_or_unknown(cls, method->name_index);
    bool is_initializer = cf_text_is(name, "<clinit>");
    g_autoptr(GString) storage = g_string_sized_new(128);
    Signature signature;

    if (!find_signature(p, method->attributes, SIGNATURE_OF_METHOD, storage, &signature))
        signature =
            signature_of_descriptor(cf_utf8_or_unknown(cls, method->descriptor_index), storage);
    say_style(p, STYLE_HEADING);
    say_modifiers(p, CF_FLAGS_METHOD, method->access);
    if (cls->access & CF_ACC_INTERFACE && cls->major_version >= 52 && !is_initializer &&
        !(method->access & (CF_ACC_ABSTRACT | CF_ACC_STATIC | CF_ACC_PRIVATE)))
        say(p, "default ");
    if (signature.type_parameters.length) {
        say_text(p, signature.type_parameters);
        say(p, " ");
    }
    if (is_initializer) {
        say(p, "{}");
    } else if (cf_text_is(name, "<init>")) {
        say_class(p, cls->this_index);
    } else {
        say_text(p, signature.type);
        say(p, " ");
        say_text(p, name);
    }
    if (!is_initializer)
        print_parameters(p, signature.parameters, method->access & CF_ACC_VARARGS);
    if (exceptions)
        print_throws(p, exceptions, signature.exceptions);
}

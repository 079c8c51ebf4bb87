/* libFuzzer's target: one input is read as each kind of name, descriptor and generic signature. */
#include "cfdump/signature.h"
#include "libclassfile/names.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_names(CfText text)
{
    static bool (*const checks[])(CfText, CfNameRules) = {
        cf_legal_class_name,       cf_legal_field_name,        cf_legal_method_name,
        cf_legal_field_descriptor, cf_legal_method_descriptor,
    };

    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        checks[i](text, CF_NAMES_IDENTIFIERS);
        checks[i](text, CF_NAMES_UNQUALIFIED);
    }
}

/* The iterators check nothing, so they must agree with the checks on where each type ends. */
static void check_method_descriptor(CfText descriptor, GString *out)
{
    CfText result = cf_return_type(descriptor);
    uint32_t length = strlen("()") + result.length, count = 0;

    for (CfParameters p = cf_parameters(descriptor); cf_parameters_next(&p); count++) {
        g_assert_true(cf_is_field_descriptor(p.type));
        cf_append_type(out, p.type);
        length += p.type.length;
    }
    g_assert_true(cf_text_is(result, "V") || cf_is_field_descriptor(result));
    cf_append_type(out, result);
    g_assert_true(length == descriptor.length && count == cf_parameter_count(descriptor));
    g_assert_true(cf_parameter_slots(descriptor) >= count);
}

static void check_signatures(CfText text, GString *out)
{
    for (SignatureKind kind = SIGNATURE_OF_FIELD; kind <= SIGNATURE_OF_INTERFACE; kind++) {
        Signature parts;
        SignatureResult result = signature_parse(text, kind, text.length % 2, out, &parts);

        g_assert_true(result != SIGNATURE_OK ||
                      (size_t)parts.type_parameters.length + parts.parameters.length +
                              parts.type.length + parts.exceptions.length ==
                          out->len);
    }
}

static void check_encoding(CfText text, GString *out)
{
    g_autofree uint16_t *units = g_new(uint16_t, text.length);
    size_t count = cf_mutf8_decode(text, units);
    char *bytes = text_extend(g_string_truncate(out, 0), cf_mutf8_encode(units, count, NULL));

    cf_mutf8_encode(units, count, bytes);
    g_assert_true(cf_text_equal(text_of(out), text) == cf_mutf8_is_valid(text, false));
    text_add_escaped(g_string_truncate(out, 0), text, ESCAPE_TERMINAL);
    g_assert_true(g_utf8_validate_len(out->str, out->len, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) out = g_string_new(NULL);
    CfText text = {(const char *)data, (uint32_t)size};

    check_names(text);
    if (cf_is_field_descriptor(text))
        cf_append_type(out, text);
    if (cf_is_method_descriptor(text))
        check_method_descriptor(text, out);
    check_signatures(text, out);
    check_encoding(text, out);
    return 0;
}

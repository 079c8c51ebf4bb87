#include "errors.h"
#include <jvmkit/descriptor.h>

GQuark lk_error_quark(void)
{
    return g_quark_from_static_string("jvmkit-link-error");
}

char *lk_class_name(const LkClass *cls)
{
    char *name = g_strdelimit(g_strdup(cls->name->text), "/", '.');
    char *suffix = g_strrstr(name, "+0x");

    /* Only a hidden class has a name other than its file's. */
    while (cls->component)
        cls = cls->component;
    if (suffix && cls->file &&
        !cf_text_equal(cf_name(cls->file, cls->file->this_index), lk_text(cls->name)))
        *suffix = '/';
    return name;
}

const char *lk_class_kind(const LkClass *cls)
{
    return lk_is_interface(cls)            ? "interface"
           : cls->access & CF_ACC_ABSTRACT ? "abstract class"
                                           : "class";
}

char *lk_method_name(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor)
{
    g_autofree char *owner = cls ? lk_class_name(cls) : NULL;
    GString *out = g_string_new(NULL);
    const char *separator = "";

    cf_append_type(out, cf_return_type(lk_text(descriptor)));
    g_string_append_printf(out, " %s%s%s(", cls ? owner : "", cls ? "." : "", name->text);
    for (CfParameters p = cf_parameters(lk_text(descriptor)); cf_parameters_next(&p);) {
        g_string_append(out, separator);
        cf_append_type(out, p.type);
        separator = ", ";
    }
    return g_string_free(g_string_append_c(out, ')'), FALSE);
}

bool lk_fail(GError **error, LkError code, const char *format, ...)
{
    va_list args;

    if (!error)
        return false;
    g_autoptr(GString) message = g_string_new(NULL);
    va_start(args, format);
    for (const char *at = format; *at; at++) {
        g_autofree char *name = NULL;
        if (*at != '%') {
            g_string_append_c(message, *at);
        } else if (*++at == 's') {
            g_string_append(message, va_arg(args, const char *));
        } else if (*at == 'C') {
            name = lk_class_name(va_arg(args, const LkClass *));
            g_string_append(message, name);
        } else {
            const LkMethod *method = va_arg(args, const LkMethod *);
            name = lk_method_name(method->owner, method->name, method->descriptor);
            g_string_append_printf(message, "'%s'", name);
        }
    }
    va_end(args);
    g_set_error_literal(error, LK_ERROR, code, message->str);
    return false;
}

bool lk_explain(const LkHost *host, GError **error, const LkClass *a, const LkClass *b,
                bool about_nests)
{
    if (error && host->explain) {
        GString *message = g_string_new((*error)->message);

        host->explain(host, message, a, b, about_nests);
        g_free((*error)->message);
        (*error)->message = g_string_free(message, FALSE);
    }
    return false;
}

#include "record.h"
#include <jvmkit/descriptor.h>

int64_t record_int(GVariant *record, const char *key)
{
    int64_t value = 0;

    g_variant_lookup(record, key, "x", &value);
    return value;
}

bool record_bool(GVariant *record, const char *key)
{
    gboolean value = false;

    g_variant_lookup(record, key, "b", &value);
    return value;
}

const char *record_text_or(GVariant *record, const char *key, const char *fallback)
{
    g_variant_lookup(record, key, "^&ay", &fallback);
    return fallback;
}

const char *record_text(GVariant *record, const char *key)
{
    return record_text_or(record, key, NULL);
}

GVariant *record_member(GVariant *record, const char *key)
{
    g_autoptr(GVariant) member = g_variant_lookup_value(record, key, NULL);

    return member && !g_variant_is_of_type(member, G_VARIANT_TYPE_UNIT) ? g_steal_pointer(&member)
                                                                        : NULL;
}

GPtrArray *records_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
}

GPtrArray *record_list(GVariant *record, const char *key)
{
    g_autoptr(GVariantIter) items = NULL;
    GPtrArray *list = records_new();
    GVariant *item;

    if (g_variant_lookup(record, key, "av", &items))
        while (g_variant_iter_next(items, "v", &item))
            g_ptr_array_add(list, item);
    return list;
}

char *record_join(GVariant *record, const char *key, const char *separator)
{
    g_autoptr(GPtrArray) list = record_list(record, key);
    GString *joined = g_string_new(NULL);

    for (guint i = 0; i < list->len; i++)
        g_string_append_printf(joined, "%s%s", i ? separator : "",
                               g_variant_get_bytestring(list->pdata[i]));
    return g_string_free(joined, false);
}

GVariant *record_with(GVariant *record, const char *key, GVariant *value)
{
    GVariantBuilder copy = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
    GVariantIter members;
    const char *name;
    GVariant *member;

    g_variant_iter_init(&members, record);
    while (g_variant_iter_loop(&members, "{&sv}", &name, &member))
        if (!g_str_equal(name, key))
            g_variant_builder_add(&copy, "{sv}", name, member);
    if (value)
        g_variant_builder_add(&copy, "{sv}", key, value);
    return g_variant_ref_sink(g_variant_builder_end(&copy));
}

/* Appends a boolean or a number as Java prints it, and anything else as null. */
static void add_scalar(GString *out, GVariant *value)
{
    switch (g_variant_classify(value)) {
    case G_VARIANT_CLASS_BOOLEAN:
        return text_add(out, g_variant_get_boolean(value) ? "true" : "false");
    case G_VARIANT_CLASS_INT64:
        return text_add_int(out, g_variant_get_int64(value), 0);
    case G_VARIANT_CLASS_UINT32:
        return text_add_float(out, g_variant_get_uint32(value));
    case G_VARIANT_CLASS_DOUBLE:
        return text_add_double(out, ((union {
                                        double real;
                                        uint64_t bits;
                                    }){g_variant_get_double(value)})
                                        .bits);
    default:
        return text_add(out, "null");
    }
}

static void add_json(Json *json, const char *key, GVariant *value)
{
    bool is_record = g_variant_is_of_type(value, G_VARIANT_TYPE_VARDICT);
    const char *name = NULL;
    GVariantIter members;
    GVariant *member;

    if (g_variant_is_of_type(value, G_VARIANT_TYPE_BYTESTRING)) {
        json_string(json, key, g_variant_get_bytestring(value));
    } else if (is_record || g_variant_is_of_type(value, G_VARIANT_TYPE("av"))) {
        json_open(json, key, is_record ? '{' : '[');
        g_variant_iter_init(&members, value);
        while (is_record ? g_variant_iter_loop(&members, "{&sv}", &name, &member)
                         : g_variant_iter_loop(&members, "v", &member))
            add_json(json, name, member);
        json_close(json, is_record ? '}' : ']');
    } else {
        g_autoptr(GString) scalar = g_string_new(NULL);
        add_scalar(scalar, value);
        /* JSON has no NaN or Infinity. */
        (strpbrk(scalar->str, "NI") ? json_string : json_literal)(json, key, scalar->str);
    }
}

void record_add_json(GString *out, GVariant *record)
{
    add_json(&(Json){.out = out}, NULL, record);
    text_add_char(out, '\n');
}

static void add_value(GString *out, GVariant *value);

static void add_member(GString *out, GVariant *record, const char *key)
{
    g_autoptr(GVariant) member = record_member(record, key);

    add_value(out, member);
}

static void add_contents(GString *out, GVariant *object, const char *key)
{
    g_autoptr(GPtrArray) items = record_list(object, key);

    text_add_char(out, '{');
    for (guint i = 0; i < items->len; i++) {
        text_add(out, i ? ", " : "");
        if (g_str_equal(key, "elements")) {
            add_value(out, items->pdata[i]);
            continue;
        }
        if (g_str_equal(key, "fields"))
            text_add(out, record_text_or(items->pdata[i], "name", ""));
        else
            add_member(out, items->pdata[i], "key");
        text_add_char(out, '=');
        add_member(out, items->pdata[i], "value");
    }
    if (record_int(object, "length") > items->len)
        g_string_append_printf(out, "%s%ld more", items->len ? ", " : "",
                               record_int(object, "length") - items->len);
    text_add_char(out, '}');
}

static bool has(GVariant *record, const char *key)
{
    return g_variant_lookup(record, key, "*", NULL);
}

/* java.lang.String[] for [Ljava.lang.String; */
static void add_class(GString *out, const char *name)
{
    if (*name == '[')
        cf_append_type(out, cf_text(name));
    else
        text_add(out, name);
}

static void add_object(GString *out, GVariant *object)
{
    if (has(object, "start")) {
        add_member(out, object, "start");
        g_string_append_printf(out, "... (%ld characters)", record_int(object, "length"));
        return;
    }
    add_class(out, record_text_or(object, "class", "?"));
    if (has(object, "name")) {
        g_string_append_printf(out, "(%s)", record_text_or(object, "name", ""));
    } else if (has(object, "message")) {
        add_member(g_string_append_c(out, '('), object, "message");
        text_add_char(out, ')');
    } else if (has(object, "fields") || has(object, "entries")) {
        add_contents(out, object, has(object, "fields") ? "fields" : "entries");
    } else if (has(object, "elements")) {
        add_contents(out, object, "elements");
    } else if (has(object, "length")) {
        g_string_append_printf(out, "(length %ld)", record_int(object, "length"));
    }
}

static void add_value(GString *out, GVariant *value)
{
    if (!value) {
        text_add(out, "null");
    } else if (g_variant_is_of_type(value, G_VARIANT_TYPE_VARDICT)) {
        add_object(out, value);
    } else if (g_variant_is_of_type(value, G_VARIANT_TYPE_BYTESTRING)) {
        text_add_escaped(g_string_append_c(out, '"'), cf_text(g_variant_get_bytestring(value)),
                         ESCAPE_JSON);
        text_add_char(out, '"');
    } else {
        add_scalar(out, value);
    }
}

char *value_text(GVariant *value)
{
    GString *text = g_string_new(NULL);

    add_value(text, value);
    return g_string_free(text, false);
}

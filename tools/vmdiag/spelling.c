/* Values as JSON, and as Java would print them. */
#include "record.h"
#include <jvmkit/descriptor.h>

/* Appends a boolean or a number as Java prints it, and anything else as null. */
static void add_scalar(GString *out, const Value *value)
{
    switch (value->kind) {
    case VALUE_BOOLEAN:
        return text_add(out, value->number ? "true" : "false");
    case VALUE_INTEGER:
        return text_add_int(out, value->number, 0);
    case VALUE_FLOAT:
        return text_add_float(out, (uint32_t)value->number);
    case VALUE_DOUBLE:
        return text_add_double(out, (uint64_t)value->number);
    default:
        return text_add(out, "null");
    }
}

static void add_json(Json *json, const Value *value)
{
    bool is_record = value->kind == VALUE_RECORD;

    if (value->kind == VALUE_TEXT) {
        json_string(json, value->key, value->text->str);
    } else if (is_record || value->kind == VALUE_LIST) {
        json_open(json, value->key, is_record ? '{' : '[');
        for (guint i = 0; i < value->members->len; i++)
            add_json(json, value->members->pdata[i]);
        json_close(json, is_record ? '}' : ']');
    } else {
        g_autoptr(GString) scalar = g_string_new(NULL);
        add_scalar(scalar, value);
        /* JSON has no NaN or Infinity. */
        (strpbrk(scalar->str, "NI") ? json_string : json_literal)(json, value->key, scalar->str);
    }
}

void record_add_json(GString *out, const Value *record)
{
    add_json(&(Json){.out = out}, record);
    text_add_char(out, '\n');
}

static void add_value(GString *out, const Value *value);

static void add_member(GString *out, const Value *record, const char *key)
{
    add_value(out, record_find(record, key));
}

static void add_contents(GString *out, const Value *object, const char *key)
{
    const GPtrArray *items = record_list(object, key);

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

/* java.lang.String[] for [Ljava.lang.String; */
static void add_class(GString *out, const char *name)
{
    if (*name == '[')
        cf_append_type(out, cf_text(name));
    else
        text_add(out, name);
}

static void add_object(GString *out, const Value *object)
{
    if (record_find(object, "start")) {
        add_member(out, object, "start");
        g_string_append_printf(out, "... (%ld characters)", record_int(object, "length"));
        return;
    }
    add_class(out, record_text_or(object, "class", "?"));
    if (record_find(object, "name")) {
        g_string_append_printf(out, "(%s)", record_text_or(object, "name", ""));
    } else if (record_find(object, "message")) {
        add_member(g_string_append_c(out, '('), object, "message");
        text_add_char(out, ')');
    } else if (record_find(object, "fields") || record_find(object, "entries")) {
        add_contents(out, object, record_find(object, "fields") ? "fields" : "entries");
    } else if (record_find(object, "elements")) {
        add_contents(out, object, "elements");
    } else if (record_find(object, "length")) {
        g_string_append_printf(out, "(length %ld)", record_int(object, "length"));
    }
}

static void add_value(GString *out, const Value *value)
{
    if (!value) {
        text_add(out, "null");
    } else if (value->kind == VALUE_RECORD) {
        add_object(out, value);
    } else if (value->kind == VALUE_TEXT) {
        text_add_escaped(g_string_append_c(out, '"'), cf_text(value->text->str), ESCAPE_JSON);
        text_add_char(out, '"');
    } else {
        add_scalar(out, value);
    }
}

char *value_text(const Value *value)
{
    GString *text = g_string_new(NULL);

    add_value(text, value);
    return g_string_free(text, false);
}

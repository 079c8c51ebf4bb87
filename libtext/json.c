#include "json.h"

static void start_value(Json *json, const char *key)
{
    if (json->after_value)
        text_add_char(json->out, ',');
    json->after_value = true;
    if (key) {
        text_add_char(json->out, '"');
        text_add(json->out, key);
        text_add(json->out, "\":");
    }
}

void json_open(Json *json, const char *key, char bracket)
{
    start_value(json, key);
    text_add_char(json->out, bracket);
    json->after_value = false;
}

void json_close(Json *json, char bracket)
{
    text_add_char(json->out, bracket);
    json->after_value = true;
}

void json_int(Json *json, const char *key, int64_t value)
{
    start_value(json, key);
    text_add_int(json->out, value, 0);
}

void json_literal(Json *json, const char *key, const char *text)
{
    start_value(json, key);
    text_add(json->out, text);
}

void json_bool(Json *json, const char *key, bool value)
{
    json_literal(json, key, value ? "true" : "false");
}

void json_text(Json *json, const char *key, CfText text)
{
    start_value(json, key);
    if (!text.bytes) {
        text_add(json->out, "null");
        return;
    }
    text_add_char(json->out, '"');
    text_add_escaped(json->out, text, ESCAPE_JSON);
    text_add_char(json->out, '"');
}

void json_string(Json *json, const char *key, const char *string)
{
    json_text(json, key, string ? cf_text(string) : (CfText){NULL, 0});
}

void json_strings(Json *json, const char *key, const char *const *strings)
{
    json_open(json, key, '[');
    for (; strings && *strings; strings++)
        json_string(json, NULL, *strings);
    json_close(json, ']');
}

void json_hex(Json *json, const char *key, const uint8_t *bytes, size_t size)
{
    start_value(json, key);
    text_add_char(json->out, '"');
    text_add_hex(json->out, bytes, size);
    text_add_char(json->out, '"');
}

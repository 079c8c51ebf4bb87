/* A streaming JSON writer. Its output has no white space, so a value makes one line. */
#pragma once
#include "text.h"

/* Start with {out}. The caller may drain `out` between calls. */
typedef struct {
    GString *out;
    bool after_value;
} Json;

/* In each call `key`, which needs no escapes, names the member of an object; else it is NULL. */

/* `bracket` is { or [. */
void json_open(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);

void json_int(Json *json, const char *key, int64_t value);
void json_bool(Json *json, const char *key, bool value);
/* `text` is valid JSON. */
void json_literal(Json *json, const char *key, const char *text);
/* Any bytes are safe: see text_add_escaped. NULL gives null. */
void json_text(Json *json, const char *key, CfText text);
void json_string(Json *json, const char *key, const char *string);
/* A list of the strings up to a NULL; `strings` may be NULL too. */
void json_strings(Json *json, const char *key, const char *const *strings);
void json_hex(Json *json, const char *key, const uint8_t *bytes, size_t size);

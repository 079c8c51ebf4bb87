/* The records that the VM answers with, as libvm/diagnose/queries.h describes them. A member that
 * is missing, null or of another type reads as 0, false, NULL or empty. */
#pragma once
#include "libtext/json.h"

int64_t record_int(GVariant *record, const char *key);
bool record_bool(GVariant *record, const char *key);
/* In modified UTF-8, and valid while the record is. */
const char *record_text(GVariant *record, const char *key);
/* The same, with `fallback` for NULL. */
const char *record_text_or(GVariant *record, const char *key, const char *fallback);

/* The caller owns the next three. */

/* NULL when it is missing or null. */
GVariant *record_member(GVariant *record, const char *key);
/* Of GVariants. */
GPtrArray *record_list(GVariant *record, const char *key);
/* The texts of a list. */
char *record_join(GVariant *record, const char *key, const char *separator);

/* A copy in which `key` is last and has the floating `value`, or with NULL is left out. */
GVariant *record_with(GVariant *record, const char *key, GVariant *value);

GPtrArray *records_new(void);

/* Appends a line of JSON. */
void record_add_json(GString *out, GVariant *record);

/* A value of the program, on one line. The caller frees it. */
char *value_text(GVariant *value);

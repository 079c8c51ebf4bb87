/* The records that the VM answers with, as libvm/diagnose/queries.h describes them. Each is decoded
 * once, as a look-up in a GVariant allocates for every member that it passes. */
#pragma once
#include "libtext/json.h"

typedef enum {
    VALUE_NULL,
    VALUE_BOOLEAN,
    VALUE_INTEGER,
    VALUE_FLOAT,
    VALUE_DOUBLE,
    VALUE_TEXT,
    VALUE_LIST,
    VALUE_RECORD,
} ValueKind;

typedef struct {
    ValueKind kind;
    char *key; /* of a record's member */
    union {
        int64_t number; /* also a boolean, and the bits of a float */
        double real;
        GString *text;      /* modified UTF-8, or any bytes */
        GPtrArray *members; /* the Values of a list or a record */
    };
} Value;

void value_free(Value *value);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Value, value_free)

/* The caller owns what these four give. */
Value *record_decode(const void *bytes, size_t size);
Value *record_new(void);
GPtrArray *values_new(void);
/* The texts of a list. */
char *record_join(const Value *record, const char *key, const char *separator);

/* A member that is missing, null or of another type reads as 0, false, NULL or empty. So does each
 * member of a NULL record. */
int64_t record_int(const Value *record, const char *key);
double record_real(const Value *record, const char *key);
bool record_bool(const Value *record, const char *key);
const char *record_text(const Value *record, const char *key);
const char *record_text_or(const Value *record, const char *key, const char *fallback);
const GPtrArray *record_list(const Value *record, const char *key);

/* A member of any kind; NULL only when it is missing. */
Value *record_find(const Value *record, const char *key);
/* NULL unless the member is of this kind. */
Value *record_member(const Value *record, const char *key, ValueKind kind);

/* Each adds a last member, in place of any that has the key. */
void record_put_int(Value *record, const char *key, int64_t number);
void record_put_real(Value *record, const char *key, double real);
void record_put_text(Value *record, const char *key, const char *text);
void record_remove(Value *record, const char *key);

/* spelling.c */

/* Appends a line of JSON. */
void record_add_json(GString *out, const Value *record);
/* A value of the program, on one line; NULL is null. The caller frees it. */
char *value_text(const Value *value);

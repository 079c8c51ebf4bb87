/* A table, and the ways to write one. Any bytes are safe in a field, and stay text. */
#pragma once
#include "lab.h"
#include "libtext/json.h"

typedef struct {
    GPtrArray *fields; /* row by row, from the headings on; "" where there is no value */
    GArray *columns;   /* bool: whether it holds numbers */
    GArray *marks;     /* bool for each row: whether it tells of a failure */
} Table;

/* `headings` lie between bars, and one that starts with # is of numbers. */
Table *table_new(const char *headings);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

void table_row(Table *table, bool is_marked);
void table_text(Table *table, const char *text);
/* Empty if `value` is not finite. */
void table_number(Table *table, const char *format, double value);
/* To three digits, or to all those before the point. */
void table_rounded(Table *table, double value);
/* The same in full, for a program to read. */
void table_datum(Table *table, double value);
bool table_is_empty(const Table *table);

/* These two leave out the columns that are empty. */
void table_write_text(const Table *table, const Tool *tool, GString *out);
void table_write_html(const Table *table, GString *out);

void table_write_csv(const Table *table, GString *out);
/* An array of objects. */
void table_write_json(const Table *table, const char *key, Json *json);

/* A page of tables about one class, written as aligned text or as one JSON object. */
#pragma once
#include "common/tool.h"
#include "libtext/json.h"

typedef struct {
    Tool *tool;
    bool is_json;
    Json json; /* its `out` holds the text too */
    const char *const *columns;
    GPtrArray *cells;
} Sheet;

Sheet sheet_begin(Tool *tool, bool is_json, const char *class_name);
/* Writes the page. */
void sheet_end(Sheet *sheet);

/* `key` names the table in JSON, and `title` in text. `columns` ends with NULL, and a name that
 * starts with # is of numbers. */
void table_begin(Sheet *sheet, const char *key, const char *title, const char *const *columns);
/* Adds the next cell, row by row. */
G_GNUC_PRINTF(2, 3) void table_add(Sheet *sheet, const char *format, ...);
void table_end(Sheet *sheet);

/* A number on its own, which text shows as "size: 24". */
void sheet_add_number(Sheet *sheet, const char *key, uint32_t value);

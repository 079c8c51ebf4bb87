/* Reads a file a line at a time, as text or as JSON Lines. */
#pragma once
#include "lab.h"
#include <cjson/cJSON.h>
#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* Starts as {file, path}, and does not own the file. */
typedef struct {
    FILE *file;
    const char *path;
    char *text; /* the present line, with its end */
    size_t length, capacity, number, bytes_read;
    cJSON *object; /* the present line, after lines_next_object */
} Lines;

void lines_clear(Lines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lines, lines_clear)

bool lines_next(Lines *lines);
/* The present line, less a byte order mark and the space around it. */
char *lines_stripped(Lines *lines);

/* Passes over blank lines, and over those that a kill tore, of which `tool` warns unless it is
 * NULL. False at the end, or with `error` set at a line that is not JSON. */
bool lines_next_object(Lines *lines, Tool *tool, GError **error);
/* Checks the `format` and `version` of the present object. */
bool lines_expect(const Lines *lines, const char *format, int version, GError **error);

/* Each takes a NULL object. A member that is missing or of another type is NULL, NAN, 0 or "". */
const cJSON *member(const cJSON *object, const char *key);
double member_number(const cJSON *object, const char *key);
int64_t member_int(const cJSON *object, const char *key);
/* It lasts as long as the object. */
const char *member_text(const cJSON *object, const char *key);
/* The same, interned. */
const char *member_name(const cJSON *object, const char *key);

/* The file of an -o option, which replaces an old one only once it is complete. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* Whether output can go to `path`, as far as can be told before the work is done. */
bool output_check(const char *path, GError **error);

typedef struct {
    char *path, *temporary;
} OutputFile;

/* Points standard output at it. */
bool output_begin(OutputFile *output, const char *path, GError **error);
bool output_end(OutputFile *output, bool complete, GError **error);

/* False if either is NULL, or does not exist. */
bool is_same_file(const char *first, const char *second);

/* Names the one temporary file that an interrupt must not leave behind; NULL for none. */
void remove_on_interrupt(const char *path);

/* Sets `error` to "cannot ACTION OBJECT", with the reason that errno gives. Gives false. */
bool fail_with_errno(GError **error, const char *action, const char *object);

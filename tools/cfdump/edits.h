/* The lines to remove and to add that turn one text into another. */
#pragma once
#include <glib.h>

typedef struct {
    char sign;        /* ' ', '-' or '+' */
    const char *line; /* borrowed */
} Edit;

/* An array of Edit that has every line of both. It is the shortest, unless the texts are far apart.
 */
GArray *edits_between(char *const *before, char *const *after);

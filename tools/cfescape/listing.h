/* The sites of methods with their verdicts, by one analysis or where two differ. */
#pragma once
#include "words.h"

typedef struct {
    Analysis *analysis, *other; /* `other` may be NULL */
    Format format;
    bool shows_all; /* even the inlined sites that escape */
} Listing;

void list_methods(const Listing *listing, const GPtrArray *methods);

/* The result of a check, as text or JSON. */
#pragma once
#include "check.h"
#include "common/inventory.h"

typedef struct {
    const GPtrArray *findings; /* of Finding */
    const GArray *duplicates;  /* of Duplicate */
    uint32_t class_count, method_count;
    bool shows_all; /* long lists are not cut short */
} Report;

void report_as_text(Tool *tool, const Report *report);
void report_as_json(Tool *tool, const Report *report);

/* a.B for a/B. The caller frees it. */
char *dotted(const char *name);

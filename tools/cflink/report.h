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

/* Appends what printf would, made safe for a terminal. */
G_GNUC_PRINTF(2, 3) void add_shown(GString *out, const char *format, ...);

/* a.B for a/B. The caller frees it. */
char *dotted(const char *name);

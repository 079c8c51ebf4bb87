/* Appends untrusted text so that it stays text. Control characters get Java's escapes. */
#pragma once
#include "libtext/text.h"

/* What printf would write, for a terminal. */
G_GNUC_PRINTF(2, 3) void add_shown(GString *out, const char *format, ...);
G_GNUC_PRINTF(2, 0) void add_shown_list(GString *out, const char *format, va_list arguments);

/* For XML or HTML, also within an attribute. */
void add_markup(GString *out, CfText text);

/* One field, without its separator. What a spreadsheet would take for a formula starts with '. */
void add_csv_field(GString *out, const char *text);

/* Types, places and reasons in the terms of the source. The caller frees each text, which is still
 * to be escaped. */
#pragma once
#include "analysis.h"
#include "libtext/json.h"

typedef enum { AS_TEXT, AS_JSON, AS_CSV } Format;

/* java.lang.String[] for a name in internal form. */
char *type_words(const char *name);
/* a.B.run(int, java.lang.String) */
char *method_words(const char *cls, const char *name, const char *descriptor);
char *words_of_method(const LkMethod *method);
/* -1 when it is not known. */
int32_t line_of(World *world, const LkMethod *method, uint32_t bci);
/* B.java:12, or B.run@7 without debugging information. */
char *place_words(World *world, const LkMethod *method, uint32_t bci);
/* One for each step. */
GStrv reason_words(World *world, const IrWhy *why);

/* Appends the fields, up to a NULL, as a line of CSV. */
void add_csv_row(GString *out, const char *const *fields);

/* What the verdicts rest on, as a member or as paragraphs. */
void add_assumptions(const World *world, Json *json, Format format);

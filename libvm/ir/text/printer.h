/* What the parts of the printer offer each other. It also prints graphs that break the rules. */
#pragma once
#include "vocabulary.h"

/* Things of one sort, numbered in the order of their first mention. */
typedef struct {
    GHashTable *numbers;
    GPtrArray *items;
} Numbering;

typedef struct {
    const IrGraph *graph;
    GString *out;
    Numbering values, states, objects, counters, classes, fields;
    Numbering calls;         /* that have been inlined, each as a place in the callee */
    GHashTable *spellings;   /* of each class that is no array */
    GHashTable *name_counts; /* how many classes have each name */
} Printer;

Printer ir_printer(const IrGraph *graph, GString *out);
void ir_printer_clear(Printer *p);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Printer, ir_printer_clear)

#define put(p, ...) g_string_append_printf((p)->out, __VA_ARGS__)

/* print.c */

uint32_t ir_number_in(Numbering *numbering, const void *item);
/* "graph static Sum.of([I)I" */
void ir_put_heading(Printer *p);
/* "b1 from b0 b2 frequency 10" */
void ir_put_label(Printer *p, const IrBlock *block);
/* Without its successors and its place. */
void ir_put_node(Printer *p, const IrNode *node);
/* The line that ir_print has for a node, or with NULL for the block. The caller frees it. */
char *ir_line_of(const IrGraph *graph, const IrBlock *block, const IrNode *node);

/* print_names.c. Each of the first five starts with a space. */

void ir_put_flags(Printer *p, const FlagName *names, uint32_t bits);
void ir_put_class(Printer *p, const LkClass *cls);
void ir_put_field(Printer *p, const LkField *field);
void ir_put_method(Printer *p, const LkMethod *method);
void ir_put_constant(Printer *p, const IrNode *constant);
/* Has the declarations list the instance fields of a class. */
void ir_note_layout(Printer *p, const LkClass *cls);
/* The lines for the objects, fields and classes that have been mentioned. */
void ir_put_declarations(Printer *p);

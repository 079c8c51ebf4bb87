/* An analysis at work on the methods of a program. */
#pragma once
#include "world.h"
#include <jvmkit/escape.h>

typedef struct {
    Tool *tool;
    World *world;
    const IrEscapePlugin *plugin;
    GHashTable *summaries; /* by method; NULL for none, and while it is being made */
    uint32_t depth;        /* of the summaries that are being made */
} Analysis;

/* `choice` is a name or a file. False after a report. */
bool analysis_open(Analysis *analysis, Tool *tool, World *world, const char *choice);
void analysis_clear(Analysis *analysis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Analysis, analysis_clear)

/* An instruction that allocates, in a method or in one that is inlined into it. */
typedef struct {
    const IrPlace *place;
    const char *type; /* in internal form */
    IrEscape escape;
    bool is_only_lent;
    const IrWhy *why;
} Site;

/* The method's own sites in their order, and then the inlined ones. Every analysis gives the same
 * places. They point into `arena`; the caller frees the array. */
GArray *find_sites(Analysis *analysis, CfArena *arena, const LkMethod *method);

/* False after a report. */
bool draw_method(Analysis *analysis, const LkMethod *method, GString *out);

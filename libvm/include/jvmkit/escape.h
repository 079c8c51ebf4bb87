/* The interface between an escape analysis and its hosts, the compiler and cfescape.
 *
 * An analysis gives each allocation of a graph a verdict. Passes that all analyses share then act
 * on the verdicts. Threads may run an analysis at the same time, each on its own graph. */
#pragma once
#include <jvmkit/ir_host.h>
#include <jvmkit/plugin.h>

typedef enum {
    IR_GLOBAL_ESCAPE,   /* it may outlive the graph's frame, or reach another thread */
    IR_PARTIAL_ESCAPE,  /* the same, but on other paths it is never allocated */
    IR_ARGUMENT_ESCAPE, /* callees get it, but it dies with the graph's frame, on its thread */
    IR_NO_ESCAPE,       /* not even a callee gets it */
} IrEscape;

extern const char *const ir_escape_names[IR_NO_ESCAPE + 1];

/* A step in an explanation, which reads "TEXT at PLACE" and goes on with `next`. */
typedef struct IrWhy {
    const char *text;       /* "passed to List.add" */
    const LkMethod *method; /* the place; NULL for none */
    uint32_t bci;
    const struct IrWhy *next;
} IrWhy;

typedef struct {
    IrNode *allocation; /* an IR_NEW, IR_NEW_ARRAY or IR_BOX; it may have left the graph */
    IrEscape escape;
    /* With one of the last two verdicts: nothing ever stores, returns or throws the object, so only
     * frames refer to it. That lets it lie on the stack. */
    bool is_only_lent;
    const IrWhy *why;   /* needed only if the job `explains` */
    const IrNode *from; /* for one that ir_virtualize has made: the allocation that it delays */
    bool is_merged; /* a delayed one joins others, and what is made for them all names only one */
} IrVerdict;

typedef struct IrEscapePlugin IrEscapePlugin;
typedef struct IrEscapeJob IrEscapeJob;

/* The analysis of one graph.
 *
 * In a graph for compiling, a state keeps nothing alive, as deoptimisation rebuilds objects. In an
 * exhaustive one (IrHost.is_exhaustive) the interpreter may do anything with the values in the
 * state of an IR_GUARD or IR_DEOPTIMIZE. */
struct IrEscapeJob {
    IrGraph *graph;
    const IrEscapePlugin *plugin;
    bool explains;

    /* One for each allocation. They start as IR_GLOBAL_ESCAPE. */
    IrVerdict *verdicts;
    uint32_t verdict_count;

    /* What the plugin's `summarize` gives for exactly `method`; the host keeps it. NULL when the
     * method has no code, is being summarised itself, or lies past the host's budget. */
    const void *(*summary)(IrEscapeJob *job, const LkMethod *method);
    /* Every method that a virtual or interface call can run, up to a NULL; or NULL when the host
     * cannot be sure of that. */
    const LkMethod *const *(*targets)(IrEscapeJob *job, const IrNode *call);
    void *host_data;
    bool is_virtualized; /* ir_virtualize has run */
};

/* An analysis exports one of these as `ir_escape_plugin`. */
struct IrEscapePlugin {
    VmPluginInfo info;

    /* Sets the verdicts. It may also rewrite the graph, which it leaves swept. */
    void (*analyze)(IrEscapeJob *job);

    /* What callers need to know of the method of an exhaustive graph, as one block from g_malloc
     * that points to nothing else but classes, their members and static text. NULL, as the member
     * or as its result, for no summary. */
    void *(*summarize)(IrEscapeJob *job);

    /* Appends what it knows of the graph, as the statements of a Graphviz digraph. May be NULL. */
    void (*draw)(IrEscapeJob *job, GString *out);
};

static inline bool ir_is_allocation(const IrNode *node)
{
    return node->op == IR_NEW || node->op == IR_NEW_ARRAY || node->op == IR_BOX;
}

/* False when the collector watches the instances of a class, so that they always escape. */
static inline bool ir_may_stay(const IrGraph *graph, const LkClass *cls)
{
    return graph->host->is_plain(graph->host, cls) && !graph->host->has_finalizer(graph->host, cls);
}

/* Lists the graph's allocations in `verdicts`, in its arena. The host fills in the rest first. */
void ir_escape_begin(IrEscapeJob *job);

/* NULL for a node that is no allocation of the job. */
IrVerdict *ir_verdict_of(const IrEscapeJob *job, const IrNode *allocation);

/* Partial escape analysis (Stadler, Würthinger and Mössenböck, 2014). It keeps the fields of new
 * objects in SSA values, across merges and loops, and allocates each only on the paths that need
 * it. Objects that it takes out of the graph get IR_NO_ESCAPE. Those that it delays get
 * IR_PARTIAL_ESCAPE, and the allocations that it makes for them are added to the verdicts. The rest
 * it leaves as they are. It is safe whatever the verdicts say, and does nothing when scalar
 * replacement is switched off. */
void ir_virtualize(IrEscapeJob *job);

/* Runs the analysis, and then the shared passes that are switched on. */
void ir_remove_allocations(IrEscapeJob *job);

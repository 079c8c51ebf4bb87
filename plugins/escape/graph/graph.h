/* A connection graph: which objects each pointer can hold, and how far each object reaches.
 *
 * It ignores the order of instructions, and is solved as constraints are added. A pointer holds few
 * objects, so the work is linear in the number of constraints. */
#pragma once
#include "analysis.h"

/* A step in an explanation. It reads as itself, then `inner`, then `next`. */
typedef struct Reason {
    const char *before, *after; /* static text around the name of the subject */
    const LkField *field;       /* the subject is one of these three, or nothing */
    const LkMethod *callee;
    const LkClass *cls;
    const LkMethod *method; /* the place; may be NULL */
    uint32_t bci;
    const struct Reason *inner, *next;
} Reason;

/* What an object holds reaches at least as far as the object. */
typedef enum {
    CAPTURED,
    LENT,     /* a callee can get at it */
    RETURNED, /* in a summary: the caller can, afterwards */
    EXPOSED,  /* in a summary: so can aliases that only the caller knows of */
    GLOBAL,
} Reach;

typedef struct Object Object;
typedef struct Pointer Pointer;

typedef struct {
    Object *object;
    const Reason *how; /* it came into the pointer */
} Member;

struct Pointer {
    Member *members;
    uint8_t count, done; /* the first `done` have met all the uses */
    uint8_t reach;       /* the least that its members have */
    bool is_storage;     /* its members are more than lent */
    bool is_waiting;
    const Reason *why; /* of the reach */
    struct Use *uses;
    Pointer *next_waiting;
};

typedef struct Field {
    const LkField *field; /* NULL for the elements of an array */
    Pointer *stored;
    Pointer *loaded; /* NULL until it is read: what is stored, and what others put there */
    Object *phantom; /* the latter, while the holder is EXPOSED */
    struct Field *next;
} Field;

typedef enum {
    OUTSIDE,   /* all global objects that have no node */
    ALLOCATED, /* by the graph or a callee */
    PARAMETER,
    PHANTOM, /* what was in one field of any object that its root leads to */
} ObjectKind;

struct Object {
    uint8_t kind, reach;
    bool is_stored;
    uint32_t number;
    const IrNode *node;              /* the allocation, call or parameter; may be NULL */
    const LkClass *cls;              /* exactly; NULL when unknown */
    const LkField *field;            /* of a phantom */
    Object *root;                    /* a parameter, or else the outside */
    Object *phantoms, *next_phantom; /* of a root */
    Field *fields;
    const Reason *why;
    Object *next;
};

typedef struct {
    IrEscapeJob *job;
    IrGraph *ir;
    bool is_summary;
    Object *outside, *objects, *last_object;
    uint32_t object_count;
    Pointer *anything;  /* it holds the outside */
    Pointer *result;    /* of the method */
    Pointer **pointers; /* by the id of a node */
    Pointer *first_waiting, *last_waiting;
    struct Call *calls, *last_call;
} Graph;

/* solver.c */

Graph *graph_new(IrEscapeJob *job, bool is_summary);
Object *object_new(Graph *g, ObjectKind kind, const IrNode *node, const LkClass *cls);
Pointer *pointer_new(const Graph *g);
/* Of a node that gives a reference. */
Pointer *pointer_of(Graph *g, const IrNode *node);

/* The constraints. */
void point(Graph *g, Pointer *pointer, Object *object);
void copy(Graph *g, Pointer *to, Pointer *from, const Reason *how);
void load(Graph *g, Pointer *to, Pointer *holder, const LkField *field);
void store(Graph *g, Pointer *holder, const LkField *field, Pointer *value, const Reason *how);
void spread(Graph *g, Pointer *pointer, Reach reach, const Reason *why);
void mark_stored(Pointer *pointer);

/* Draws the consequences of the constraints so far. */
void solve(Graph *g);

/* reader.c: the solved graph of the job. */
Graph *read_graph(IrEscapeJob *job, bool is_summary);

/* calls.c */

void add_call(Graph *g, const IrNode *node);
/* Solves the graph, with what its callees do. */
void link_calls(Graph *g);
/* NULL when no reference is passed in that slot. */
Pointer *argument_in(Graph *g, const IrNode *call, uint32_t slot);
/* A pointer to a new object that the call has made. `cls` may be NULL. */
Pointer *made_by(Graph *g, const IrNode *call, const LkClass *cls);

/* natives.c: false, with nothing done, for a method whose behaviour is not known. */
bool apply_native(Graph *g, const IrNode *call, const LkMethod *method);

/* summary.c */

typedef struct Summary Summary;
void apply_summary(Graph *g, const IrNode *call, const LkMethod *callee, const Summary *summary);

/* reasons.c: each gives NULL unless the job explains. */

enum { LONGEST_CHAIN = 12 };

/* A copy of `reason` with the place of `at`, which may be NULL. */
const Reason *reason_at(const Graph *g, const IrNode *at, Reason reason);
#define because(g, at, ...) ((g)->job->explains ? reason_at(g, at, (Reason){__VA_ARGS__}) : NULL)
const Reason *joined(const Graph *g, const Reason *first, const Reason *second);
/* Why what `holder` holds reaches as far as it does. */
const Reason *held_by(const Graph *g, const Object *holder);
/* Lists the steps, without their links, and returns how many there are. */
uint32_t flatten(const Reason *reason, Reason steps[LONGEST_CHAIN]);
const IrWhy *explain(const Graph *g, const Reason *reason);
/* Without the package, as in source. */
void append_class(GString *out, const LkClass *cls);

/* The walk that keeps new objects virtual for as long as it can.
 *
 * It is optimistic: it takes every object, and every phi of objects, to stay virtual, and every
 * loop to leave the references in their fields alone. Where that proves wrong, or gains nothing, it
 * rules the case out and starts again. Only a walk that has met no such case is repeated to edit
 * the graph. */
#pragma once
#include <jvmkit/escape.h>

/* An object on one path. It is not changed once a second path has it. */
typedef struct {
    IrNode *name;          /* the allocation or phi that stands for it */
    const IrNode *pattern; /* an allocation of one like it */
    IrNode *real;          /* NULL while it is virtual */
    bool is_half_real;     /* `real` is null on some paths, and only states still mention it */
    uint32_t locks;        /* that have been left out */
    uint32_t count;
    IrNode *fields[]; /* values, or names */
} Object;

typedef struct {
    uint32_t count;
    Object *items[];
} Objects;

typedef struct {
    const Objects *objects;
    IrState *checkpoint; /* from which all that has happened since could be done again; or NULL */
    const Objects *at_checkpoint;
} Path;

typedef struct UseBlock {
    const IrBlock *block;
    const struct UseBlock *next;
} UseBlock;

/* What needs an object. */
typedef enum { BY_STATE, BY_INPUT, NEED_COUNT } Need;

/* Of a node that the graph had before the walks. */
typedef struct {
    /* For the present walk. */
    IrNode *alias;      /* the value or name that a load or phi comes to */
    IrNode *next_alias; /* from a name, through all its aliases */
    bool is_name, is_delayed, is_merged;
    float cost; /* how often the object is allocated after all */

    /* For all walks. */
    bool may_be_virtual;
    bool is_confined; /* its locks can be left out even once it is real */
    bool keeps_locks;
    bool is_never_half_real;
    const IrBlock *home;
    const UseBlock *uses[NEED_COUNT];
    uint64_t *live_in[NEED_COUNT]; /* by order; NULL until it is asked for */
} Info;

typedef struct {
    IrGraph *graph;
    Info *infos;
    uint32_t info_count;
    Path *paths;                /* at the end of each block, by order */
    const Objects **at_headers; /* by the index of the loop */
    GHashTable *loop_facts;     /* see merges.c */
    GPtrArray *flows;           /* pairs of a name and the phi that it flows into */
    GPtrArray *made;            /* pairs of a new allocation and its pattern */
    bool edits, has_failed;
    uint32_t change_count;
} Walker;

/* Where to work: before `next`, with what holds there. */
typedef struct {
    Path *path;
    IrNode *next;
} Spot;

static inline Info *info_of(const Walker *w, const IrNode *node)
{
    return node->id < w->info_count && !ir_is_constant(node) ? &w->infos[node->id] : NULL;
}

static inline bool is_name(const Walker *w, const IrNode *node)
{
    return info_of(w, node) && info_of(w, node)->is_name;
}

/* The value or name that the node comes to. */
static inline IrNode *resolve(const Walker *w, IrNode *node)
{
    return info_of(w, node) && info_of(w, node)->alias ? info_of(w, node)->alias : node;
}

/* objects.c */

/* NULL when the path has none of that name. */
Object *find_object(const Objects *objects, const IrNode *name);
/* The object that a value or name stands for, if that is virtual; else NULL. */
Object *virtual_object(const Walker *w, const Path *path, const IrNode *resolved);
Object *object_new(const Walker *w, IrNode *name, const IrNode *pattern, uint32_t count);
/* A copy that the path now has in place of the object, or in addition. */
Object *own(const Walker *w, Path *path, const Object *object);
char field_kind(const Object *object, uint32_t index);
void set_alias(const Walker *w, IrNode *node, IrNode *resolved);
/* The node for a value or name, which is allocated here if it is virtual. */
IrNode *realize(Walker *w, Spot spot, IrNode *resolved);
/* The state with each name replaced by what the object is among `objects`. */
IrState *describe(Walker *w, IrState *state, const Objects *objects);
/* Counts the object as removed, or with `sign` -1 as not removed after all. */
void tally_object(const Walker *w, const Object *object, int64_t sign, IrNode *next);
void tally(const Walker *w, IrTally kind, IrNode *amount, IrNode *next);
/* Rules a case out, so that the walk must be made again. */
void rule_out(Walker *w, bool *flag, bool value);

/* nodes.c */
void walk_node(Walker *w, Path *path, IrNode *node);

/* merges.c */
Path start_block(Walker *w, IrBlock *block);
void end_turn(Walker *w, IrBlock *latch);

/* liveness.c */
void find_uses(const Walker *w);
/* Whether some alias of the name is live at the start of the block. */
bool is_live_in(const Walker *w, const IrNode *name, const IrBlock *block, Need need);

/* The bytes of an instance, or of an array whose length is constant; else 0. */
uint32_t allocation_size(const IrNode *allocation);

/* stack.c */
void allocate_on_stack(const IrEscapeJob *job);

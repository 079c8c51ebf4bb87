/* Exports. A view of the heap gives boxes and then arrows, and a format writes each as it comes.
 * All text here is still to be escaped. */
#pragma once
#include "libtext/json.h"
#include "report.h"

typedef enum { GRAPH_OBJECTS, GRAPH_DOMINATORS, GRAPH_CLASSES, GRAPH_COUNT } GraphKind;
extern const char *const graph_names[GRAPH_COUNT + 1];

typedef enum {
    BOX_OBJECT,
    BOX_STRING,
    BOX_STATICS, /* a class as an object */
    BOX_GROUP,   /* objects folded into one */
    BOX_CLASS,   /* a class with all its instances */
    BOX_ROOTS,   /* a stack frame, or another place where paths start */
    BOX_REST,    /* all that no other box stands for */
} BoxKind;

enum {
    LIGHTEST_BOX = 8,      /* a box below this fraction of an equal share of the heap is left out */
    THINNEST_ARROW = 20,   /* and so is an arrow below this fraction of its rivals */
    SOURCES_SAMPLED = 100, /* for the names on an arrow that stands for many references */
};

#define NO_PORT UINT32_MAX

typedef struct {
    char *name, *value;
    uint32_t port; /* where the row's arrow starts, or NO_PORT */
} Row;

typedef struct {
    Phrase id;
    BoxKind kind;
    const char *type;
    Tally tally;
    const char *text;       /* of a string or a thread, or NULL */
    const char *root;       /* why it is a GC root, or NULL */
    const GArray *rows;     /* of Row, or NULL */
    const GPtrArray *notes; /* of strings, or NULL */
} Box;

typedef enum { ARROW_STRONG, ARROW_WEAK, ARROW_DOMINATES } ArrowKind;

typedef struct {
    Phrase from, to;
    ArrowKind kind;
    const char *label; /* may be "" */
    uint64_t count;    /* of the references that it stands for */
    uint32_t port;
    bool is_aside; /* it is not what puts its target in the picture */
} Arrow;

typedef struct Drawing Drawing;

typedef struct {
    const char *name;
    bool is_picture;
    bool (*begin)(Drawing *drawing); /* false after a report */
    void (*box)(Drawing *drawing, const Box *box);
    void (*arrow)(Drawing *drawing, const Arrow *arrow);
    void (*end)(Drawing *drawing);
} Format;

struct Drawing {
    Tool *tool;
    const Heap *heap;
    const Tree *dominators;
    const Format *format;
    GraphKind graph;
    const GArray *starts; /* the Nodes to draw from; NULL for the GC roots */
    bool prefers_program; /* whether a small program's own objects may stand for the heap */
    uint32_t limit;       /* on boxes; 0 for none, or DEFAULT_LIMIT */

    const char *caption;
    bool shows_sizes;
    bool runs_down; /* instead of from left to right */
    GString *out;
    Json json;
    bool has_arrows;
    GPid renderer;
};

extern const Format format_dot, format_svg, format_png, format_json, format_graphml;

/* NULL when none has this name. */
const Format *format_named(const char *name);

/* Writes the whole export to the tool's output. The members up to `limit` must be set. */
void drawing_export(Drawing *drawing);

/* For the views. */
bool drawing_begin(Drawing *drawing, const char *caption, bool shows_sizes);
void drawing_add_box(Drawing *drawing, const Box *box);
void drawing_add_arrow(Drawing *drawing, const Arrow *arrow);
void drawing_end(Drawing *drawing);

Phrase id_of_object(const Heap *heap, Node node);
Phrase id_numbered(const char *prefix, uint32_t number);
/* 12.3 MB */
Phrase phrase_size(uint64_t bytes);

/* A box for each object. False, with nothing written, when they would be more than the limit. */
bool draw_each_object(Drawing *drawing);
/* The biggest parts of the heap, with like objects folded. */
void draw_overview(Drawing *drawing);
void draw_classes(Drawing *drawing);

/* The references between numbered sets of objects. */
typedef struct {
    uint32_t from, to;
    uint64_t count;
    Node source, target; /* of the first of them */
    bool is_main;
} Link;

typedef struct {
    GHashTable *by_ends;
    GPtrArray *all; /* of Link */
    Link *last;
} Links;

Links links_new(void);
void links_clear(Links *links);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Links, links_clear)

/* Makes one with no references, if there is none. */
Link *links_between(Links *links, uint32_t from, uint32_t to);
/* Counts the references of `source`, leaving out that to its class. `set_of` is by node, and sets
 * are numbered from 1: targets in set 0 are left out. */
void links_count(Links *links, const Heap *heap, Node source, const uint32_t *set_of);
/* Puts those with the most references first. */
void links_sort(Links *links);
/* Names the fields of the link's first source and of `others`, Nodes, that are part of it. */
void link_add_label(GString *out, const Link *link, const Heap *heap, const uint32_t *set_of,
                    const GArray *others);

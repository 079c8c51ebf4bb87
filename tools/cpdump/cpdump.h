/* cpdump's views of a constant pool. */
#pragma once
#include "common/jobs.h"
#include "libtext/constant.h"
#include "uses.h"
#include <stdatomic.h>

enum { TAG_COUNT = CF_TAG_PACKAGE + 1, SCHEMA_VERSION = 1 };

/* The entries of one class that the options choose. */
typedef struct {
    Job *job;
    const CfClass *cls;
    bool *chosen; /* for each index */
    uint32_t count;
    Uses uses; /* empty unless an option needs them */
    GString *scratch, *text;
} Pool;

typedef struct {
    atomic_uint_fast64_t classes, file_bytes, entries[TAG_COUNT], bytes[TAG_COUNT];
} Sizes;

typedef struct Query Query;
typedef void PoolView(Pool *pool, Query *query);

struct Query {
    uint32_t kinds;        /* a bit for each CfTag; 0 for all */
    GPatternSpec *pattern; /* or NULL */
    gboolean uses, unused;
    PoolView *view;
    Sizes sizes;
};

/* Chooses the entries and shows them. The context is a Query. */
JobFunction query_class;

/* Entry `index`, resolved and escaped. The text lasts until the next call. */
GString *pool_text(Pool *pool, uint16_t index, Escapes escapes);

PoolView view_text, view_json, view_graph, view_sizes;

void print_sizes(Tool *tool, const Sizes *sizes, bool as_json);

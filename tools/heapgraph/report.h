/* The reports in text. Each appends to `out`, and takes a `limit` on its rows, 0 for none. */
#pragma once
#include "common/tool.h"
#include "tree.h"

typedef struct {
    const Tool *tool;
    const Heap *heap;
    const Tree *dominators;
    GString *out;
    bool json; /* a table of classes is a line of JSON for each row */
} Report;

/* The totals, the histogram, the biggest dominators and the likely leak. */
void report_summary(const Report *report, uint32_t limit);
void report_histogram(const Report *report, uint32_t limit);
void report_leak(const Report *report);

/* The shortest strong paths to the Nodes in `targets`. */
void report_paths(const Report *report, const GArray *targets, uint32_t limit);
void report_path(const Report *report, const Spanning *paths, Node target);

typedef struct {
    const char *name;
    Tally tally;
} ClassRow;

/* The ClassRows of the instances below `node`, as for tally_classes, by their retained size. */
GArray *class_rows(const Heap *heap, const Tree *dominators, Node node);

/* The classes of two dumps side by side, so that one heap can be freed before the next is read. */
typedef GHashTable Comparison;
Comparison *comparison_new(void);
void comparison_add(Comparison *comparison, const Heap *heap, const Tree *dominators,
                    bool is_later);
void report_comparison(const Report *report, Comparison *comparison, uint32_t limit);

/* Appends a row of a table of classes as a line of JSON. */
void report_json_row(const Report *report, const char *name, int64_t instances, int64_t shallow,
                     int64_t retained);

/* Appends a line, escaped for a terminal. */
G_GNUC_PRINTF(3, 4) void report_line(const Report *report, Style style, const char *format, ...);

/* Text that lasts to the end of the statement that asks for it, or as long as its variable. */
typedef struct {
    char text[64];
} Phrase;

/* 1,234 */
Phrase phrase_number(uint64_t number);
/* 1 object; 1,234 objects */
Phrase phrase_count(uint64_t number, const char *noun);

static inline double percent(uint64_t part, uint64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

/* For a sort that puts larger numbers first. */
static inline int larger_first(uint64_t a, uint64_t b)
{
    return (a < b) - (a > b);
}

static inline uint32_t rows_within(uint32_t rows, uint32_t limit)
{
    return limit ? MIN(rows, limit) : rows;
}

#define DEFAULT_LIMIT UINT32_MAX

static inline uint32_t limit_or(uint32_t limit, uint32_t usual)
{
    return limit == DEFAULT_LIMIT ? usual : limit;
}

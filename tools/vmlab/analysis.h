/* Results, grouped and compared. */
#pragma once
#include "results.h"
#include "statistics.h"

typedef struct Group Group;

/* The launches of one program on one machine, with one configuration and heap. */
typedef struct Cell {
    const Result *first;
    const char *configuration;        /* its name, made distinct */
    uint32_t series;                  /* the same for a configuration throughout a report */
    uint32_t launches;                /* measured ones, good or not */
    uint32_t outcomes[OUTCOME_COUNT]; /* warm-ups too */
    const char *detail;               /* of the first failure */
    Sample metrics[METRIC_COUNT];     /* this and the next two: of good measured launches */
    GArray *histogram, *utilisation;  /* pooled; the mean for each window that all have */
    const struct Cell *reference;     /* NULL unless both are whole */
    Estimate ratio;
} Cell;

/* One program on one machine. */
struct Group {
    const Result *first;
    const char *machine, *program; /* made distinct */
    GPtrArray *cells;              /* by heap, then configuration */
    GPtrArray *min_heaps;          /* of Results */
};

/* A configuration against the reference, over all of a machine's programs. */
typedef struct {
    const char *machine, *configuration, *reference, *heap;
    uint32_t programs; /* all that have this heap, or would if they had a smallest one */
    Ratios ratios;     /* of those that have one */
} Overall;

typedef struct {
    GPtrArray *groups, *overall;
    GPtrArray *machines, *programs, *configurations; /* of Subjects, with distinct names */
    bool has_failure;
} Analysis;

/* `reference` names the configuration that others are divided by; NULL takes the first. */
bool analysis_build(Analysis *analysis, const GPtrArray *results, const char *reference,
                    GError **error);
void analysis_clear(Analysis *analysis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Analysis, analysis_clear)

const char *analysis_configuration_name(const Analysis *analysis, const Result *result);

/* It has a time, and no launch of it failed. */
bool cell_is_whole(const Cell *cell);
bool cells_share_heap(const Cell *a, const Cell *b);
/* The share of the bytes that escape analysis kept off the heap; NAN if it is not known. */
double cell_saving(const Cell *cell);

/* What a run with --escape-oracle has recorded, and how an analysis measures up to it. */
#pragma once
#include "libtext/oracle_format.h"
#include "words.h"

typedef struct {
    char *cls, *name, *descriptor; /* the last is valid */
    uint32_t code_length;
} SeenMethod;

typedef struct {
    uint64_t objects, bytes;
} Amount;

/* The objects of one class that one instruction has made under one chain of callers. */
typedef struct {
    char *type;
    uint32_t length; /* of the chain, with the instruction itself as its first */
    struct {
        uint32_t method, bci;
    } calls[ORACLE_CALLERS + 1];
    Amount fates[ORACLE_FATES];
} SeenSite;

typedef struct {
    GArray *methods, *sites;
    Amount total; /* below 2^63, so no sum overflows */
} Oracle;

/* oracle.c */

/* `oracle` is zeroed, and is to be cleared even after a failure. */
bool oracle_read(Oracle *oracle, const char *path, GError **error);
void oracle_clear(Oracle *oracle);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Oracle, oracle_clear)

/* score.c */

/* The sites of one instruction and class that share an explanation. */
typedef struct {
    char *method, *place, *type;
    const char *escape; /* NULL where the analysis has no verdict */
    GStrv reasons;
    Amount amount;
} Finding;

typedef struct {
    Amount fates[ORACLE_FATES];
    Amount
        removable; /* what climbed at most ORACLE_CALLERS frames; the next three are parts of it */
    Amount found, partial, unseen;
    GPtrArray *unsound, *missed; /* of Finding, the most bytes first */
    uint32_t changed_methods;    /* whose code is not what ran */
} Score;

Score score_analysis(Analysis *analysis, const Oracle *oracle);
void score_clear(Score *score);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Score, score_clear)

/* scorecard.c: it shows the first `top` of the missed sites, or for 0 all. */
void write_scorecard(const Analysis *analysis, const Oracle *oracle, const Score *score,
                     Format format, uint32_t top);

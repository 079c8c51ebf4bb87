/* What the parts of vmdiag share. */
#pragma once
#include "common/tool.h"
#include "record.h"

typedef struct {
    gboolean json, once, locks, deadlocks, details, subtypes, failures, receiver, all, overwrite,
        wall, threads;
    int count, interval, depth;
    double seconds, slower_than;
    char *loader, *output;
} Options;

typedef struct {
    Tool tool;
    Options options;
    int pid;
    char **words; /* that follow the command's name */
    GString *out; /* what has yet to be written */
} Session;

/* session.c */

/* Appends a line, which is escaped for a terminal. */
G_GNUC_PRINTF(2, 3) void print_line(Session *session, const char *format, ...);
/* Appends `record` as JSON if that was asked for, and else gives false. */
bool print_json(Session *session, const Value *record);
/* Writes `out`. False when there is no point in going on. */
bool flush_output(Session *session);

/* A size such as 12.5M, and a time such as 1.25 ms. */
typedef struct {
    char text[32];
} Figure;

Figure size_figure(int64_t bytes);
Figure time_figure(int64_t nanos);

/* A query is its name, to which these add quoted words. */
G_GNUC_PRINTF(2, 3) void query_add(GString *query, const char *format, ...);
void query_add_switch(GString *query, const char *name, bool is_on);
/* Adds --loader, --subtypes and the command's words, which are the patterns. */
void query_add_patterns(GString *query, const Session *session);

/* It may steal `*record`, which is NULL now and then to let time be checked. False hangs up. */
typedef bool RecordSink(Session *session, Value **record, void *context);

/* Hands the records to `sink` as they come. False after a report. */
bool ask_each(Session *session, const GString *query, RecordSink *sink, void *context);
/* The same, but an interrupt only ends the records. */
bool ask_stream(Session *session, const GString *query, RecordSink *sink, void *context);
/* All the records, which the caller owns; NULL after a report. */
GPtrArray *ask(Session *session, const GString *query);

/* dashboard.c */

/* The caller owns the table, whose keys are the ids themselves. */
GHashTable *threads_by_id(const GPtrArray *threads);
/* Gives each thread of `now` its cpu_percent since `earlier`, and puts the busiest first. */
void rank_threads(GPtrArray *now, const GPtrArray *earlier, int64_t nanos);

/* The commands. */

void run_dashboard(Session *session);
void run_thread(Session *session);
void run_classloader(Session *session);
void run_sc(Session *session);
void run_sm(Session *session);
void run_dump(Session *session);
void run_jad(Session *session);
void run_watch(Session *session);
void run_heapdump(Session *session);
void run_profile(Session *session);

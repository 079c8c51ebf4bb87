/* Finds the errors that running some code could meet in linking it. */
#pragma once
#include "common/resolve.h"
#include "findings.h"

typedef struct {
    Program *program;
    Findings *findings;
    bool follows;       /* it goes on into whatever the code can run, outside the JDK */
    GPtrArray *pending; /* the Methods that are reached, and not yet read */
    GPtrArray *usages;  /* of each class that has one */
    GHashTable *seen_constants;
    uint32_t class_count, method_count;
} Check;

Check check_new(Program *program, Findings *findings, bool follows);
void check_clear(Check *check);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, check_clear)

/* Adds the class with all its methods, and takes it that it has instances. */
void check_add_class(Check *check, Class *cls);
/* Adds its main method; without one, all that other classes can call. */
void check_add_entry(Check *check, Class *cls);
/* Reads all that was added. */
void check_run(Check *check);

/* For the parts of a check. */

/* check.c */
void check_reach(Check *check, LkMethod *method);
void check_initialize(Check *check, Class *cls);
/* Gives whether there was no failure. */
bool check_passes(Check *check, const Failure *failure, Place place);

/* code.c */
void check_code(Check *check, const LkMethod *method);

/* dispatch.c */
void dispatch_add_instance(Check *check, Class *cls, Place place);
/* For an interface that a lambda implements. */
void dispatch_add_lambda(Check *check, Class *interface);
void dispatch_add_call(Check *check, Resolution *resolution, Place place);
/* Reports the calls that would select no method. */
void dispatch_report(Check *check);
void usage_free(void *usage);

/* --trace and --step: bytecode shown as it runs, through the hooks of an engine. */
#pragma once
#include <jvmkit/engine.h>

/* Takes --trace=PATTERNS, --step, --step=PATTERNS or --step-input=FILE. */
bool vm_tracer_option(const char *option, GError **error);

/* Whether the options so far need an engine with hooks. */
bool vm_tracer_is_wanted(void);

/* Gives the chosen engine its hooks, if they are wanted. */
bool vm_tracer_start(GError **error);

/* The members of an IrEscapePlugin that works with connection graphs. */
#pragma once
#include <jvmkit/escape.h>

/* It leaves alone the verdicts of allocations that are no longer in the graph. */
void judge_allocations(IrEscapeJob *job);
void *summarize_method(IrEscapeJob *job);
void draw_connections(IrEscapeJob *job, GString *out);

/* Graphs in Graphviz's DOT language, and pictures of them. */
#pragma once
#include "tool.h"

/* Starts a directed graph, whose statements the tool then writes as its output. With `format` "svg"
 * or "png" they pass through the program dot, and `*renderer` is that process; with "dot" it is 0.
 * `settings` are the first statements. False after a report. */
bool graph_begin(Tool *tool, const char *format, const char *settings, GPid *renderer);
void graph_end(Tool *tool, GPid renderer);

/* Appends `text` for the inside of a quoted label, where it shows as itself. A long text is cut. */
void graph_add_label(GString *out, CfText text);

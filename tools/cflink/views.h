/* What cflink shows about one class. */
#pragma once
#include "common/program.h"
#include "sheet.h"

/* These three need a class that can be loaded. */
void view_layout(Sheet *sheet, Program *program, Class *cls);
void view_tables(Sheet *sheet, const Class *cls);
void view_initialization(Sheet *sheet, const Class *cls);

/* Draws the supertypes of each of `focus`, and its subtypes among `candidates`. Both hold names in
 * internal form. It needs only the class files, so it shows what is missing too. */
void view_hierarchy(Tool *tool, ClassPath *path, const char *format, const GPtrArray *focus,
                    const GPtrArray *candidates);

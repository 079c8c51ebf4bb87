/* A class as text that depends neither on the order of its pool, nor on what follows from that:
 * indices, ldc against ldc_w, and so the offsets in code. */
#pragma once
#include "cfdump.h"

/* Maps the title of each section ("class", "field x:I", "method run()V") to its lines, which are
 * escaped. A class whose text would be huge gives NULL and sets the job's fault. */
GHashTable *canonical_sections(Job *job, Settings *settings);

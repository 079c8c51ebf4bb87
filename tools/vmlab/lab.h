/* What all of vmlab shares. A `const char *` that a structure keeps is interned, so it needs no
 * owner and compares by address. */
#pragma once
#include "common/output_file.h"
#include "common/tool.h"
#include <inttypes.h>
#include <math.h>

#define MIB ((int64_t)1 << 20)
#define NANOS_PER_SECOND 1e9
#define NANOS_PER_MILLI 1e6

/* Loops over a GPtrArray. */
#define EACH(type, item, array)                                                         \
    type **item##_at = (type **)(array)->pdata, *item;                                  \
    item##_at != (type **)(array)->pdata + (array)->len && ((item = *item##_at), true); \
    item##_at++

typedef struct {
    double x, y;
} Point;

static inline GArray *points_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Point));
}

static inline Point *point_at(const GArray *points, size_t index)
{
    return &g_array_index(points, Point, index);
}

static inline void points_add(GArray *points, double x, double y)
{
    g_array_append_vals(points, &(Point){x, y}, 1);
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Sets `error`, and gives false. */
G_GNUC_PRINTF(2, 3) bool fail(GError **error, const char *format, ...);

/* NULL gives NULL. */
const char *intern(const char *text);
/* Formats an interned string. */
G_GNUC_PRINTF(1, 2) const char *words(const char *format, ...);

/* Appends `item`, after `separator` unless it is the first. */
void list_add(GString *list, const char *separator, const char *item);

/* A command as a POSIX shell reads it. */
const char *shell_line(char *const *command);

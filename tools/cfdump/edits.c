/* Myers's method, from "An O(ND) Difference Algorithm and Its Variations". */
#include "edits.h"
#include <stdbool.h>

/* Memory grows with the square of the distance. Past this one, all lines are replaced. */
enum { MAX_DISTANCE = 2000 };

typedef struct {
    char *const *before, *const *after;
    int before_count, after_count;
    GArray *reach; /* row d: how far into `before` d edits get on each diagonal, from -d to d */
    GArray *edits; /* last first */
} Search;

static int *reach_of(const Search *s, int distance, int diagonal)
{
    return &g_array_index(s->reach, int, distance *(distance + 1) / 2 + (diagonal + distance) / 2);
}

static bool came_by_adding(const Search *s, int distance, int diagonal)
{
    return diagonal == -distance ||
           (diagonal != distance &&
            *reach_of(s, distance - 1, diagonal - 1) < *reach_of(s, distance - 1, diagonal + 1));
}

/* Where in `before` the last edit on this path leads. */
static int after_edit(const Search *s, int distance, int diagonal)
{
    if (distance == 0)
        return 0;
    return came_by_adding(s, distance, diagonal) ? *reach_of(s, distance - 1, diagonal + 1)
                                                 : *reach_of(s, distance - 1, diagonal - 1) + 1;
}

/* The fewest edits, or -1 if they are too many. */
static int find_distance(Search *s)
{
    for (int distance = 0; distance <= MAX_DISTANCE; distance++) {
        g_array_set_size(s->reach, s->reach->len + (guint)distance + 1);
        for (int diagonal = -distance; diagonal <= distance; diagonal += 2) {
            int x = after_edit(s, distance, diagonal);

            while (x < s->before_count && x - diagonal < s->after_count &&
                   g_str_equal(s->before[x], s->after[x - diagonal]))
                x++;
            *reach_of(s, distance, diagonal) = x;
            if (x == s->before_count && x - diagonal == s->after_count)
                return distance;
        }
    }
    return -1;
}

static void add(Search *s, char sign, const char *line)
{
    Edit edit = {sign, line};

    g_array_append_val(s->edits, edit);
}

static void trace_back(Search *s, int distance)
{
    for (int diagonal = s->before_count - s->after_count; distance >= 0; distance--) {
        int start = after_edit(s, distance, diagonal);

        for (int x = *reach_of(s, distance, diagonal); x > start; x--)
            add(s, ' ', s->before[x - 1]);
        if (distance > 0 && came_by_adding(s, distance, diagonal)) {
            add(s, '+', s->after[start - diagonal - 1]);
            diagonal++;
        } else if (distance > 0) {
            add(s, '-', s->before[start - 1]);
            diagonal--;
        }
    }
}

GArray *edits_between(char *const *before, char *const *after)
{
    g_autoptr(GArray) reach = g_array_new(false, false, sizeof(int));
    Search s = {before,
                after,
                (int)g_strv_length((char **)before),
                (int)g_strv_length((char **)after),
                reach,
                g_array_new(false, false, sizeof(Edit))};
    int distance = find_distance(&s);

    trace_back(&s, distance);
    for (int i = s.after_count; distance < 0 && i-- > 0;)
        add(&s, '+', after[i]);
    for (int i = s.before_count; distance < 0 && i-- > 0;)
        add(&s, '-', before[i]);
    for (guint i = 0, last = s.edits->len - 1; i < s.edits->len / 2; i++) {
        Edit first = g_array_index(s.edits, Edit, i);

        g_array_index(s.edits, Edit, i) = g_array_index(s.edits, Edit, last - i);
        g_array_index(s.edits, Edit, last - i) = first;
    }
    return s.edits;
}

#include "pauses.h"

#define SHORTEST_WINDOW 100000

static double length_of(const Point *pause)
{
    return pause->y - pause->x;
}

void pauses_add(GArray *pauses, double end, double duration, bool extends)
{
    Point pause = {MAX(end - duration, 0), end};

    if (!(pause.y >= pause.x))
        return;
    if (extends && pauses->len) {
        point_at(pauses, pauses->len - 1)->y += duration;
        return;
    }
    while (pauses->len && point_at(pauses, pauses->len - 1)->y > pause.x) {
        const Point *last = point_at(pauses, pauses->len - 1);

        pause = (Point){MIN(pause.x, last->x), MAX(pause.y, last->y)};
        g_array_set_size(pauses, pauses->len - 1);
    }
    g_array_append_val(pauses, pause);
}

double pauses_total(const GArray *pauses)
{
    double total = 0;

    for (size_t i = 0; i < pauses->len; i++)
        total += length_of(point_at(pauses, i));
    return total;
}

/* A window loses no pause time by sliding until it starts where a pause does. If it then passes the
 * end of the run, the run's last window holds the same pauses. */
static double most_paused(const GArray *pauses, double window)
{
    double most = 0, whole = 0; /* the pauses from `first` up to `next` lie within the window */

    for (size_t first = 0, next = 0; first < pauses->len; first++) {
        double end = point_at(pauses, first)->x + window;

        for (; next < pauses->len && point_at(pauses, next)->y <= end; next++)
            whole += length_of(point_at(pauses, next));
        if (next == first)
            return window;
        double part = next < pauses->len ? MAX(end - point_at(pauses, next)->x, 0) : 0;
        most = MAX(most, whole + part);
        whole -= length_of(point_at(pauses, first));
    }
    return most;
}

GArray *pauses_utilisation(const GArray *pauses, double length)
{
    static const double tenths[] = {10, 15, 20, 30, 50, 70};
    GArray *curve = points_new();

    for (size_t i = 0;; i++) {
        size_t decade = i / G_N_ELEMENTS(tenths);
        double window = round(SHORTEST_WINDOW * pow(10, (double)decade) *
                              tenths[i % G_N_ELEMENTS(tenths)] / 10);

        if (!(window <= length) || isinf(window))
            return curve;
        points_add(curve, window, 1 - most_paused(pauses, window) / window);
    }
}

double utilisation_at(const GArray *curve, double window)
{
    for (size_t i = 0; i < curve->len; i++)
        if (point_at(curve, i)->x == window)
            return point_at(curve, i)->y;
    return NAN;
}

static double three_digits(double value)
{
    double unit = 1;

    while (value >= 1000 * unit && isfinite(unit))
        unit *= 10;
    return round(value / unit) * unit;
}

GArray *pauses_histogram(const GArray *pauses)
{
    GArray *histogram = points_new();

    for (size_t i = 0, limit = 1 << 16; i < pauses->len; i++) {
        points_add(histogram, three_digits(length_of(point_at(pauses, i))), 1);
        if (i % limit == limit - 1)
            histogram_settle(histogram);
    }
    histogram_settle(histogram);
    return histogram;
}

static int compare_points(const void *a, const void *b)
{
    return COMPARE(((const Point *)a)->x, ((const Point *)b)->x);
}

void histogram_settle(GArray *histogram)
{
    guint kept = 0;

    g_array_sort(histogram, compare_points);
    for (size_t i = 0; i < histogram->len; i++) {
        if (kept && point_at(histogram, kept - 1)->x == point_at(histogram, i)->x)
            point_at(histogram, kept - 1)->y += point_at(histogram, i)->y;
        else
            *point_at(histogram, kept++) = *point_at(histogram, i);
    }
    g_array_set_size(histogram, kept);
}

double histogram_count(const GArray *histogram)
{
    double count = 0;

    for (size_t i = 0; i < histogram->len; i++)
        count += point_at(histogram, i)->y;
    return count;
}

double histogram_percentile(const GArray *histogram, double percent)
{
    /* 99.9 has no exact binary form, and must not round up past a whole rank. */
    double rank = histogram_count(histogram) * percent / 100 - 1e-6;

    for (size_t i = 0; i < histogram->len; i++) {
        rank -= point_at(histogram, i)->y;
        if (rank <= 0)
            return point_at(histogram, i)->x;
    }
    return NAN;
}

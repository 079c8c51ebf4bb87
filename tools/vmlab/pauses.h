/* The pauses of one run: Points in order and apart, from x to y nanoseconds after its start. */
#pragma once
#include "lab.h"

/* `extends` lengthens the pause before. Pauses that overlap become one. */
void pauses_add(GArray *pauses, double end, double duration, bool extends);
double pauses_total(const GArray *pauses);

/* Minimum mutator utilisation: for windows of x nanoseconds, the least share y of any of them in
 * which the program ran. `length` is that of the run. */
GArray *pauses_utilisation(const GArray *pauses, double length);
/* NAN if the curve has no such window. */
double utilisation_at(const GArray *curve, double window);

/* y pauses took x nanoseconds, to three significant digits, shortest first. */
GArray *pauses_histogram(const GArray *pauses);
/* Sorts a histogram, and joins its equal lengths. */
void histogram_settle(GArray *histogram);
double histogram_count(const GArray *histogram);
/* By nearest rank; NAN when there is no pause. */
double histogram_percentile(const GArray *histogram, double percent);

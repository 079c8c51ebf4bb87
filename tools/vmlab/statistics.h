/* Means and ratios with 95% confidence intervals. What cannot be known is NAN. */
#pragma once
#include <stdint.h>

/* Starts as {0}. */
typedef struct {
    uint32_t count;
    double mean, squares; /* the sum of squared distances from the mean */
} Sample;

typedef struct {
    double value, low, high;
} Estimate;

/* Ignores NAN. */
void sample_add(Sample *sample, double value);
double sample_mean(const Sample *sample);
double sample_deviation(const Sample *sample);
/* By Student's t. */
Estimate sample_estimate(const Sample *sample);

/* The geometric mean of some ratios of independent means. Starts as {0}. */
typedef struct {
    uint32_t count;
    double logarithm, variance; /* of the product of the ratios */
    double spread;              /* the divisor in the Welch-Satterthwaite equation */
} Ratios;

void ratios_add(Ratios *ratios, const Sample *dividend, const Sample *divisor);
/* By the delta method on the logarithm, with Welch's degrees of freedom. */
Estimate ratios_estimate(const Ratios *ratios);

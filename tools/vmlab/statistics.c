#include "statistics.h"
#include <math.h>

#define CONFIDENCE 0.95
#define NORMAL_QUANTILE 1.959963984540054

enum { SIMPSON_STEPS = 256, NEWTON_STEPS = 20 };

static double integrate_cosine(double power, double end)
{
    double step = end / SIMPSON_STEPS, sum = 1 + pow(cos(end), power);

    for (int i = 1; i < SIMPSON_STEPS; i++)
        sum += (i % 2 ? 4 : 2) * pow(cos(i * step), power);
    return sum * step / 3;
}

/* With t = sqrt(freedom) tan(angle), Student's density is a power of the angle's cosine. Its
 * integral is concave, so Newton's method rises to the root from the normal quantile. */
static double t_quantile(double freedom)
{
    double whole = sqrt(M_PI) / 2 * exp(lgamma(freedom / 2) - lgamma((freedom + 1) / 2));
    double angle = atan(NORMAL_QUANTILE / sqrt(freedom)), step = 1;

    for (int i = 0; i < NEWTON_STEPS && step > 1e-12; i++) {
        step = (CONFIDENCE * whole - integrate_cosine(freedom - 1, angle)) /
               pow(cos(angle), freedom - 1);
        angle += step;
    }
    return sqrt(freedom) * tan(angle);
}

/* Welford's update, which loses no digits when the values lie close together. */
void sample_add(Sample *sample, double value)
{
    if (isnan(value))
        return;
    double distance = value - sample->mean;
    sample->mean += distance / ++sample->count;
    sample->squares += distance * (value - sample->mean);
}

double sample_mean(const Sample *sample)
{
    return sample->count ? sample->mean : NAN;
}

double sample_deviation(const Sample *sample)
{
    return sample->count > 1 ? sqrt(sample->squares / (sample->count - 1)) : NAN;
}

static double standard_error(const Sample *sample)
{
    return sample_deviation(sample) / sqrt(sample->count);
}

Estimate sample_estimate(const Sample *sample)
{
    double mean = sample_mean(sample);
    double margin =
        sample->count > 1 ? t_quantile(sample->count - 1) * standard_error(sample) : NAN;

    return (Estimate){mean, mean - margin, mean + margin};
}

static void add_uncertainty(Ratios *ratios, const Sample *sample)
{
    double variance = pow(standard_error(sample) / sample->mean, 2);

    ratios->variance += variance;
    ratios->spread += variance * variance / (sample->count - 1);
}

void ratios_add(Ratios *ratios, const Sample *dividend, const Sample *divisor)
{
    ratios->count++;
    ratios->logarithm += log(sample_mean(dividend) / sample_mean(divisor));
    add_uncertainty(ratios, dividend);
    add_uncertainty(ratios, divisor);
}

Estimate ratios_estimate(const Ratios *ratios)
{
    if (!ratios->count || !isfinite(ratios->logarithm))
        return (Estimate){NAN, NAN, NAN};
    double middle = ratios->logarithm / ratios->count,
           margin = sqrt(ratios->variance) / ratios->count;

    if (margin > 0)
        margin *= t_quantile(ratios->variance * ratios->variance / ratios->spread);
    return (Estimate){exp(middle), exp(middle - margin), exp(middle + margin)};
}

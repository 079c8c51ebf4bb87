/* Floating-point numbers as JDK 17 spells them. Its digits always read back as the same value, but
 * are not always the shortest that do (2e23 is 1.9999999999999998E23), so no C library gives them.
 * They come from Steele and White's method: emit digits until what is left lies within the margin
 * of half a unit in the last place. The departures that matter are noted where they occur. */
#include "text.h"
#include <math.h>

enum { DOUBLE_BITS = 53, LIMB_COUNT = 40 };

/* significand * 2^(exponent - 52), where bit 52 of the significand is set. */
typedef struct {
    uint64_t significand;
    int exponent;
    int precision; /* the bits that the format has for this value */
} Binary;

/* digits[0].digits[1]... * 10^exponent. */
typedef struct {
    char digits[32];
    int count, exponent;
} Decimal;

typedef struct {
    uint32_t limbs[LIMB_COUNT];
} Big;

/* Sets `a` to a * factor + sign * b, in two's complement. */
static void big_combine(Big *a, uint32_t factor, int sign, const Big *b)
{
    int64_t carry = 0;

    for (size_t i = 0; i < LIMB_COUNT; i++) {
        carry += (int64_t)a->limbs[i] * factor + sign * (int64_t)b->limbs[i];
        a->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
}

static void big_scale(Big *a, uint32_t factor)
{
    big_combine(a, factor, 0, a);
}

static Big big_new(uint64_t value, int fives, int twos)
{
    Big big = {{(uint32_t)value, (uint32_t)(value >> 32)}};

    for (; fives > 0; fives -= fives >= 10 ? 10 : 1)
        big_scale(&big, fives >= 10 ? 9765625 : 5);
    for (; twos > 0; twos -= 30)
        big_scale(&big, 1U << MIN(twos, 30));
    return big;
}

/* Makes `a` overflow as an integer of `width` limbs would. */
static void big_wrap(Big *a, size_t width)
{
    for (size_t i = width; i < LIMB_COUNT; i++)
        a->limbs[i] = a->limbs[width - 1] >> 31 ? UINT32_MAX : 0;
}

static int big_compare(const Big *a, const Big *b)
{
    for (size_t i = LIMB_COUNT; i-- > 0;) {
        uint32_t sign = i == LIMB_COUNT - 1 ? 1U << 31 : 0;

        if (a->limbs[i] != b->limbs[i])
            return (a->limbs[i] ^ sign) < (b->limbs[i] ^ sign) ? -1 : 1;
    }
    return 0;
}

static void round_up(Decimal *decimal)
{
    int at = decimal->count - 1;

    while (at >= 0 && decimal->digits[at] == '9')
        decimal->digits[at--] = '0';
    if (at >= 0) {
        decimal->digits[at]++;
    } else {
        decimal->digits[0] = '1';
        decimal->exponent++;
    }
}

/* A whole number below 2^63 keeps all its digits, but those worth under a quarter of a unit. */
static Decimal whole_digits(Binary binary)
{
    int shift = binary.exponent - (DOUBLE_BITS - 1), slack = binary.exponent - binary.precision - 1;
    uint64_t value = shift >= 0 ? binary.significand << shift : binary.significand >> -shift,
             unit = 1;
    Decimal decimal;

    while (slack > 0 && unit * 10 <= UINT64_C(1) << slack)
        unit *= 10;
    decimal.count = g_snprintf(decimal.digits, sizeof decimal.digits, "%" G_GUINT64_FORMAT,
                               (value + unit / 2) / unit * unit);
    decimal.exponent = decimal.count - 1;
    while (decimal.digits[decimal.count - 1] == '0')
        decimal.count--;
    return decimal;
}

/* What is still to be written is rest / unit, give or take margin / unit. */
typedef struct {
    Big rest, unit, margin;
    size_t width; /* in limbs: small values use 32 or 64 bits, and overflow shows in their digits */
    bool low, high; /* whether stopping here, or one higher, is within the margin */
} Division;

static int bits_in_power_of_five(int power)
{
    return power ? (int)ceil(power * log2(5)) : 0;
}

static Division start_division(Binary binary, int power)
{
    int zeros = __builtin_ctzll(binary.significand), bits = DOUBLE_BITS - zeros;
    int rest_fives = MAX(-power, 0), unit_fives = MAX(power, 0);
    int rest_twos = binary.exponent - (bits - 1) - power;
    /* A power of two has a closer neighbour below, and that margin serves on both sides. */
    int margin_twos = binary.exponent - binary.precision - power - (bits == 1);
    int unit_twos = -MIN(margin_twos, 0);
    int needed = MAX(bits + rest_twos + unit_twos + bits_in_power_of_five(rest_fives),
                     unit_twos + 1 + bits_in_power_of_five(unit_fives + 1));

    return (Division){big_new(binary.significand >> zeros, rest_fives, rest_twos + unit_twos),
                      big_new(1, unit_fives, unit_twos),
                      big_new(1, rest_fives, margin_twos + unit_twos),
                      .width = needed < 32   ? 1
                               : needed < 64 ? 2
                                             : LIMB_COUNT};
}

/* How factor * rest + extra compares with ten units. */
static int compare_with_next(const Division *division, uint32_t factor, const Big *extra)
{
    Big sum = division->rest, ten_units = division->unit;

    big_scale(&ten_units, 10);
    big_combine(&sum, factor, extra != NULL, extra ? extra : &sum);
    if (extra)
        big_wrap(&sum, division->width);
    return big_compare(&sum, &ten_units);
}

static char next_digit(Division *division)
{
    char digit = '0';

    for (; big_compare(&division->rest, &division->unit) >= 0; digit++)
        big_combine(&division->rest, 1, -1, &division->unit);
    big_scale(&division->rest, 10);
    big_scale(&division->margin, 10);
    big_wrap(&division->margin, division->width);
    bool overflowed = big_compare(&division->margin, &(Big){{0}}) <= 0;
    int reach = compare_with_next(division, 1, &division->margin);
    division->low = overflowed || big_compare(&division->rest, &division->margin) < 0;
    division->high = overflowed || reach > 0 || (reach == 0 && division->width == LIMB_COUNT);
    return digit;
}

static Decimal divided_digits(Binary binary)
{
    /* A tangent to the logarithm: right, or one too high. */
    double fraction = ldexp((double)binary.significand, 1 - DOUBLE_BITS);
    Decimal decimal = {.exponent = (int)floor((fraction - 1.5) * 0.289529654 + 0.176091259 +
                                              binary.exponent * 0.301029995663981)};
    Division division = start_division(binary, decimal.exponent);

    decimal.digits[0] = next_digit(&division);
    if (decimal.digits[0] == '0' && !division.high)
        decimal.exponent--;
    else
        decimal.count = 1;
    /* Scientific notation shows a second digit anyway, so it may as well be a true one. */
    if (decimal.exponent < -3 || decimal.exponent >= 8)
        division.low = division.high = false;
    while (!division.low && !division.high)
        decimal.digits[decimal.count++] = next_digit(&division);
    int past_half = division.low ? compare_with_next(&division, 2, NULL) : 1;
    if (division.high &&
        (past_half > 0 || (past_half == 0 && decimal.digits[decimal.count - 1] & 1)))
        round_up(&decimal);
    return decimal;
}

static void add_decimal(GString *out, const Decimal *decimal)
{
    bool scientific = decimal->exponent < -3 || decimal->exponent >= 7;
    int point = scientific ? 1 : decimal->exponent + 1;

    for (int at = MIN(point - 1, 0); at < MAX(decimal->count, point + 1); at++) {
        if (at == point)
            text_add_char(out, '.');
        text_add_char(out, at >= 0 && at < decimal->count ? decimal->digits[at] : '0');
    }
    if (scientific)
        g_string_append_printf(out, "E%d", decimal->exponent);
}

static void add_number(GString *out, double value, int precision, int lowest_exponent)
{
    if (signbit(value) && !isnan(value))
        text_add_char(out, '-');
    if (!isfinite(value) || value == 0) {
        text_add(out, isnan(value) ? "NaN" : value == 0 ? "0.0" : "Infinity");
        return;
    }
    Binary binary;
    binary.significand = (uint64_t)ldexp(frexp(fabs(value), &binary.exponent), DOUBLE_BITS);
    binary.exponent--;
    binary.precision = precision - MAX(lowest_exponent - binary.exponent, 0);
    Decimal decimal = binary.exponent < 63 && value == floor(value) ? whole_digits(binary)
                                                                    : divided_digits(binary);
    add_decimal(out, &decimal);
}

void text_add_float(GString *out, uint32_t bits)
{
    float value;

    memcpy(&value, &bits, sizeof value);
    add_number(out, value, FLT_MANT_DIG, FLT_MIN_EXP - 1);
}

void text_add_double(GString *out, uint64_t bits)
{
    double value;

    memcpy(&value, &bits, sizeof value);
    add_number(out, value, DBL_MANT_DIG, DBL_MIN_EXP - 1);
}

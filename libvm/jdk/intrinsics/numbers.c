/* Math, and the bit operations of the number classes. */
#include "jdk/intrinsics/intrinsic.h"
#include <jvmkit/arithmetic.h>

#define FUNCTION(name, result)     \
    INTRINSIC(name)                \
    {                              \
        return give(args, result); \
    }

/* Math, unlike StrictMath, allows any result within an ulp, which the C library's is. It may differ
 * from Java on infinities and NaNs, so those decline. */
#define REAL_FUNCTION(name, result)                                                    \
    INTRINSIC(name)                                                                    \
    {                                                                                  \
        double value = result;                                                         \
        return isfinite(args[0].d) && isfinite(value) && give(args, vm_double(value)); \
    }

VM_INLINE double raise_to(double base, double exponent)
{
    if (exponent == 2)
        return base * base;
    if (exponent == 0.5 && base > 0)
        return sqrt(base);
    return isfinite(exponent) ? pow(base, exponent) : NAN;
}

// clang-format off
FUNCTION(same_bits,    args[0])
FUNCTION(min_int,      vm_int(MIN(args[0].i, args[1].i)))
FUNCTION(max_int,      vm_int(MAX(args[0].i, args[1].i)))
FUNCTION(min_long,     vm_long(MIN(args[0].j, args[2].j)))
FUNCTION(max_long,     vm_long(MAX(args[0].j, args[2].j)))
FUNCTION(abs_int,      args[0].i < 0 ? vm_INEG(args[0]) : args[0])
FUNCTION(abs_double,   vm_double(fabs(args[0].d)))
FUNCTION(square_root,  vm_double(sqrt(args[0].d)))
FUNCTION(fused_float,  vm_float(fmaf(args[0].f, args[1].f, args[2].f)))
FUNCTION(fused_double, vm_double(fma(args[0].d, args[2].d, args[4].d)))
FUNCTION(high_product, vm_long((int64_t)((__int128)args[0].j * args[2].j >> 64)))

REAL_FUNCTION(round_down, floor(args[0].d))
REAL_FUNCTION(round_up,   ceil(args[0].d))
REAL_FUNCTION(round_even, rint(args[0].d))
REAL_FUNCTION(sine,       sin(args[0].d))
REAL_FUNCTION(cosine,     cos(args[0].d))
REAL_FUNCTION(tangent,    tan(args[0].d))
REAL_FUNCTION(natural_log, log(args[0].d))
REAL_FUNCTION(decimal_log, log10(args[0].d))
REAL_FUNCTION(exponential, exp(args[0].d))
REAL_FUNCTION(power,      raise_to(args[0].d, args[2].d))

FUNCTION(int_bit_count,  vm_int(__builtin_popcount(args[0].ref)))
FUNCTION(int_leading,    vm_int(args[0].i ? __builtin_clz(args[0].ref) : 32))
FUNCTION(int_trailing,   vm_int(args[0].i ? __builtin_ctz(args[0].ref) : 32))
FUNCTION(int_swap,       vm_int((int32_t)__builtin_bswap32(args[0].ref)))
FUNCTION(int_rotate,     vm_IOR(vm_ISHL(args[0], args[1]), vm_IUSHR(args[0], vm_INEG(args[1]))))
FUNCTION(long_bit_count, vm_int(__builtin_popcountll(args[0].bits)))
FUNCTION(long_leading,   vm_int(args[0].j ? __builtin_clzll(args[0].bits) : 64))
FUNCTION(long_trailing,  vm_int(args[0].j ? __builtin_ctzll(args[0].bits) : 64))
FUNCTION(long_swap,      vm_long((int64_t)__builtin_bswap64(args[0].bits)))
FUNCTION(long_rotate,    vm_LOR(vm_LSHL(args[0], args[2]), vm_LUSHR(args[0], vm_INEG(args[2]))))
// clang-format on

/* BigInteger.implMulAdd(int[] out, int[] in, int offset, int length, int k) adds in * k to the
 * big-endian `out`, `offset` words from its end, and gives the carry. */
INTRINSIC(multiply_add)
{
    const VmObject *out = object_at(args, 0), *in = object_at(args, 1);
    int32_t count = args[3].i;
    uint64_t carry = 0;

    if (!has_range(in, 0, count, 0) || !has_range(out, args[2].i, count, 0))
        return false;
    uint32_t *sum = VM_ELEMENTS(uint32_t, out) + (vm_array_length(out) - args[2].i - count);
    for (int32_t i = count; i--; carry >>= 32) {
        carry += (uint64_t)VM_ELEMENTS(uint32_t, in)[i] * args[4].ref + sum[i];
        sum[i] = (uint32_t)carry;
    }
    return give(args, vm_int((int32_t)carry));
}

enum { WORDS_AT_ONCE = 4 };
typedef uint32_t Words __attribute__((vector_size(WORDS_AT_ONCE * 4), aligned(4)));

/* Each word shifted left, and filled from the word after it. */
#define FUNNEL(type, words, bits) \
    (*(type *)(words) << (bits) | *(type *)((words) + 1) >> (32 - (bits)))

/* shiftLeftImplWorker(int[] to, int[] from, int toIndex, int bits, int count). The arrays may be
 * the same, which the direction of the loop allows for. */
INTRINSIC(shift_left)
{
    const VmObject *to = object_at(args, 0), *from = object_at(args, 1);
    int32_t bits = args[3].i, count = args[4].i, done = 0;

    if (!has_range(to, args[2].i, count, 0) || !has_range(from, 1, count, 0) || bits < 1 ||
        bits > 31 || (to == from && args[2].i))
        return false;
    uint32_t *target = VM_ELEMENTS(uint32_t, to) + args[2].i, *source = VM_ELEMENTS(uint32_t, from);
    for (; done + WORDS_AT_ONCE <= count; done += WORDS_AT_ONCE)
        *(Words *)&target[done] = FUNNEL(Words, &source[done], bits);
    for (; done < count; done++)
        target[done] = FUNNEL(uint32_t, &source[done], bits);
    return true;
}

/* shiftRightImplWorker has the same arguments, with a toIndex of 0 or 1. */
INTRINSIC(shift_right)
{
    const VmObject *to = object_at(args, 0), *from = object_at(args, 1);
    int32_t bits = args[3].i, left = args[4].i;

    if (!has_range(to, args[2].i, left, 0) || !has_range(from, 1, left, 0) || bits < 1 ||
        bits > 31 || args[2].i > 1 || (to == from && !args[2].i))
        return false;
    uint32_t *target = VM_ELEMENTS(uint32_t, to) + args[2].i, *source = VM_ELEMENTS(uint32_t, from);
    for (; left >= WORDS_AT_ONCE; left -= WORDS_AT_ONCE)
        *(Words *)&target[left - WORDS_AT_ONCE] =
            FUNNEL(Words, &source[left - WORDS_AT_ONCE], 32 - bits);
    while (left--)
        target[left] = FUNNEL(uint32_t, &source[left], 32 - bits);
    return true;
}

static const VmBinding math_methods[] = {
    {"min", "(II)I", min_int, NULL},
    {"max", "(II)I", max_int, NULL},
    {"min", "(JJ)J", min_long, NULL},
    {"max", "(JJ)J", max_long, NULL},
    {"abs", "(I)I", abs_int, NULL},
    {"abs", "(D)D", abs_double, NULL},
    {"fma", "(FFF)F", fused_float, NULL},
    {"fma", "(DDD)D", fused_double, NULL},
    {"sqrt", NULL, square_root, NULL},
    {"multiplyHigh", NULL, high_product, NULL},
    {"floor", NULL, round_down, NULL},
    {"ceil", NULL, round_up, NULL},
    {"rint", NULL, round_even, NULL},
    {"sin", NULL, sine, NULL},
    {"cos", NULL, cosine, NULL},
    {"tan", NULL, tangent, NULL},
    {"log", NULL, natural_log, NULL},
    {"log10", NULL, decimal_log, NULL},
    {"exp", NULL, exponential, NULL},
    {"pow", NULL, power, NULL},
    {0},
};

static const VmBinding strict_math_methods[] = {{"sqrt", NULL, square_root, NULL}, {0}};

static const VmBinding integer_methods[] = {
    {"bitCount", NULL, int_bit_count, NULL},
    {"numberOfLeadingZeros", NULL, int_leading, NULL},
    {"numberOfTrailingZeros", NULL, int_trailing, NULL},
    {"reverseBytes", NULL, int_swap, NULL},
    {"rotateLeft", NULL, int_rotate, NULL},
    {0},
};

static const VmBinding long_methods[] = {
    {"bitCount", NULL, long_bit_count, NULL},
    {"numberOfLeadingZeros", NULL, long_leading, NULL},
    {"numberOfTrailingZeros", NULL, long_trailing, NULL},
    {"reverseBytes", NULL, long_swap, NULL},
    {"rotateLeft", NULL, long_rotate, NULL},
    {0},
};

static const VmBinding float_methods[] = {
    {"floatToRawIntBits", NULL, same_bits, NULL},
    {"intBitsToFloat", NULL, same_bits, NULL},
    {0},
};

static const VmBinding double_methods[] = {
    {"doubleToRawLongBits", NULL, same_bits, NULL},
    {"longBitsToDouble", NULL, same_bits, NULL},
    {0},
};

static const VmBinding big_integer_methods[] = {
    {"implMulAdd", NULL, multiply_add, NULL},
    {"shiftLeftImplWorker", NULL, shift_left, NULL},
    {"shiftRightImplWorker", NULL, shift_right, NULL},
    {0},
};

const VmClassBindings vm_math_bindings[] = {
    {"java/lang/Math", math_methods},
    {"java/lang/StrictMath", strict_math_methods},
    {"java/lang/Integer", integer_methods},
    {"java/lang/Long", long_methods},
    {"java/lang/Float", float_methods},
    {"java/lang/Double", double_methods},
    {"java/math/BigInteger", big_integer_methods},
    {0},
};

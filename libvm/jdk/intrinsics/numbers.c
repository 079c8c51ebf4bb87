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
REAL_FUNCTION(sine,       sin(args[0].d))
REAL_FUNCTION(cosine,     cos(args[0].d))
REAL_FUNCTION(tangent,    tan(args[0].d))
REAL_FUNCTION(natural_log, log(args[0].d))
REAL_FUNCTION(exponential, exp(args[0].d))
REAL_FUNCTION(power,      isfinite(args[2].d) ? pow(args[0].d, args[2].d) : NAN)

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
    {"sin", NULL, sine, NULL},
    {"cos", NULL, cosine, NULL},
    {"tan", NULL, tangent, NULL},
    {"log", NULL, natural_log, NULL},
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

static const VmBinding big_integer_methods[] = {{"implMulAdd", NULL, multiply_add, NULL}, {0}};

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

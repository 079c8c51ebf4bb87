/* BigInteger's schoolbook and Montgomery products. Its big-endian 32-bit words become little-endian
 * 64-bit limbs, which need a quarter of the multiplications. */
#include "jdk/intrinsics/intrinsic.h"
#include "runtime/heap.h"

typedef uint64_t Limb;
typedef unsigned __int128 TwoLimbs;

enum { STACK_LIMBS = 1280, MONTGOMERY_WORDS = 512 };

#define ADD_ONE_PRODUCT(offset, carry_in, carry_out)      \
    "mulx " offset "(%[x]), %[low], %[" carry_out "]\n\t" \
    "adcx %[" carry_in "], %[low]\n\t"                    \
    "adox " offset "(%[sum]), %[low]\n\t"                 \
    "mov %[low], " offset "(%[sum])\n\t"

/* Adds x * factor to `sum`, and gives the carry. The two additions of each limb carry through
 * different flags, which C cannot express; lea and jrcxz leave both alone. */
VM_INLINE Limb add_product(Limb *sum, const Limb *x, size_t count, Limb factor)
{
    Limb carry, low, high;
    size_t left = count % 4;

    // clang-format off
    __asm__ volatile(
        "xor %k[carry], %k[carry]\n"
        "1: jrcxz 2f\n\t"
        ADD_ONE_PRODUCT("0", "carry", "high")
        "mov %[high], %[carry]\n\t"
        "lea 8(%[x]), %[x]\n\t"
        "lea 8(%[sum]), %[sum]\n\t"
        "lea -1(%%rcx), %%rcx\n\t"
        "jmp 1b\n"
        "2: mov %[fours], %%rcx\n\t"
        "jmp 4f\n"
        "3:\n\t"
        ADD_ONE_PRODUCT("0", "carry", "high")
        ADD_ONE_PRODUCT("8", "high", "carry")
        ADD_ONE_PRODUCT("16", "carry", "high")
        ADD_ONE_PRODUCT("24", "high", "carry")
        "lea 32(%[x]), %[x]\n\t"
        "lea 32(%[sum]), %[sum]\n\t"
        "lea -1(%%rcx), %%rcx\n"
        "4: jrcxz 5f\n\t"
        "jmp 3b\n"
        "5: adcx %%rcx, %[carry]\n\t"
        "adox %%rcx, %[carry]"
        : [carry] "=&r"(carry), [low] "=&r"(low), [high] "=&r"(high), [x] "+&r"(x),
          [sum] "+&r"(sum), "+&c"(left)
        : [fours] "r"(count / 4), "d"(factor)
        : "cc", "memory");
    // clang-format on
    return carry;
}

static void multiply(Limb *product, const Limb *x, size_t x_count, const Limb *y, size_t y_count)
{
    memset(product, 0, x_count * sizeof *product);
    for (size_t i = 0; i < y_count; i++)
        product[x_count + i] = add_product(product + i, x, x_count, y[i]);
}

/* Twice the products of different limbs, plus the square of each. */
static void square(Limb *product, const Limb *x, size_t count)
{
    Limb carry = 0, shifted_out = 0;

    memset(product, 0, count * sizeof *product);
    for (size_t i = 0; i < count; i++)
        product[count + i] = add_product(product + 2 * i + 1, x + i + 1, count - i - 1, x[i]);
    for (size_t i = 0; i < count; i++, product += 2) {
        TwoLimbs pair = (TwoLimbs)product[1] << 64 | product[0];
        TwoLimbs own = (TwoLimbs)x[i] * x[i] + carry + shifted_out;
        shifted_out = product[1] >> 63;
        carry = __builtin_add_overflow(pair << 1, own, &pair);
        product[0] = (Limb)pair;
        product[1] = (Limb)(pair >> 64);
    }
}

static bool is_less(const Limb *a, const Limb *b, size_t count)
{
    while (count--)
        if (a[count] != b[count])
            return a[count] < b[count];
    return false;
}

/* Leaves product / 2^(64 * count), modulo `modulus`, in the upper half. `inverse` is
 * -1 / modulus in one limb. */
static void montgomery_reduce(Limb *product, const Limb *modulus, size_t count, Limb inverse)
{
    Limb *upper = product + count, carry = 0, borrow = 0;

    for (size_t i = 0; i < count; i++) {
        TwoLimbs sum = add_product(product + i, modulus, count, product[i] * inverse);
        sum += (TwoLimbs)upper[i] + carry;
        upper[i] = (Limb)sum;
        carry = (Limb)(sum >> 64);
    }
    if (!carry && is_less(upper, modulus, count))
        return;
    for (size_t i = 0; i < count; i++) {
        TwoLimbs difference = (TwoLimbs)upper[i] - modulus[i] - borrow;
        upper[i] = (Limb)difference;
        borrow = (Limb)(difference >> 127);
    }
}

static size_t limbs_for(int32_t words)
{
    return ((size_t)words + 1) / 2;
}

static void read_limbs(Limb *limbs, const VmObject *array, int32_t count)
{
    const uint32_t *words = VM_ELEMENTS(uint32_t, array);

    for (size_t i = 0; i < limbs_for(count); i++) {
        size_t left = (size_t)count - 2 * i;
        limbs[i] = left > 1 ? (Limb)words[left - 2] << 32 | words[left - 1] : words[0];
    }
}

static bool give_limbs(VmValue *args, VmObject *array, int32_t count, const Limb *limbs)
{
    uint32_t *words = VM_ELEMENTS(uint32_t, array);

    for (size_t i = 0; i < limbs_for(count); i++) {
        size_t left = (size_t)count - 2 * i;
        words[left - 1] = (uint32_t)limbs[i];
        if (left > 1)
            words[left - 2] = (uint32_t)(limbs[i] >> 32);
    }
    return give(args, vm_object_value(array));
}

static bool has_words(const VmObject *array, int32_t count)
{
    return count > 0 && count <= INT32_MAX / 4 && has_range(array, 0, count, 0);
}

static bool give_product(VmValue *args, VmObject *result, const VmObject *x, int32_t x_words,
                         const VmObject *y, int32_t y_words)
{
    size_t x_count = limbs_for(x_words), y_count = limbs_for(y_words), count = x_count + y_count;
    Limb on_stack[STACK_LIMBS];
    Limb *a = 2 * count <= STACK_LIMBS ? on_stack : g_try_new(Limb, 2 * count);

    if (!a)
        return false;
    Limb *b = a + x_count, *product = a + count;
    read_limbs(a, x, x_words);
    read_limbs(b, y, y_words);
    if (x == y && x_words == y_words)
        square(product, a, x_count);
    else if (x_count >= y_count)
        multiply(product, a, x_count, b, y_count);
    else
        multiply(product, b, y_count, a, x_count);
    give_limbs(args, result, x_words + y_words, product);
    if (a != on_stack)
        g_free(a);
    return true;
}

/* implMultiplyToLen(int[] x, int xWords, int[] y, int yWords, int[] resultOrNull) */
INTRINSIC(multiply_to_length)
{
    const VmObject *x = object_at(args, 0), *y = object_at(args, 2);
    VmObject *result = object_at(args, 4);

    if (!has_words(x, args[1].i) || !has_words(y, args[3].i))
        return false;
    if (!has_range(result, args[1].i, args[3].i, 0))
        result = vm_new_array_if_room(thread, vm_class_of(x), args[1].i + args[3].i);
    return result && give_product(args, result, x, args[1].i, y, args[3].i);
}

/* implSquareToLen(int[] x, int words, int[] result, int resultWords) */
INTRINSIC(square_to_length)
{
    VmObject *x = object_at(args, 0), *result = object_at(args, 2);

    return has_words(x, args[1].i) && args[3].i == 2 * args[1].i && has_words(result, args[3].i) &&
           give_product(args, result, x, args[1].i, x, args[1].i);
}

/* `rest` is (int[] modulus, int words, long inverse, int[] result). */
static bool give_montgomery(VmValue *args, const VmObject *x, const VmObject *y,
                            const VmValue *rest)
{
    VmObject *modulus = object_at(rest, 0), *result = object_at(rest, 4);
    int32_t words = rest[1].i;
    size_t count = limbs_for(words);
    Limb a[MONTGOMERY_WORDS / 2], b[MONTGOMERY_WORDS / 2], product[MONTGOMERY_WORDS];

    if (words % 2 || words > MONTGOMERY_WORDS || !has_words(x, words) || !has_words(y, words) ||
        !has_words(modulus, words) || !has_words(result, words))
        return false;
    read_limbs(a, x, words);
    if (x == y) {
        square(product, a, count);
    } else {
        read_limbs(b, y, words);
        multiply(product, a, count, b, count);
    }
    read_limbs(b, modulus, words);
    montgomery_reduce(product, b, count, rest[2].bits);
    return give_limbs(args, result, words, product + count);
}

INTRINSIC(montgomery_multiply)
{
    return give_montgomery(args, object_at(args, 0), object_at(args, 1), args + 2);
}

INTRINSIC(montgomery_square)
{
    return give_montgomery(args, object_at(args, 0), object_at(args, 0), args + 1);
}

static const VmBinding big_integer_methods[] = {
    {"implMultiplyToLen", NULL, multiply_to_length, NULL},
    {"implSquareToLen", NULL, square_to_length, NULL},
    {"implMontgomeryMultiply", NULL, montgomery_multiply, NULL},
    {"implMontgomerySquare", NULL, montgomery_square, NULL},
    {0},
};

const VmClassBindings vm_big_integer_bindings[] = {
    {"java/math/BigInteger", big_integer_methods},
    {0},
};

/* The meaning of each arithmetic and comparing opcode (JVMS 6.5), for every engine. */
#pragma once
#include <jvmkit/types.h>
#include <math.h>

/* An int as a field, an element or a result of `type` holds it. */
VM_INLINE int32_t vm_narrow_int(int32_t value, char type)
{
    switch (type) {
    case 'Z':
        return value & 1;
    case 'B':
        return (int8_t)value;
    case 'C':
        return (uint16_t)value;
    case 'S':
        return (int16_t)value;
    default:
        return value;
    }
}

VM_INLINE int32_t vm_saturate_int(double d)
{
    return isnan(d) ? 0 : d >= 0x1p31 ? INT32_MAX : d <= -0x1p31 ? INT32_MIN : (int32_t)d;
}

VM_INLINE int64_t vm_saturate_long(double d)
{
    return isnan(d) ? 0 : d >= 0x1p63 ? INT64_MAX : d <= -0x1p63 ? INT64_MIN : (int64_t)d;
}

/* fmod, which libm does bit by bit. While the quotient is an exact integer, it is at most one too
 * large, and a fused multiply-add leaves the rest unrounded. */
VM_INLINE double vm_remainder(double a, double b)
{
    double size = fabs(b), quotient = fabs(a) / size;

    if (!(quotient < 0x1p52 && size < INFINITY))
        return fmod(a, b);
    double rest = fma(-(double)(int64_t)quotient, size, fabs(a));
    return copysign(rest < 0 ? rest + size : rest, a);
}

/* Java's integers wrap, which in C only unsigned ones do. */
#define VM_WRAP32(a, sign, b) ((int32_t)((uint32_t)(a)sign(uint32_t)(b)))
#define VM_WRAP64(a, sign, b) ((int64_t)((uint64_t)(a)sign(uint64_t)(b)))

// clang-format off

/* X(opcode, result, expression of the VmValues a and b) */
#define VM_INTEGER_OPS(X) \
    X(IADD,  vm_int,  VM_WRAP32(a.i, +, b.i)) \
    X(ISUB,  vm_int,  VM_WRAP32(a.i, -, b.i)) \
    X(IMUL,  vm_int,  VM_WRAP32(a.i, *, b.i)) \
    X(IAND,  vm_int,  a.i & b.i) \
    X(IOR,   vm_int,  a.i | b.i) \
    X(IXOR,  vm_int,  a.i ^ b.i) \
    X(ISHL,  vm_int,  VM_WRAP32(a.i, <<, b.i & 31)) \
    X(ISHR,  vm_int,  a.i >> (b.i & 31)) \
    X(IUSHR, vm_int,  VM_WRAP32(a.i, >>, b.i & 31)) \
    X(LADD,  vm_long, VM_WRAP64(a.j, +, b.j)) \
    X(LSUB,  vm_long, VM_WRAP64(a.j, -, b.j)) \
    X(LMUL,  vm_long, VM_WRAP64(a.j, *, b.j)) \
    X(LAND,  vm_long, a.j & b.j) \
    X(LOR,   vm_long, a.j | b.j) \
    X(LXOR,  vm_long, a.j ^ b.j) \
    X(LSHL,  vm_long, VM_WRAP64(a.j, <<, b.i & 63)) \
    X(LSHR,  vm_long, a.j >> (b.i & 63)) \
    X(LUSHR, vm_long, VM_WRAP64(a.j, >>, b.i & 63))

/* The same, then the member of b that must not be zero. Dividing the least value by -1 would trap. */
#define VM_DIVISION_OPS(X) \
    X(IDIV, vm_int,  b.i == -1 ? VM_WRAP32(0, -, a.i) : a.i / b.i, i) \
    X(IREM, vm_int,  b.i == -1 ? 0 : a.i % b.i,                    i) \
    X(LDIV, vm_long, b.j == -1 ? VM_WRAP64(0, -, a.j) : a.j / b.j, j) \
    X(LREM, vm_long, b.j == -1 ? 0 : a.j % b.j,                    j)

/* The other opcodes with two operands. */
#define VM_OTHER_BINARY_OPS(X) \
    X(FADD,  vm_float,  a.f + b.f) \
    X(FSUB,  vm_float,  a.f - b.f) \
    X(FMUL,  vm_float,  a.f * b.f) \
    X(FDIV,  vm_float,  a.f / b.f) \
    X(FREM,  vm_float,  (float)vm_remainder(a.f, b.f)) \
    X(DADD,  vm_double, a.d + b.d) \
    X(DSUB,  vm_double, a.d - b.d) \
    X(DMUL,  vm_double, a.d * b.d) \
    X(DDIV,  vm_double, a.d / b.d) \
    X(DREM,  vm_double, vm_remainder(a.d, b.d)) \
    X(LCMP,  vm_int,    (a.j > b.j) - (a.j < b.j)) \
    X(FCMPL, vm_int,    (a.f > b.f) - !(a.f >= b.f)) \
    X(FCMPG, vm_int,    !(a.f <= b.f) - (a.f < b.f)) \
    X(DCMPL, vm_int,    (a.d > b.d) - !(a.d >= b.d)) \
    X(DCMPG, vm_int,    !(a.d <= b.d) - (a.d < b.d))

/* X(opcode, result, expression of the VmValue a) */
#define VM_UNARY_OPS(X) \
    X(INEG, vm_int,    VM_WRAP32(0, -, a.i)) \
    X(LNEG, vm_long,   VM_WRAP64(0, -, a.j)) \
    X(FNEG, vm_float,  -a.f) \
    X(DNEG, vm_double, -a.d) \
    X(I2L,  vm_long,   a.i) \
    X(I2F,  vm_float,  (float)a.i) \
    X(I2D,  vm_double, a.i) \
    X(L2I,  vm_int,    (int32_t)a.j) \
    X(L2F,  vm_float,  (float)a.j) \
    X(L2D,  vm_double, (double)a.j) \
    X(F2I,  vm_int,    vm_saturate_int(a.f)) \
    X(F2L,  vm_long,   vm_saturate_long(a.f)) \
    X(F2D,  vm_double, a.f) \
    X(D2I,  vm_int,    vm_saturate_int(a.d)) \
    X(D2L,  vm_long,   vm_saturate_long(a.d)) \
    X(D2F,  vm_float,  (float)a.d) \
    X(I2B,  vm_int,    vm_narrow_int(a.i, 'B')) \
    X(I2C,  vm_int,    vm_narrow_int(a.i, 'C')) \
    X(I2S,  vm_int,    vm_narrow_int(a.i, 'S'))

/* X(name, relation), in the order of the opcodes from ifeq and from if_icmpeq. */
#define VM_CONDITIONS(X) X(EQ, ==) X(NE, !=) X(LT, <) X(GE, >=) X(GT, >) X(LE, <=)

// clang-format on

/* vm_IADD(a, b), vm_INEG(a) and so on. */
#define VM_DEFINE_BINARY(opcode, result, expression, ...) \
    VM_INLINE VmValue vm_##opcode(VmValue a, VmValue b)   \
    {                                                     \
        return result(expression);                        \
    }
#define VM_DEFINE_UNARY(opcode, result, expression) \
    VM_INLINE VmValue vm_##opcode(VmValue a)        \
    {                                               \
        return result(expression);                  \
    }
VM_INTEGER_OPS(VM_DEFINE_BINARY)
VM_DIVISION_OPS(VM_DEFINE_BINARY)
VM_OTHER_BINARY_OPS(VM_DEFINE_BINARY)
VM_UNARY_OPS(VM_DEFINE_UNARY)
#undef VM_DEFINE_BINARY
#undef VM_DEFINE_UNARY

/* Unsafe's loads, stores and atomic updates. The library builds most of them in bytecode from a few
 * natives; as intrinsics, each is one step. */
#include "jdk/instances.h"
#include "jdk/unsafe/unsafe.h"

/* The slots of the arguments, after the receiver. */
enum { HOLDER = 1, OFFSET = 2, OPERAND = 4 };

#define INTRINSIC(name) static bool name(VmThread *thread G_GNUC_UNUSED, VmValue *args)

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type

/* Any address may be unaligned, so these go through types that say so. A float or a double is
 * moved as the integer with its bits. */
#define DEFINE_ACCESS(name, type, make, member)                                                \
    typedef type __attribute__((aligned(1))) Unaligned_##name;                                 \
    INTRINSIC(get_##name)                                                                      \
    {                                                                                          \
        args[0] = make(*(volatile Unaligned_##name *)vm_unsafe_address(args + HOLDER));        \
        atomic_thread_fence(memory_order_acquire);                                             \
        return true;                                                                           \
    }                                                                                          \
    INTRINSIC(put_##name)                                                                      \
    {                                                                                          \
        atomic_thread_fence(memory_order_release);                                             \
        *(volatile Unaligned_##name *)vm_unsafe_address(args + HOLDER) =                       \
            (type)args[OPERAND].member;                                                        \
        return true;                                                                           \
    }                                                                                          \
    INTRINSIC(put_volatile_##name)                                                             \
    {                                                                                          \
        __atomic_store_n((type *)vm_unsafe_address(args + HOLDER), (type)args[OPERAND].member, \
                         __ATOMIC_SEQ_CST);                                                    \
        return true;                                                                           \
    }

DEFINE_ACCESS(byte, int8_t, vm_int, i)
DEFINE_ACCESS(short, int16_t, vm_int, i)
DEFINE_ACCESS(char, uint16_t, vm_int, i)
DEFINE_ACCESS(int, int32_t, vm_int, i)
DEFINE_ACCESS(long, int64_t, vm_long, j)

/* The forms whose last argument asks for big-endian order. `slots` is the width of the value. */
#define DEFINE_ORDERED(name, type, make, member, slots, swap)               \
    INTRINSIC(get_ordered_##name)                                           \
    {                                                                       \
        type value = *(Unaligned_##name *)vm_unsafe_address(args + HOLDER); \
        args[0] = make(args[OPERAND].i ? (type)swap(value) : value);        \
        return true;                                                        \
    }                                                                       \
    INTRINSIC(put_ordered_##name)                                           \
    {                                                                       \
        type value = (type)args[OPERAND].member;                            \
        *(Unaligned_##name *)vm_unsafe_address(args + HOLDER) =             \
            args[OPERAND + slots].i ? (type)swap(value) : value;            \
        return true;                                                        \
    }

DEFINE_ORDERED(short, int16_t, vm_int, i, 1, __builtin_bswap16)
DEFINE_ORDERED(char, uint16_t, vm_int, i, 1, __builtin_bswap16)
DEFINE_ORDERED(int, int32_t, vm_int, i, 1, __builtin_bswap32)
DEFINE_ORDERED(long, int64_t, vm_long, j, 2, __builtin_bswap64)

#define DEFINE_FETCH(name, type, make, member, operation)                                        \
    INTRINSIC(name)                                                                              \
    {                                                                                            \
        args[0] = make(operation((type *)vm_unsafe_address(args + HOLDER), args[OPERAND].member, \
                                 __ATOMIC_SEQ_CST));                                             \
        return true;                                                                             \
    }

#define DEFINE_ATOMICS(name, type, make, member, slots)                                            \
    DEFINE_FETCH(get_and_add_##name, type, make, member, __atomic_fetch_add)                       \
    DEFINE_FETCH(get_and_set_##name, type, make, member, __atomic_exchange_n)                      \
    DEFINE_FETCH(get_and_or_##name, type, make, member, __atomic_fetch_or)                         \
    DEFINE_FETCH(get_and_and_##name, type, make, member, __atomic_fetch_and)                       \
    INTRINSIC(exchange_##name)                                                                     \
    {                                                                                              \
        args[0] =                                                                                  \
            make(__sync_val_compare_and_swap((type *)vm_unsafe_address(args + HOLDER),             \
                                             args[OPERAND].member, args[OPERAND + slots].member)); \
        return true;                                                                               \
    }                                                                                              \
    INTRINSIC(compare_and_set_##name)                                                              \
    {                                                                                              \
        exchange_##name(thread, args);                                                             \
        args[0] = vm_int(args[0].member == args[OPERAND].member);                                  \
        return true;                                                                               \
    }

// NOLINTEND(bugprone-macro-parentheses)

DEFINE_ATOMICS(int, int32_t, vm_int, i, 1)
DEFINE_ATOMICS(long, int64_t, vm_long, j, 2)

/* Unsafe.putByte can leave any value in a boolean. */
INTRINSIC(get_boolean)
{
    get_byte(thread, args);
    args[0] = vm_int(args[0].i != 0);
    return true;
}

INTRINSIC(get_reference)
{
    args[0] = vm_object_value(vm_load_any_ref(vm_decode(args[HOLDER].ref), (size_t)args[OFFSET].j));
    return true;
}

INTRINSIC(put_reference)
{
    vm_store_ref(vm_decode(args[HOLDER].ref), (size_t)args[OFFSET].j, vm_decode(args[OPERAND].ref));
    return true;
}

VM_INLINE VmRef exchange_if(const VmValue *args, VmRef expected, VmRef value)
{
    return vm_exchange_ref_if(vm_decode(args[HOLDER].ref), (size_t)args[OFFSET].j, expected, value);
}

INTRINSIC(exchange_reference)
{
    args[0] = vm_ref(exchange_if(args, args[OPERAND].ref, args[OPERAND + 1].ref));
    return true;
}

INTRINSIC(compare_and_set_reference)
{
    VmRef expected = args[OPERAND].ref;

    args[0] = vm_int(exchange_if(args, expected, args[OPERAND + 1].ref) == expected);
    return true;
}

INTRINSIC(get_and_set_reference)
{
    do
        get_reference(thread, args);
    while (exchange_if(args, args[0].ref, args[OPERAND].ref) != args[0].ref);
    return true;
}

INTRINSIC(load_fence)
{
    (void)args;
    atomic_thread_fence(memory_order_acquire);
    return true;
}

INTRINSIC(store_fence)
{
    (void)args;
    atomic_thread_fence(memory_order_release);
    return true;
}

INTRINSIC(full_fence)
{
    (void)args;
    atomic_thread_fence(memory_order_seq_cst);
    return true;
}

INTRINSIC(put_volatile_reference)
{
    return put_reference(thread, args) && full_fence(thread, args);
}

// clang-format off
#define PLACE "(Ljava/lang/Object;J"
#define ROW(name, descriptor, intrinsic) {name, descriptor, intrinsic, NULL},

/* Every load acquires and every store releases, so only a volatile store needs more. */
#define ACCESS_ROWS(Name, type, loaded, stored) \
    ROW("get" Name,            PLACE ")" type,  get_##loaded) \
    ROW("get" Name "Volatile", NULL,            get_##loaded) \
    ROW("get" Name "Acquire",  NULL,            get_##loaded) \
    ROW("get" Name "Opaque",   NULL,            get_##loaded) \
    ROW("put" Name,            PLACE type ")V", put_##stored) \
    ROW("put" Name "Release",  NULL,            put_##stored) \
    ROW("put" Name "Opaque",   NULL,            put_##stored) \
    ROW("put" Name "Volatile", NULL,            put_volatile_##stored)

#define UNALIGNED_ROWS(Name, type, name) \
    ROW("get" Name "Unaligned", PLACE ")" type,   get_##name) \
    ROW("put" Name "Unaligned", PLACE type ")V",  put_##name) \
    ROW("get" Name "Unaligned", PLACE "Z)" type,  get_ordered_##name) \
    ROW("put" Name "Unaligned", PLACE type "Z)V", put_ordered_##name)

#define ORDER_ROWS(stem, intrinsic) \
    ROW(stem, NULL, intrinsic) ROW(stem "Acquire", NULL, intrinsic) ROW(stem "Release", NULL, intrinsic)

#define EXCHANGE_ROWS(Name, name) \
    ROW("compareAndSet" Name, NULL, compare_and_set_##name) \
    ROW("weakCompareAndSet" Name "Plain", NULL, compare_and_set_##name) \
    ORDER_ROWS("weakCompareAndSet" Name, compare_and_set_##name) \
    ORDER_ROWS("compareAndExchange" Name, exchange_##name) \
    ORDER_ROWS("getAndSet" Name, get_and_set_##name)

#define ARITHMETIC_ROWS(Name, name) \
    ORDER_ROWS("getAndAdd" Name, get_and_add_##name) \
    ROW("getAndBitwiseOr" Name, NULL, get_and_or_##name) \
    ROW("getAndBitwiseAnd" Name, NULL, get_and_and_##name)

const VmBinding vm_unsafe_access_bindings[] = {
    ACCESS_ROWS("Boolean",   "Z", boolean, byte)
    ACCESS_ROWS("Byte",      "B", byte, byte)
    ACCESS_ROWS("Short",     "S", short, short)
    ACCESS_ROWS("Char",      "C", char, char)
    ACCESS_ROWS("Int",       "I", int, int)
    ACCESS_ROWS("Long",      "J", long, long)
    ACCESS_ROWS("Float",     "F", int, int)
    ACCESS_ROWS("Double",    "D", long, long)
    ACCESS_ROWS("Reference", "Ljava/lang/Object;", reference, reference)
    UNALIGNED_ROWS("Short", "S", short)
    UNALIGNED_ROWS("Char",  "C", char)
    UNALIGNED_ROWS("Int",   "I", int)
    UNALIGNED_ROWS("Long",  "J", long)
    EXCHANGE_ROWS("Int", int)
    EXCHANGE_ROWS("Long", long)
    EXCHANGE_ROWS("Reference", reference)
    ARITHMETIC_ROWS("Int", int)
    ARITHMETIC_ROWS("Long", long)
    ROW("loadFence",       NULL, load_fence)
    ROW("loadLoadFence",   NULL, load_fence)
    ROW("storeFence",      NULL, store_fence)
    ROW("storeStoreFence", NULL, store_fence)
    ROW("fullFence",       NULL, full_fence)
    {NULL},
};

/* ScopedMemoryAccess takes a scope before Unsafe's arguments. An ordinary buffer has none. */
#define SCOPED_ACCESSES(X) \
    X("getByte",           get_byte)          X("putByte",           put_byte) \
    X("getShortUnaligned", get_ordered_short) X("putShortUnaligned", put_ordered_short) \
    X("getCharUnaligned",  get_ordered_char)  X("putCharUnaligned",  put_ordered_char) \
    X("getIntUnaligned",   get_ordered_int)   X("putIntUnaligned",   put_ordered_int) \
    X("getLongUnaligned",  get_ordered_long)  X("putLongUnaligned",  put_ordered_long)
// clang-format on

#define AS_SCOPED(name, access)   \
    INTRINSIC(scoped_##access)    \
    {                             \
        if (args[1].ref)          \
            return false;         \
        access(thread, args + 1); \
        args[0] = args[1];        \
        return true;              \
    }
SCOPED_ACCESSES(AS_SCOPED)

#define AS_SCOPED_ROW(name, access) ROW(name, NULL, scoped_##access)
const VmBinding vm_scoped_access_bindings[] = {SCOPED_ACCESSES(AS_SCOPED_ROW){NULL}};

/* Setting the handlers of ops, as superinstructions where a pair has one.
 *
 * A superinstruction replaces only the first op's handler, so a jump to the second still works. */
#include "interp.h"

GMutex interp_code_lock;

Via interp_via(const Code *code, uint32_t index)
{
    const Op *op = &code->ops[index];

    if (is_call(code->info[index].kind) || code->info[index - 1].kind == OP_CALL_TAIL)
        return VIA_NONE;
    return op->b == op[-1].a   ? VIA_B
           : op->c == op[-1].a ? VIA_C
           : op->a == op[-1].a ? VIA_A
                               : VIA_NONE;
}

static Handler pair_at(const Code *code, OpKind first, uint32_t next)
{
    Via via = interp_via(code, next);
    Handler handler = interp_pair(first, code->info[next].kind, via);

    return handler || via == VIA_NONE ? handler
                                      : interp_pair(first, code->info[next].kind, VIA_NONE);
}

static void set_handler(Code *code, uint32_t index)
{
    OpKind kind = code->info[index].kind;
    uint32_t next = index + (is_call(kind) ? CALL_LENGTH : 1);
    Handler handler = next < code->length ? pair_at(code, kind, next) : NULL;

    if (interp_pairs_file)
        handler = interp_counting_handler;
    atomic_store_explicit(&code->ops[index].run, handler ? handler : interp_handlers[kind],
                          memory_order_release);
}

void interp_install(Code *code, Op *op, OpKind kind)
{
    uint32_t index = (uint32_t)(op - code->ops);

    code->info[index].kind = kind;
    set_handler(code, index);
    if (index)
        set_handler(code, index - (code->info[index - 1].kind == OP_CALL_TAIL ? CALL_LENGTH : 1));
}

void interp_install_all(Code *code)
{
    for (uint32_t i = 0; i < code->length; i++)
        if (code->info[i].kind != OP_CALL_TAIL)
            set_handler(code, i);
}

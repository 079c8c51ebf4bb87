/* Which handlers cover an instruction, and what they have yet to see.
 *
 * Every covered instruction may pass its locals to a handler. To keep that from costing
 * instructions times rows times locals, a sweep follows the rows as they start and end, the rows
 * with one target act as one, and a target is shown only the locals that have changed. */
#include "verifier.h"

enum { WORD_BITS = 64 };

/* Lists of rows are linked by the row's number plus one. */
typedef struct {
    uint32_t next_starting, next_ending;
    uint32_t leader; /* the first row with the same target. It keeps the two below for them all */
    uint32_t active_count;
    uint32_t last_visit;
} Row;

typedef struct {
    uint32_t starting, ending, targeting;
} Position;

struct VfHandlers {
    VfHandlerEntry *enter;
    void *context;
    Row *rows;
    Position *positions; /* for each bytecode index */
    uint32_t swept;      /* the indices below this have been passed */
    uint32_t visit, word_count;
    VfType exception; /* the whole stack of a handler */
    uint64_t *active; /* leaders that have an active row */
    uint64_t *fresh;  /* active rows whose exception the target has not seen */
};

VfHandlers *vf_handlers_new(VfVerifier *v, VfHandlerEntry *enter, void *context)
{
    const CfCode *code = v->code;
    uint32_t word_count = code->handler_count / WORD_BITS + 1;

    if (!code->handler_count)
        return NULL;
    VfHandlers *handlers = vf_alloc_bounded(v, sizeof *handlers);
    *handlers = (VfHandlers){
        .enter = enter,
        .context = context,
        .rows = vf_alloc_bounded(v, code->handler_count * sizeof(Row)),
        .positions = vf_alloc_bounded(v, (code->length + 1) * sizeof(Position)),
        .visit = 1,
        .word_count = word_count,
        .active = vf_alloc_bounded(v, word_count * sizeof(uint64_t)),
        .fresh = vf_alloc_bounded(v, word_count * sizeof(uint64_t)),
    };
    for (uint32_t i = 0; i < code->handler_count; i++) {
        Position *start = &handlers->positions[code->handlers[i].start];
        Position *end = &handlers->positions[code->handlers[i].end];
        Position *target = &handlers->positions[code->handlers[i].target];

        if (!target->targeting)
            target->targeting = i + 1;
        handlers->rows[i] = (Row){start->starting, end->ending, target->targeting - 1, 0, 0};
        start->starting = end->ending = i + 1;
    }
    return handlers;
}

static void set_bit(uint64_t *bits, uint32_t n, bool value)
{
    uint64_t mask = UINT64_C(1) << n % WORD_BITS;

    bits[n / WORD_BITS] = value ? bits[n / WORD_BITS] | mask : bits[n / WORD_BITS] & ~mask;
}

static void set_active(VfHandlers *handlers, uint32_t row, bool is_active)
{
    uint32_t leader = handlers->rows[row].leader;

    handlers->rows[leader].active_count += is_active ? 1 : -1;
    set_bit(handlers->active, leader, handlers->rows[leader].active_count);
    set_bit(handlers->fresh, row, is_active);
}

static void rewind_sweep(VfVerifier *v, VfHandlers *handlers)
{
    vf_spend(v, 8 * v->code->handler_count + handlers->swept);
    for (uint32_t i = 0; i < v->code->handler_count; i++)
        handlers->rows[i].active_count = 0;
    memset(handlers->active, 0, handlers->word_count * sizeof(uint64_t));
    memset(handlers->fresh, 0, handlers->word_count * sizeof(uint64_t));
    handlers->swept = 0;
}

/* Whether a row has started. */
static bool sweep_to(VfHandlers *handlers, uint32_t bci)
{
    bool has_started = false;

    for (; handlers->swept <= bci; handlers->swept++) {
        const Position *position = &handlers->positions[handlers->swept];

        has_started |= position->starting != 0;
        for (uint32_t n = position->starting; n; n = handlers->rows[n - 1].next_starting)
            set_active(handlers, n - 1, true);
        for (uint32_t n = position->ending; n; n = handlers->rows[n - 1].next_ending)
            set_active(handlers, n - 1, false);
    }
    return has_started;
}

static void visit_row(VfVerifier *v, VfHandlers *handlers, uint32_t number, bool is_fresh)
{
    const CfHandler *row = &v->code->handlers[number];
    Row *leader = &handlers->rows[handlers->rows[number].leader];
    uint32_t visits_ago = handlers->visit - leader->last_visit;
    VfRange news = visits_ago == 0 ? VF_NO_LOCALS : visits_ago == 1 ? v->changed : VF_ALL_LOCALS;

    leader->last_visit = handlers->visit;
    v->frame.stack[0] = row->catch_type ? vf_class_type(&v->types, row->catch_type) : VF_THROWABLE;
    handlers->enter(handlers->context, row->target, news, is_fresh);
}

static void visit_rows(VfVerifier *v, VfHandlers *handlers)
{
    enum { STEPS_FOR_ROW = 4 };

    handlers->visit++;
    for (uint32_t word = 0; word < handlers->word_count && vf_spend(v, 1); word++) {
        uint64_t fresh = handlers->fresh[word], rows = fresh | handlers->active[word];

        for (; rows && vf_spend(v, STEPS_FOR_ROW); rows &= rows - 1) {
            uint32_t bit = (uint32_t)__builtin_ctzll(rows);

            visit_row(v, handlers, word * WORD_BITS + bit, fresh >> bit & 1);
        }
        handlers->fresh[word] = 0;
    }
    v->changed = VF_NO_LOCALS;
}

void vf_handlers_visit(VfVerifier *v, uint32_t bci)
{
    VfHandlers *handlers = v->handlers;
    VfType *stack = v->frame.stack;
    uint32_t depth = v->frame.depth, depth_before = v->depth_before;

    if (bci + 1 < handlers->swept)
        rewind_sweep(v, handlers);
    if (!sweep_to(handlers, bci) && v->changed.first >= v->changed.end)
        return;
    v->frame.stack = &handlers->exception;
    v->frame.depth = v->depth_before = 1;
    visit_rows(v, handlers);
    v->frame.stack = stack;
    v->frame.depth = depth;
    v->depth_before = depth_before;
}

void vf_handlers_visit_after(VfVerifier *v, uint32_t bci, bool this_was_uninitialized)
{
    bool is_uninitialized = v->frame.this_is_uninitialized;

    v->frame.this_is_uninitialized = this_was_uninitialized;
    vf_handlers_visit(v, bci);
    v->frame.this_is_uninitialized = is_uninitialized;
}

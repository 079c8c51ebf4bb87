/* Which calls to inline. Lengths are in bytes of bytecode. */
#include "builder.h"

enum {
    TRIVIAL_LENGTH = 16, /* no longer than the call would be */
    SMALL_LENGTH = 35,
    HOT_LENGTH = 325,
    DEEPEST = 12,         /* not counting methods that must be inlined */
    DEEPEST_IN_LOOP = 24, /* or inlining a loop could cut it off from its callees */
    DEEPEST_TRIVIAL = 28,
    DEEPEST_FORCED = 60,
    NODE_BUDGET = 5000, /* from which only small methods are inlined */
    MOST_NODES = 12000, /* from which only those that must be are */
    MOST_NODES_FORCED = 40000,
    DEEPEST_ANALYZED = 6,
    NODE_BUDGET_ANALYZED = 2000,
};

/* Frequencies, for each run of the graph. */
#define COLD 0.002F
#define HOT 0.25F
#define LOOPING 4.0F

typedef struct {
    bool is_inlined;
    const char *reason;
} Decision;

static Decision refuse(const char *reason)
{
    return (Decision){false, reason};
}

static uint32_t depth_of(const Builder *b)
{
    uint32_t depth = 0;

    for (const Scope *scope = b->scope; scope->caller; scope = scope->caller)
        depth += !(b->host->traits(b->host, scope->method) & IR_TRAIT_FORCE_INLINE);
    return depth;
}

static uint32_t recursions_of(const Builder *b, const LkMethod *callee)
{
    uint32_t count = 0;

    for (const Scope *scope = b->scope; scope; scope = scope->caller)
        count += scope->method == callee;
    return count;
}

/* It shrinks as the graph fills, so that what is read first does not take all. */
static uint32_t longest_for(const Builder *b, float frequency)
{
    float room = 1 - (float)b->graph->node_count / NODE_BUDGET;
    float worth = MIN(frequency / HOT, 4) * room;

    return worth > 0 ? MAX((uint32_t)(HOT_LENGTH * MIN(worth, 1)), SMALL_LENGTH) : SMALL_LENGTH;
}

static Decision by_profile(const Builder *b, const LkMethod *callee, uint32_t length,
                           float frequency)
{
    uint32_t recursions = recursions_of(b, callee);

    if (frequency < COLD)
        return refuse("the call is cold");
    if (recursions > 1)
        return refuse("it is recursive");
    if (b->graph->node_count > MOST_NODES ||
        depth_of(b) >= (frequency > LOOPING ? DEEPEST_IN_LOOP : DEEPEST))
        return refuse(b->graph->node_count > MOST_NODES ? "the graph is full" : "it lies too deep");
    if (length > longest_for(b, frequency))
        return refuse(length > HOT_LENGTH ? "it is too long"
                                          : "it is too long for how often it is called");
    if (b->host->traits(b->host, callee) & IR_TRAIT_LARGE)
        return refuse("its own compiled code is large");
    return (Decision){true, length > SMALL_LENGTH ? "it is hot" : "it is small"};
}

/* With no profile, this stands for what the compiler would inline into hot code. */
static Decision for_analysis(const Builder *b, const LkMethod *callee, uint32_t length,
                             float frequency)
{
    bool is_favoured = callee->name->text[0] == '<' || frequency > 1;

    if (frequency < COLD || recursions_of(b, callee))
        return refuse("the call is cold or recursive");
    if (depth_of(b) >= DEEPEST_ANALYZED || b->graph->node_count > NODE_BUDGET_ANALYZED)
        return refuse("the graph is full, or it lies too deep");
    if (length > (is_favoured ? HOT_LENGTH : SMALL_LENGTH))
        return refuse("it is too long");
    return (Decision){true,
                      length > SMALL_LENGTH ? "it constructs, or is in a loop" : "it is small"};
}

static Decision by_length(const Builder *b, const LkMethod *callee, const CfCode *code,
                          float frequency)
{
    uint32_t depth = b->scope->outer ? b->scope->outer->depth + 1U : 0;
    bool has_room = depth < DEEPEST_FORCED && b->graph->node_count < MOST_NODES_FORCED;

    if (b->host->is_exhaustive)
        return for_analysis(b, callee, code->length, frequency);
    if (has_room && b->host->traits(b->host, callee) & IR_TRAIT_FORCE_INLINE &&
        b->host->uses_profile)
        return (Decision){true, "it asks to be"};
    if (has_room && code->length <= TRIVIAL_LENGTH && !code->handler_count &&
        depth_of(b) < DEEPEST_TRIVIAL && !recursions_of(b, callee) &&
        !(b->host->traits(b->host, callee) & IR_TRAIT_LARGE) &&
        (b->host->uses_profile || depth < 3))
        return (Decision){true, "it is trivial"};
    return has_room && b->host->uses_profile ? by_profile(b, callee, code->length, frequency)
                                             : refuse("it is not trivial");
}

static Decision decide(Builder *b, const LkMethod *callee, float frequency)
{
    if (!ir_does(b->graph, IR_STEP_INLINE))
        return refuse("inlining is off");
    if (b->host->traits(b->host, callee) & (IR_TRAIT_NEVER_INLINE | IR_TRAIT_OPAQUE))
        return refuse("it must be called");
    const CfCode *code = b->host->code(b->host, callee);
    if (!code)
        return refuse("it has no bytecode");
    Decision decision = by_length(b, callee, code, frequency);
    const Flow *flow = decision.is_inlined && code->max_locals + code->max_stack <= UINT8_MAX * 2
                           ? flow_of(b, code)
                           : NULL;
    if (decision.is_inlined && (!flow || flow->is_irreducible))
        return refuse("its frame is large, or its loops do not nest");
    return decision;
}

bool would_inline(Builder *b, const LkMethod *callee, float share)
{
    return b->host->traits(b->host, callee) & IR_TRAIT_INTRINSIC ||
           decide(b, callee, frequency_here(b) * share).is_inlined;
}

bool try_inline(Builder *b, const Invocation *call)
{
    Decision decision = decide(b, call->method, frequency_here(b));

    if (b->host->note_inlining)
        b->host->note_inlining(b->host, state_here(b, IR_DURING), call->method, decision.is_inlined,
                               decision.reason);
    if (decision.is_inlined)
        inline_call(b, call, b->host->code(b->host, call->method));
    return decision.is_inlined;
}

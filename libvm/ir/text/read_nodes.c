/* Reading values, nodes, states and places. */
#include "reader.h"
#include <math.h>

enum { DEEPEST_INLINING = UINT8_MAX };

static int64_t parse_nan(Reader *r, char *text, bool is_float)
{
    const char *digits = text + strlen("NaN(0x");
    guint64 bits = 0;

    text[strlen(text) - 1] = '\0';
    bool is_valid =
        g_ascii_string_to_unsigned(digits, 16, 0, is_float ? UINT32_MAX : UINT64_MAX, &bits, NULL);
    const Floating number = {(int64_t)bits};
    if (!is_valid || !isnan(is_float ? number.f : number.d))
        ir_refuse_word(r, digits, "the bits of a NaN");
    return number.bits;
}

static int64_t parse_floating(Reader *r, char *text, bool is_float)
{
    Floating number = {0};
    char *end = NULL;

    if (g_str_equal(text, "NaN"))
        return usual_nan(is_float);
    if (g_str_has_prefix(text, "NaN(0x") && g_str_has_suffix(text, ")"))
        return parse_nan(r, text, is_float);
    double value = g_ascii_strtod(text, &end);
    if (is_float)
        number.f = (float)value;
    else
        number.d = value;
    if (*end || (!isfinite(is_float ? number.f : number.d) && !g_str_has_suffix(text, "Infinity")))
        ir_refuse_word(r, text, "a number such as 1, 1L, 1.0f or 1.0");
    return number.bits;
}

static IrNode *parse_number(Reader *r, const char *word)
{
    size_t length = strlen(word);
    bool is_long = g_str_has_suffix(word, "L"), is_float = g_str_has_suffix(word, "f");
    g_autofree char *text = g_strndup(word, length - (is_long || is_float));

    if (is_long)
        return ir_number(r->graph, IR_LONG, ir_parse_integer(r, text, INT64_MIN, INT64_MAX));
    if (!is_float && !strpbrk(text, ".eEIN"))
        return ir_number(r->graph, IR_INT, ir_parse_integer(r, text, INT32_MIN, INT32_MAX));
    return ir_number(r->graph, is_float ? IR_FLOAT : IR_DOUBLE, parse_floating(r, text, is_float));
}

static bool is_number(const char *word)
{
    word += *word == '-';
    return g_ascii_isdigit(*word) || g_str_has_prefix(word, "NaN") ||
           g_str_has_prefix(word, "Infinity");
}

/* False when the next word is no value. */
static bool take_value(Reader *r, IrNode **value)
{
    const char *word = peek(r);

    if (g_str_has_suffix(word, ".class")) {
        g_autofree char *name = g_strndup(word, strlen(word) - strlen(".class"));
        *value = ir_class(r->graph, ir_parse_class(r, name));
    } else if (is_number(word)) {
        *value = parse_number(r, word);
    } else if (ir_is_label(word, 'v')) {
        *value = ir_meaning_of(r, word, 'v', "a value");
    } else if (ir_is_label(word, 'o')) {
        *value = ir_object(r->graph, ir_meaning_of(r, word, 'o', "an object"));
    } else if (g_str_equal(word, "null") || g_str_equal(word, "_")) {
        *value = *word == '_' ? NULL : ir_object(r->graph, NULL);
    } else {
        return false;
    }
    take(r);
    return true;
}

/* "@12 line 5 in i1" */
static const IrPlace *take_place(Reader *r)
{
    IrPlace *place = ir_array(r->graph, IrPlace, 1);

    place->bci = ir_take_bci(r);
    place->line = take_if(r, "line") ? (int32_t)ir_parse_integer(r, take(r), 1, INT32_MAX) : 0;
    const IrPlace *call =
        take_if(r, "in") ? ir_meaning_of(r, take(r), 'i', "an inlined call") : NULL;
    place->method = call ? call->method : r->graph->method;
    place->outer = call ? call->outer : NULL;
    return place;
}

static void limit_depth(Reader *r, uint32_t depth)
{
    if (depth > DEEPEST_INLINING)
        ir_refuse(r, "calls are inlined more than %d deep", DEEPEST_INLINING);
}

void ir_read_call_line(Reader *r)
{
    IrPlace *call = ir_array(r->graph, IrPlace, 1);
    uint32_t depth = 0;

    if (!take_if(r, "inlined"))
        ir_refuse_word(r, peek(r), "inlined");
    call->method = ir_take_method(r);
    call->outer = *peek(r) ? take_place(r) : NULL;
    for (const IrPlace *outer = call->outer; outer; outer = outer->outer)
        depth++;
    limit_depth(r, depth);
    ir_define_label(r, r->line->words[0], call);
}

static void take_slots(Reader *r, const char *heading, GPtrArray *values)
{
    IrNode *value = NULL;

    for (bool has_some = take_if(r, heading); has_some && take_value(r, &value);)
        g_ptr_array_add(values, value);
}

void ir_read_state_line(Reader *r)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    IrResume resume = ir_parse_choice(r, take(r), ir_resume_names, G_N_ELEMENTS(ir_resume_names),
                                      "before, during, entered or thrown");
    const LkMethod *method = strchr(peek(r), '.') ? ir_take_method(r) : r->graph->method;
    uint32_t bci = ir_take_bci(r);
    IrNode *lock = NULL;

    take_slots(r, "locals", values);
    uint32_t local_count = values->len;
    if (take_if(r, "lock") && !take_value(r, &lock))
        ir_refuse_word(r, peek(r), "a value");
    g_ptr_array_add(values, lock);
    take_slots(r, "stack", values);
    IrState *outer = take_if(r, "in") ? ir_meaning_of(r, take(r), 's', "a state") : NULL;
    limit_depth(r, outer ? outer->depth + 1U : 0);
    IrState *state = ir_state_new(r->graph, outer, values->len);
    state->method = method;
    state->bci = bci;
    state->resume = resume;
    state->local_count = local_count;
    memcpy(state->values, values->pdata, values->len * sizeof(IrNode *));
    ir_define_label(r, r->line->words[0], state);
}

static char parse_kind(Reader *r, IrOp op, const char *word)
{
    bool has_names = false;

    for (const KindName *row = ir_kind_names; row->name; row++) {
        if (row->op == op && g_str_equal(row->name, word))
            return row->kind;
        has_names |= row->op == op;
    }
    if (*word ? has_names || word[1] || !g_ascii_isalpha(*word) : op == IR_CALL)
        ir_refuse_word(r, *word ? word : ir_op_info[op].name,
                       "a kind that the op has, after a dot");
    return *word;
}

#define AS_NAME(id, name, properties) name,

static void take_op(Reader *r, IrNode *node)
{
    static const char *const names[] = {IR_OPS(AS_NAME)};
    const char *word = take(r);
    size_t length = strcspn(word, ".");
    g_autofree char *name = g_strndup(word, length);

    node->op = ir_parse_choice(r, name, names, IR_OP_COUNT, "an op");
    node->kind = parse_kind(r, node->op, word + length + (word[length] == '.'));
    node->flags = implied_flags(node);
    if (node->op == IR_CONSTANT)
        ir_refuse(r, "a constant is written where it is used");
    if (ir_has(node, IR_TESTS))
        node->condition =
            ir_parse_choice(r, take(r), ir_condition_names, IR_CONDITION_COUNT, "a condition");
}

static void take_subject(Reader *r, IrNode *node)
{
    switch (ir_subject_of(node)) {
    case OF_NUMBER:
        node->value = ir_parse_integer(r, take(r), 0, INT32_MAX);
        break;
    case OF_CLASS:
        node->cls = ir_parse_class(r, take(r));
        break;
    case OF_FIELD:
        node->field = ir_take_field(r);
        node->kind = node->field && !node->kind ? kind_of_field(node->field) : node->kind;
        break;
    case OF_METHOD:
        node->method = ir_take_method(r);
        break;
    case OF_SERVICE:
        node->service =
            ir_parse_choice(r, take(r), ir_service_names, IR_SERVICE_COUNT, "a service");
        break;
    case OF_TALLY:
        node->value = ir_parse_choice(r, take(r), ir_tally_names, IR_TALLY_COUNT, "a tally");
        break;
    case NO_SUBJECT:
        break;
    }
}

/* A counter needs no line of its own. */
static uint32_t *take_counters(Reader *r)
{
    const char *word = take(r);

    if (ir_is_label(word, 'c') && !g_hash_table_contains(r->labels, word))
        ir_define_label(r, word, ir_array(r->graph, uint32_t, IR_CLASS_COUNTERS));
    return ir_meaning_of(r, word, 'c', "counters such as c1");
}

/* Splits a word in two at `joint`. The caller frees them. */
static GStrv take_pair(Reader *r, const char *joint, const char *expected)
{
    const char *word = take(r);

    if (strstr(word, joint))
        return g_strsplit(word, joint, 2);
    ir_refuse_word(r, word, expected);
    return g_strsplit(joint, joint, 2);
}

static void take_cause(Reader *r, IrNode *node)
{
    if (!take_if(r, "for"))
        ir_refuse_word(r, peek(r), "a cause such as \"for null@12\"");
    g_auto(GStrv) pair = take_pair(r, "@", "a cause such as null@12");
    node->cause.reason = ir_parse_choice(r, pair[0], ir_reason_names, IR_REASON_COUNT, "a reason");
    node->cause.bci = (uint32_t)ir_parse_integer(r, pair[1], 0, INT32_MAX);
}

static void take_attributes(Reader *r, IrNode *node)
{
    if (ir_subject_of(node) != OF_CLASS && take_if(r, "is"))
        node->cls = ir_parse_class(r, take(r));
    if ((node->op == IR_GET_ELEMENT || node->op == IR_PUT_ELEMENT) && take_if(r, "plus")) {
        node->flags |= IR_DISPLACED;
        node->value = ir_parse_integer(r, take(r), INT32_MIN, INT32_MAX);
    } else if (node->op == IR_GET_ELEMENT && take_if(r, "of")) {
        node->holder = ir_parse_class(r, take(r));
    }
    if (node->op == IR_VIRTUAL && take_if(r, "locks"))
        node->value = ir_parse_integer(r, take(r), 0, INT32_MAX);
    if (has_counters(node))
        node->counters = take_counters(r);
    node->flags |= ir_take_flags(r, ir_flag_names);
    if (has_cause(node))
        take_cause(r, node);
    if (ir_is_label(peek(r), 's'))
        node->state = ir_meaning_of(r, take(r), 's', "a state");
}

static void take_successors(Reader *r, IrBlock *block)
{
    do {
        IrBlock *successor = ir_meaning_of(r, take(r), 'b', "a block");
        if (successor)
            ir_link(r->graph, block, successor);
    } while (ir_is_label(peek(r), 'b'));
}

static const IrCases *take_cases(Reader *r, const IrBlock *block)
{
    IrCases *cases = cf_arena_alloc(r->arena, sizeof *cases + g_strv_length((char **)r->next) *
                                                                  sizeof cases->rows[0]);

    for (; is_number(peek(r)); cases->count++) {
        g_auto(GStrv) pair = take_pair(r, ":", "a case such as 1:b2");
        const IrBlock *target = ir_meaning_of(r, pair[1], 'b', "a block");
        uint32_t way = 0;
        while (way < block->successor_count && block->successors[way] != target)
            way++;
        cases->rows[cases->count].key = (int32_t)ir_parse_integer(r, pair[0], INT32_MIN, INT32_MAX);
        cases->rows[cases->count].successor = way;
    }
    return cases;
}

void ir_read_node_line(Reader *r)
{
    IrNode *node = r->line->node, *input = NULL;
    IrBlock *block = r->line->block;

    if (r->next != r->line->words)
        node->type =
            1 + ir_parse_choice(r, take(r), ir_type_names + 1, IR_TYPE_COUNT - 1, "a type");
    take_op(r, node);
    take_subject(r, node);
    while (take_value(r, &input))
        ir_phi_add(r->graph, node, input);
    take_attributes(r, node);
    if (node->op != IR_VIRTUAL && !block) {
        ir_refuse(r, "a block such as b0 must start before this");
        return;
    }
    if (ir_has(node, IR_ENDS) && take_if(r, "->"))
        take_successors(r, block);
    if (node->op == IR_SWITCH)
        node->cases = take_cases(r, block);
    if (*peek(r) == '@')
        node->place = take_place(r);
    if (node->op != IR_VIRTUAL)
        ir_insert(block, node, NULL);
}

/* Judging verdicts by what really happened.
 *
 * A verdict on a site that is inlined N calls deep says that the objects which it makes under those
 * N callers climb at most N frames. So each recorded site is looked up in each of its callers. */
#include "oracle.h"

/* A recorded site, as the method `depth` frames above it would see it. */
typedef struct {
    uint32_t site, depth;
} Question;

/* The best verdict on a recorded site, and among equals that from the widest view. */
typedef struct {
    bool is_judged;
    uint32_t depth;
    IrEscape escape;
    GStrv reasons;
} Answer;

typedef struct {
    Analysis *analysis;
    const Oracle *oracle;
    Score *score;
    const LkMethod **methods; /* by their numbers; NULL for those that are not at hand */
    Answer *answers;
    GHashTable *findings; /* by their text */
} Judge;

static const SeenSite *seen_site(const Judge *judge, uint32_t number)
{
    return &g_array_index(judge->oracle->sites, SeenSite, number);
}

static const LkMethod *find_method(const Judge *judge, const SeenMethod *seen)
{
    World *world = judge->analysis->world;
    Program *program = world->program;
    const Class *cls = class_path_find(program->path, cf_text(seen->cls))
                           ? program_load(program, cf_text(seen->cls))
                           : NULL;
    const char *problem = NULL;

    if (!cls || cls->failure)
        return NULL;
    const LkMethod *method =
        lk_declared_method(&cls->lk, lk_intern(program->symbols, cf_text(seen->name)),
                           lk_intern(program->symbols, cf_text(seen->descriptor)));
    const CfCode *code = method ? code_of(world, method, &problem) : NULL;
    if (problem || (code && code->length == seen->code_length))
        return method;
    judge->score->changed_methods++;
    return NULL;
}

static void add_amount(Amount *sum, Amount more)
{
    sum->objects += more.objects;
    sum->bytes += more.bytes;
}

static Amount amount_between(const SeenSite *site, uint32_t first, uint32_t end)
{
    Amount sum = {0};

    for (uint32_t fate = first; fate < end; fate++)
        add_amount(&sum, site->fates[fate]);
    return sum;
}

static void free_finding(void *data)
{
    Finding *finding = data;

    g_free(finding->method);
    g_free(finding->place);
    g_free(finding->type);
    g_strfreev(finding->reasons);
    g_free(finding);
}

static void add_finding(const Judge *judge, GPtrArray *list, const SeenSite *site, Finding draft)
{
    const SeenMethod *seen =
        &g_array_index(judge->oracle->methods, SeenMethod, site->calls[0].method);
    const LkMethod *method = judge->methods[site->calls[0].method];
    g_autofree char *reasons = g_strjoinv("\n", draft.reasons);
    char *key =
        g_strdup_printf("%p %u %u %s %s %s", (void *)list, site->calls[0].method,
                        site->calls[0].bci, site->type, draft.escape ? draft.escape : "", reasons);
    Finding *finding = g_hash_table_lookup(judge->findings, key);

    if (!finding) {
        finding = g_new(Finding, 1);
        *finding =
            (Finding){method_words(seen->cls, seen->name, seen->descriptor),
                      method ? place_words(judge->analysis->world, method, site->calls[0].bci)
                             : g_strdup_printf("@%u", site->calls[0].bci),
                      type_words(site->type),
                      draft.escape,
                      g_strdupv(draft.reasons),
                      {0}};
        g_ptr_array_add(list, finding);
    }
    add_amount(&finding->amount, draft.amount);
    g_hash_table_insert(judge->findings, key, finding);
}

static bool is_at(const Judge *judge, const Site *site, Question question)
{
    const SeenSite *seen = seen_site(judge, question.site);
    const IrPlace *place = site->place;

    for (uint32_t i = 0; i <= question.depth; i++, place = place->outer)
        if (!place || place->bci != seen->calls[i].bci ||
            place->method != judge->methods[seen->calls[i].method])
            return false;
    return !place;
}

static void check_claim(const Judge *judge, const Site *site, Question question)
{
    const SeenSite *seen = seen_site(judge, question.site);
    Amount escaped = amount_between(seen, question.depth + 1, ORACLE_FATES);

    if (site->escape < IR_ARGUMENT_ESCAPE || !escaped.objects)
        return;
    g_autofree char *owner = words_of_method(judge->methods[seen->calls[question.depth].method]);
    g_autofree char *reason =
        g_strdup_printf("said to die with %s, but %s", owner,
                        seen->fates[ORACLE_SHARED].objects ? "became reachable by other threads"
                                                           : "got out of that frame");
    add_finding(judge, judge->score->unsound, seen,
                (Finding){.escape = ir_escape_names[site->escape],
                          .reasons = (char *[]){reason, NULL},
                          .amount = escaped});
}

static void note_answer(const Judge *judge, const Site *site, Question question)
{
    Answer *answer = &judge->answers[question.site];

    if (answer->is_judged && (site->escape != answer->escape ? site->escape < answer->escape
                                                             : question.depth < answer->depth))
        return;
    g_strfreev(answer->reasons);
    *answer = (Answer){true, question.depth, site->escape,
                       reason_words(judge->analysis->world, site->why)};
}

static void ask(const Judge *judge, const LkMethod *method, const GArray *questions)
{
    g_autoptr(CfArena) arena = cf_arena_new();
    g_autoptr(GArray) sites = find_sites(judge->analysis, arena, method);

    for (guint i = 0; i < questions->len; i++)
        for (guint j = 0; j < sites->len; j++) {
            Question question = g_array_index(questions, Question, i);
            const Site *site = &g_array_index(sites, Site, j);
            if (!is_at(judge, site, question))
                continue;
            check_claim(judge, site, question);
            note_answer(judge, site, question);
        }
}

static void ask_all(const Judge *judge)
{
    uint32_t method_count = judge->oracle->methods->len;
    g_autoptr(GPtrArray) questions = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    for (uint32_t i = 0; i < method_count; i++)
        g_ptr_array_add(questions, g_array_new(false, false, sizeof(Question)));
    for (Question next = {0}; next.site < judge->oracle->sites->len; next.site++) {
        const SeenSite *site = seen_site(judge, next.site);
        for (next.depth = 0;
             next.depth < site->length && judge->methods[site->calls[next.depth].method];
             next.depth++)
            g_array_append_val(questions->pdata[site->calls[next.depth].method], next);
    }
    for (uint32_t i = 0; i < method_count; i++)
        if (((GArray *)questions->pdata[i])->len)
            ask(judge, judge->methods[i], questions->pdata[i]);
}

static void add_missed(const Judge *judge, const SeenSite *site, const Answer *answer,
                       Amount amount)
{
    bool is_seen = judge->methods[site->calls[0].method];
    char *excuse[] = {
        is_seen ? "made by a native method"
                : "made by a class that is generated at run time, or is not on the class path",
        NULL};

    if (!is_seen)
        add_amount(&judge->score->unseen, amount);
    if (amount.objects)
        add_finding(judge, judge->score->missed, site,
                    (Finding){.escape = answer->is_judged ? ir_escape_names[answer->escape] : NULL,
                              .reasons = answer->is_judged ? answer->reasons : excuse,
                              .amount = amount});
}

static void count_site(const Judge *judge, const SeenSite *site, const Answer *answer)
{
    Score *score = judge->score;
    uint32_t first_missed = answer->escape == IR_GLOBAL_ESCAPE ? 0 : answer->depth + 1;

    for (uint32_t fate = 0; fate < ORACLE_FATES; fate++)
        add_amount(&score->fates[fate], site->fates[fate]);
    add_amount(&score->removable, amount_between(site, 0, ORACLE_FAR));
    add_amount(answer->escape == IR_PARTIAL_ESCAPE ? &score->partial : &score->found,
               amount_between(site, 0, first_missed));
    add_missed(judge, site, answer, amount_between(site, first_missed, ORACLE_FAR));
}

static int by_bytes(const void *a, const void *b)
{
    uint64_t first = (*(Finding *const *)a)->amount.bytes,
             second = (*(Finding *const *)b)->amount.bytes;

    return (first < second) - (first > second);
}

Score score_analysis(Analysis *analysis, const Oracle *oracle)
{
    Score score = {.unsound = g_ptr_array_new_with_free_func(free_finding),
                   .missed = g_ptr_array_new_with_free_func(free_finding)};
    g_autoptr(CfArena) arena = cf_arena_new();
    g_autoptr(GHashTable) findings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Judge judge = {analysis,
                         oracle,
                         &score,
                         cf_arena_array(arena, const LkMethod *, oracle->methods->len),
                         cf_arena_array(arena, Answer, oracle->sites->len),
                         findings};

    for (guint i = 0; i < oracle->methods->len; i++)
        judge.methods[i] = find_method(&judge, &g_array_index(oracle->methods, SeenMethod, i));
    ask_all(&judge);
    for (guint i = 0; i < oracle->sites->len; i++) {
        count_site(&judge, seen_site(&judge, i), &judge.answers[i]);
        g_strfreev(judge.answers[i].reasons);
    }
    g_ptr_array_sort(score.unsound, by_bytes);
    g_ptr_array_sort(score.missed, by_bytes);
    return score;
}

void score_clear(Score *score)
{
    g_ptr_array_unref(score->unsound);
    g_ptr_array_unref(score->missed);
}

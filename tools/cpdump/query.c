/* Choosing entries by kind, by pattern and by use. */
#include "cpdump.h"

GString *pool_text(Pool *pool, uint16_t index, Escapes escapes)
{
    constant_add_deep(g_string_truncate(pool->scratch, 0), pool->cls, index);
    text_add_escaped(g_string_truncate(pool->text, 0), text_of(pool->scratch), escapes);
    return pool->text;
}

/* Outside strings, a dot in the pattern also stands for a slash. */
static bool matches(Pool *pool, GPatternSpec *pattern, uint16_t index)
{
    GString *text = pool_text(pool, index, ESCAPE_TERMINAL);

    if (g_pattern_spec_match(pattern, text->len, text->str, NULL))
        return true;
    return cf_tag(pool->cls, index) != CF_TAG_STRING && strchr(text->str, '/') &&
           g_pattern_spec_match(pattern, text->len, g_strdelimit(text->str, "/", '.'), NULL);
}

static void choose(Pool *pool, const Query *query)
{
    for (uint32_t index = 1; index < pool->cls->pool_count; index++) {
        CfTag tag = cf_tag(pool->cls, index);

        pool->chosen[index] = tag && (!query->kinds || query->kinds >> tag & 1) &&
                              (!query->pattern || matches(pool, query->pattern, (uint16_t)index));
        pool->count += pool->chosen[index];
    }
    if (pool->count && (query->uses || query->unused || query->view == view_graph))
        pool->uses = uses_find(pool->job->arena, pool->cls);
    for (uint32_t index = 1; query->unused && pool->count && index < pool->cls->pool_count;
         index++) {
        if (pool->chosen[index] && pool->uses.reached[index]) {
            pool->chosen[index] = false;
            pool->count--;
        }
    }
}

void query_class(Job *job, void *context)
{
    Query *query = context;
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Pool pool = {job, job->cls, cf_arena_array(job->arena, bool, job->cls->pool_count),
                 .scratch = scratch, .text = text};

    choose(&pool, query);
    if (pool.count || query->view == view_sizes)
        query->view(&pool, query);
    uses_clear(&pool.uses);
}

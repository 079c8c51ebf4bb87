/* --diff: pairs the classes of two inputs, and shows how their canonical texts differ. */
#include "canonical.h"
#include "edits.h"

enum { BEFORE, AFTER, SIDES, CONTEXT_LINES = 2 };

typedef struct {
    Tool *tool;
    Settings *settings;
    GString *out;
    GPtrArray *inputs; /* of the side being collected */
} Diff;

static void print_line(Diff *diff, Style style, const char *prefix, const char *text)
{
    tool_add_style(diff->tool, diff->out, style);
    text_add(diff->out, prefix);
    text_add_escaped(diff->out, cf_text(text), ESCAPE_TERMINAL);
    tool_add_style(diff->tool, diff->out, STYLE_PLAIN);
    text_add_char(diff->out, '\n');
    diff->tool->status = MAX(diff->tool->status, STATUS_FINDING);
}

static void flush(Diff *diff)
{
    tool_write(diff->tool, diff->out);
    g_string_truncate(diff->out, 0);
}

static bool is_near_change(const GArray *edits, uint32_t at)
{
    for (uint32_t i = at - MIN(at, CONTEXT_LINES); i <= at + CONTEXT_LINES && i < edits->len; i++)
        if (g_array_index(edits, Edit, i).sign != ' ')
            return true;
    return false;
}

/* A text is NULL on the side that lacks the section. */
static void print_section(Diff *diff, const char *title, const char *before, const char *after)
{
    g_auto(GStrv) old_lines = g_strsplit(before ? before : "", "\n", -1);
    g_auto(GStrv) new_lines = g_strsplit(after ? after : "", "\n", -1);
    g_autoptr(GArray) edits = edits_between(old_lines, new_lines);

    for (uint32_t i = 0, next = UINT32_MAX; i < edits->len; i++) {
        const Edit *edit = &g_array_index(edits, Edit, i);

        if (!is_near_change(edits, i))
            continue;
        if (i != next)
            print_line(diff, STYLE_KEYWORD,
                       !before  ? "@@ added "
                       : !after ? "@@ removed "
                                : "@@ ",
                       title);
        print_line(diff,
                   edit->sign == '+'   ? STYLE_ADDED
                   : edit->sign == '-' ? STYLE_REMOVED
                                       : STYLE_PLAIN,
                   (char[]){edit->sign, '\0'}, edit->line);
        next = i + 1;
    }
}

static void print_differences(Diff *diff, const Job jobs[SIDES], GHashTable *const sections[SIDES])
{
    g_autoptr(GList) titles = g_list_concat(g_hash_table_get_keys(sections[BEFORE]),
                                            g_hash_table_get_keys(sections[AFTER]));

    titles = g_list_sort(titles, (GCompareFunc)strcmp);
    for (const GList *each = titles; each; each = each->next) {
        const char *before = g_hash_table_lookup(sections[BEFORE], each->data);
        const char *after = g_hash_table_lookup(sections[AFTER], each->data);

        if (g_strcmp0(before, after) == 0 ||
            (each->prev && g_str_equal(each->prev->data, each->data)))
            continue;
        if (!diff->out->len) {
            print_line(diff, STYLE_HEADING, "--- ", jobs[BEFORE].input->location);
            print_line(diff, STYLE_HEADING, "+++ ", jobs[AFTER].input->location);
        }
        print_section(diff, each->data, before, after);
    }
}

/* Takes the inputs. */
static void compare_classes(Diff *diff, Input *before, Input *after)
{
    Job jobs[SIDES] = {{diff->tool, .input = before}, {diff->tool, .input = after}};
    bool loaded = job_begin(&jobs[BEFORE]);

    loaded = job_begin(&jobs[AFTER]) && loaded;
    if (loaded && g_bytes_equal(before->bytes, after->bytes)) {
        settings_choose_class(diff->settings, jobs[BEFORE].cls);
    } else if (loaded) {
        g_autoptr(GHashTable) old_sections = canonical_sections(&jobs[BEFORE], diff->settings);
        g_autoptr(GHashTable) new_sections = canonical_sections(&jobs[AFTER], diff->settings);

        if (old_sections && new_sections)
            print_differences(diff, jobs, (GHashTable *[]){old_sections, new_sections});
    }
    flush(diff);
    job_end(&jobs[BEFORE], diff->tool);
    job_end(&jobs[AFTER], diff->tool);
}

static bool collect(void *context, Input *input)
{
    Diff *diff = context;

    if (input->error)
        job_end(&(Job){.input = input}, diff->tool);
    else
        g_ptr_array_add(diff->inputs, input);
    return true;
}

/* Last key first, so that the classes can be taken from the end. */
static int compare_keys(const void *a, const void *b)
{
    return strcmp((*(Input *const *)b)->key, (*(Input *const *)a)->key);
}

static GPtrArray *classes_of(Diff *diff, const SearchOptions *options, char *argument)
{
    diff->inputs = g_ptr_array_new();
    inputs_walk(options, (char *[]){argument, NULL}, collect, diff);
    g_ptr_array_sort(diff->inputs, compare_keys);
    return diff->inputs;
}

static Input *take_next(GPtrArray *inputs)
{
    return g_ptr_array_steal_index(inputs, inputs->len - 1);
}

static bool is_one_class(const GPtrArray *inputs)
{
    return inputs->len == 1 && !*((const Input *)inputs->pdata[0])->key;
}

static void compare_next(Diff *diff, GPtrArray *before, GPtrArray *after)
{
    int order = !after->len ? 1
                : !before->len
                    ? -1
                    : compare_keys(&before->pdata[before->len - 1], &after->pdata[after->len - 1]);

    if (order == 0) {
        compare_classes(diff, take_next(before), take_next(after));
        return;
    }
    Input *only = take_next(order > 0 ? before : after);
    print_line(diff, order > 0 ? STYLE_REMOVED : STYLE_ADDED, order > 0 ? "removed " : "added ",
               only->key);
    flush(diff);
    input_free(only);
}

void show_diff(Tool *tool, const SearchOptions *options, char *const arguments[2],
               Settings *settings)
{
    g_autoptr(GString) out = g_string_new(NULL);
    Diff diff = {tool, settings, out, NULL};
    g_autoptr(GPtrArray) before = classes_of(&diff, options, arguments[BEFORE]);
    g_autoptr(GPtrArray) after = classes_of(&diff, options, arguments[AFTER]);
    bool comparable = tool->status == STATUS_OK || (before->len && after->len);

    g_ptr_array_set_free_func(before, (GDestroyNotify)input_free);
    g_ptr_array_set_free_func(after, (GDestroyNotify)input_free);
    if (comparable && is_one_class(before) != is_one_class(after))
        comparable =
            tool_report(tool, STATUS_ERROR, "--diff takes two classes, or two jars or folders");
    while (comparable && (before->len || after->len) && !tool->output_lost)
        compare_next(&diff, before, after);
}

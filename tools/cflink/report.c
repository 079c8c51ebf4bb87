#include "report.h"
#include "libtext/json.h"

enum { SHORT_LIST = 5 };

char *dotted(const char *name)
{
    return g_strdelimit(g_strdup(name), "/", '.');
}

/* Its bytes are NULL when the class does not say. */
static CfText source_file(const Class *cls)
{
    const CfClass *file = cls->found ? cls->found->cls : NULL;
    const CfAttribute *source =
        file ? cf_attribute_find(file->attributes, CF_ATTR_SOURCE_FILE) : NULL;

    return source ? cf_utf8(file, cf_u2(source->data)) : (CfText){0};
}

static const char *origin_of(const Class *cls)
{
    return cls->found ? cls->found->origin : NULL;
}

static void add_occurrence(GString *out, const Occurrence *occurrence)
{
    const Place *place = &occurrence->place;
    g_autofree char *name = dotted(place->cls->lk.name->text);
    CfText file = source_file(place->cls);

    if (!place->method) {
        add_shown(out, "  at class %s", name);
    } else {
        add_shown(out, "  at %s.%s(", name, place->method->name->text);
        text_add_escaped(out, file.bytes ? file : cf_text("Unknown Source"), ESCAPE_TERMINAL);
        if (occurrence->line >= 0)
            add_shown(out, ":%d", occurrence->line);
        text_add_char(out, ')');
    }
    if (origin_of(place->cls))
        add_shown(out, " in %s", origin_of(place->cls));
    text_add_char(out, '\n');
}

/* How many of `count` items to show. */
static guint shown_count(const Report *report, guint count)
{
    return report->shows_all || count <= SHORT_LIST + 1 ? count : SHORT_LIST;
}

static void end_list(GString *out, const Report *report, guint count)
{
    if (shown_count(report, count) < count)
        g_string_append_printf(out, "  and %u more; --all lists them\n", count - SHORT_LIST);
    text_add_char(out, '\n');
}

/* Whether the VM's message says more than the cause does. */
static bool adds_detail(const Failure *failure, const char *message)
{
    g_autofree char *plain = dotted(message);

    return !g_str_has_prefix(failure->error, "NoSuch") && !g_str_equal(plain, failure->cause);
}

static void add_finding(const Tool *tool, GString *out, const Report *report,
                        const Finding *finding)
{
    const Failure *failure = finding->failure;
    const Occurrence *occurrences = (const Occurrence *)finding->occurrences->data;

    tool_add_style(tool, out, STYLE_HEADING);
    add_shown(out, "%s: %s", failure->error, failure->cause);
    tool_add_style(tool, out, STYLE_PLAIN);
    if (failure->origin)
        add_shown(out, " (%s)", failure->origin);
    text_add_char(out, '\n');
    if (adds_detail(failure, occurrences[0].message)) {
        add_shown(out, "  %s", occurrences[0].message);
        text_add_char(out, '\n');
    }
    for (guint i = 0; i < shown_count(report, finding->occurrences->len); i++)
        add_occurrence(out, &occurrences[i]);
    end_list(out, report, finding->occurrences->len);
}

/* Pairs of places stay together, with the classes that differ first. */
static int compare_duplicates(const void *a, const void *b)
{
    const Duplicate *first = a, *second = b;
    int order = strcmp(first->hidden, second->hidden);

    order = order ? order : strcmp(first->used, second->used);
    order = order ? order : second->differs - first->differs;
    return order ? order : strcmp(first->name, second->name);
}

static const char *plural(guint count, const char *ending)
{
    return count == 1 ? "" : ending;
}

/* Adds those from `first` on that share its two places, and gives their number. */
static guint add_duplicates(const Tool *tool, GString *out, const Report *report,
                            const Duplicate *first, guint available)
{
    guint count = 0, differing = 0;

    for (; count < available && g_str_equal(first[count].used, first->used) &&
           g_str_equal(first[count].hidden, first->hidden);
         count++)
        differing += first[count].differs;
    tool_add_style(tool, out, STYLE_HEADING);
    add_shown(out, "Duplicates: %s hides %u class%s of %s", first->used, count, plural(count, "es"),
              first->hidden);
    tool_add_style(tool, out, STYLE_PLAIN);
    g_string_append_printf(out, " (%u different)\n", differing);
    for (guint i = 0; i < shown_count(report, count); i++) {
        g_autofree char *name = dotted(first[i].name);

        add_shown(out, "  %s%s", name, first[i].differs ? "" : " (identical)");
        text_add_char(out, '\n');
    }
    end_list(out, report, count);
    return count;
}

void report_as_text(Tool *tool, const Report *report)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GArray) duplicates = g_array_copy((GArray *)report->duplicates);
    guint errors = report->findings->len;

    for (guint i = 0; i < errors; i++)
        add_finding(tool, out, report, report->findings->pdata[i]);
    g_array_sort(duplicates, compare_duplicates);
    for (guint i = 0; i < duplicates->len;)
        i += add_duplicates(tool, out, report, &g_array_index(duplicates, Duplicate, i),
                            duplicates->len - i);
    g_string_append_printf(
        out, "%u error%s, %u duplicate%s; read %u method%s of %u class%s\n", errors,
        plural(errors, "s"), duplicates->len, plural(duplicates->len, "s"), report->method_count,
        plural(report->method_count, "s"), report->class_count, plural(report->class_count, "es"));
    tool_write(tool, out);
}

static void write_occurrence(Json *json, const Occurrence *occurrence)
{
    const Place *place = &occurrence->place;
    g_autofree char *name = dotted(place->cls->lk.name->text);

    json_open(json, NULL, '{');
    json_string(json, "class", name);
    json_string(json, "origin", origin_of(place->cls));
    json_text(json, "file", source_file(place->cls));
    if (place->method) {
        json_string(json, "method", place->method->name->text);
        json_string(json, "descriptor", place->method->descriptor->text);
        json_int(json, "bci", place->bci);
    }
    if (occurrence->line >= 0)
        json_int(json, "line", occurrence->line);
    json_string(json, "message", occurrence->message);
    json_close(json, '}');
}

static void write_finding(Json *json, const Finding *finding)
{
    json_open(json, NULL, '{');
    json_string(json, "error", finding->failure->error);
    json_string(json, "cause", finding->failure->cause);
    json_string(json, "origin", finding->failure->origin);
    json_open(json, "places", '[');
    for (guint i = 0; i < finding->occurrences->len; i++)
        write_occurrence(json, &g_array_index(finding->occurrences, Occurrence, i));
    json_close(json, ']');
    json_close(json, '}');
}

static void write_duplicate(Json *json, const Duplicate *duplicate)
{
    g_autofree char *name = dotted(duplicate->name);

    json_open(json, NULL, '{');
    json_string(json, "class", name);
    json_string(json, "used", duplicate->used);
    json_string(json, "hidden", duplicate->hidden);
    json_bool(json, "differs", duplicate->differs);
    json_close(json, '}');
}

void report_as_json(Tool *tool, const Report *report)
{
    g_autoptr(GString) out = g_string_new(NULL);
    Json json = {out, false};

    json_open(&json, NULL, '{');
    json_int(&json, "classes", report->class_count);
    json_int(&json, "methods", report->method_count);
    json_open(&json, "errors", '[');
    for (guint i = 0; i < report->findings->len; i++)
        write_finding(&json, report->findings->pdata[i]);
    json_close(&json, ']');
    json_open(&json, "duplicates", '[');
    for (guint i = 0; i < report->duplicates->len; i++)
        write_duplicate(&json, &g_array_index(report->duplicates, Duplicate, i));
    json_close(&json, ']');
    json_close(&json, '}');
    tool_write(tool, g_string_append_c(out, '\n'));
}

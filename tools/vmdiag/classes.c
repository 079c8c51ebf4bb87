/* The commands `classloader`, `sc` and `sm`. */
#include "vmdiag.h"

static void print_places(Session *session, const Value *loader, const char *key, const char *label,
                         int indent)
{
    const GPtrArray *places = record_list(loader, key);

    for (guint i = 0; i < places->len; i++) {
        const Value *place = places->pdata[i];
        if (place->kind == VALUE_TEXT &&
            (session->options.details || !g_str_has_prefix(place->text->str, "jrt:")))
            print_line(session, "%*s  - %s %s", indent, "", label, place->text->str);
    }
}

static void print_loader(Session *session, const Value *loader, int indent)
{
    const char *type = record_text(loader, "class"), *name = record_text(loader, "name");
    g_autofree char *title =
        name ? g_strdup_printf(" %s \"%s\"", type, name) : g_strconcat(type ? " " : "", type, NULL);
    int64_t count = record_int(loader, "classes");

    print_line(session, "%*s%s%s: %ld class%s, %s of metadata", indent, "",
               record_text_or(loader, "id", "?"), title, count, count == 1 ? "" : "es",
               size_figure(record_int(loader, "metadata_bytes")).text);
    print_places(session, loader, "search_path", "searches", indent);
    print_places(session, loader, "sources", "loaded from", indent);
}

static int compare_sizes(const void *a, const void *b)
{
    int64_t first = record_int(*(Value *const *)a, "classes");
    int64_t second = record_int(*(Value *const *)b, "classes");

    return (first < second) - (first > second);
}

/* The library makes a loader for each method that is often called by reflection. */
static bool is_folded(const Session *session, const Value *loader)
{
    return !session->options.details && !session->options.json &&
           g_strcmp0(record_text(loader, "class"), "jdk.internal.reflect.DelegatingClassLoader") ==
               0;
}

/* It takes the children out of the table, so two loaders with the same id make no cycle. */
static void print_tree(Session *session, GHashTable *by_parent, const char *parent, int indent)
{
    g_autoptr(GPtrArray) children = NULL;
    guint folded = 0;

    if (!g_hash_table_steal_extended(by_parent, parent, NULL, (void **)&children))
        return;
    for (guint i = 0; i < children->len; i++) {
        if (is_folded(session, children->pdata[i]))
            folded++;
        else if (!print_json(session, children->pdata[i]))
            print_loader(session, children->pdata[i], indent);
        print_tree(session, by_parent, record_text_or(children->pdata[i], "id", "?"), indent + 4);
    }
    if (folded)
        print_line(session, "%*s(loaders of reflection accessors: %u)", indent, "", folded);
}

void run_classloader(Session *session)
{
    g_autoptr(GString) query = g_string_new("loaders");
    g_autoptr(GPtrArray) loaders = ask(session, query);
    g_autoptr(GHashTable) by_parent =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);

    if (!loaders)
        return;
    g_ptr_array_sort(loaders, compare_sizes);
    for (guint i = 0; i < loaders->len; i++) {
        const char *parent = record_text_or(loaders->pdata[i], "parent", "");
        if (!g_hash_table_contains(by_parent, parent))
            g_hash_table_insert(by_parent, (char *)parent, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_parent, parent), loaders->pdata[i]);
    }
    print_tree(session, by_parent, "", 0);
}

/* Each is followed by a space. The caller frees it. */
static char *modifiers_of(const Value *record)
{
    g_autofree char *words = record_join(record, "modifiers", " ");

    return g_strconcat(words, *words ? " " : "", NULL);
}

static void print_fact(Session *session, const char *label, const char *value)
{
    if (value && *value)
        print_line(session, "    %-11s %s", label, value);
}

static void print_field(Session *session, const Value *field)
{
    const Value *value = record_find(field, "value");
    g_autofree char *modifiers = modifiers_of(field), *shown = value_text(value);

    print_line(session, "    %-11s %s%s %s%s%s", "field", modifiers,
               record_text_or(field, "type", "?"), record_text_or(field, "name", "?"),
               value ? " = " : "", value ? shown : "");
}

static void print_details(Session *session, const Value *cls)
{
    g_autofree char *modifiers = modifiers_of(cls),
                    *interfaces = record_join(cls, "interfaces", ", ");
    const GPtrArray *fields = record_list(cls, "fields");

    print_line(session, "%s%s %s", modifiers, record_text_or(cls, "kind", "class"),
               record_text_or(cls, "class", "?"));
    print_fact(session, "super", record_text(cls, "super"));
    print_fact(session, "interfaces", interfaces);
    print_fact(session, "loader", record_text(cls, "loader"));
    print_fact(session, "module", record_text(cls, "module"));
    print_fact(session, "source", record_text(cls, "source"));
    print_fact(session, "state", record_text(cls, "state"));
    print_line(session, "    %-11s %ld bytes", "instance", record_int(cls, "instance_size"));
    for (guint i = 0; i < fields->len; i++)
        print_field(session, fields->pdata[i]);
    text_add_char(session->out, '\n');
}

static void print_class(Session *session, const Value *cls)
{
    if (session->options.details)
        print_details(session, cls);
    else
        print_line(session, "%-8s %s", record_text_or(cls, "loader", "?"),
                   record_text_or(cls, "class", "?"));
}

static void print_method(Session *session, const Value *method)
{
    g_autofree char *modifiers = modifiers_of(method);

    print_line(session, "%-8s %s%s", record_text_or(method, "loader", "?"), modifiers,
               record_text_or(method, "signature", "?"));
}

typedef struct {
    void (*print)(Session *session, const Value *match);
} Search;

static bool print_match(Session *session, Value **match, void *search)
{
    if (!*match)
        return flush_output(session);
    if (!print_json(session, *match))
        ((const Search *)search)->print(session, *match);
    return true;
}

static void search(Session *session, GString *query, void (*print)(Session *, const Value *))
{
    query_add_patterns(query, session);
    ask_each(session, query, print_match, &(Search){print});
}

void run_sc(Session *session)
{
    g_autoptr(GString) query = g_string_new("classes");

    query_add_switch(query, "-fields", session->options.details);
    search(session, query, print_class);
}

void run_sm(Session *session)
{
    g_autoptr(GString) query = g_string_new("methods");

    search(session, query, print_method);
}

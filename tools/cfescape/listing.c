#include "listing.h"

enum { FLUSH_SIZE = 1 << 16 };

typedef struct {
    const Listing *listing;
    World *world;
    Json json; /* its `out` holds the other formats too */
    const LkMethod *method, *titled;
    uint32_t counts[IR_NO_ESCAPE + 1], inlined_count; /* the first of the methods' own sites */
    uint32_t better, worse;                           /* by the other analysis */
} Page;

/* The calls that a site is inlined at, from the innermost. */
static GStrv inlined_at(const Page *page, const Site *site)
{
    GPtrArray *places = g_ptr_array_new();

    for (const IrPlace *call = site->place->outer; call; call = call->outer)
        g_ptr_array_add(places, place_words(page->world, call->method, call->bci));
    g_ptr_array_add(places, NULL);
    return (GStrv)g_ptr_array_free(places, false);
}

/* A site in words. The second verdict is NULL unless two analyses are compared. */
typedef struct {
    const Site *sites[2];
    const char *method, *place, *type;
    GStrv calls, reasons[2];
} Row;

static void add_verdict_as_text(const Page *page, const Site *site, GStrv reasons)
{
    const Tool *tool = page->listing->analysis->tool;
    GString *out = page->json.out;

    tool_add_style(tool, out,
                   site->escape == IR_GLOBAL_ESCAPE    ? STYLE_REMOVED
                   : site->escape == IR_PARTIAL_ESCAPE ? STYLE_COMMENT
                                                       : STYLE_ADDED);
    text_add(out, site->escape == IR_NO_ESCAPE ? "no" : ir_escape_names[site->escape]);
    text_add(out, site->escape == IR_ARGUMENT_ESCAPE && site->is_only_lent ? " escape, only lent"
                                                                           : " escape");
    tool_add_style(tool, out, STYLE_PLAIN);
    for (text_add_char(out, '\n'); *reasons; reasons++) {
        add_shown(out, "      %s", *reasons);
        text_add_char(out, '\n');
    }
}

static void add_as_text(Page *page, const Row *row)
{
    const Analysis *analyses[] = {page->listing->analysis, page->listing->other};
    GString *out = page->json.out;

    if (page->titled != page->method) {
        tool_add_style(analyses[0]->tool, out, STYLE_HEADING);
        add_shown(out, "%s", row->method);
        tool_add_style(analyses[0]->tool, out, STYLE_PLAIN);
        text_add_char(out, '\n');
        page->titled = page->method;
    }
    add_shown(out, "  %s: new %s", row->place, row->type);
    if (*row->calls)
        add_shown(out, ", inlined at %s", row->calls[g_strv_length(row->calls) - 1]);
    text_add(out, analyses[1] ? "\n" : ": ");
    for (size_t i = 0; i < 2 && analyses[i]; i++) {
        if (analyses[1])
            add_shown(out, "    %s: ", analyses[i]->plugin->info.name);
        add_verdict_as_text(page, row->sites[i], row->reasons[i]);
    }
}

static void add_verdict_as_json(Json *json, const Site *site, GStrv reasons)
{
    json_string(json, "escape", ir_escape_names[site->escape]);
    json_bool(json, "only_lent", site->escape >= IR_ARGUMENT_ESCAPE && site->is_only_lent);
    json_strings(json, "reasons", (const char *const *)reasons);
}

static void add_as_json(Page *page, const Row *row)
{
    const IrPlace *place = row->sites[0]->place;
    int32_t line = line_of(page->world, place->method, place->bci);
    Json *json = &page->json;

    json_open(json, NULL, '{');
    json_string(json, "method", row->method);
    json_string(json, "place", row->place);
    if (line >= 0)
        json_int(json, "line", line);
    json_int(json, "bci", place->bci);
    json_string(json, "type", row->type);
    json_strings(json, "inlined_at", (const char *const *)row->calls);
    add_verdict_as_json(json, row->sites[0], row->reasons[0]);
    if (row->sites[1]) {
        json_open(json, "compared", '{');
        add_verdict_as_json(json, row->sites[1], row->reasons[1]);
        json_close(json, '}');
    }
    json_close(json, '}');
}

static void add_as_csv(const Page *page, const Row *row)
{
    const Site *other = row->sites[1];
    g_autofree char *bci = g_strdup_printf("%u", row->sites[0]->place->bci);
    g_autofree char *calls = g_strjoinv("; ", row->calls),
                    *reasons = g_strjoinv("; ", row->reasons[0]);
    g_autofree char *other_reasons = g_strjoinv("; ", row->reasons[1]);

    add_csv_row(page->json.out,
                (const char *const[]){row->method, row->place, bci, row->type, calls,
                                      ir_escape_names[row->sites[0]->escape], reasons,
                                      other ? ir_escape_names[other->escape] : NULL, other_reasons,
                                      NULL});
}

static void add_site(Page *page, const Site *site, const Site *other)
{
    g_autofree char *method = words_of_method(page->method), *type = type_words(site->type);
    g_autofree char *place = place_words(page->world, site->place->method, site->place->bci);
    g_auto(GStrv) calls = inlined_at(page, site), reasons = reason_words(page->world, site->why);
    g_auto(GStrv) other_reasons = reason_words(page->world, other ? other->why : NULL);
    const Row row = {{site, other}, method, place, type, calls, {reasons, other_reasons}};

    if (page->listing->format == AS_TEXT)
        add_as_text(page, &row);
    else if (page->listing->format == AS_JSON)
        add_as_json(page, &row);
    else
        add_as_csv(page, &row);
}

static void list_method(Page *page)
{
    const Listing *listing = page->listing;
    g_autoptr(CfArena) arena = cf_arena_new();
    g_autoptr(GArray) sites = find_sites(listing->analysis, arena, page->method);
    g_autoptr(GArray) others =
        listing->other ? find_sites(listing->other, arena, page->method) : NULL;

    for (guint i = 0; i < sites->len; i++) {
        const Site *site = &g_array_index(sites, Site, i),
                   *other = others ? &g_array_index(others, Site, i) : NULL;
        bool is_own = !site->place->outer;
        page->counts[site->escape] += is_own;
        page->inlined_count += !is_own && site->escape != IR_GLOBAL_ESCAPE;
        page->better += other && other->escape > site->escape;
        page->worse += other && other->escape < site->escape;
        if (listing->shows_all ||
            (other ? other->escape != site->escape : is_own || site->escape != IR_GLOBAL_ESCAPE))
            add_site(page, site, other);
    }
}

static void begin_page(Page *page)
{
    const Listing *listing = page->listing;

    if (listing->format == AS_CSV)
        add_csv_row(page->json.out,
                    (const char *const[]){"method", "place", "bci", "type", "inlined_at", "escape",
                                          "reasons", listing->other ? "compared_escape" : NULL,
                                          "compared_reasons", NULL});
    if (listing->format != AS_JSON)
        return;
    json_open(&page->json, NULL, '{');
    json_string(&page->json, "analysis", listing->analysis->plugin->info.name);
    if (listing->other)
        json_string(&page->json, "compared", listing->other->plugin->info.name);
    json_open(&page->json, "sites", '[');
}

static void add_totals(const Page *page)
{
    const Listing *listing = page->listing;
    const uint32_t *counts = page->counts;
    GString *out = page->json.out;

    text_add(out, page->titled ? "\n" : "");
    tool_add_style(listing->analysis->tool, out, STYLE_HEADING);
    add_shown(out,
              "Sites by %s: %u no escape, %u argument, %u partial, %u global; %u more are kept "
              "once inlined.",
              listing->analysis->plugin->info.name, counts[IR_NO_ESCAPE],
              counts[IR_ARGUMENT_ESCAPE], counts[IR_PARTIAL_ESCAPE], counts[IR_GLOBAL_ESCAPE],
              page->inlined_count);
    tool_add_style(listing->analysis->tool, out, STYLE_PLAIN);
    text_add_char(out, '\n');
    if (!listing->other)
        return;
    add_shown(out, "Sites where %s proves more: %u; less: %u.", listing->other->plugin->info.name,
              page->better, page->worse);
    text_add_char(out, '\n');
}

static void end_page(Page *page)
{
    Format format = page->listing->format;

    if (format == AS_JSON) {
        json_close(&page->json, ']');
        add_assumptions(page->world, &page->json, format);
        json_close(&page->json, '}');
        text_add_char(page->json.out, '\n');
    } else if (format == AS_TEXT) {
        add_totals(page);
        add_assumptions(page->world, &page->json, format);
    }
}

void list_methods(const Listing *listing, const GPtrArray *methods)
{
    Tool *tool = listing->analysis->tool;
    g_autoptr(GString) out = g_string_new(NULL);
    Page page = {.listing = listing, .world = listing->analysis->world, .json = {.out = out}};

    begin_page(&page);
    for (guint i = 0; i < methods->len && !tool->output_lost; i++) {
        page.method = methods->pdata[i];
        list_method(&page);
        if (out->len > FLUSH_SIZE) {
            tool_write(tool, out);
            g_string_truncate(out, 0);
        }
    }
    end_page(&page);
    tool_write(tool, out);
}

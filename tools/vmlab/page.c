#include "page.h"

enum { SCHEMA = 1, LONGEST_FILE_NAME = 80 };

static const char style[] =
    "body { font: 15px/1.45 Helvetica, Arial, sans-serif; color: #1a1a1a; background: #fff;\n"
    "       max-width: 1060px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.7em; margin-bottom: .3em }\n"
    "h2 { font-size: 1.25em; margin: 1.8em 0 .5em; break-after: avoid }\n"
    "p { max-width: 52em; margin: .5em 0 }\n"
    ".table { overflow-x: auto; margin: .8em 0 1.2em }\n"
    "table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums;\n"
    "        border-top: 2px solid; border-bottom: 2px solid; overflow-wrap: break-word }\n"
    "th { border-bottom: 1px solid; vertical-align: bottom }\n"
    "th, td { padding: .2em .6em; text-align: left }\n"
    "td { vertical-align: top }\n"
    ".n { text-align: right } td.n { white-space: nowrap }\n"
    ".failed { color: #a40000; background: #fdf0ee }\n"
    "figure { display: inline-block; vertical-align: top; margin: .4em 5px 1em 0; max-width: "
    "100%;\n"
    "         break-inside: avoid }\n"
    "figure.wide { margin-right: 0 }\n"
    "svg { display: block; max-width: 100%; height: auto }\n"
    "figcaption { font-size: 13px; color: #444; margin: .2em 1.5em 0 }\n"
    "@media print { body { margin: 0; zoom: .65 } }\n";

Page page_new(const Tool *tool, Format format, const char *figure_folder)
{
    Page page = {tool,
                 format,
                 figure_folder,
                 g_string_new(NULL),
                 g_string_new(NULL),
                 .labels = g_ptr_array_new(),
                 .figures = g_ptr_array_new()};

    page.json.out = page.body;
    if (format == FORMAT_JSON) {
        json_open(&page.json, NULL, '{');
        json_int(&page.json, "schema", SCHEMA);
    }
    return page;
}

void page_clear(Page *page)
{
    g_string_free(page->body, TRUE);
    g_string_free(page->script, TRUE);
    g_ptr_array_unref(page->labels);
    g_ptr_array_unref(page->figures);
}

static void add_block(Page *page, const char *tag, Style look, const char *text)
{
    if (page->format == FORMAT_HTML) {
        g_string_append_printf(page->body, "<%s>", tag);
        add_markup(page->body, cf_text(text));
        g_string_append_printf(page->body, "</%s>\n", tag);
    } else if (page->format == FORMAT_TEXT) {
        text_add(page->body, page->body->len && look == STYLE_HEADING ? "\n" : "");
        tool_add_style(page->tool, page->body, look);
        text_add_escaped(page->body, cf_text(text), ESCAPE_TERMINAL);
        tool_add_style(page->tool, page->body, STYLE_PLAIN);
        text_add_char(page->body, '\n');
    }
}

void page_heading(Page *page, const char *text)
{
    add_block(page, "h2", STYLE_HEADING, text);
}

void page_paragraph(Page *page, const char *text)
{
    add_block(page, "p", STYLE_PLAIN, text);
}

void page_table(Page *page, const Table *table)
{
    if (table_is_empty(table))
        return;
    if (page->format == FORMAT_HTML)
        table_write_html(table, page->body);
    else if (page->format == FORMAT_TEXT)
        table_write_text(table, page->tool, page->body);
}

void page_data(Page *page, const char *key, const Table *table)
{
    if (page->format == FORMAT_JSON)
        table_write_json(table, key, &page->json);
    else if (page->format == FORMAT_CSV && !page->body->len)
        table_write_csv(table, page->body);
}

bool page_has_charts(const Page *page)
{
    return page->format == FORMAT_HTML || page->figure_folder;
}

static bool save_figures(const Page *page, char *const *drawings, GError **error)
{
    if (g_mkdir_with_parents(page->figure_folder, 0777) != 0)
        return fail_with_errno(error, "make", page->figure_folder);
    for (guint i = 0; i < page->figures->len; i++) {
        g_autofree char *name = g_str_to_ascii(page->figures->pdata[i], "C");
        const char *path =
            words("%s/%02u-%.*s.svg", page->figure_folder, i + 1, LONGEST_FILE_NAME,
                  g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '-'));

        if (!g_file_set_contents_full(path, drawings[i], -1, G_FILE_SET_CONTENTS_NONE, 0666, error))
            return false;
    }
    return true;
}

/* The policy keeps the page from running or fetching anything, whatever it may hold. */
static void assemble_html(Page *page, const char *title, char *const *drawings)
{
    g_auto(GStrv) parts = g_strsplit(page->body->str, CHART_PLACE, -1);
    GString *out = page->body;

    g_string_assign(out,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "style-src 'unsafe-inline'; img-src data:\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    add_block(page, "title", STYLE_PLAIN, title);
    g_string_append_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", style);
    add_block(page, "h1", STYLE_PLAIN, title);
    for (size_t i = 0; parts[i]; i++) {
        text_add(out, parts[i]);
        text_add(out, parts[i + 1] ? drawings[i] : "");
    }
    text_add(out, "</body>\n</html>\n");
}

bool page_finish(Page *page, const char *title, GError **error)
{
    g_auto(GStrv) drawings = charts_draw(page, error);

    if (!drawings || (page->figure_folder && !save_figures(page, drawings, error)))
        return false;
    if (page->format == FORMAT_HTML)
        assemble_html(page, title, drawings);
    if (page->format == FORMAT_JSON) {
        json_close(&page->json, '}');
        text_add_char(page->body, '\n');
    }
    return true;
}

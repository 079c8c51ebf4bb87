#include "table.h"

Table *table_new(const char *headings)
{
    g_auto(GStrv) names = g_strsplit(headings, "|", -1);
    Table table = {g_ptr_array_new_with_free_func(g_free), g_array_new(FALSE, FALSE, sizeof(bool)),
                   g_array_new(FALSE, FALSE, sizeof(bool))};

    table_row(&table, false);
    for (char **name = names; *name; name++) {
        bool is_numeric = **name == '#';

        g_array_append_val(table.columns, is_numeric);
        table_text(&table, *name + is_numeric);
    }
    return g_memdup2(&table, sizeof table);
}

void table_free(Table *table)
{
    g_ptr_array_unref(table->fields);
    g_array_unref(table->columns);
    g_array_unref(table->marks);
    g_free(table);
}

void table_row(Table *table, bool is_marked)
{
    g_array_append_val(table->marks, is_marked);
}

void table_text(Table *table, const char *text)
{
    g_ptr_array_add(table->fields, g_strdup(text ?: ""));
}

void table_number(Table *table, const char *format, double value)
{
    g_ptr_array_add(table->fields, isfinite(value) ? g_strdup_printf(format, value) : g_strdup(""));
}

void table_rounded(Table *table, double value)
{
    table_number(table,
                 value >= 99.95    ? "%.0f"
                 : value >= 9.995  ? "%.1f"
                 : value >= 0.9995 ? "%.2f"
                                   : "%.3f",
                 value);
}

void table_datum(Table *table, double value)
{
    table_number(table, "%.12g", value);
}

bool table_is_empty(const Table *table)
{
    return table->marks->len == 1;
}

static const char *field(const Table *table, size_t row, size_t column)
{
    return table->fields->pdata[row * table->columns->len + column];
}

static bool is_numeric(const Table *table, size_t column)
{
    return g_array_index(table->columns, bool, column);
}

static bool has_values(const Table *table, size_t column)
{
    for (size_t row = 1; row < table->marks->len; row++)
        if (*field(table, row, column))
            return true;
    return false;
}

/* The caller frees it. */
static char *shown(const char *text)
{
    GString *out = g_string_new(NULL);

    text_add_escaped(out, cf_text(text), ESCAPE_TERMINAL);
    return g_string_free(out, FALSE);
}

static ptrdiff_t width_of(const char *text)
{
    ptrdiff_t width = 0;

    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        width += c < 0x80 ? 1 : g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
    }
    return width;
}

static void write_text_row(const Table *table, size_t row, const ptrdiff_t *widths, GString *out)
{
    ptrdiff_t owed = 0;

    for (size_t column = 0; column < table->columns->len; column++) {
        if (!widths[column])
            continue;
        g_autofree char *text = shown(field(table, row, column));
        ptrdiff_t gap = widths[column] - width_of(text);
        owed += 2 + (is_numeric(table, column) ? gap : 0);
        if (*text) {
            text_add_spaces(out, owed);
            text_add(out, text);
            owed = 0;
        }
        owed += is_numeric(table, column) ? 0 : gap;
    }
}

void table_write_text(const Table *table, const Tool *tool, GString *out)
{
    g_autofree ptrdiff_t *widths = g_new0(ptrdiff_t, table->columns->len);

    for (size_t column = 0; column < table->columns->len; column++) {
        for (size_t row = 0, rows = has_values(table, column) ? table->marks->len : 0; row < rows;
             row++) {
            g_autofree char *text = shown(field(table, row, column));
            widths[column] = MAX(widths[column], width_of(text));
        }
    }
    for (size_t row = 0; row < table->marks->len; row++) {
        tool_add_style(tool, out,
                       !row                                     ? STYLE_KEYWORD
                       : g_array_index(table->marks, bool, row) ? STYLE_REMOVED
                                                                : STYLE_PLAIN);
        write_text_row(table, row, widths, out);
        tool_add_style(tool, out, STYLE_PLAIN);
        text_add_char(out, '\n');
    }
}

void table_write_html(const Table *table, GString *out)
{
    g_autofree bool *is_shown = g_new(bool, table->columns->len);

    for (size_t column = 0; column < table->columns->len; column++)
        is_shown[column] = has_values(table, column);
    text_add(out, "<div class=\"table\"><table>\n");
    for (size_t row = 0; row < table->marks->len; row++) {
        const char *tag = row ? "td" : "th";

        text_add(out, g_array_index(table->marks, bool, row) ? "<tr class=\"failed\">" : "<tr>");
        for (size_t column = 0; column < table->columns->len; column++) {
            if (!is_shown[column])
                continue;
            g_string_append_printf(out, "<%s%s>", tag,
                                   is_numeric(table, column) ? " class=\"n\"" : "");
            add_markup(out, cf_text(field(table, row, column)));
            g_string_append_printf(out, "</%s>", tag);
        }
        text_add(out, "</tr>\n");
    }
    text_add(out, "</table></div>\n");
}

/* A spreadsheet would run a text that starts like a formula, even in quotes. */
void table_write_csv(const Table *table, GString *out)
{
    for (size_t row = 0; row < table->marks->len; row++) {
        for (size_t column = 0; column < table->columns->len; column++) {
            const char *text = field(table, row, column);

            (row && *text && !is_numeric(table, column) ? add_csv_field : text_add)(out, text);
            text_add_char(out, column + 1 < table->columns->len ? ',' : '\n');
        }
    }
}

void table_write_json(const Table *table, const char *key, Json *json)
{
    json_open(json, key, '[');
    for (size_t row = 1; row < table->marks->len; row++) {
        json_open(json, NULL, '{');
        for (size_t column = 0; column < table->columns->len; column++) {
            const char *text = field(table, row, column);

            if (*text && !is_numeric(table, column))
                json_string(json, field(table, 0, column), text);
            else
                json_literal(json, field(table, 0, column), *text ? text : "null");
        }
        json_close(json, '}');
    }
    json_close(json, ']');
}

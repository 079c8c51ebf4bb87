#include "sheet.h"

enum { GAP = 2 };

Sheet sheet_begin(Tool *tool, bool is_json, const char *class_name)
{
    Sheet sheet = {tool, is_json, .json.out = g_string_new(NULL)};

    if (is_json) {
        json_open(&sheet.json, NULL, '{');
        json_string(&sheet.json, "class", class_name);
    } else {
        tool_add_style(tool, sheet.json.out, STYLE_HEADING);
        text_add_escaped(sheet.json.out, cf_text(class_name), ESCAPE_TERMINAL);
        tool_add_style(tool, sheet.json.out, STYLE_PLAIN);
        text_add_char(sheet.json.out, '\n');
    }
    return sheet;
}

void sheet_end(Sheet *sheet)
{
    if (sheet->is_json) {
        json_close(&sheet->json, '}');
        text_add_char(sheet->json.out, '\n');
    }
    tool_write(sheet->tool, sheet->json.out);
    g_string_free(sheet->json.out, true);
}

void sheet_add_number(Sheet *sheet, const char *key, uint32_t value)
{
    if (sheet->is_json)
        json_int(&sheet->json, key, value);
    else
        g_string_append_printf(sheet->json.out, "%s: %u\n", key, value);
}

static bool is_numeric(const char *column)
{
    return column[0] == '#';
}

static const char *heading(const char *column)
{
    return column + is_numeric(column);
}

void table_begin(Sheet *sheet, const char *key, const char *title, const char *const *columns)
{
    sheet->columns = columns;
    sheet->cells = g_ptr_array_new_with_free_func(g_free);
    if (sheet->is_json) {
        json_open(&sheet->json, key, '[');
        return;
    }
    g_string_append_printf(sheet->json.out, "\n%s\n", title);
    for (; *columns; columns++)
        table_add(sheet, "%s", heading(*columns));
}

void table_add(Sheet *sheet, const char *format, ...)
{
    GString *cell = g_string_new(NULL);
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (sheet->is_json)
        text_add(cell, text);
    else
        text_add_escaped(cell, cf_text(text), ESCAPE_TERMINAL);
    g_ptr_array_add(sheet->cells, g_string_free(cell, false));
}

static void write_rows(Sheet *sheet, guint width)
{
    for (guint i = 0; i < sheet->cells->len; i++) {
        const char *column = sheet->columns[i % width], *cell = sheet->cells->pdata[i];

        if (i % width == 0)
            json_open(&sheet->json, NULL, '{');
        if (is_numeric(column))
            json_int(&sheet->json, heading(column), g_ascii_strtoll(cell, NULL, 10));
        else
            json_string(&sheet->json, column, *cell ? cell : NULL);
        if (i % width == width - 1)
            json_close(&sheet->json, '}');
    }
    json_close(&sheet->json, ']');
}

static void print_rows(Sheet *sheet, guint width)
{
    GString *out = sheet->json.out;
    g_autofree glong *widths = g_new0(glong, width);
    glong owed = 0; /* spaces are written only before text, so that no line ends in them */

    if (sheet->cells->len == width) {
        text_add(out, "  none\n");
        return;
    }
    for (guint i = 0; i < sheet->cells->len; i++)
        widths[i % width] = MAX(widths[i % width], g_utf8_strlen(sheet->cells->pdata[i], -1));
    for (guint i = 0; i < sheet->cells->len; i++) {
        const char *cell = sheet->cells->pdata[i];
        glong slack = widths[i % width] - g_utf8_strlen(cell, -1);
        bool is_right_aligned = is_numeric(sheet->columns[i % width]);

        owed += GAP + (is_right_aligned ? slack : 0);
        if (*cell) {
            text_add_spaces(out, owed);
            text_add(out, cell);
            owed = 0;
        }
        owed += is_right_aligned ? 0 : slack;
        if (i % width == width - 1) {
            text_add_char(out, '\n');
            owed = 0;
        }
    }
}

void table_end(Sheet *sheet)
{
    guint width = g_strv_length((char **)sheet->columns);

    g_assert(width > 0);
    (sheet->is_json ? write_rows : print_rows)(sheet, width);
    g_clear_pointer(&sheet->cells, g_ptr_array_unref);
}

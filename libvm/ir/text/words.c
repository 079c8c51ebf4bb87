/* Lines, words, labels and numbers, and the errors about them. */
#include "reader.h"

enum { LARGEST_TEXT = 1 << 30, LONGEST_QUOTE = 60, BYTE_ORDER_MARK = 0xfeff };

GQuark ir_error_quark(void)
{
    return g_quark_from_static_string("jvmkit-ir-error");
}

static bool is_blank(const char *at)
{
    gunichar c = g_utf8_get_char(at);

    return g_unichar_isspace(c) || c == BYTE_ORDER_MARK;
}

static char *skip_blanks(char *at)
{
    while (*at && is_blank(at))
        at = g_utf8_next_char(at);
    return at;
}

/* Cuts `text` up where it stands. */
static Line split_words(CfArena *arena, char *text, uint32_t number)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    char *at = skip_blanks(text);
    Line line = {.number = number, .comment = *at == '#' ? g_strchomp(skip_blanks(at + 1)) : NULL};

    while (*at && *at != '#') {
        char *end = at;
        g_ptr_array_add(words, at);
        while (*end && !is_blank(end))
            end = g_utf8_next_char(end);
        at = skip_blanks(end);
        *end = '\0';
    }
    line.words = cf_arena_array(arena, const char *, words->len + 1);
    for (uint32_t i = 0; i < words->len; i++)
        line.words[i] = words->pdata[i];
    return line;
}

GArray *ir_split_lines(CfArena *arena, const char *text, size_t size, GError **error)
{
    if (size > LARGEST_TEXT || memchr(text, 0, size)) {
        g_set_error(error, IR_ERROR, 0, "%s",
                    size > LARGEST_TEXT ? "the text is larger than 1 GiB"
                                        : "it has NUL bytes, so it is not text in UTF-8");
        return NULL;
    }
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)size);
    size_t length = strlen(valid);
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));

    for (char *at = memcpy(cf_arena_alloc(arena, length + 1), valid, length), *next; *at;
         at = next) {
        char *end = at + strcspn(at, "\r\n");
        next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
        *end = '\0';
        Line line = split_words(arena, at, lines->len + 1);
        g_array_append_val(lines, line);
    }
    return lines;
}

void ir_refuse(Reader *r, const char *format, ...)
{
    va_list args;

    if (r->error)
        return;
    va_start(args, format);
    r->error = g_error_new_valist(IR_ERROR, 0, format, args);
    va_end(args);
    g_prefix_error(&r->error, "line %u: ", r->line->number);
}

void ir_refuse_word(Reader *r, const char *word, const char *expected)
{
    g_autoptr(GString) quote = g_string_new(NULL);
    const char *at = word;

    for (; *at && at < word + LONGEST_QUOTE; at = g_utf8_next_char(at))
        g_string_append_unichar(quote,
                                g_unichar_isprint(g_utf8_get_char(at)) ? g_utf8_get_char(at) : '?');
    if (*word)
        ir_refuse(r, "expected %s, but found \"%s%s\"", expected, quote->str, *at ? "..." : "");
    else
        ir_refuse(r, "expected %s, but the line ends", expected);
}

bool ir_is_label(const char *word, char letter)
{
    return word[0] == letter && word[1] && !word[1 + strspn(word + 1, "0123456789")];
}

void ir_define_label(Reader *r, const char *word, void *meaning)
{
    if (!g_hash_table_insert(r->labels, (void *)word, meaning))
        ir_refuse(r, "%s is defined twice", word);
}

void *ir_meaning_of(Reader *r, const char *word, char letter, const char *expected)
{
    if (!ir_is_label(word, letter)) {
        ir_refuse_word(r, word, expected);
        return NULL;
    }
    void *meaning = g_hash_table_lookup(r->labels, word);
    if (!meaning)
        ir_refuse(r, "%s has not been defined", word);
    return meaning;
}

int64_t ir_parse_integer(Reader *r, const char *word, int64_t low, int64_t high)
{
    gint64 value = low;

    if (!g_ascii_string_to_signed(word, 10, low, high, &value, NULL)) {
        g_autofree char *expected =
            g_strdup_printf("a number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, low, high);
        ir_refuse_word(r, word, expected);
    }
    return value;
}

uint32_t ir_parse_choice(Reader *r, const char *word, const char *const *names, uint32_t count,
                         const char *expected)
{
    for (uint32_t i = 0; i < count; i++)
        if (g_str_equal(word, names[i]))
            return i;
    ir_refuse_word(r, word, expected);
    return 0;
}

uint16_t ir_take_flags(Reader *r, const FlagName *names)
{
    uint16_t bits = 0;

    for (const FlagName *row = names; row->name;) {
        bool is_next = take_if(r, row->name);
        bits |= is_next ? row->bit : 0;
        row = is_next ? names : row + 1;
    }
    return bits;
}

uint32_t ir_take_bci(Reader *r)
{
    const char *word = take(r);

    if (*word == '@')
        return (uint32_t)ir_parse_integer(r, word + 1, 0, INT32_MAX);
    ir_refuse_word(r, word, "a bytecode index such as @12");
    return 0;
}

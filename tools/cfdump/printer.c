#include "printer.h"
#include <jvmkit/descriptor.h>

enum { COMMENT_COLUMN = 40, MAX_SPELLED = 1 << 22 };

void printer_init(Printer *p, Job *job, Settings *settings)
{
    *p = (Printer){job,
                   job->cls,
                   settings,
                   job->out,
                   .extra = job->tool->is_terminal || job->tool->colour ? ESCAPE_TERMINAL
                                                                        : ESCAPE_NOTHING,
                   .spelled = g_string_sized_new(settings->code ? job->cls->size : 0),
                   .spellings = cf_arena_array(job->arena, Spelling, job->cls->pool_count),
                   .scratch = g_string_new(NULL)};
}

void printer_clear(Printer *p)
{
    g_string_free(p->spelled, true);
    g_string_free(p->scratch, true);
}

void say_style(Printer *p, Style style)
{
    if (!p->job->tool->colour)
        return;
    begin_line(p);
    size_t before = p->out->len;
    tool_add_style(p->job->tool, p->out, style);
    p->margin += (ptrdiff_t)(p->out->len - before);
    p->styled = style != STYLE_PLAIN;
}

void end_line(Printer *p)
{
    GString *out = p->out;

    while (out->len && out->str[out->len - 1] == ' ')
        out->len--;
    if (p->styled)
        say_style(p, STYLE_PLAIN);
    text_add_char(out, '\n');
    p->in_line = false;
    job_relieve(p->job);
}

void start_comment(Printer *p)
{
    text_add_spaces(p->out, MAX(p->margin + COMMENT_COLUMN - (ptrdiff_t)p->out->len, 1));
    say_style(p, STYLE_COMMENT);
    text_add(p->out, "// ");
}

static void add_padded(GString *out, uint32_t value, uint32_t base, int width, char fill)
{
    if (value >= base)
        add_padded(out, value / base, base, width - 1, fill);
    else if (width > 1)
        memset(text_extend(out, (size_t)width - 1), fill, (size_t)width - 1);
    text_add_char(out, "0123456789abcdef"[value % base]);
}

/* Formats one argument. `at` is after the %; gives the directive's last character. */
static inline const char *convert(GString *out, const char *at, va_list *arguments)
{
    size_t start = out->len;
    bool left = *at == '-', zeros = *at == '0';
    int width = 0;

    for (at += left; g_ascii_isdigit(*at); at++)
        width = width * 10 + *at - '0';
    if (*at == 's')
        text_add(out, va_arg(*arguments, const char *));
    else if (*at == 'x' || zeros)
        add_padded(out, va_arg(*arguments, uint32_t), *at == 'x' ? 16 : 10, width,
                   zeros ? '0' : ' ');
    else
        text_add_int(
            out, *at == 'd' ? va_arg(*arguments, int32_t) : (int64_t)va_arg(*arguments, uint32_t),
            left ? 0 : width);
    text_add_spaces(out, width - (ptrdiff_t)(out->len - start));
    return at;
}

void say(Printer *p, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        if (*at == '\n') {
            end_line(p);
            continue;
        }
        begin_line(p);
        if (*at == '%')
            at = convert(p->out, at + 1, &arguments);
        else if (*at == '\t')
            start_comment(p);
        else
            text_add_char(p->out, *at);
    }
    va_end(arguments);
}

/* Hostile classes can make even one line huge. */
static inline void continue_line(Printer *p)
{
    begin_line(p);
    if (G_UNLIKELY(p->out->len > 4 * JOB_BUFFER_SIZE))
        job_flush(p->job);
}

void say_text(Printer *p, CfText text)
{
    for (const char *end; !p->extra && (end = memchr(text.bytes, '\n', text.length));) {
        CfText line = {text.bytes, (uint32_t)(end - text.bytes)};

        say_text(p, line);
        end_line(p);
        text = (CfText){end + 1, text.length - line.length - 1};
    }
    continue_line(p);
    text_add_escaped(p->out, text, p->extra);
}

void say_dotted(Printer *p, CfText name)
{
    g_string_truncate(p->scratch, 0);
    char *dotted = text_extend(p->scratch, name.length);
    for (uint32_t i = 0; i < name.length; i++)
        dotted[i] = name.bytes[i] == '/' ? '.' : name.bytes[i];
    say_text(p, text_of(p->scratch));
}

void say_descriptor(Printer *p, CfText descriptor)
{
    if (!cf_is_field_descriptor(descriptor) && !cf_text_is(descriptor, "V")) {
        say_dotted(p, descriptor);
        return;
    }
    cf_append_type(g_string_truncate(p->scratch, 0), descriptor);
    say_text(p, text_of(p->scratch));
}

void say_value(Printer *p, uint16_t index)
{
    continue_line(p);
    if (index >= p->cls->pool_count || cf_tag(p->cls, index) == CF_TAG_UTF8 ||
        p->spelled->len > MAX_SPELLED) {
        constant_add_javap(p->out, p->cls, index, p->extra);
        return;
    }
    Spelling *spelling = &p->spellings[index];
    if (!spelling->length) {
        spelling->start = (uint32_t)p->spelled->len;
        constant_add_javap(p->spelled, p->cls, index, p->extra);
        spelling->length = (uint32_t)p->spelled->len - spelling->start;
    }
    text_add_bytes(p->out, p->spelled->str + spelling->start, spelling->length);
}

void say_constant(Printer *p, uint16_t index)
{
    static const char *const words[CF_TAG_PACKAGE + 1] = {
        [CF_TAG_INTEGER] = "int",      [CF_TAG_FLOAT] = "float",
        [CF_TAG_LONG] = "long",        [CF_TAG_DOUBLE] = "double",
        [CF_TAG_CLASS] = "class",      [CF_TAG_FIELDREF] = "Field",
        [CF_TAG_METHODREF] = "Method", [CF_TAG_INTERFACE_METHODREF] = "InterfaceMethod"};
    const CfClass *cls = p->cls;
    CfTag tag = cf_tag(cls, index);
    bool is_member = tag >= CF_TAG_FIELDREF && tag <= CF_TAG_INTERFACE_METHODREF;

    if (tag) {
        begin_line(p);
        text_add(p->out, words[tag] ? words[tag] : cf_tag_name(tag));
        text_add_char(p->out, ' ');
    }
    say_value(p,
              is_member && cf_first(cls, index) == cls->this_index ? cf_second(cls, index) : index);
}

void say_reference(Printer *p, uint16_t index)
{
    say(p, index ? "#%u\t" : "#%u", index);
    if (index)
        say_value(p, index);
    end_line(p);
}

void say_flag_names(Printer *p, CfFlagSet set, uint16_t access)
{
    for (uint32_t bit = 0; bit < 16; bit++)
        if (access >> bit & 1 && cf_flag_name(set, bit))
            say(p, " %s", cf_flag_name(set, bit));
}

void say_modifiers(Printer *p, CfFlagSet set, uint16_t access)
{
    enum {
        CLASS = 1 << CF_FLAGS_CLASS,
        INNER = 1 << CF_FLAGS_INNER_CLASS,
        FIELD = 1 << CF_FLAGS_FIELD,
        METHOD = 1 << CF_FLAGS_METHOD,
        MEMBER = INNER | FIELD | METHOD,
    };
    static const struct {
        uint16_t flag, sets;
        const char *word;
    } modifiers[] = {
        {CF_ACC_PUBLIC, CLASS | MEMBER, "public"},
        {CF_ACC_PRIVATE, MEMBER, "private"},
        {CF_ACC_PROTECTED, MEMBER, "protected"},
        {CF_ACC_STATIC, MEMBER, "static"},
        {CF_ACC_FINAL, CLASS | MEMBER, "final"},
        {CF_ACC_SYNCHRONIZED, METHOD, "synchronized"},
        {CF_ACC_VOLATILE, FIELD, "volatile"},
        {CF_ACC_TRANSIENT, FIELD, "transient"},
        {CF_ACC_NATIVE, METHOD, "native"},
        {CF_ACC_ABSTRACT, CLASS | INNER | METHOD, "abstract"},
        {CF_ACC_STRICT, METHOD, "strictfp"},
    };

    if (set <= CF_FLAGS_INNER_CLASS && access & CF_ACC_INTERFACE)
        access &= ~CF_ACC_ABSTRACT;
    for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++)
        if (access & modifiers[i].flag && modifiers[i].sets >> set & 1)
            say(p, "%s ", modifiers[i].word);
}

const CfAttribute *last_attribute(CfAttributes attributes, CfAttributeKind kind)
{
    for (uint32_t i = attributes.count; i-- > 0;)
        if (attributes.items[i].kind == kind)
            return &attributes.items[i];
    return NULL;
}

uint16_t attribute_index(const CfAttribute *attribute)
{
    return attribute && attribute->length >= 2 ? cf_u2(attribute->data) : 0;
}

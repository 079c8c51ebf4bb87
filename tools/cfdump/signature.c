#include "signature.h"
#include <jvmkit/classfile.h>
#include <jvmkit/descriptor.h>

typedef struct {
    const char *at, *end;
    GString *out;
    bool verbose;
    char separator; /* what a slash in a name becomes */
    uint32_t depth;
    SignatureResult result;
} Parser;

/* NUL at the end, and after a failure. */
static char peek(const Parser *parser)
{
    return parser->at < parser->end ? *parser->at : '\0';
}

static bool accept(Parser *parser, char c)
{
    bool found = peek(parser) == c;

    parser->at += found;
    return found;
}

static void fail(Parser *parser, SignatureResult result)
{
    parser->result = MAX(parser->result, result);
    parser->at = parser->end;
}

static void expect(Parser *parser, char c)
{
    if (!accept(parser, c))
        fail(parser, SIGNATURE_MALFORMED);
}

/* Whether a list goes on; if not, its `closer` is passed. */
static bool continues(Parser *parser, char closer)
{
    if (peek(parser) && peek(parser) != closer)
        return true;
    expect(parser, closer);
    return false;
}

static void name(Parser *parser, const char *stops)
{
    for (char c; !strchr(stops, c = peek(parser)); parser->at++)
        text_add_char(parser->out, c == '/' ? parser->separator : c);
}

static void type(Parser *parser);

static void type_argument(Parser *parser)
{
    if (accept(parser, '*')) {
        text_add_char(parser->out, '?');
        return;
    }
    text_add(parser->out, accept(parser, '+')   ? "? extends "
                          : accept(parser, '-') ? "? super "
                                                : "");
    type(parser);
}

static void type_list(Parser *parser, void (*item)(Parser *), char closer)
{
    for (const char *separator = ""; continues(parser, closer); separator = ", ") {
        text_add(parser->out, separator);
        item(parser);
    }
}

static void angle_list(Parser *parser, void (*item)(Parser *))
{
    if (!accept(parser, '<'))
        return;
    text_add_char(parser->out, '<');
    type_list(parser, item, '>');
    text_add_char(parser->out, '>');
}

static void class_type(Parser *parser)
{
    for (;;) {
        name(parser, "<.;");
        angle_list(parser, type_argument);
        if (!accept(parser, '.'))
            break;
        text_add_char(parser->out, '.');
    }
    expect(parser, ';');
}

static void type(Parser *parser)
{
    CfText primitive = {parser->at, 1};

    if (++parser->depth > CF_MAX_NESTING) {
        fail(parser, SIGNATURE_TOO_DEEP);
    } else if (accept(parser, '[')) {
        type(parser);
        text_add(parser->out, "[]");
    } else if (accept(parser, 'L')) {
        class_type(parser);
    } else if (accept(parser, 'T')) {
        name(parser, ";");
        expect(parser, ';');
    } else if (peek(parser) && strchr("BCDFIJSZV", peek(parser))) {
        cf_append_type(parser->out, primitive);
        parser->at++;
    } else {
        fail(parser, SIGNATURE_MALFORMED);
    }
    parser->depth--;
}

/* A superclass or class bound, after `keyword`. False if it is left out. */
static bool supertype(Parser *parser, const char *keyword)
{
    static const char object[] = "Ljava/lang/Object;";
    size_t length = strlen(object);

    if (!parser->verbose && (size_t)(parser->end - parser->at) >= length &&
        !memcmp(parser->at, object, length)) {
        parser->at += length;
        return false;
    }
    text_add(parser->out, keyword);
    type(parser);
    return true;
}

static void type_parameter(Parser *parser)
{
    name(parser, ":");
    expect(parser, ':');
    bool bounded = peek(parser) != ':' && peek(parser) != '>' && supertype(parser, " extends ");
    for (; accept(parser, ':'); bounded = true) {
        text_add(parser->out, bounded ? " & " : " extends ");
        type(parser);
    }
}

static void supertypes(Parser *parser, bool is_interface)
{
    size_t start = parser->out->len;

    supertype(parser, " extends ");
    /* An interface's superclass is not shown, unless the signature has nothing else. */
    if (is_interface && (start > 0 || peek(parser)))
        g_string_truncate(parser->out, start);
    for (const char *keyword = is_interface ? " extends " : " implements "; peek(parser);
         keyword = ", ") {
        text_add(parser->out, keyword);
        type(parser);
    }
}

static void exceptions(Parser *parser)
{
    parser->separator = '/';
    for (const char *separator = ""; accept(parser, '^'); separator = ", ") {
        text_add(parser->out, separator);
        type(parser);
    }
}

SignatureResult signature_parse(CfText text, SignatureKind kind, bool verbose, GString *storage,
                                Signature *signature)
{
    Parser parser = {text.bytes, text.bytes + text.length, g_string_truncate(storage, 0), verbose,
                     .separator = '.'};

    if (kind != SIGNATURE_OF_FIELD)
        angle_list(&parser, type_parameter);
    uint32_t parameters = (uint32_t)storage->len;
    if (kind == SIGNATURE_OF_METHOD) {
        expect(&parser, '(');
        type_list(&parser, type, ')');
    }
    uint32_t result = (uint32_t)storage->len;
    if (kind >= SIGNATURE_OF_CLASS)
        supertypes(&parser, kind == SIGNATURE_OF_INTERFACE);
    else
        type(&parser);
    uint32_t thrown = (uint32_t)storage->len;
    if (kind == SIGNATURE_OF_METHOD)
        exceptions(&parser);
    *signature = (Signature){{storage->str, parameters},
                             {storage->str + parameters, result - parameters},
                             {storage->str + result, thrown - result},
                             {storage->str + thrown, (uint32_t)storage->len - thrown}};
    return parser.result;
}

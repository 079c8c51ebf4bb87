/* The listing, in javap's format. Lines are indented as they begin, and lose their trailing spaces
 * as they end. Nothing here trusts the class, and nothing looks for damage: the job has done so. */
#pragma once
#include "cfdump.h"
#include <jvmkit/reader.h>

typedef struct {
    uint32_t start, length; /* in Printer.spelled; the length is 0 until it is known */
} Spelling;

typedef struct {
    Job *job;
    const CfClass *cls;
    Settings *settings;
    GString *out;
    Escapes extra; /* beyond javap's, for a terminal */
    int depth;     /* of indentation */
    bool in_line, styled;
    ptrdiff_t margin;    /* where in `out` the line's indentation ends, allowing for colour codes */
    GString *spelled;    /* the text of pool entries, as most are needed several times */
    Spelling *spellings; /* for each pool index */
    GString *scratch;
} Printer;

void printer_init(Printer *p, Job *job, Settings *settings);
void printer_clear(Printer *p);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Printer, printer_clear)

/* As printf, with %s, %d, %u and %x, and widths (%5d, %04x, %-13s). Two characters are special:
 * \n ends the line, and \t starts a comment with "// " at javap's column. */
G_GNUC_PRINTF(2, 3) void say(Printer *p, const char *format, ...);
void say_style(Printer *p, Style style);

/* The steps of `say`. The most frequent lines use them, and append to `out` directly. */

static inline void begin_line(Printer *p)
{
    if (p->in_line)
        return;
    text_add_spaces(p->out, 2 * p->depth);
    p->margin = (ptrdiff_t)p->out->len;
    p->in_line = true;
}

void start_comment(Printer *p);
void end_line(Printer *p);

/* A word in the colour of keywords, then, unless `width` is 0, at least one space to fill it. */
static inline void say_keyword(Printer *p, const char *word, int width)
{
    size_t length = strlen(word);

    if (p->job->tool->colour)
        say_style(p, STYLE_KEYWORD);
    text_add_bytes(p->out, word, length);
    if (p->job->tool->colour)
        say_style(p, STYLE_PLAIN);
    text_add_spaces(p->out, width ? MAX(width - (ptrdiff_t)length, 1) : 0);
}

/* `prefix` and a number, in a line that has begun. */
static inline void say_number(Printer *p, const char *prefix, int64_t number)
{
    text_add(p->out, prefix);
    text_add_int(p->out, number, 0);
}

/* Text from the class, as it is. */
void say_text(Printer *p, CfText text);
/* A class's name in internal form, with dots for slashes. */
void say_dotted(Printer *p, CfText name);
/* A field descriptor as Java source spells it. */
void say_descriptor(Printer *p, CfText descriptor);
/* A pool entry's value. */
void say_value(Printer *p, uint16_t index);
/* A pool entry's kind and value; a member of this class goes without the class's name. */
void say_constant(Printer *p, uint16_t index);
/* A counted list of classes, with dots and commas. */
void say_class_list(Printer *p, CfReader *in);
/* "#index", and the value as a comment, to the end of the line. */
void say_reference(Printer *p, uint16_t index);
/* The names of the flags in `access`, each after a space. */
void say_flag_names(Printer *p, CfFlagSet set, uint16_t access);
/* Java's words for them, each before a space. */
void say_modifiers(Printer *p, CfFlagSet set, uint16_t access);

/* for (uint32_t left = cf_read_u2(in); more(in, &left);) reads each row of a table. */
static inline bool more(const CfReader *in, uint32_t *left)
{
    return cf_reader_left(in) > 0 && (*left)-- > 0;
}

/* Of several attributes of a kind, javap takes the last. */
const CfAttribute *last_attribute(CfAttributes attributes, CfAttributeKind kind);
/* The index that an attribute starts with; 0 if it is NULL or too short. */
uint16_t attribute_index(const CfAttribute *attribute);

/* Prints what follows an attribute's name; the name and a colon are on the line already. */
typedef void AttributePrinter(Printer *p, CfReader *in);

AttributePrinter print_annotations, print_parameter_annotations, print_type_annotations,
    print_annotation_default, print_stack_map_table, print_stack_map, print_module,
    print_module_packages, print_module_main_class, print_module_target, print_module_hashes,
    print_module_resolution;

/* `member` owns the attributes; it is NULL for the class's. */
void print_attributes(Printer *p, CfAttributes attributes, const CfMember *member);
void print_attribute(Printer *p, const CfAttribute *attribute, const CfMember *member);
void print_instructions(Printer *p, const CfCode *code);
void print_code(Printer *p, const CfMember *method);
void print_record(Printer *p);
void print_module_declaration(Printer *p, const CfAttribute *module);
void print_module_directives(Printer *p, const CfAttribute *module);

/* One line each, without its end. */
void print_class_declaration(Printer *p);
void print_field_declaration(Printer *p, const CfMember *field);
void print_method_declaration(Printer *p, const CfMember *method);

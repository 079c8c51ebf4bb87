/* The listing of annotations. javap shows each twice: by its pool indices, then resolved. */
#include "printer.h"

static void raw_annotation(Printer *p, CfReader *in, uint32_t depth);
static void resolved_annotation(Printer *p, CfReader *in, uint32_t depth);

/* The tag of an element value; 0, and the end of reading, if it is unknown or nests too deeply. */
static char read_tag(CfReader *in, uint32_t depth)
{
    char tag = (char)cf_read_u1(in);

    if (tag && strchr("BCDFIJSZsec@[", tag) && depth < CF_MAX_NESTING)
        return tag;
    cf_reader_fail(in);
    return 0;
}

static void print_array(Printer *p, CfReader *in, uint32_t depth,
                        void (*print)(Printer *, CfReader *, uint32_t))
{
    say(p, "[");
    for (uint32_t left = cf_read_u2(in); more(in, &left);) {
        print(p, in, depth + 1);
        say(p, "%s", left ? "," : "");
    }
    say(p, "]");
}

static void raw_value(Printer *p, CfReader *in, uint32_t depth)
{
    char tag[2] = {read_tag(in, depth), '\0'};

    if (*tag == '[') {
        print_array(p, in, depth, raw_value);
    } else if (*tag == '@') {
        say(p, "@");
        raw_annotation(p, in, depth + 1);
    } else if (*tag) {
        say(p, "%s#%u", tag, cf_read_u2(in));
        if (*tag == 'e')
            say(p, ".#%u", cf_read_u2(in));
    }
}

static void raw_annotation(Printer *p, CfReader *in, uint32_t depth)
{
    say(p, "#%u(", cf_read_u2(in));
    for (uint32_t left = cf_read_u2(in); more(in, &left);) {
        say(p, "#%u=", cf_read_u2(in));
        raw_value(p, in, depth);
        say(p, "%s", left ? "," : "");
    }
    say(p, ")");
}

static void resolved_constant(Printer *p, char tag, uint16_t index)
{
    bool is_integer = cf_tag(p->cls, index) == CF_TAG_INTEGER;

    if (tag == 'Z' && is_integer) {
        say(p, "%s", cf_bits32(p->cls, index) ? "true" : "false");
    } else if (tag == 'C' && is_integer) {
        uint16_t unit = (uint16_t)cf_bits32(p->cls, index);
        char bytes[3];

        say(p, "'");
        say_text(p, (CfText){bytes, (uint32_t)cf_mutf8_encode(&unit, 1, bytes)});
        say(p, "'");
    } else {
        say(p, "%s",
            tag == 'B'   ? "(byte) "
            : tag == 'S' ? "(short) "
            : tag == 'c' ? "class "
            : tag == 's' ? "\""
                         : "");
        say_value(p, index);
        say(p, "%s", tag == 's' ? "\"" : tag == 'e' ? "." : "");
    }
}

static void resolved_value(Printer *p, CfReader *in, uint32_t depth)
{
    char tag = read_tag(in, depth);

    if (tag == '[') {
        print_array(p, in, depth, resolved_value);
    } else if (tag == '@') {
        say(p, "@");
        resolved_annotation(p, in, depth + 1);
    } else if (tag) {
        resolved_constant(p, tag, cf_read_u2(in));
        if (tag == 'e')
            say_value(p, cf_read_u2(in));
    }
}

static void resolved_annotation(Printer *p, CfReader *in, uint32_t depth)
{
    say_descriptor(p, cf_utf8_or_unknown(p->cls, cf_read_u2(in)));
    uint32_t left = cf_read_u2(in);
    if (!left)
        return;
    say(p, "(\n");
    p->depth++;
    while (more(in, &left)) {
        say_value(p, cf_read_u2(in));
        say(p, "=");
        resolved_value(p, in, depth);
        say(p, "\n");
    }
    p->depth--;
    say(p, ")");
}

/* Ends the line of indices, and prints the resolved form below it. */
static void print_resolved(Printer *p, CfReader again,
                           void (*print)(Printer *, CfReader *, uint32_t))
{
    say(p, "\n");
    p->depth++;
    print(p, &again, 0);
    say(p, "\n");
    p->depth--;
}

void print_annotations(Printer *p, CfReader *in)
{
    say(p, "\n");
    for (uint32_t left = cf_read_u2(in), i = 0; more(in, &left); i++) {
        CfReader start = *in;

        say(p, "%u: ", i);
        raw_annotation(p, in, 0);
        print_resolved(p, start, resolved_annotation);
    }
}

void print_parameter_annotations(Printer *p, CfReader *in)
{
    say(p, "\n");
    for (uint32_t left = cf_read_u1(in), i = 0; more(in, &left); i++) {
        say(p, "parameter %u:", i);
        p->depth++;
        print_annotations(p, in);
        p->depth--;
    }
}

void print_annotation_default(Printer *p, CfReader *in)
{
    CfReader start = *in;

    say(p, "\ndefault_value: ");
    raw_value(p, in, 0);
    print_resolved(p, start, resolved_value);
}

static void skip_target(CfReader *in)
{
    uint8_t type = cf_read_u1(in);
    const CfTarget *target = cf_annotation_target(type);

    if (!target) {
        cf_reader_fail(in);
        return;
    }
    if (type == CF_TARGET_LOCAL_VARIABLE || type == CF_TARGET_RESOURCE_VARIABLE)
        cf_read_bytes(in, (size_t)cf_read_u2(in) * 6);
    for (size_t i = 0; target->operands[i].name; i++)
        cf_read_bytes(in, target->operands[i].size);
    cf_read_bytes(in, (size_t)cf_read_u1(in) * 2);
}

static void print_ranges(Printer *p, CfReader *in)
{
    say(p, ", {");
    for (uint32_t left = cf_read_u2(in); more(in, &left);) {
        say(p, "start_pc=%u", cf_read_u2(in));
        say(p, ", length=%u", cf_read_u2(in));
        say(p, ", index=%u%s", cf_read_u2(in), left ? "; " : "");
    }
    say(p, "}");
}

static void print_path(Printer *p, CfReader *in)
{
    uint32_t left = cf_read_u1(in);

    say(p, "%s", left ? ", location=[" : "");
    while (more(in, &left)) {
        uint8_t kind = cf_read_u1(in), argument = cf_read_u1(in);

        say(p, "%s", cf_path_kind_name(kind) ? cf_path_kind_name(kind) : "?");
        if (kind == CF_PATH_TYPE_ARGUMENT)
            say(p, "(%u)", argument);
        say(p, "%s", left ? ", " : "]");
    }
}

/* skip_target has accepted what `in` starts with. */
static void print_target(Printer *p, CfReader *in)
{
    uint8_t type = cf_read_u1(in);
    const CfTarget *target = cf_annotation_target(type);

    say(p, ": %s", target->name);
    if (type == CF_TARGET_LOCAL_VARIABLE || type == CF_TARGET_RESOURCE_VARIABLE)
        print_ranges(p, in);
    for (size_t i = 0; target->operands[i].name; i++)
        say(p, ", %s=%u", target->operands[i].name,
            target->operands[i].size == 1 ? cf_read_u1(in) : cf_read_u2(in));
    print_path(p, in);
}

void print_type_annotations(Printer *p, CfReader *in)
{
    say(p, "\n");
    for (uint32_t left = cf_read_u2(in), i = 0; more(in, &left); i++) {
        CfReader target = *in;

        skip_target(in);
        if (in->failed)
            return;
        CfReader start = *in;
        say(p, "%u: ", i);
        raw_annotation(p, in, 0);
        print_target(p, &target);
        print_resolved(p, start, resolved_annotation);
    }
}

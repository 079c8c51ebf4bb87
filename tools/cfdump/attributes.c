/* The listing of attributes: the simple ones, and the choice of a printer for each kind. */
#include "printer.h"

enum { ACC_MANDATED = 0x8000, BYTES_PER_LINE = 16 };

static void print_true(Printer *p, G_GNUC_UNUSED CfReader *in)
{
    say(p, " true\n");
}

static void print_constant(Printer *p, CfReader *in)
{
    say(p, " ");
    say_constant(p, cf_read_u2(in));
    say(p, "\n");
}

static void print_signature(Printer *p, CfReader *in)
{
    uint16_t index = cf_read_u2(in);

    say(p, " #%u\t", index);
    say_text(p, cf_utf8_or_unknown(p->cls, index));
    say(p, "\n");
}

static void print_source_file(Printer *p, CfReader *in)
{
    say(p, " \"");
    say_text(p, cf_utf8_or_unknown(p->cls, cf_read_u2(in)));
    say(p, "\"\n");
}

/* Empty lines are dropped, but for a first one. */
static void print_debug_extension(Printer *p, CfReader *in)
{
    say(p, "\n");
    do {
        const uint8_t *start = in->at;

        while (in->at < in->end && *in->at != '\n' && *in->at != '\r')
            in->at++;
        say_text(p, (CfText){(const char *)start, (uint32_t)(in->at - start)});
        say(p, "\n");
        while (in->at < in->end && (*in->at == '\n' || *in->at == '\r'))
            in->at++;
    } while (in->at < in->end);
}

static void print_exceptions(Printer *p, CfReader *in)
{
    say(p, "\nthrows ");
    say_class_list(p, in);
    say(p, "\n");
}

static void print_classes(Printer *p, CfReader *in)
{
    say(p, "\n");
    for (uint32_t left = cf_read_u2(in); more(in, &left);) {
        say_value(p, cf_read_u2(in));
        say(p, "\n");
    }
}

static void print_enclosing_method(Printer *p, CfReader *in)
{
    uint16_t owner = cf_read_u2(in), method = cf_read_u2(in);

    say(p, " #%u.#%u\t", owner, method);
    say_dotted(p, constant_name(p->cls, owner, CF_TAG_CLASS));
    if (method) {
        say(p, ".");
        say_text(p, constant_name(p->cls, method, CF_TAG_NAME_AND_TYPE));
    }
    say(p, "\n");
}

static void print_inner_class(Printer *p, uint16_t inner, uint16_t outer, uint16_t name)
{
    if (name)
        say(p, "#%u= ", name);
    say(p, "#%u", inner);
    if (outer)
        say(p, " of #%u", outer);
    say(p, ";\t");
    if (name) {
        say_text(p, cf_utf8_or_unknown(p->cls, name));
        say(p, "=");
    }
    say_constant(p, inner);
    if (outer) {
        say(p, " of ");
        say_constant(p, outer);
    }
    say(p, "\n");
}

/* The heading comes with the first class that the access options show. */
static void print_inner_classes(Printer *p, CfReader *in)
{
    const char *heading = "InnerClasses:";

    for (uint32_t left = cf_read_u2(in); more(in, &left);) {
        uint16_t inner = cf_read_u2(in), outer = cf_read_u2(in), name = cf_read_u2(in),
                 access = cf_read_u2(in);

        if (!settings_show(p->settings, access))
            continue;
        if (heading)
            say(p, "%s\n", g_steal_pointer(&heading));
        p->depth++;
        say_modifiers(p, CF_FLAGS_INNER_CLASS, access);
        print_inner_class(p, inner, outer, name);
        p->depth--;
    }
}

static void print_lines(Printer *p, CfReader *in)
{
    say(p, "\n");
    for (uint32_t left = cf_read_u2(in); more(in, &left);) {
        uint16_t start = cf_read_u2(in);

        begin_line(p);
        say_number(p, "line ", cf_read_u2(in));
        say_number(p, ": ", start);
        end_line(p);
    }
}

/* The width of a Utf8 as javap counts it: in UTF-16 units, with its escapes. */
static int width_of(Printer *p, uint16_t index)
{
    int width = 0;

    constant_add_javap(g_string_truncate(p->scratch, 0), p->cls, index, p->extra);
    for (const uint8_t *at = (const uint8_t *)p->scratch->str; *at; at++)
        width += ((*at & 0xc0) != 0x80) + (*at >= 0xf0);
    return width;
}

static void print_variables(Printer *p, CfReader *in)
{
    say(p, "\nStart  Length  Slot  Name   Signature\n");
    for (uint32_t left = cf_read_u2(in); more(in, &left);) {
        uint16_t start = cf_read_u2(in), length = cf_read_u2(in), name = cf_read_u2(in),
                 type = cf_read_u2(in);

        say(p, "%5u %7u %5u ", start, length, cf_read_u2(in));
        text_add_spaces(p->out, 5 - width_of(p, name));
        say_value(p, name);
        say(p, "   ");
        say_value(p, type);
        say(p, "\n");
    }
}

static void print_parameters(Printer *p, CfReader *in)
{
    static const char unnamed[] = "<no name>";

    say(p, "\n%-31sFlags\n", "Name");
    for (uint32_t left = cf_read_u1(in); more(in, &left);) {
        uint16_t name = cf_read_u2(in), flags = cf_read_u2(in);

        if (name)
            say_value(p, name);
        else
            say(p, unnamed);
        text_add_spaces(p->out, 31 - (name ? width_of(p, name) : (int)strlen(unnamed)));
        say(p, "%s%s%s\n", flags & CF_ACC_FINAL ? "final " : "",
            flags & ACC_MANDATED ? "mandated " : "", flags & CF_ACC_SYNTHETIC ? "synthetic" : "");
    }
}

static void print_indexed_value(Printer *p, uint16_t index)
{
    say(p, "#%u ", index);
    say_value(p, index);
    say(p, "\n");
}

static void print_bootstraps(Printer *p, CfReader *in)
{
    say(p, "\n");
    for (uint32_t left = cf_read_u2(in), i = 0; more(in, &left); i++) {
        say(p, "%u: ", i);
        print_indexed_value(p, cf_read_u2(in));
        say(p, "  Method arguments:\n");
        for (uint32_t arguments = cf_read_u2(in); more(in, &arguments);) {
            say(p, "    ");
            print_indexed_value(p, cf_read_u2(in));
        }
    }
}

/* javac -Xjcov writes these. A position in the source is a line and a 10-bit column. */
static void print_character_ranges(Printer *p, CfReader *in)
{
    static const char *const kinds[] = {"statement",       "block",       "assignment",
                                        "flow-controller", "flow-target", "invoke",
                                        "create",          "branch-true", "branch-false"};

    say(p, "\n");
    for (uint32_t left = cf_read_u2(in); more(in, &left);) {
        uint32_t start = cf_read_u2(in), end = cf_read_u2(in), from = cf_read_u4(in),
                 to = cf_read_u4(in), flags = cf_read_u2(in);

        say(p, "    %2u, %2u, %6x, %6x, %4x\t", start, end, from, to, flags);
        say(p, "%2u, %2u, %4u:%02u, %4u:%02u", start, end, from >> 10, from & 0x3ff, to >> 10,
            to & 0x3ff);
        for (size_t bit = 0; bit < G_N_ELEMENTS(kinds); bit++)
            if (flags >> bit & 1)
                say(p, ", %s", kinds[bit]);
        say(p, "\n");
    }
}

static void print_unknown(Printer *p, const CfAttribute *attribute)
{
    static const char digits[] = "0123456789ABCDEF";
    char length[16];

    g_snprintf(length, sizeof length, "%X", attribute->length);
    say(p, "  ");
    say_text(p, cf_utf8_or_unknown(p->cls, attribute->name_index));
    say(p, ": length = 0x%s (unknown attribute)\n  ", length);
    for (uint32_t i = 0; i < attribute->length; i++) {
        text_add_bytes(
            p->out, (char[]){' ', digits[attribute->data[i] >> 4], digits[attribute->data[i] & 15]},
            3);
        if (i % BYTES_PER_LINE == BYTES_PER_LINE - 1)
            say(p, "\n  ");
    }
    say(p, "\n");
}

static AttributePrinter *const printers[] = {
    [CF_ATTR_CONSTANT_VALUE] = print_constant,
    [CF_ATTR_STACK_MAP_TABLE] = print_stack_map_table,
    [CF_ATTR_EXCEPTIONS] = print_exceptions,
    [CF_ATTR_ENCLOSING_METHOD] = print_enclosing_method,
    [CF_ATTR_SYNTHETIC] = print_true,
    [CF_ATTR_SIGNATURE] = print_signature,
    [CF_ATTR_SOURCE_FILE] = print_source_file,
    [CF_ATTR_SOURCE_DEBUG_EXTENSION] = print_debug_extension,
    [CF_ATTR_LINE_NUMBER_TABLE] = print_lines,
    [CF_ATTR_LOCAL_VARIABLE_TABLE] = print_variables,
    [CF_ATTR_LOCAL_VARIABLE_TYPE_TABLE] = print_variables,
    [CF_ATTR_DEPRECATED] = print_true,
    [CF_ATTR_VISIBLE_ANNOTATIONS] = print_annotations,
    [CF_ATTR_INVISIBLE_ANNOTATIONS] = print_annotations,
    [CF_ATTR_VISIBLE_PARAMETER_ANNOTATIONS] = print_parameter_annotations,
    [CF_ATTR_INVISIBLE_PARAMETER_ANNOTATIONS] = print_parameter_annotations,
    [CF_ATTR_VISIBLE_TYPE_ANNOTATIONS] = print_type_annotations,
    [CF_ATTR_INVISIBLE_TYPE_ANNOTATIONS] = print_type_annotations,
    [CF_ATTR_ANNOTATION_DEFAULT] = print_annotation_default,
    [CF_ATTR_BOOTSTRAP_METHODS] = print_bootstraps,
    [CF_ATTR_METHOD_PARAMETERS] = print_parameters,
    [CF_ATTR_MODULE] = print_module,
    [CF_ATTR_MODULE_PACKAGES] = print_module_packages,
    [CF_ATTR_MODULE_MAIN_CLASS] = print_module_main_class,
    [CF_ATTR_NEST_HOST] = print_constant,
    [CF_ATTR_NEST_MEMBERS] = print_classes,
    [CF_ATTR_PERMITTED_SUBCLASSES] = print_classes,
    [CF_ATTR_MODULE_TARGET] = print_module_target,
    [CF_ATTR_MODULE_HASHES] = print_module_hashes,
    [CF_ATTR_MODULE_RESOLUTION] = print_module_resolution,
    [CF_ATTR_CHARACTER_RANGE_TABLE] = print_character_ranges,
    [CF_ATTR_STACK_MAP] = print_stack_map,
};

/* Prints the name, then the contents one level deeper. */
static void print_headed(Printer *p, const CfAttribute *attribute, const CfMember *member)
{
    CfReader in = cf_attribute_reader(attribute);

    say_text(p, cf_utf8(p->cls, attribute->name_index));
    say(p, ":");
    p->depth++;
    if (printers[attribute->kind]) {
        printers[attribute->kind](p, &in);
    } else {
        say(p, "\n");
        if (attribute->kind == CF_ATTR_RECORD)
            print_record(p);
        else if (member->code)
            print_code(p, member);
    }
    p->depth--;
}

/* A class has one parsed Record, and a method one parsed Code: the first. */
static bool is_surplus(const Printer *p, const CfAttribute *attribute, const CfMember *member)
{
    return (attribute->kind == CF_ATTR_CODE || attribute->kind == CF_ATTR_RECORD) &&
           attribute !=
               cf_attribute_find(member ? member->attributes : p->cls->attributes, attribute->kind);
}

void print_attribute(Printer *p, const CfAttribute *attribute, const CfMember *member)
{
    CfReader in = cf_attribute_reader(attribute);

    switch (is_surplus(p, attribute, member) ? CF_ATTR_UNKNOWN : attribute->kind) {
    case CF_ATTR_UNKNOWN:
        print_unknown(p, attribute);
        break;
    case CF_ATTR_INNER_CLASSES:
        print_inner_classes(p, &in);
        break;
    case CF_ATTR_COMPILATION_ID:
    case CF_ATTR_SOURCE_ID:
        say_constant(p, cf_read_u2(&in)); /* javap neither names these nor ends their line */
        break;
    default:
        print_headed(p, attribute, member);
    }
}

void print_attributes(Printer *p, CfAttributes attributes, const CfMember *member)
{
    for (uint32_t i = 0; i < attributes.count; i++)
        print_attribute(p, &attributes.items[i], member);
}

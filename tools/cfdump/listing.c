/* The listing's outline: the file, the class, its pool and its members. */
#include "printer.h"
#include <time.h>

static void print_file(Printer *p)
{
    static const char months[][4] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                     "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    const Input *input = p->job->input;
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, input->bytes);
    struct tm date;

    say(p, "Classfile ");
    say_text(p, cf_text(input->location));
    say(p, "\n");
    if (input->modified != UNKNOWN_TIME && localtime_r(&(time_t){input->modified}, &date))
        say(p, "  Last modified %s %d, %d; size", months[date.tm_mon], date.tm_mday,
            date.tm_year + 1900);
    else
        say(p, "  Size");
    say(p, " %u bytes\n  SHA-256 checksum %s\n", p->cls->size, digest);
}

static void print_origin(Printer *p)
{
    const CfAttribute *source = last_attribute(p->cls->attributes, CF_ATTR_SOURCE_FILE);
    bool has_file = p->settings->verbose || p->settings->system_info;

    if (has_file)
        print_file(p);
    if (source) {
        say(p, "%sCompiled from \"", has_file ? "  " : "");
        say_text(p, cf_utf8_or_unknown(p->cls, attribute_index(source)));
        say(p, "\"\n");
    }
}

static void print_flags(Printer *p, CfFlagSet set, uint16_t access)
{
    const char *separator = "";

    say(p, "flags: (0x%04x) ", access);
    for (uint32_t bit = 0; bit < 16; bit++) {
        if (access >> bit & 1 && cf_flag_name(set, bit)) {
            say(p, "%s%s", separator, cf_flag_name(set, bit));
            separator = ", ";
        }
    }
    for (uint32_t bit = 16; bit-- > 0;) {
        if (access >> bit & 1 && !cf_flag_name(set, bit)) {
            say(p, "%s0x%x", separator, 1U << bit);
            separator = ", ";
        }
    }
    say(p, "\n");
}

static void print_summary(Printer *p)
{
    const CfClass *cls = p->cls;

    p->depth++;
    say(p, "minor version: %u\nmajor version: %u\n", cls->minor_version, cls->major_version);
    print_flags(p, CF_FLAGS_CLASS, cls->access);
    say(p, "this_class: ");
    say_reference(p, cls->this_index);
    say(p, "super_class: ");
    say_reference(p, cls->super_index);
    say(p, "interfaces: %u, fields: %u, methods: %u, attributes: %u\n", cls->interface_count,
        cls->field_count, cls->method_count, cls->attributes.count);
    p->depth--;
}

static void print_links(Printer *p, uint16_t index, CfTag tag)
{
    const CfClass *cls = p->cls;
    bool is_member = tag >= CF_TAG_FIELDREF && tag <= CF_TAG_INTERFACE_METHODREF;

    if (tag == CF_TAG_METHOD_HANDLE)
        say(p, "%u:#%u", cf_handle_kind(cls, index), cf_handle_member(cls, index));
    else
        say_number(p, "#", cf_first(cls, index));
    if (is_member)
        say_number(p, ".#", cf_second(cls, index));
    else if (tag == CF_TAG_NAME_AND_TYPE || tag == CF_TAG_DYNAMIC || tag == CF_TAG_INVOKE_DYNAMIC)
        say_number(p, ":#", cf_second(cls, index));
    start_comment(p);
    if (tag == CF_TAG_METHOD_TYPE)
        say(p, " ");
}

static void print_pool(Printer *p)
{
    uint32_t count = p->cls->pool_count, top = 1;

    while (top * 10 <= count)
        top *= 10;
    say(p, "Constant pool:\n");
    p->depth++;
    for (uint32_t index = 1; index < count; index++) {
        CfTag tag = cf_tag(p->cls, index);

        if (!tag)
            continue;
        begin_line(p);
        for (uint32_t scaled = index; scaled < top; scaled *= 10)
            text_add_char(p->out, ' ');
        say_number(p, "#", index);
        text_add(p->out, " = ");
        say_keyword(p, cf_tag_name(tag), 19);
        if (tag > CF_TAG_DOUBLE)
            print_links(p, (uint16_t)index, tag);
        say_value(p, (uint16_t)index);
        end_line(p);
    }
    p->depth--;
}

static void say_character(Printer *p, uint16_t unit, char quote)
{
    bool is_plain = unit >= ' ' && unit <= '~' && unit != '\\' && unit != quote;

    if (is_plain)
        text_add_char(p->out, (char)unit);
    else
        text_add_escape(p->out, unit);
}

/* A constant as Java source spells it, in ASCII. */
static void print_initializer(Printer *p, const CfMember *field, uint16_t index)
{
    const CfClass *cls = p->cls;
    CfText type = cf_utf8_or_unknown(cls, field->descriptor_index);
    CfTag tag = cf_tag(cls, index);

    if (tag == CF_TAG_INTEGER && cf_text_is(type, "Z")) {
        say(p, "%s", cf_bits32(cls, index) == 1 ? "true" : "false");
    } else if (tag == CF_TAG_INTEGER && cf_text_is(type, "C")) {
        say(p, "'");
        say_character(p, (uint16_t)cf_bits32(cls, index), '\'');
        say(p, "'");
    } else if (tag == CF_TAG_STRING) {
        CfText text = constant_name(cls, index, tag);

        say(p, "\"");
        for (uint32_t at = 0; at < text.length;)
            say_character(p, cf_mutf8_next(text, &at), '"');
        say(p, "\"");
    } else {
        say_value(p, index);
    }
}

/* Ends the declaration's line, and prints what the options add below it. */
static void print_details(Printer *p, const CfMember *member, const CfFlagSet *set)
{
    say(p, ";\n");
    p->depth++;
    if (p->settings->descriptors) {
        say(p, "descriptor: ");
        say_text(p, cf_utf8_or_unknown(p->cls, member->descriptor_index));
        say(p, "\n");
    }
    if (p->settings->verbose) {
        if (set)
            print_flags(p, *set, member->access);
        print_attributes(p, member->attributes, member);
    }
    p->depth--;
}

void print_record(Printer *p)
{
    for (uint32_t i = 0; i < p->cls->component_count; i++) {
        print_field_declaration(p, &p->cls->components[i]);
        print_details(p, &p->cls->components[i], NULL);
        say(p, "\n");
    }
}

static void print_field(Printer *p, const CfMember *field)
{
    const CfAttribute *value = last_attribute(field->attributes, CF_ATTR_CONSTANT_VALUE);

    print_field_declaration(p, field);
    if (value && p->settings->constants) {
        say(p, " = ");
        print_initializer(p, field, attribute_index(value));
    }
    print_details(p, field, &(CfFlagSet){CF_FLAGS_FIELD});
    if (p->settings->code || p->settings->lines)
        say(p, "\n");
}

static void print_method(Printer *p, const CfMember *method)
{
    static const CfAttributeKind tables[] = {CF_ATTR_LINE_NUMBER_TABLE,
                                             CF_ATTR_LOCAL_VARIABLE_TABLE};

    print_method_declaration(p, method);
    print_details(p, method, &(CfFlagSet){CF_FLAGS_METHOD});
    if (p->settings->verbose || !method->code)
        return;
    p->depth++;
    if (p->settings->code) {
        say(p, "Code:\n");
        print_instructions(p, method->code);
    }
    for (size_t i = 0; p->settings->lines && i < G_N_ELEMENTS(tables); i++) {
        const CfAttribute *table = last_attribute(method->code->attributes, tables[i]);

        if (table)
            print_attribute(p, table, method);
    }
    p->depth--;
}

static void print_members(Printer *p)
{
    const CfClass *cls = p->cls;
    Settings *settings = p->settings;
    const CfAttribute *module = last_attribute(cls->attributes, CF_ATTR_MODULE);
    bool needs_gap = false;

    p->depth++;
    if (module && !settings->verbose)
        print_module_directives(p, module);
    for (uint32_t i = 0; i < cls->field_count && !settings->methods; i++)
        if (settings_show(settings, cls->fields[i].access))
            print_field(p, &cls->fields[i]);
    for (uint32_t i = 0; i < cls->method_count; i++) {
        if (!settings_choose(settings, cls, &cls->methods[i]))
            continue;
        if (needs_gap)
            say(p, "\n");
        print_method(p, &cls->methods[i]);
        needs_gap = settings->code || settings->lines || settings->descriptors;
    }
    p->depth--;
}

void show_listing(Job *job, void *context)
{
    Settings *settings = context;
    const CfClass *cls = job->cls;

    if (!cls->major_version && !cls->pool_count)
        return;
    if (!settings_choose_class(settings, cls))
        return;
    g_auto(Printer) printer;
    Printer *p = &printer;
    bool whole = settings->verbose && !settings->methods;
    printer_init(p, job, settings);
    print_origin(p);
    print_class_declaration(p);
    if (whole) {
        say(p, "\n");
        print_summary(p);
        print_pool(p);
    }
    say(p, "%s{\n", whole ? "" : " ");
    print_members(p);
    say(p, "}\n");
    if (whole)
        print_attributes(p, cls->attributes, NULL);
}

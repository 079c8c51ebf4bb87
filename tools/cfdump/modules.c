/* The listing of module descriptors (JVMS 4.7.25 to 4.7.27), and of the JDK's own additions. */
#include "printer.h"

enum { ACC_OPEN = 0x20, ACC_TRANSITIVE = 0x20, ACC_STATIC_PHASE = 0x40 };

static void say_name(Printer *p, CfReader *in, CfTag tag)
{
    say_dotted(p, constant_name(p->cls, cf_read_u2(in), tag));
}

void print_module_declaration(Printer *p, const CfAttribute *module)
{
    CfReader in = cf_attribute_reader(module);
    uint16_t name = cf_read_u2(&in), flags = cf_read_u2(&in), version = cf_read_u2(&in);

    say(p, "%smodule ", flags & ACC_OPEN ? "open " : "");
    say_dotted(p, constant_name(p->cls, name, CF_TAG_MODULE));
    if (version) {
        say(p, "@");
        say_text(p, cf_utf8_or_unknown(p->cls, version));
    }
}

/* The rest of a directive: `keyword` and a counted list of names, one on each line. */
static void print_targets(Printer *p, CfReader *in, const char *keyword, CfTag tag)
{
    const char *separator = keyword;

    for (uint32_t left = cf_read_u2(in); more(in, &left); separator = ",") {
        say(p, "%s\n  ", separator);
        say_name(p, in, tag);
    }
    say(p, ";\n");
}

static void print_package_directives(Printer *p, CfReader *in, const char *keyword)
{
    for (uint32_t left = cf_read_u2(in); more(in, &left);) {
        say(p, "%s ", keyword);
        say_name(p, in, CF_TAG_PACKAGE);
        cf_read_u2(in);
        print_targets(p, in, " to", CF_TAG_MODULE);
    }
}

void print_module_directives(Printer *p, const CfAttribute *module)
{
    CfReader reader = cf_attribute_reader(module), *in = &reader;

    cf_read_bytes(in, 6);
    for (uint32_t left = cf_read_u2(in); more(in, &left);) {
        uint16_t name = cf_read_u2(in), flags = cf_read_u2(in);

        cf_read_u2(in);
        say(p, "requires %s%s", flags & ACC_STATIC_PHASE ? "static " : "",
            flags & ACC_TRANSITIVE ? "transitive " : "");
        say_dotted(p, constant_name(p->cls, name, CF_TAG_MODULE));
        say(p, ";\n");
    }
    print_package_directives(p, in, "exports");
    print_package_directives(p, in, "opens");
    for (uint32_t left = cf_read_u2(in); more(in, &left);) {
        say(p, "uses ");
        say_name(p, in, CF_TAG_CLASS);
        say(p, ";\n");
    }
    for (uint32_t left = cf_read_u2(in); more(in, &left);) {
        say(p, "provides  ");
        say_name(p, in, CF_TAG_CLASS);
        print_targets(p, in, " with", CF_TAG_CLASS);
    }
}

/* An index and its flags, and their meaning as a comment. The flags are ordered as javap's. */
static void say_flagged(Printer *p, CfReader *in, CfFlagSet set)
{
    uint16_t index = cf_read_u2(in), flags = cf_read_u2(in);
    uint16_t late = set == CF_FLAGS_REQUIRES ? 0 : CF_ACC_SYNTHETIC;

    say(p, "#%u,%x\t", index, flags);
    say_value(p, index);
    say_flag_names(p, set, flags & ~late);
    say_flag_names(p, set, flags & late);
}

static void print_versioned(Printer *p, CfReader *in, CfFlagSet set)
{
    say_flagged(p, in, set);
    say(p, "\n");
    say_reference(p, cf_read_u2(in));
}

static void print_requirement(Printer *p, CfReader *in)
{
    print_versioned(p, in, CF_FLAGS_REQUIRES);
}

/* Ends a comment with a count, and lists that many entries below it. */
static void print_target_table(Printer *p, CfReader *in, const char *keyword, uint32_t left)
{
    say(p, " %s ... %u\n", keyword, left);
    p->depth++;
    while (more(in, &left)) {
        uint16_t index = cf_read_u2(in);

        say(p, "#%u\t... %s ", index, keyword);
        say_value(p, index);
        say(p, "\n");
    }
    p->depth--;
}

static void print_export(Printer *p, CfReader *in)
{
    say_flagged(p, in, CF_FLAGS_EXPORTS);
    uint32_t count = cf_read_u2(in);
    if (count)
        print_target_table(p, in, "to", count);
    else
        say(p, "\n");
}

static void print_use(Printer *p, CfReader *in)
{
    say_reference(p, cf_read_u2(in));
}

static void print_provision(Printer *p, CfReader *in)
{
    uint16_t service = cf_read_u2(in);

    say(p, "#%u\t", service);
    say_value(p, service);
    print_target_table(p, in, "with", cf_read_u2(in));
}

static void print_table(Printer *p, CfReader *in, const char *title, AttributePrinter *print_row)
{
    uint32_t left = cf_read_u2(in);

    say(p, "%u\t%s\n", left, title);
    p->depth++;
    while (more(in, &left))
        print_row(p, in);
    p->depth--;
}

void print_module(Printer *p, CfReader *in)
{
    say(p, "\n");
    print_versioned(p, in, CF_FLAGS_MODULE);
    print_table(p, in, "requires", print_requirement);
    print_table(p, in, "exports", print_export);
    print_table(p, in, "opens", print_export);
    print_table(p, in, "uses", print_use);
    print_table(p, in, "provides", print_provision);
}

static void print_dotted_reference(Printer *p, CfReader *in, CfTag tag)
{
    uint16_t index = cf_read_u2(in);

    say(p, "#%u\t", index);
    say_dotted(p, constant_name(p->cls, index, tag));
    say(p, "\n");
}

void print_module_packages(Printer *p, CfReader *in)
{
    say(p, "\n");
    for (uint32_t left = cf_read_u2(in); more(in, &left);)
        print_dotted_reference(p, in, CF_TAG_PACKAGE);
}

void print_module_main_class(Printer *p, CfReader *in)
{
    say(p, " ");
    print_dotted_reference(p, in, CF_TAG_CLASS);
}

void print_module_target(Printer *p, CfReader *in)
{
    say(p, "\ntarget_platform: ");
    say_reference(p, cf_read_u2(in));
}

void print_module_hashes(Printer *p, CfReader *in)
{
    say(p, "\nalgorithm: ");
    say_reference(p, cf_read_u2(in));
    uint32_t left = cf_read_u2(in);
    say(p, "%u\thashes\n", left);
    while (more(in, &left)) {
        print_dotted_reference(p, in, CF_TAG_MODULE);
        uint32_t length = cf_read_u2(in);
        const uint8_t *hash = cf_read_bytes(in, length);
        say(p, "hash_length: %u\nhash: [", length);
        text_add_hex(p->out, hash, hash ? length : 0);
        say(p, "]\n");
    }
}

void print_module_resolution(Printer *p, CfReader *in)
{
    static const char *const names[] = {"DO_NOT_RESOLVE_BY_DEFAULT", "WARN_DEPRECATED",
                                        "WARN_DEPRECATED_FOR_REMOVAL", "WARN_INCUBATING"};
    uint32_t flags = cf_read_u2(in);

    say(p, "\n%x\t", flags);
    for (size_t bit = 0; bit < G_N_ELEMENTS(names); bit++)
        if (flags >> bit & 1)
            say(p, " %s", names[bit]);
    say(p, "\n");
}

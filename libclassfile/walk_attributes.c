/* The layout of each attribute (JVMS 4.7), one function for each structure. */
#include "walker.h"

static void handler(CfWalker *w)
{
    cf_walk_position(w, "start_pc", 2, 0);
    cf_walk_position(w, "end_pc", 2, 0);
    cf_walk_position(w, "handler_pc", 2, 0);
    cf_walk_index(w, "catch_type", TAG(CLASS) | OR_ZERO);
}

static void code(CfWalker *w)
{
    cf_walk_number(w, "max_stack", 2);
    cf_walk_number(w, "max_locals", 2);
    cf_walk_instructions(w, cf_walk_layout(w, "code_length", 4));
    cf_walk_list(w, "exception_table", handler);
    cf_walk_attributes(w, CF_IN_CODE);
}

static void line(CfWalker *w)
{
    cf_walk_position(w, "start_pc", 2, 0);
    cf_walk_number(w, "line", 2);
}

static void character_range(CfWalker *w)
{
    cf_walk_position(w, "start_pc", 2, 0);
    cf_walk_position(w, "end_pc", 2, 0);
    cf_walk_number(w, "start", 4);
    cf_walk_number(w, "end", 4);
    cf_walk_number(w, "flags", 2);
}

static void code_range(CfWalker *w)
{
    cf_walk_position(w, "length", 2, cf_walk_position(w, "start_pc", 2, 0));
}

static void variable(CfWalker *w)
{
    code_range(w);
    cf_walk_index(w, "name", TAG(UTF8));
    cf_walk_index(w, "type", TAG(UTF8));
    cf_walk_number(w, "slot", 2);
}

static const char *item_name(uint32_t tag)
{
    static const char *const names[] = {
        "Top",  "Integer",           "Float",  "Double",       "Long",
        "Null", "UninitializedThis", "Object", "Uninitialized"};
    return tag < G_N_ELEMENTS(names) ? names[tag] : NULL;
}

static void verification_type(CfWalker *w)
{
    uint32_t tag = cf_walk_choice(w, "tag", item_name);

    if (tag == CF_ITEM_OBJECT)
        cf_walk_class_entry(w);
    else if (tag == CF_ITEM_UNINITIALIZED)
        cf_walk_position(w, "offset", 2, 0);
}

/* An extended form has the name of its short one, as it means the same. */
static const char *frame_name(uint32_t type)
{
    static const char *const names[] = {"same_locals_1_stack_item",
                                        "chop_3",
                                        "chop_2",
                                        "chop_1",
                                        "same",
                                        "append",
                                        "append",
                                        "append",
                                        "full"};

    if (type < CF_FRAME_RESERVED)
        type = type < CF_FRAME_ONE_ITEM ? CF_FRAME_SAME_EXTENDED : CF_FRAME_ONE_ITEM_EXTENDED;
    return type < CF_FRAME_ONE_ITEM_EXTENDED ? NULL : names[type - CF_FRAME_ONE_ITEM_EXTENDED];
}

static void frame_contents(CfWalker *w)
{
    cf_walk_list(w, "locals", verification_type);
    cf_walk_list(w, "stack", verification_type);
}

static void frame(CfWalker *w)
{
    uint32_t type = cf_walk_choice(w, "frame_type", frame_name);
    bool is_short = type < CF_FRAME_RESERVED;

    w->next_frame += is_short ? type % CF_FRAME_ONE_ITEM : cf_walk_layout(w, "offset_delta", 2);
    cf_walk_position(w, "offset", 0, w->next_frame++);
    if (type == CF_FRAME_FULL)
        frame_contents(w);
    else if (type >= CF_FRAME_APPEND)
        cf_walk_items(w, "locals", type - CF_FRAME_SAME_EXTENDED, verification_type);
    else if (type >= CF_FRAME_ONE_ITEM && type <= CF_FRAME_ONE_ITEM_EXTENDED)
        cf_walk_items(w, "stack", 1, verification_type);
}

/* Java ME's StackMap has full frames only. */
static void micro_frame(CfWalker *w)
{
    cf_walk_position(w, "offset", 2, 0);
    frame_contents(w);
}

static const struct {
    const char *name;
    uint32_t tags;
} element_kinds[256] = {
    ['B'] = {"byte", TAG(INTEGER)},
    ['C'] = {"char", TAG(INTEGER)},
    ['D'] = {"double", TAG(DOUBLE)},
    ['F'] = {"float", TAG(FLOAT)},
    ['I'] = {"int", TAG(INTEGER)},
    ['J'] = {"long", TAG(LONG)},
    ['S'] = {"short", TAG(INTEGER)},
    ['Z'] = {"boolean", TAG(INTEGER)},
    ['s'] = {"string", TAG(UTF8)},
    ['e'] = {"enum", TAG(UTF8)},
    ['c'] = {"class", TAG(UTF8)},
    ['@'] = {"annotation", 0},
    ['['] = {"array", 0},
};

static const char *element_name(uint32_t tag)
{
    return element_kinds[tag].name;
}

static CfWalkStep annotation;

static void element_value(CfWalker *w)
{
    if (w->nesting == CF_MAX_NESTING) {
        cf_walk_fault(w, 0, "annotation values nest more than %d deep", CF_MAX_NESTING);
        cf_reader_fail(&w->in);
        return;
    }
    uint32_t tag = cf_walk_choice(w, "tag", element_name);
    w->nesting++;
    if (tag == 'e')
        cf_walk_index(w, "type", TAG(UTF8));
    if (tag == '@')
        cf_walk_structure(w, "annotation", annotation);
    else if (tag == '[')
        cf_walk_list(w, "values", element_value);
    else
        cf_walk_index(w, "value", element_kinds[tag].tags);
    w->nesting--;
}

static void element(CfWalker *w)
{
    cf_walk_index(w, "name", TAG(UTF8));
    element_value(w);
}

static void annotation(CfWalker *w)
{
    cf_walk_index(w, "type", TAG(UTF8));
    cf_walk_list(w, "elements", element);
}

static void annotations(CfWalker *w)
{
    cf_walk_list(w, "annotations", annotation);
}

static const char *target_name(uint32_t type)
{
    return cf_annotation_target(type) ? cf_annotation_target(type)->name : NULL;
}

static void variable_range(CfWalker *w)
{
    code_range(w);
    cf_walk_number(w, "slot", 2);
}

static void path_step(CfWalker *w)
{
    cf_walk_choice(w, "kind", cf_path_kind_name);
    cf_walk_number(w, "argument", 1);
}

static void annotation_target(CfWalker *w)
{
    uint32_t type = cf_walk_choice(w, "tag", target_name);
    const CfTarget *target = cf_annotation_target(type);

    if (type == CF_TARGET_LOCAL_VARIABLE || type == CF_TARGET_RESOURCE_VARIABLE)
        cf_walk_list(w, "ranges", variable_range);
    for (size_t i = 0; target->operands[i].name; i++) {
        if (i == 0 && type >= CF_TARGET_FIRST_OFFSET)
            cf_walk_position(w, target->operands[i].name, 2, 0);
        else
            cf_walk_number(w, target->operands[i].name, target->operands[i].size);
    }
}

static void type_annotation(CfWalker *w)
{
    cf_walk_structure(w, "target", annotation_target);
    cf_walk_items(w, "path", cf_walk_count(w, "path", 1), path_step);
    annotation(w);
}

static void inner_class(CfWalker *w)
{
    cf_walk_index(w, "inner_class", TAG(CLASS));
    cf_walk_index(w, "outer_class", TAG(CLASS) | OR_ZERO);
    cf_walk_index(w, "name", TAG(UTF8) | OR_ZERO);
    cf_walk_flags(w, "access", CF_FLAGS_INNER_CLASS);
}

static void bootstrap_argument(CfWalker *w)
{
    cf_walk_index(w, "value", LOADABLE);
}

static void bootstrap_method(CfWalker *w)
{
    cf_walk_index(w, "method", TAG(METHOD_HANDLE));
    cf_walk_list(w, "arguments", bootstrap_argument);
}

static void parameter(CfWalker *w)
{
    cf_walk_index(w, "name", TAG(UTF8) | OR_ZERO);
    cf_walk_flags(w, "access", CF_FLAGS_PARAMETER);
}

static void module_entry(CfWalker *w)
{
    cf_walk_index(w, "module", TAG(MODULE));
}

static void package_entry(CfWalker *w)
{
    cf_walk_index(w, "package", TAG(PACKAGE));
}

static void versioned_module(CfWalker *w, CfFlagSet flags)
{
    module_entry(w);
    cf_walk_flags(w, "access", flags);
    cf_walk_index(w, "version", TAG(UTF8) | OR_ZERO);
}

static void requirement(CfWalker *w)
{
    versioned_module(w, CF_FLAGS_REQUIRES);
}

static void export(CfWalker *w)
{
    package_entry(w);
    cf_walk_flags(w, "access", CF_FLAGS_EXPORTS);
    cf_walk_list(w, "to", module_entry);
}

static void provision(CfWalker *w)
{
    cf_walk_class_entry(w);
    cf_walk_list(w, "with", cf_walk_class_entry);
}

static void module(CfWalker *w)
{
    versioned_module(w, CF_FLAGS_MODULE);
    cf_walk_list(w, "requires", requirement);
    cf_walk_list(w, "exports", export);
    cf_walk_list(w, "opens", export);
    cf_walk_list(w, "uses", cf_walk_class_entry);
    cf_walk_list(w, "provides", provision);
}

static void module_hash(CfWalker *w)
{
    module_entry(w);
    cf_walk_bytes(w, "hash", CF_FIELD_BYTES, cf_walk_layout(w, "length", 2));
}

/* Most attributes are one list, whose count has two bytes or one, or else one index. */
static const struct {
    const char *name;
    CfWalkStep *item;
    uint32_t count_size, tags;
} plain_layouts[] = {
    [CF_ATTR_CONSTANT_VALUE] = {"value", .tags = NUMERIC | TAG(STRING)},
    [CF_ATTR_SIGNATURE] = {"value", .tags = TAG(UTF8)},
    [CF_ATTR_SOURCE_FILE] = {"value", .tags = TAG(UTF8)},
    [CF_ATTR_COMPILATION_ID] = {"value", .tags = TAG(UTF8)},
    [CF_ATTR_SOURCE_ID] = {"value", .tags = TAG(UTF8)},
    [CF_ATTR_MODULE_TARGET] = {"value", .tags = TAG(UTF8) | OR_ZERO},
    [CF_ATTR_MODULE_MAIN_CLASS] = {"class", .tags = TAG(CLASS)},
    [CF_ATTR_NEST_HOST] = {"class", .tags = TAG(CLASS)},
    [CF_ATTR_STACK_MAP_TABLE] = {"frames", frame, 2, 0},
    [CF_ATTR_STACK_MAP] = {"frames", micro_frame, 2, 0},
    [CF_ATTR_EXCEPTIONS] = {"exceptions", cf_walk_class_entry, 2, 0},
    [CF_ATTR_NEST_MEMBERS] = {"classes", cf_walk_class_entry, 2, 0},
    [CF_ATTR_PERMITTED_SUBCLASSES] = {"subclasses", cf_walk_class_entry, 2, 0},
    [CF_ATTR_INNER_CLASSES] = {"classes", inner_class, 2, 0},
    [CF_ATTR_LINE_NUMBER_TABLE] = {"lines", line, 2, 0},
    [CF_ATTR_CHARACTER_RANGE_TABLE] = {"ranges", character_range, 2, 0},
    [CF_ATTR_LOCAL_VARIABLE_TABLE] = {"variables", variable, 2, 0},
    [CF_ATTR_LOCAL_VARIABLE_TYPE_TABLE] = {"variables", variable, 2, 0},
    [CF_ATTR_VISIBLE_ANNOTATIONS] = {"annotations", annotation, 2, 0},
    [CF_ATTR_INVISIBLE_ANNOTATIONS] = {"annotations", annotation, 2, 0},
    [CF_ATTR_VISIBLE_PARAMETER_ANNOTATIONS] = {"parameters", annotations, 1, 0},
    [CF_ATTR_INVISIBLE_PARAMETER_ANNOTATIONS] = {"parameters", annotations, 1, 0},
    [CF_ATTR_VISIBLE_TYPE_ANNOTATIONS] = {"annotations", type_annotation, 2, 0},
    [CF_ATTR_INVISIBLE_TYPE_ANNOTATIONS] = {"annotations", type_annotation, 2, 0},
    [CF_ATTR_BOOTSTRAP_METHODS] = {"bootstrap_methods", bootstrap_method, 2, 0},
    [CF_ATTR_METHOD_PARAMETERS] = {"parameters", parameter, 1, 0},
    [CF_ATTR_MODULE_PACKAGES] = {"packages", package_entry, 2, 0},
};

static void plain_attribute(CfWalker *w, CfAttributeKind kind)
{
    const char *name = plain_layouts[kind].name;

    w->next_frame = 0;
    if (plain_layouts[kind].item)
        cf_walk_items(w, name, cf_walk_count(w, name, plain_layouts[kind].count_size),
                      plain_layouts[kind].item);
    else
        cf_walk_index(w, name, plain_layouts[kind].tags);
}

void cf_walk_attribute_contents(CfWalker *w, CfAttributeKind kind)
{
    switch (kind) {
    case CF_ATTR_UNKNOWN:
        cf_walk_bytes(w, "info", CF_FIELD_BYTES, cf_reader_left(&w->in));
        break;
    case CF_ATTR_SOURCE_DEBUG_EXTENSION:
        cf_walk_bytes(w, "text", CF_FIELD_TEXT, cf_reader_left(&w->in));
        break;
    case CF_ATTR_SYNTHETIC:
    case CF_ATTR_DEPRECATED:
        break;
    case CF_ATTR_CODE:
        code(w);
        break;
    case CF_ATTR_ENCLOSING_METHOD:
        cf_walk_class_entry(w);
        cf_walk_index(w, "method", TAG(NAME_AND_TYPE) | OR_ZERO);
        break;
    case CF_ATTR_ANNOTATION_DEFAULT:
        element_value(w);
        break;
    case CF_ATTR_RECORD:
        cf_walk_members(w, "components", CF_IN_COMPONENT);
        break;
    case CF_ATTR_MODULE:
        module(w);
        break;
    case CF_ATTR_MODULE_HASHES:
        cf_walk_index(w, "algorithm", TAG(UTF8));
        cf_walk_list(w, "hashes", module_hash);
        break;
    case CF_ATTR_MODULE_RESOLUTION:
        cf_walk_number(w, "flags", 2);
        break;
    default:
        plain_attribute(w, kind);
    }
}

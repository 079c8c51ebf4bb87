/* The walker's steps, and the outer structure of a class file (JVMS 4.1, 4.4 to 4.6). */
#include "walker.h"
#include <jvmkit/descriptor.h>

#define METHOD_REFS (TAG(METHODREF) | TAG(INTERFACE_METHODREF))

void cf_append_scope(GString *out, const CfScope *scope)
{
    if (!scope)
        return;
    const CfScope *outer = scope->index >= 0 ? scope->parent->parent : scope->parent;
    cf_append_scope(out, outer);
    g_string_append_printf(out, outer ? " > %s" : "%s", scope->name);
    if (scope->index >= 0)
        g_string_append_printf(out, "[%d]", scope->index);
    if (scope->title.bytes)
        g_string_append_printf(out, " %.*s", CF_TEXT_ARGS(scope->title));
}

static uint32_t offset_of(const CfWalker *w)
{
    return (uint32_t)(w->in.at - w->cls->bytes);
}

void cf_walk_fault(CfWalker *w, uint32_t size, const char *format, ...)
{
    enum { LONGEST_PATH = 400 };
    va_list arguments;

    if (w->error)
        return;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) path = g_string_new(w->scope ? "" : "the class");
    cf_append_scope(path, w->scope);
    g_set_error(&w->error, CF_ERROR, CF_ERROR_FORMAT, "%s at byte offset %u, in %.*s%s", problem,
                offset_of(w) - size, LONGEST_PATH, path->str,
                path->len > LONGEST_PATH ? "..." : "");
}

/* Reads a field's bytes, and gives their value if they are a number. */
static inline uint32_t take(CfWalker *w, const char *name, uint32_t size)
{
    const uint8_t *bytes = cf_read_bytes(&w->in, size);

    if (G_UNLIKELY(!bytes)) {
        cf_walk_fault(w, 0, "truncated %s", name);
        return 0;
    }
    return size == 1 ? *bytes : size == 2 ? cf_u2(bytes) : size == 4 ? cf_u4(bytes) : 0;
}

/* Reports the field just read. It is a macro so that a walk without a visitor builds no fields. */
#define REPORT(w, kind, name, size, ...)                                                          \
    do {                                                                                          \
        if ((w)->visitor.field && !(w)->in.failed)                                                \
            (w)->visitor.field((w)->context, (w)->scope,                                          \
                               &(CfField){kind, name, offset_of(w) - (size), size, __VA_ARGS__}); \
    } while (0)

static inline uint32_t visit(CfWalker *w, CfFieldKind kind, const char *name, uint32_t size)
{
    uint32_t value = take(w, name, size);

    REPORT(w, kind, name, size, .value = value);
    return value;
}

uint32_t cf_walk_number(CfWalker *w, const char *name, uint32_t size)
{
    return visit(w, CF_FIELD_NUMBER, name, size);
}

uint32_t cf_walk_layout(CfWalker *w, const char *name, uint32_t size)
{
    return visit(w, CF_FIELD_LAYOUT, name, size);
}

uint32_t cf_walk_count(CfWalker *w, const char *list_name, uint32_t size)
{
    return visit(w, CF_FIELD_COUNT, list_name, size);
}

uint32_t cf_walk_flags(CfWalker *w, const char *name, CfFlagSet set)
{
    uint32_t value = take(w, name, 2);

    REPORT(w, CF_FIELD_FLAGS, name, 2, value, .flags = set);
    return value;
}

void cf_walk_bytes(CfWalker *w, const char *name, CfFieldKind kind, size_t size)
{
    visit(w, kind, name, (uint32_t)size);
}

static inline bool refers_to(const CfWalker *w, uint32_t index, uint32_t tags)
{
    return index ? (tags & ~OR_ZERO) >> cf_tag(w->cls, index) & 1 : tags & OR_ZERO;
}

static void wrong_index(CfWalker *w, uint32_t size, const char *name, uint32_t index)
{
    const char *found = cf_tag_name(cf_tag(w->cls, index));

    cf_walk_fault(w, size, "%s #%u is %s%s", name, index,
                  found ? "an unexpected " : "not in the pool", found ? found : "");
}

uint32_t cf_walk_index(CfWalker *w, const char *name, uint32_t tags)
{
    uint32_t index = visit(w, CF_FIELD_INDEX, name, 2);

    if (!refers_to(w, index, tags))
        wrong_index(w, 2, name, index);
    return index;
}

uint32_t cf_walk_position(CfWalker *w, const char *name, uint32_t size, uint32_t base)
{
    uint32_t value = take(w, name, size);

    REPORT(w, CF_FIELD_POSITION, name, size, size ? value : base, .position = base + value);
    return value;
}

uint32_t cf_walk_choice(CfWalker *w, const char *name, const char *(*label)(uint32_t))
{
    uint32_t value = take(w, name, 1);

    if (w->in.failed || label(value)) {
        REPORT(w, CF_FIELD_CHOICE, name, 1, value, .label = label(value));
        return value;
    }
    cf_walk_fault(w, 1, "unknown %s %u", name, value);
    w->in.at--;
    cf_reader_fail(&w->in);
    return 0;
}

static inline void enter(CfWalker *w, CfScope *scope)
{
    scope->parent = w->scope;
    scope->offset = offset_of(w);
    w->scope = scope;
    if (w->visitor.enter)
        w->visitor.enter(w->context, scope);
}

static inline void leave(CfWalker *w)
{
    if (w->visitor.leave)
        w->visitor.leave(w->context, w->scope);
    w->scope = w->scope->parent;
}

static inline void walk_in(CfWalker *w, CfScope *scope, CfWalkStep *step)
{
    enter(w, scope);
    step(w);
    leave(w);
}

void cf_walk_structure(CfWalker *w, const char *name, CfWalkStep *step)
{
    walk_in(w, &(CfScope){.name = name, .index = -1}, step);
}

/* The text that the index `ahead` bytes from here names. */
static CfText peek_text(const CfWalker *w, size_t ahead)
{
    bool present = cf_reader_left(&w->in) >= ahead + 2;

    return cf_utf8_or_unknown(w->cls, present ? cf_u2(w->in.at + ahead) : 0);
}

static CfWalkStep member, attribute, pool_entry;

void cf_walk_items(CfWalker *w, const char *name, uint32_t count, CfWalkStep *step)
{
    CfScope list = {.name = name, .index = -1, .is_list = true};

    enter(w, &list);
    for (uint32_t i = step == pool_entry; i < count && !w->in.failed; i++) {
        CfScope item = {.name = name, .index = (int32_t)i};

        if (step == attribute) {
            item.title = peek_text(w, 0);
        } else if (step == member) {
            size_t flags_size = w->places == CF_IN_COMPONENT ? 0 : 2;
            item.title = peek_text(w, flags_size);
            item.descriptor = peek_text(w, flags_size + 2);
        }
        walk_in(w, &item, step);
        if (step == pool_entry)
            i += cf_tag_slots(cf_tag(w->cls, i)) - 1;
    }
    leave(w);
}

void cf_walk_list(CfWalker *w, const char *name, CfWalkStep *step)
{
    cf_walk_items(w, name, cf_walk_count(w, name, 2), step);
}

/* Resumes after a fault, and accounts for whatever is left before `end`. */
static void walk_rest(CfWalker *w, const uint8_t *end)
{
    w->in = cf_reader(w->in.at, (size_t)(end - w->in.at));
    if (w->in.at == end)
        return;
    cf_walk_fault(w, 0, "extra bytes");
    cf_walk_bytes(w, "unread", CF_FIELD_BYTES, cf_reader_left(&w->in));
}

static uint32_t operand_tags(CfOpcode opcode)
{
    switch (opcode) {
    case CF_OP_LDC:
    case CF_OP_LDC2_W:
        return LOADABLE;
    case CF_OP_GETSTATIC ... CF_OP_PUTFIELD:
        return TAG(FIELDREF);
    case CF_OP_INVOKEVIRTUAL ... CF_OP_INVOKEINTERFACE:
        return METHOD_REFS;
    case CF_OP_INVOKEDYNAMIC:
        return TAG(INVOKE_DYNAMIC);
    case CF_OP_NEW:
    case CF_OP_ANEWARRAY:
    case CF_OP_CHECKCAST:
    case CF_OP_INSTANCEOF:
    case CF_OP_MULTIANEWARRAY:
        return TAG(CLASS);
    default:
        return 0;
    }
}

void cf_walk_instructions(CfWalker *w, uint32_t length)
{
    CfCode code = {.bytes = w->in.at, .length = (uint32_t)MIN(length, cf_reader_left(&w->in))};
    CfScope list = {.name = "instructions", .index = -1, .is_list = true};
    CfInstruction decoded;
    uint32_t bci = 0;

    enter(w, &list);
    for (; cf_decode(&code, bci, &decoded); bci += decoded.length) {
        uint32_t tags = operand_tags(decoded.opcode);

        w->in.at += decoded.length;
        REPORT(w, CF_FIELD_INSTRUCTION, "instruction", decoded.length, tags ? decoded.index : 0,
               .instruction = &decoded);
        if (tags && !refers_to(w, decoded.index, tags))
            wrong_index(w, decoded.length, "operand", decoded.index);
        if (decoded.opcode == CF_OP_NEWARRAY && !cf_array_type_name((uint32_t)decoded.value))
            cf_walk_fault(w, 1, "unknown array type %d", decoded.value);
    }
    if (bci < length)
        cf_walk_fault(w, 0, "illegal or incomplete instruction");
    leave(w);
    if (bci < length)
        cf_walk_bytes(w, "unread_code", CF_FIELD_BYTES, length - bci);
}

static void attribute(CfWalker *w)
{
    uint32_t name_index = cf_walk_index(w, "name", TAG(UTF8));
    uint32_t length = cf_walk_layout(w, "length", 4);
    CfReader after = w->in;

    if (w->in.failed)
        return;
    /* An attribute that is cut short is still walked as far as it goes. */
    w->in.end = cf_read_bytes(&after, length) ? after.at : w->in.end;
    const uint8_t *end = w->in.end;
    cf_walk_attribute_contents(w, cf_attribute_kind(w->cls, (uint16_t)name_index, w->places));
    walk_rest(w, end);
    if (after.failed) {
        cf_walk_fault(w, 0, "truncated attribute");
        cf_reader_fail(&w->in);
    } else {
        w->in = after;
    }
}

static void walk_placed(CfWalker *w, const char *name, uint32_t places, CfWalkStep *step)
{
    uint32_t outer = w->places;

    w->places = places;
    cf_walk_list(w, name, step);
    w->places = outer;
}

void cf_walk_attributes(CfWalker *w, uint32_t places)
{
    walk_placed(w, "attributes", places, attribute);
}

static void member(CfWalker *w)
{
    bool is_method = w->places == CF_IN_METHOD;

    if (w->places != CF_IN_COMPONENT)
        cf_walk_flags(w, "access", is_method ? CF_FLAGS_METHOD : CF_FLAGS_FIELD);
    cf_walk_index(w, "name", TAG(UTF8));
    CfText descriptor = cf_utf8_or_unknown(w->cls, cf_walk_index(w, "descriptor", TAG(UTF8)));
    if (!(is_method ? cf_is_method_descriptor : cf_is_field_descriptor)(descriptor))
        cf_walk_fault(w, 2, "malformed descriptor");
    cf_walk_attributes(w, w->places);
}

void cf_walk_members(CfWalker *w, const char *name, uint32_t places)
{
    walk_placed(w, name, places, member);
}

static void utf8_entry(CfWalker *w)
{
    uint32_t length = cf_walk_layout(w, "length", 2);
    CfText text = {(const char *)w->in.at, length};

    cf_walk_bytes(w, "text", CF_FIELD_TEXT, length);
    if (!w->in.failed && !cf_mutf8_is_valid(text, true))
        cf_walk_fault(w, length, "malformed modified UTF-8");
}

static void pool_entry(CfWalker *w)
{
    CfTag tag = cf_walk_choice(w, "tag", cf_tag_name);

    switch (tag) {
    case CF_TAG_UTF8:
        utf8_entry(w);
        break;
    case CF_TAG_INTEGER ... CF_TAG_DOUBLE:
        cf_walk_bytes(w, "bytes", CF_FIELD_BYTES, tag >= CF_TAG_LONG ? 8 : 4);
        break;
    case CF_TAG_CLASS:
    case CF_TAG_MODULE:
    case CF_TAG_PACKAGE:
        cf_walk_index(w, "name", TAG(UTF8));
        break;
    case CF_TAG_STRING:
        cf_walk_index(w, "string", TAG(UTF8));
        break;
    case CF_TAG_FIELDREF ... CF_TAG_INTERFACE_METHODREF:
        cf_walk_index(w, "class", TAG(CLASS));
        cf_walk_index(w, "name_and_type", TAG(NAME_AND_TYPE));
        break;
    case CF_TAG_NAME_AND_TYPE:
        cf_walk_index(w, "name", TAG(UTF8));
        cf_walk_index(w, "descriptor", TAG(UTF8));
        break;
    case CF_TAG_METHOD_HANDLE:
        cf_walk_choice(w, "reference_kind", cf_ref_kind_name);
        cf_walk_index(w, "reference", TAG(FIELDREF) | METHOD_REFS);
        break;
    case CF_TAG_METHOD_TYPE:
        cf_walk_index(w, "descriptor", TAG(UTF8));
        break;
    case CF_TAG_DYNAMIC:
    case CF_TAG_INVOKE_DYNAMIC:
        if (cf_walk_number(w, "bootstrap_method", 2) >= w->cls->bootstrap_count)
            cf_walk_fault(w, 2, "no such bootstrap method");
        cf_walk_index(w, "name_and_type", TAG(NAME_AND_TYPE));
        break;
    case CF_TAG_NONE:
        break;
    }
}

void cf_walk_class_entry(CfWalker *w)
{
    cf_walk_index(w, "class", TAG(CLASS));
}

static void class_file(CfWalker *w)
{
    if (cf_walk_layout(w, "magic", 4) != CF_MAGIC) {
        cf_walk_fault(w, 4, "wrong magic number");
        return;
    }
    cf_walk_number(w, "minor_version", 2);
    cf_walk_number(w, "major_version", 2);
    cf_walk_list(w, "constant_pool", pool_entry);
    uint32_t access = cf_walk_flags(w, "access", CF_FLAGS_CLASS);
    cf_walk_index(w, "this_class", TAG(CLASS));
    cf_walk_index(w, "super_class", TAG(CLASS) | OR_ZERO);
    cf_walk_list(w, "interfaces", cf_walk_class_entry);
    cf_walk_members(w, "fields", CF_IN_FIELD | CF_IN_STATIC_FIELD);
    cf_walk_members(w, "methods", CF_IN_METHOD);
    cf_walk_attributes(w, CF_IN_CLASS | (access & CF_ACC_MODULE ? CF_IN_MODULE : 0));
}

bool cf_class_walk(const CfClass *cls, const CfVisitor *visitor, void *context, GError **error)
{
    CfWalker w = {cls, cf_reader(cls->bytes, cls->size), .context = context};

    if (visitor)
        w.visitor = *visitor;
    class_file(&w);
    walk_rest(&w, cls->bytes + cls->size);
    if (!w.error)
        return true;
    g_propagate_error(error, w.error);
    return false;
}

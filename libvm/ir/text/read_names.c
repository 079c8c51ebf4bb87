/* Reading the names of classes and members, and the lines that declare them. */
#include "reader.h"
#include <jvmkit/descriptor.h>

enum { MOST_DIMENSIONS = 255, MOST_SUPERTYPES = 1000, NOT_UTF8 = 0xfffd };

/* The unit that a backslash, "u" and four hex digits stand for; or -1. */
static int32_t escaped_unit(const gunichar2 *at)
{
    int32_t unit = 0;

    if (*++at != 'u')
        return -1;
    for (uint32_t i = 1; i <= 4; i++) {
        if (at[i] > 127 || !g_ascii_isxdigit(at[i]))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value((char)at[i]);
    }
    return unit;
}

static CfText unescape(Reader *r, const char *text, size_t length)
{
    g_autofree gunichar2 *units = g_utf8_to_utf16(text, (glong)length, NULL, NULL, NULL);
    size_t count = 0;

    for (const gunichar2 *at = units; *at && !r->error; at++) {
        int32_t unit = *at == '\\' ? escaped_unit(at) : *at;
        if (*at == NOT_UTF8)
            ir_refuse(r, "a name has bytes that are not UTF-8");
        if (unit < 0)
            ir_refuse(r, "a backslash in a name needs u and four hex digits after it");
        else if (*at == '\\')
            at += strlen("u0000");
        units[count++] = (gunichar2)unit;
    }
    if (!count)
        ir_refuse(r, "a name is missing");
    char *bytes = cf_arena_alloc(r->arena, 3 * count + 1);
    return (CfText){bytes, (uint32_t)cf_mutf8_encode(units, count, bytes)};
}

/* Of a class that is no array. */
static ClassName parse_name(Reader *r, const char *word)
{
    size_t length = strcspn(word, "~");

    if (!*word || strpbrk(word, ".[];") || ir_primitive_named(word))
        ir_refuse_word(r, word, "a class such as java/lang/String");
    ClassName name = {unescape(r, word, length), 1};
    if (word[length])
        name.twin = (uint32_t)ir_parse_integer(r, word + length + 1, 2, INT32_MAX);
    if (word[length] && g_str_has_prefix(name.text.bytes, "java/"))
        ir_refuse(r, "there is only one of each class under java/");
    return name;
}

LkClass *ir_parse_class(Reader *r, const char *word)
{
    g_autofree char *element = g_strdup(word);
    size_t length = strlen(word), dimensions = 0;

    for (; length >= 2 && g_str_equal(element + length - 2, "[]"); dimensions++)
        element[length -= 2] = '\0';
    if (dimensions > MOST_DIMENSIONS)
        ir_refuse(r, "an array has at most %d dimensions", MOST_DIMENSIONS);
    if (dimensions && ir_primitive_named(element) == 'V')
        ir_refuse(r, "there are no arrays of void");
    LkClass *cls = ir_primitive_named(element)
                       ? ir_world_primitive(r->world, element)
                       : ir_world_class(r->world, parse_name(r, element), 0);
    while (dimensions-- && !r->error)
        cls = ir_world_array(r->world, cls);
    return cls;
}

typedef struct {
    LkClass *owner;
    CfText name, descriptor;
} Member;

/* The name ends at `joint`, which is a colon or the start of the descriptor. */
static bool take_member(Reader *r, char joint, const char *expected, Member *member)
{
    const char *word = take(r), *dot = strchr(word, '.'), *end = dot ? strchr(dot, joint) : NULL;

    if (!end || memchr(dot + 1, '.', (size_t)(end - dot))) {
        ir_refuse_word(r, word, expected);
        return false;
    }
    g_autofree char *owner = g_strndup(word, (size_t)(dot - word));
    const char *descriptor = end + (joint == ':');
    member->owner = ir_parse_class(r, owner);
    member->name = unescape(r, dot + 1, (size_t)(end - dot - 1));
    member->descriptor = unescape(r, descriptor, strlen(descriptor));
    if (!(joint == ':' ? cf_is_field_descriptor : cf_is_method_descriptor)(member->descriptor))
        ir_refuse_word(r, descriptor, "a descriptor");
    return !r->error;
}

LkField *ir_take_field(Reader *r)
{
    Member member;

    if (!take_member(r, ':', "a field such as geo/Point.x:I", &member))
        return NULL;
    if (member.owner->file && member.owner->super)
        return ir_world_field(r->world, member.owner, member.name, member.descriptor);
    ir_refuse(r, "Object, arrays and primitive types have no fields");
    return NULL;
}

LkMethod *ir_take_method(Reader *r)
{
    Member member;

    if (!take_member(r, '(', "a method such as geo/Point.move(II)V", &member))
        return NULL;
    return ir_world_method(r->world, member.owner, member.name, member.descriptor);
}

static LkClass *take_supertype(Reader *r, uint16_t access)
{
    LkClass *cls = ir_world_class(r->world, parse_name(r, take(r)), access);

    if (lk_is_interface(cls) != (access == CF_ACC_INTERFACE))
        ir_refuse(r, "%s",
                  access ? "a class stands for an interface" : "a class extends an interface");
    if (cls->access & CF_ACC_FINAL)
        ir_refuse(r, "a final class is extended");
    if (cls->depth + cls->itable_length >= MOST_SUPERTYPES)
        ir_refuse(r, "a supertype has %d or more of its own", MOST_SUPERTYPES);
    return cls;
}

static void take_interfaces(Reader *r, LkClass *model)
{
    model->interfaces = cf_arena_array(r->arena, LkClass *, g_strv_length((char **)r->next) + 1);
    do
        model->interfaces[model->interface_count++] = take_supertype(r, CF_ACC_INTERFACE);
    while (*peek(r));
}

void ir_read_class_line(Reader *r)
{
    bool is_interface = g_str_equal(take(r), "interface");
    ClassName name = parse_name(r, take(r));
    LkClass model = {.access = is_interface          ? CF_ACC_INTERFACE
                               : take_if(r, "final") ? CF_ACC_FINAL
                                                     : 0};

    if (!is_interface && take_if(r, "extends"))
        model.super = take_supertype(r, 0);
    if (take_if(r, is_interface ? "extends" : "implements"))
        take_interfaces(r, &model);
    if (ir_world_find(r->world, name))
        ir_refuse(r, "a class is declared once, and before those that extend or implement it");
    if (!is_interface && ir_is_array_interface(name.text))
        ir_refuse(r, "arrays implement it, so it is an interface");
    if (!r->error)
        ir_world_define(r->world, name, &model);
}

void ir_read_field_line(Reader *r)
{
    take(r);
    LkField *field = ir_take_field(r);

    if (field)
        field->access |= ir_take_flags(r, ir_modifier_names);
}

void ir_read_object_line(Reader *r)
{
    const char *label = r->line->words[0];

    if (take_if(r, "mirror")) {
        ir_define_label(r, label, (void *)ir_world_mirror(r->world, ir_parse_class(r, take(r))));
        return;
    }
    if (!take_if(r, "object"))
        ir_refuse_word(r, peek(r), "object or mirror");
    IrObject *object = ir_world_object(r->world, ir_parse_class(r, take(r)));
    if (object->cls->component && !take_if(r, "length"))
        ir_refuse_word(r, peek(r), "length");
    if (object->cls->component)
        object->length = (int32_t)ir_parse_integer(r, take(r), 0, INT32_MAX);
    ir_define_label(r, label, object);
}

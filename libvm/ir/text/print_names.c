/* The text of constants, classes and their members. */
#include "printer.h"
#include <math.h>

static void append_escaped(GString *out, CfText text, const char *punctuation)
{
    for (uint32_t at = 0; at < text.length;) {
        uint16_t unit = cf_mutf8_next(text, &at);
        if (g_unichar_isalnum(unit) || (unit && unit < 128 && strchr(punctuation, unit)))
            g_string_append_unichar(out, unit);
        else
            g_string_append_printf(out, "\\u%04x", unit);
    }
}

#define IN_NAMES "_$/<>+-"

/* A class that is named as a primitive type is has its first letter escaped. */
static char *spell_class(Printer *p, const LkClass *cls)
{
    GString *word = g_string_new(NULL);

    if (cls->file && ir_primitive_named(cls->name->text))
        g_string_printf(word, "\\u%04x%s", cls->name->text[0], cls->name->text + 1);
    else
        append_escaped(word, lk_text(cls->name), IN_NAMES);
    uint32_t count = GPOINTER_TO_UINT(g_hash_table_lookup(p->name_counts, word->str)) + 1;
    g_hash_table_insert(p->name_counts, g_strdup(word->str), GUINT_TO_POINTER(count));
    if (count > 1)
        g_string_append_printf(word, "~%u", count);
    return g_string_free(word, FALSE);
}

void ir_put_flags(Printer *p, const FlagName *names, uint32_t bits)
{
    for (; names->name; names++)
        if (bits & names->bit)
            put(p, " %s", names->name);
}

void ir_put_class(Printer *p, const LkClass *cls)
{
    if (!cls) {
        put(p, " ?");
    } else if (cls->component) {
        ir_put_class(p, cls->component);
        put(p, "[]");
    } else {
        if (!g_hash_table_contains(p->spellings, cls))
            g_hash_table_insert(p->spellings, (void *)cls, spell_class(p, cls));
        ir_number_in(&p->classes, cls);
        put(p, " %s", (const char *)g_hash_table_lookup(p->spellings, cls));
    }
}

static void put_member(Printer *p, const LkClass *owner, const LkSymbol *name, const char *joint,
                       const LkSymbol *descriptor)
{
    ir_put_class(p, owner);
    put(p, ".");
    append_escaped(p->out, lk_text(name), IN_NAMES);
    put(p, "%s", joint);
    append_escaped(p->out, lk_text(descriptor), IN_NAMES "[;()");
}

void ir_put_field(Printer *p, const LkField *field)
{
    if (field->access & CF_ACC_STATIC)
        ir_number_in(&p->fields, field);
    put_member(p, field->owner, field->name, ":", field->descriptor);
}

void ir_put_method(Printer *p, const LkMethod *method)
{
    put_member(p, method->owner, method->name, "", method->descriptor);
}

/* With the fewest digits that give the same number back. */
static void put_finite(Printer *p, double value, bool is_float)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE], format[8];

    for (int digits = is_float ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        g_snprintf(format, sizeof format, "%%.%dg", digits);
        double back = g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, value), NULL);
        if ((is_float ? (float)back : back) == value)
            break;
    }
    put(p, " %s%s", text, strpbrk(text, ".e") ? "" : ".0");
}

static void put_floating(Printer *p, int64_t bits, bool is_float)
{
    const Floating number = {bits};
    double value = is_float ? number.f : number.d;

    if (isfinite(value))
        put_finite(p, value, is_float);
    else if (isinf(value))
        put(p, " %sInfinity", value < 0 ? "-" : "");
    else if (bits == usual_nan(is_float))
        put(p, " NaN");
    else
        put(p, " NaN(0x%" G_GINT64_MODIFIER "x)", bits);
    put(p, "%s", is_float ? "f" : "");
}

void ir_put_constant(Printer *p, const IrNode *constant)
{
    if (ir_is_floating(constant->type)) {
        put_floating(p, constant->value, constant->type == IR_FLOAT);
    } else if (constant->type == IR_CLASS) {
        ir_put_class(p, constant->cls);
        put(p, ".class");
    } else if (constant->type != IR_REF) {
        put(p, " %" G_GINT64_FORMAT "%s", constant->value, constant->type == IR_LONG ? "L" : "");
    } else if (constant->object) {
        put(p, " o%u", ir_number_in(&p->objects, constant->object));
    } else {
        put(p, " null");
    }
}

void ir_note_layout(Printer *p, const LkClass *cls)
{
    for (; cls; cls = cls->super)
        for (uint32_t i = 0; i < cls->field_count; i++)
            if (!(cls->fields[i]->access & CF_ACC_STATIC))
                ir_number_in(&p->fields, cls->fields[i]);
}

static void declare_object(Printer *p, const IrObject *object, uint32_t number)
{
    put(p, "o%u = %s", number, object->mirrored ? "mirror" : "object");
    ir_put_class(p, object->mirrored ? object->mirrored : object->cls);
    if (object->mirrored)
        ir_number_in(&p->classes, object->cls);
    else if (object->cls->component)
        put(p, " length %d", object->length);
    put(p, "\n");
}

static void put_supertypes(Printer *p, const LkClass *cls)
{
    if (cls->super->super) {
        put(p, " extends");
        ir_put_class(p, cls->super);
    }
    if (cls->interface_count)
        put(p, " %s", lk_is_interface(cls) ? "extends" : "implements");
    for (uint32_t i = 0; i < cls->interface_count; i++)
        ir_put_class(p, cls->interfaces[i]);
}

/* After its supertypes, and only if it is not what the reader would take it for. */
static void declare_class(Printer *p, GHashTable *done, const LkClass *cls, bool is_implemented)
{
    if (!cls->file || !cls->super || !g_hash_table_add(done, (void *)cls))
        return;
    declare_class(p, done, cls->super, false);
    for (uint32_t i = 0; i < cls->interface_count; i++)
        declare_class(p, done, cls->interfaces[i], true);
    if (!cls->super->super && !cls->interface_count && !(cls->access & CF_ACC_FINAL) &&
        lk_is_interface(cls) == is_implemented)
        return;
    put(p, "%s", lk_is_interface(cls) ? "interface" : "class");
    ir_put_class(p, cls);
    ir_put_flags(p, ir_modifier_names, cls->access & CF_ACC_FINAL);
    put_supertypes(p, cls);
    put(p, "\n");
}

void ir_put_declarations(Printer *p)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);

    for (uint32_t i = 0; i < p->objects.items->len; i++)
        declare_object(p, p->objects.items->pdata[i], i);
    for (uint32_t i = 0; i < p->fields.items->len; i++) {
        const LkField *field = p->fields.items->pdata[i];
        put(p, "field");
        ir_put_field(p, field);
        ir_put_flags(p, ir_modifier_names, field->access);
        put(p, "\n");
    }
    for (uint32_t i = 0; i < p->classes.items->len; i++)
        declare_class(p, done, p->classes.items->pdata[i], false);
}

#include "fields.h"

typedef struct {
    Settings *settings;
    const CfVisitor *visitor;
    void *context;
    const CfScope *skipped; /* the method being passed over */
} Filter;

bool scope_is_method(const CfScope *scope)
{
    return scope->descriptor.bytes && g_str_equal(scope->name, "methods");
}

static void enter(void *context, const CfScope *scope)
{
    Filter *filter = context;

    if (scope_is_method(scope) &&
        !settings_match(filter->settings, scope->title, scope->descriptor))
        filter->skipped = scope;
    if (!filter->skipped)
        filter->visitor->enter(filter->context, scope);
}

static void leave(void *context, const CfScope *scope)
{
    Filter *filter = context;

    if (!filter->skipped)
        filter->visitor->leave(filter->context, scope);
    else if (filter->skipped == scope)
        filter->skipped = NULL;
}

static void pass_field(void *context, const CfScope *scope, const CfField *field)
{
    Filter *filter = context;

    if (!filter->skipped)
        filter->visitor->field(filter->context, scope, field);
}

void walk_chosen(const CfClass *cls, Settings *settings, const CfVisitor *visitor, void *context)
{
    cf_class_walk(cls, &(CfVisitor){enter, leave, pass_field},
                  &(Filter){settings, visitor, context, NULL}, NULL);
}

void flags_add(GString *out, const CfField *field)
{
    g_string_append_printf(out, "0x%04x", field->value);
    for (uint32_t bit = 0; bit < 16; bit++)
        if (field->value >> bit & 1 && cf_flag_name(field->flags, bit))
            g_string_append_printf(out, " %s", cf_flag_name(field->flags, bit));
}

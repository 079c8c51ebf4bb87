#include "resolve.h"
#include <jvmkit/descriptor.h>

char *member_name(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor)
{
    if (descriptor->text[0] == '(')
        return lk_method_name(cls, name, descriptor);
    g_autofree char *owner = lk_class_name(cls);
    GString *out = g_string_new(NULL);
    cf_append_type(out, lk_text(descriptor));
    g_string_append_printf(out, " %s.%s", owner, name->text);
    return g_string_free(out, false);
}

/* Finds the entry's record for `kind`, or adds a blank one and sets `*is_new`. */
static Resolution *record_for(Program *program, Class *from, uint16_t index, CfRefKind kind,
                              bool *is_new)
{
    if (!from->resolved)
        from->resolved = cf_arena_array(program->arena, Resolution *, from->lk.file->pool_count);
    Resolution **link = &from->resolved[index];
    while (*link && (*link)->kind != kind)
        link = &(*link)->next;
    *is_new = !*link;
    if (*is_new) {
        *link = cf_arena_array(program->arena, Resolution, 1);
        (*link)->kind = kind;
    }
    return *link;
}

Resolution *resolve_class(Program *program, Class *from, uint16_t index)
{
    bool is_new;
    Resolution *result = record_for(program, from, index, 0, &is_new);

    if (is_new)
        result->cls =
            program_resolve(program, from, cf_name(from->lk.file, index), &result->failure);
    return result;
}

static void link_member(Program *program, Class *from, uint16_t index, const LkMethod *writer,
                        Resolution *result)
{
    const Resolution *named = resolve_class(program, from, cf_first(from->lk.file, index));
    g_autoptr(GError) error = NULL;

    result->failure = named->failure;
    if (named->failure)
        return;
    LkReference reference =
        lk_pool_reference(program->symbols, &from->lk, index, &named->cls->lk, result->kind);
    reference.writer = writer;
    if (result->kind <= CF_REF_PUT_STATIC)
        result->field = lk_resolve_field(&program->host, &reference, &error);
    else
        result->method = lk_resolve_method(&program->host, &reference, &error);
    if (error)
        result->failure =
            program_failure(program, java_error_name(error),
                            member_name(reference.cls, reference.name, reference.descriptor),
                            error->message, reference.cls);
    else
        result->cls = named->cls;
}

Resolution *resolve_member(Program *program, Class *from, uint16_t index, CfRefKind kind,
                           const LkMethod *writer)
{
    bool is_new;
    Resolution *result = record_for(program, from, index, kind, &is_new);

    if (is_new)
        link_member(program, from, index, NULL, result);
    if (!writer || result->failure || lk_may_store(writer, result->field))
        return result;
    /* This failure is the writer's alone. */
    result = cf_arena_array(program->arena, Resolution, 1);
    result->kind = kind;
    link_member(program, from, index, writer, result);
    return result;
}

#include "words.h"
#include <jvmkit/descriptor.h>

char *type_words(const char *name)
{
    GString *out = g_string_new(NULL);

    if (name[0] == '[' && cf_is_class_name(cf_text(name)))
        cf_append_type(out, cf_text(name));
    else
        g_string_append(out, name);
    return g_strdelimit(g_string_free(out, false), "/", '.');
}

char *method_words(const char *cls, const char *name, const char *descriptor)
{
    g_autofree char *owner = type_words(cls);
    GString *out = g_string_new(NULL);
    const char *separator = "";

    g_string_printf(out, "%s.%s(", owner, name);
    for (CfParameters p = cf_parameters(cf_text(descriptor)); cf_parameters_next(&p);
         separator = ", ")
        cf_append_type(g_string_append(out, separator), p.type);
    return g_string_free(g_string_append_c(out, ')'), false);
}

char *words_of_method(const LkMethod *method)
{
    return method_words(method->owner->name->text, method->name->text, method->descriptor->text);
}

int32_t line_of(World *world, const LkMethod *method, uint32_t bci)
{
    const char *problem;
    const CfCode *code = code_of(world, method, &problem);

    return cf_code_line(code ? code : method->file->code, bci);
}

char *place_words(World *world, const LkMethod *method, uint32_t bci)
{
    const CfClass *file = method->owner->file;
    const CfAttribute *source = cf_attribute_find(file->attributes, CF_ATTR_SOURCE_FILE);
    int32_t line = line_of(world, method, bci);

    if (source && line >= 0)
        return g_strdup_printf("%.*s:%d", CF_TEXT_ARGS(cf_utf8(file, cf_u2(source->data))), line);
    g_autofree char *owner = type_words(method->owner->name->text);
    return g_strdup_printf("%s.%s@%u", owner, method->name->text, bci);
}

GStrv reason_words(World *world, const IrWhy *why)
{
    GPtrArray *steps = g_ptr_array_new();

    for (; why; why = why->next) {
        g_autofree char *place = why->method ? place_words(world, why->method, why->bci) : NULL;
        g_ptr_array_add(steps, g_strconcat(why->text, place ? " at " : NULL, place, NULL));
    }
    g_ptr_array_add(steps, NULL);
    return (GStrv)g_ptr_array_free(steps, false);
}

void add_csv_row(GString *out, const char *const *fields)
{
    for (; *fields; fields++) {
        add_csv_field(out, *fields);
        text_add_char(out, fields[1] ? ',' : '\n');
    }
}

static char *missing_classes(const World *world)
{
    GHashTableIter walk;
    const char *first = NULL;
    uint32_t count = 0;

    g_hash_table_iter_init(&walk, world->program->classes);
    for (const Class *cls; g_hash_table_iter_next(&walk, NULL, (void **)&cls);) {
        if (!cls->failure || cls->lk.name->text[0] == '[')
            continue;
        count++;
        first = !first || strcmp(cls->failure->cause, first) < 0 ? cls->failure->cause : first;
    }
    return count ? g_strdup_printf(
                       "Classes that cannot be loaded (%u, such as %s) keep whatever they get.",
                       count, first)
                 : NULL;
}

void add_assumptions(const World *world, Json *json, Format format)
{
    g_autofree char *missing = missing_classes(world);
    const char *const assumptions[] = {
        world->targets ? "Outside the JDK, no class is added at run time, but for lambdas: no "
                         "proxy and no plugin."
                       : "Any class that is not final may have a subclass that is not seen here.",
        "Invokedynamic, method handles and most native methods keep whatever they get.",
        "No agent rewrites a class, and no debugger reads a frame.",
        missing,
        NULL,
    };

    if (format == AS_JSON) {
        json_strings(json, "assumptions", assumptions);
        return;
    }
    text_add(json->out, "Assumptions:\n");
    for (const char *const *assumption = assumptions; *assumption; assumption++) {
        add_shown(json->out, "  %s", *assumption);
        text_add_char(json->out, '\n');
    }
}

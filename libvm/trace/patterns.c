#include "runtime/loaders.h"
#include "runtime/modules.h"
#include "runtime/options.h"
#include "trace/trace.h"

typedef struct {
    char *text;
    GPatternSpec *cls, *method; /* the class is in internal form */
    bool spares_jdk;            /* it starts with a wildcard */
    _Atomic bool has_matched;
} Pattern;

static Pattern *pattern_new(const char *text)
{
    const char *dot = strrchr(text, '.');

    if (!dot || dot == text || !dot[1])
        return NULL;
    g_autofree char *cls = g_strdelimit(g_strndup(text, (size_t)(dot - text)), ".", '/');
    Pattern *pattern = g_new0(Pattern, 1);
    pattern->text = g_strdup(text);
    pattern->cls = g_pattern_spec_new(cls);
    pattern->method = g_pattern_spec_new(dot + 1);
    pattern->spares_jdk = *text == '*' || *text == '?';
    return pattern;
}

bool patterns_add(Patterns *patterns, const char *text, GError **error)
{
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    size_t n = 0;

    patterns->items = patterns->items ? patterns->items : g_ptr_array_new();
    do {
        Pattern *pattern =
            words[n] && g_utf8_validate(words[n], -1, NULL) ? pattern_new(words[n]) : NULL;
        if (!pattern)
            return vm_option_fail(error, "expected Class.method, such as Main.main or 'Main.*'");
        g_ptr_array_add(patterns->items, pattern);
    } while (words[++n]);
    return true;
}

bool is_program_class(const VmClass *cls)
{
    const LkSymbol *location = cls->module ? cls->module->location : NULL;

    return !vm_loader_is_privileged(cls->loader) && !cls->is_hidden && !cls->skips_checks &&
           !(location && g_str_has_prefix(location->text, "jrt:"));
}

static bool matches(const Pattern *pattern, const VmMethod *method)
{
    const char *name = method->lk.owner->name->text, *slash = strrchr(name, '/');

    return (!pattern->spares_jdk || is_program_class(vm_method_owner(method))) &&
           g_pattern_spec_match_string(pattern->method, method->lk.name->text) &&
           (g_pattern_spec_match_string(pattern->cls, name) ||
            (slash && g_pattern_spec_match_string(pattern->cls, slash + 1)));
}

bool patterns_match(const Patterns *patterns, const VmMethod *method)
{
    bool found = false;

    for (uint32_t i = 0; patterns->items && i < patterns->items->len; i++) {
        Pattern *pattern = patterns->items->pdata[i];
        if (matches(pattern, method)) {
            pattern->has_matched = true;
            found = true;
        }
    }
    return found;
}

void patterns_report_unused(const Patterns *patterns, const char *option)
{
    for (uint32_t i = 0; patterns->items && i < patterns->items->len; i++) {
        const Pattern *pattern = patterns->items->pdata[i];
        if (!pattern->has_matched)
            trace_say("modvm: %s=%s: no method of that name ran any bytecode", option,
                      pattern->text);
    }
}

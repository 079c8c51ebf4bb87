/* Which members the options choose. */
#include "cfdump.h"

bool settings_show(const Settings *settings, uint16_t access)
{
    bool is_package = !(access & (CF_ACC_PUBLIC | CF_ACC_PROTECTED | CF_ACC_PRIVATE));

    return is_package ? !settings->hides_package : !(access & settings->hidden);
}

bool settings_match(Settings *settings, CfText name, CfText descriptor)
{
    if (!settings->methods)
        return true;
    g_autoptr(GString) subject = g_string_new(NULL);
    text_add_escaped(subject, name, ESCAPE_TERMINAL);
    if (settings->matches_descriptor)
        text_add_escaped(subject, descriptor, ESCAPE_TERMINAL);
    bool matches = g_pattern_spec_match_string(settings->methods, subject->str);
    if (matches)
        settings->has_matched = true;
    return matches;
}

bool settings_choose(Settings *settings, const CfClass *cls, const CfMember *method)
{
    return settings_show(settings, method->access) &&
           settings_match(settings, cf_utf8_or_unknown(cls, method->name_index),
                          cf_utf8_or_unknown(cls, method->descriptor_index));
}

bool settings_choose_class(Settings *settings, const CfClass *cls)
{
    for (uint32_t i = 0; settings->methods && i < cls->method_count; i++)
        if (settings_choose(settings, cls, &cls->methods[i]))
            return true;
    return !settings->methods;
}

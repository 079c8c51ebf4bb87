/* The engine's own options. */
#include "jit.h"

enum { SMALLEST_CACHE = 64 << 10, LARGEST_CACHE = VM_ZONES_START - VM_CODE_START };

Options options = {.levels = OPTIMIZED,
                   .thresholds = {0, 200, 4000},
                   .analyzes_escapes = true,
                   .cache_size = 96 << 20};

#define PARSER(name)                                                                     \
    static gboolean name(const char *option, const char *text, G_GNUC_UNUSED void *data, \
                         GError **error)

G_GNUC_PRINTF(4, 5)
static bool refuse(const char *option, const char *text, GError **error, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *problem = g_strdup_vprintf(format, args);
    va_end(args);
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s=%s: %s", option, text,
                problem);
    return false;
}

static bool parse_number(const char *text, int32_t most, int32_t *number)
{
    gint64 value = 0;

    if (!g_ascii_string_to_signed(text, 10, 0, most, &value, NULL))
        return false;
    *number = (int32_t)value;
    return true;
}

PARSER(set_levels)
{
    return parse_number(text, OPTIMIZED, &options.levels) ||
           refuse(option, text, error, "expected 0, 1 or 2");
}

PARSER(set_thresholds)
{
    enum { MOST = 100000000 };
    g_auto(GStrv) parts = g_strsplit(text, ",", 2);

    return (g_strv_length(parts) == 2 && parse_number(parts[0], MOST, &options.thresholds[QUICK]) &&
            parse_number(parts[1], MOST, &options.thresholds[OPTIMIZED])) ||
           refuse(option, text, error, "expected two numbers up to %d, such as 200,4000", MOST);
}

PARSER(set_stress)
{
    return parse_number(text, INT32_MAX / 2, &options.stress_interval) ||
           refuse(option, text, error, "expected a number up to %d", INT32_MAX / 2);
}

PARSER(set_cache_size)
{
    size_t size = 0;

    if (!vm_parse_size(text, &size, NULL) || size < SMALLEST_CACHE || size > LARGEST_CACHE)
        return refuse(option, text, error, "expected a size from %dk to %dm", SMALLEST_CACHE >> 10,
                      LARGEST_CACHE >> 20);
    options.cache_size = size;
    return true;
}

#define AS_NAME(id, name, what) name,

PARSER(disable_steps)
{
    static const char *const names[] = {IR_STEPS(AS_NAME) NULL};
    g_auto(GStrv) wanted = g_strsplit(text, ",", 0);
    g_autofree char *choices = g_strjoinv(", ", (char **)names);

    for (char **name = wanted; *name; name++) {
        uint32_t step = 0;
        while (names[step] && !g_str_equal(names[step], *name))
            step++;
        if (!names[step])
            return refuse(option, text, error, "there is no pass \"%s\"; the choices are %s", *name,
                          choices);
        options.disabled |= 1U << step;
    }
    return true;
}

PARSER(set_pattern)
{
    GPatternSpec **pattern =
        g_str_equal(option, "--print-asm") ? &options.asm_pattern : &options.ir_pattern;

    if (!*text)
        return refuse(option, text, error, "expected a pattern such as 'com.example.Main.*'");
    g_clear_pointer(pattern, g_pattern_spec_free);
    *pattern = g_pattern_spec_new(text);
    return true;
}

PARSER(set_format)
{
    options.prints_dot = g_str_equal(text, "dot");
    return options.prints_dot || g_str_equal(text, "text") ||
           refuse(option, text, error, "expected text or dot");
}

#define VALUE(name, parser, help, value)                       \
    {                                                          \
        name, 0, 0, G_OPTION_ARG_CALLBACK, parser, help, value \
    }
#define FLAG(name, member, help)                                   \
    {                                                              \
        name, 0, 0, G_OPTION_ARG_NONE, &options.member, help, NULL \
    }

const GOptionEntry option_entries[] = {
    VALUE("jit-levels", set_levels, "0 only interprets, 1 compiles quickly, 2 also optimises", "N"),
    VALUE("jit-thresholds", set_thresholds, "the calls before level 1, and then before level 2",
          "N,M"),
    FLAG("jit-sync", is_synchronous, "compile on the thread that asks, so that runs repeat"),
    VALUE("jit-disable", disable_steps, "switch passes off", "PASS,..."),
    FLAG("jit-baseline", is_baseline, "use no instruction newer than SSE4.2"),
    FLAG("jit-check", checks_ir, "check the IR after each pass"),
    VALUE("code-cache", set_cache_size, "the limit for compiled code", "SIZE"),
    VALUE("deopt-stress", set_stress, "deoptimise at about every Nth chance", "N"),
    VALUE("print-ir", set_pattern, "show the IR of matching methods after each pass", "PATTERN"),
    VALUE("print-ir-format", set_format, "show it as text, or for Graphviz", "text|dot"),
    VALUE("print-asm", set_pattern, "show the machine code of matching methods", "PATTERN"),
    FLAG("perf-map", writes_perf_map, "name compiled code for perf, in /tmp/perf-PID.map"),
    G_OPTION_ENTRY_NULL,
};

/* What follows `prefix`; NULL when the option is another. */
static const char *value_after(const char *option, const char *prefix)
{
    return g_str_has_prefix(option, prefix) ? option + strlen(prefix) : NULL;
}

static bool apply_escape_flag(const char *option)
{
    const char *name = value_after(option, "-XX:") ? option + strlen("-XX:+") : "";
    bool is_on = value_after(option, "-XX:+");
    uint32_t steps = g_str_equal(name, "EliminateAllocations")
                         ? 1 << IR_STEP_SCALARS | 1 << IR_STEP_STACK
                     : g_str_equal(name, "EliminateLocks") ? 1 << IR_STEP_LOCKS
                                                           : 0;

    if (g_str_equal(name, "DoEscapeAnalysis"))
        options.analyzes_escapes = is_on;
    options.disabled = is_on ? options.disabled & ~steps : options.disabled | steps;
    return steps || g_str_equal(name, "DoEscapeAnalysis");
}

bool apply_hotspot_option(const char *option)
{
    const char *level = value_after(option, "-XX:TieredStopAtLevel="),
               *size = value_after(option, "-XX:ReservedCodeCacheSize=");
    bool is_mode = g_str_equal(option, "-Xint") || g_str_equal(option, "-Xmixed") ||
                   g_str_equal(option, "-Xcomp");
    int32_t number = 0;

    if (is_mode)
        options.levels = g_str_equal(option, "-Xint") ? 0 : OPTIMIZED;
    if (g_str_equal(option, "-Xcomp"))
        options.thresholds[QUICK] = options.thresholds[OPTIMIZED] = 0;
    if (g_str_equal(option, "-Xcomp") || g_str_equal(option, "-Xbatch"))
        options.is_synchronous = true;
    if (level && parse_number(level, INT32_MAX, &number))
        options.levels = !number ? 0 : number < 4 ? QUICK : OPTIMIZED;
    if (size && vm_parse_size(size, &options.cache_size, NULL))
        options.cache_size = CLAMP(options.cache_size, SMALLEST_CACHE, LARGEST_CACHE);
    return is_mode || level || size || g_str_equal(option, "-Xbatch") || apply_escape_flag(option);
}

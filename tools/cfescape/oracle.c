/* Reading the oracle's file. */
#include "oracle.h"
#include <errno.h>
#include <jvmkit/descriptor.h>
#include <stdio.h>

/* A line has at most three names of 65,535 bytes, each three times as long when escaped. */
enum { LONGEST_LINE = 1 << 20, MOST_WORDS = 2 + ORACLE_CALLERS + 1 + ORACLE_FATES };

static bool read_number(const char *word, uint64_t most, uint64_t *number)
{
    return word && g_ascii_string_to_unsigned(word, 10, 0, most, (guint64 *)number, NULL);
}

/* Each of these gives what is wrong, or NULL. */

static const char *read_method(const Oracle *oracle, char **words)
{
    uint64_t length;

    if (g_strv_length(words) != 4 || !read_number(words[3], UINT32_MAX, &length))
        return "a method needs a class, a name, a descriptor and a length";
    SeenMethod method = {g_uri_unescape_string(words[0], NULL),
                         g_uri_unescape_string(words[1], NULL),
                         g_uri_unescape_string(words[2], NULL), (uint32_t)length};
    g_array_append_val(oracle->methods, method);
    if (!method.cls || !method.name || !method.descriptor)
        return "a name is badly escaped";
    return cf_is_method_descriptor(cf_text(method.descriptor)) ? NULL
                                                               : "the descriptor is malformed";
}

static const char *read_call(const Oracle *oracle, SeenSite *site, const char *word)
{
    g_auto(GStrv) parts = g_strsplit(word, "@", 2);
    uint64_t method, bci;

    if (site->length > ORACLE_CALLERS)
        return "a site has too many callers";
    if (!read_number(parts[0], UINT32_MAX, &method) || method >= oracle->methods->len)
        return "a site names a method that has not been listed";
    if (!read_number(parts[1], UINT32_MAX, &bci) ||
        bci >= g_array_index(oracle->methods, SeenMethod, method).code_length)
        return "a site lies outside its method";
    site->calls[site->length].method = (uint32_t)method;
    site->calls[site->length++].bci = (uint32_t)bci;
    return NULL;
}

static const char *read_fate(Oracle *oracle, SeenSite *site, const char *word)
{
    g_auto(GStrv) parts = g_strsplit(word, ":", 3);
    uint64_t fate;
    Amount amount;

    if (g_strv_length(parts) != 3 || !read_number(parts[0], ORACLE_FATES - 1, &fate) ||
        site->fates[fate].objects ||
        !read_number(parts[1], INT64_MAX - oracle->total.objects, &amount.objects) ||
        !read_number(parts[2], INT64_MAX - oracle->total.bytes, &amount.bytes) || !amount.objects)
        return "a count is malformed, repeated or too large";
    site->fates[fate] = amount;
    oracle->total.objects += amount.objects;
    oracle->total.bytes += amount.bytes;
    return NULL;
}

static const char *read_site(Oracle *oracle, char **words)
{
    const char *problem = NULL;

    g_array_set_size(oracle->sites, oracle->sites->len + 1);
    SeenSite *site = &g_array_index(oracle->sites, SeenSite, oracle->sites->len - 1);
    site->type = g_uri_unescape_string(*words, NULL);
    if (!site->type)
        return "a site needs a type";
    while (!problem && *++words)
        problem =
            strchr(*words, '@') ? read_call(oracle, site, *words) : read_fate(oracle, site, *words);
    return problem || site->length ? problem : "a site needs a place";
}

static const char *read_header(char **words)
{
    uint64_t version;

    if (g_strcmp0(words[0], ORACLE_MAGIC) != 0)
        return "this is no file from --escape-oracle";
    return read_number(words[1], UINT32_MAX, &version) && version == ORACLE_VERSION
               ? NULL
               : "the file has a version that this cfescape does not read";
}

static const char *read_record(Oracle *oracle, char **words, bool *has_ended)
{
    uint64_t count;

    if (!words[0])
        return NULL;
    if (*has_ended)
        return "there is text after the end";
    if (g_str_equal(words[0], "method"))
        return read_method(oracle, words + 1);
    if (g_str_equal(words[0], "site"))
        return read_site(oracle, words + 1);
    *has_ended = g_str_equal(words[0], "end");
    if (!*has_ended)
        return "the line is of no known kind";
    return read_number(words[1], UINT32_MAX, &count) && count == oracle->sites->len
               ? NULL
               : "the end does not give the number of sites";
}

static const char *read_lines(Oracle *oracle, FILE *file, uint32_t *number)
{
    g_autofree char *line = g_malloc(LONGEST_LINE);
    const char *problem = NULL;
    bool has_ended = false;

    while (!problem && fgets(line, LONGEST_LINE, file)) {
        bool is_whole = g_str_has_suffix(line, "\n");
        g_auto(GStrv) words = g_strsplit(g_strchomp(line), " ", MOST_WORDS + 1);
        problem = ++*number == 1 ? read_header(words) : read_record(oracle, words, &has_ended);
        if (*number > 1 && !is_whole && (problem || !has_ended))
            problem = feof(file) ? "the file is cut short" : "the line is too long, or is not text";
    }
    if (ferror(file))
        return g_strerror(errno);
    return problem || has_ended ? problem : "the file is cut short; the VM writes it when it exits";
}

static void clear_method(void *data)
{
    const SeenMethod *method = data;

    g_free(method->cls);
    g_free(method->name);
    g_free(method->descriptor);
}

static void clear_site(void *site)
{
    g_free(((SeenSite *)site)->type);
}

bool oracle_read(Oracle *oracle, const char *path, GError **error)
{
    uint32_t line = 0;

    oracle->methods = g_array_new(false, true, sizeof(SeenMethod));
    oracle->sites = g_array_new(false, true, sizeof(SeenSite));
    g_array_set_clear_func(oracle->methods, clear_method);
    g_array_set_clear_func(oracle->sites, clear_site);
    FILE *file = fopen(path, "re");
    const char *problem = file ? read_lines(oracle, file, &line) : g_strerror(errno);
    if (file)
        fclose(file);
    if (problem && line)
        g_set_error(error, CF_ERROR, CF_ERROR_IO, "%s:%u: %s", path, line, problem);
    else if (problem)
        g_set_error(error, CF_ERROR, CF_ERROR_IO, "%s: %s", path, problem);
    return !problem;
}

void oracle_clear(Oracle *oracle)
{
    g_clear_pointer(&oracle->methods, g_array_unref);
    g_clear_pointer(&oracle->sites, g_array_unref);
}

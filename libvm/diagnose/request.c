#include "diagnose/request.h"

G_DEFINE_QUARK(jvmkit_attach_error, vm_attach_error)

bool vm_attach_fail(GError **error, const char *format, ...)
{
    va_list list;

    va_start(list, format);
    g_propagate_error(error, g_error_new_valist(VM_ATTACH_ERROR, VM_ATTACH_FAILED, format, list));
    va_end(list);
    return false;
}

/* Gives the number of finished strings. */
static size_t split(const char *bytes, size_t size, const char *strings[VM_REQUEST_STRINGS])
{
    const char *end = bytes + MIN(size, VM_LONGEST_REQUEST), *terminator;
    size_t count = 0;

    while (count < VM_REQUEST_STRINGS && (terminator = memchr(bytes, 0, (size_t)(end - bytes)))) {
        strings[count++] = bytes;
        bytes = terminator + 1;
    }
    return count;
}

bool vm_request_is_whole(const char *bytes, size_t size)
{
    const char *strings[VM_REQUEST_STRINGS];
    size_t count = split(bytes, size, strings);

    return count == VM_REQUEST_STRINGS || size >= VM_LONGEST_REQUEST ||
           (count && !g_str_equal(strings[0], "1"));
}

/* Leaves out an option without a value. */
static void add_option(GStrvBuilder *words, const char *name, const char *value)
{
    g_autofree char *word = g_strconcat(name, "=", value, NULL);

    if (*value)
        g_strv_builder_add(words, word);
}

static GStrv translate(const char *operation, const char *const *arguments, GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    if (g_str_equal(operation, "threaddump")) {
        g_strv_builder_add_many(words, "Thread.print", strchr(arguments[0], 'l') ? "-l" : NULL,
                                NULL);
    } else if (g_str_equal(operation, "dumpheap")) {
        g_strv_builder_add(words, "GC.heap_dump");
        add_option(words, "-all", g_str_equal(arguments[1], "-all") ? "true" : "");
        add_option(words, "-gz", arguments[2]);
        g_strv_builder_add_many(words, "--", arguments[0], NULL);
    } else if (g_str_equal(operation, "inspectheap")) {
        g_strv_builder_add(words, "GC.class_histogram");
        add_option(words, "-all", g_str_equal(arguments[0], "-all") ? "true" : "");
        add_option(words, "-file", arguments[1]);
    } else if (g_str_equal(operation, "properties")) {
        g_strv_builder_add(words, "VM.system_properties");
    } else if (g_str_equal(operation, "printflag")) {
        g_strv_builder_add_many(words, "VM.flags", "--", arguments[0], NULL);
    } else if (g_str_equal(operation, "setflag")) {
        g_strv_builder_add_many(words, "VM.set_flag", "--", arguments[0], arguments[1], NULL);
    } else {
        vm_attach_fail(error, "this VM has no attach operation \"%s\"", operation);
        return NULL;
    }
    return g_strv_builder_end(words);
}

GStrv vm_parse_request(const char *bytes, size_t size, bool *is_query, GError **error)
{
    const char *strings[VM_REQUEST_STRINGS];
    size_t count = split(bytes, size, strings);
    g_autoptr(GError) cause = NULL;
    GStrv words = NULL;

    if (count && !g_str_equal(strings[0], "1")) {
        g_set_error_literal(error, VM_ATTACH_ERROR, VM_ATTACH_BAD_VERSION,
                            "this VM speaks version 1 of the attach protocol");
        return NULL;
    }
    if (count < VM_REQUEST_STRINGS) {
        vm_attach_fail(error, "the request is cut short, or longer than %d bytes",
                       VM_LONGEST_REQUEST);
        return NULL;
    }
    *is_query = g_str_equal(strings[1], "vmdiag");
    if (!*is_query && !g_str_equal(strings[1], "jcmd"))
        return translate(strings[1], strings + 2, error);
    if (!g_shell_parse_argv(strings[2], NULL, &words, &cause))
        vm_attach_fail(error, "the command is empty, or has an unmatched quote");
    return words;
}

static bool check_value(const VmParameter *parameter, const char *value, GError **error)
{
    if (parameter->kind == VM_SWITCH_VALUE)
        return g_str_equal(value, "true") || g_str_equal(value, "false") ||
               vm_attach_fail(error, "%s takes true or false, not \"%s\"", parameter->name, value);
    return parameter->kind == VM_TEXT_VALUE ||
           g_ascii_string_to_signed(value, 10, parameter->least, parameter->most, NULL, NULL) ||
           vm_attach_fail(error, "%s takes a number from %ld to %ld, not \"%s\"", parameter->name,
                          parameter->least, parameter->most, value);
}

/* The value that `word` gives `parameter` by name, or NULL. */
static const char *named_value(const VmParameter *parameter, const char *word)
{
    if (!g_str_has_prefix(word, parameter->name))
        return NULL;
    word += strlen(parameter->name);
    if (!*word && *parameter->name == '-')
        return parameter->kind == VM_SWITCH_VALUE ? "true" : "";
    return *word == '=' ? word + 1 : NULL;
}

static bool bind_word(GHashTable *values, const VmParameter *parameters, const char *word,
                      bool is_plain, GError **error)
{
    for (const VmParameter *parameter = parameters; parameter->name; parameter++) {
        const char *value = is_plain ? NULL : named_value(parameter, word);
        if (!value && *parameter->name != '-' && (is_plain || *word != '-') &&
            !g_hash_table_contains(values, parameter->name))
            value = word;
        if (value) {
            g_hash_table_insert(values, (char *)parameter->name, g_strdup(value));
            return check_value(parameter, value, error);
        }
    }
    return vm_attach_fail(error, "unknown argument \"%s\"", word);
}

GHashTable *vm_bind_arguments(const VmParameter *parameters, char *const *words, GError **error)
{
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);

    for (bool is_plain = false; *words; words++) {
        if (!is_plain && g_str_equal(*words, "--"))
            is_plain = true;
        else if (!bind_word(values, parameters, *words, is_plain, error))
            return NULL;
    }
    for (const VmParameter *parameter = parameters; parameter->name; parameter++) {
        if (g_hash_table_contains(values, parameter->name))
            continue;
        if (!parameter->fallback) {
            vm_attach_fail(error, "the argument %s is missing", parameter->name);
            return NULL;
        }
        g_hash_table_insert(values, (char *)parameter->name, g_strdup(parameter->fallback));
    }
    return g_steal_pointer(&values);
}

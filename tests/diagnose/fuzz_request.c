/* libFuzzer's target: one input is a request of the attach protocol. */
#include "fuzz_request.h"
#include "diagnose/request.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const VmParameter parameters[] = {
    {"-all", VM_SWITCH_VALUE, "false", "", 0, 0},
    {"-gz", VM_NUMBER_VALUE, "1", "", 1, 9},
    {"filename", VM_TEXT_VALUE, NULL, "", 0, 0},
    {"other", VM_TEXT_VALUE, "", "", 0, 0},
    {NULL, 0, NULL, NULL, 0, 0},
};

Outcome check_request(const void *request, size_t size)
{
    /* An exact copy, so that the sanitizer sees a read past the end. */
    g_autofree char *bytes = memcpy(g_malloc(size ?: 1), request, size);
    g_autoptr(GError) error = NULL;
    bool is_query = false;
    g_auto(GStrv) words = vm_parse_request(bytes, size, &is_query, &error);

    g_assert(!words != !error);
    if (!words)
        return MALFORMED;
    g_assert(words[0] && vm_request_is_whole(bytes, size));
    g_autoptr(GHashTable) values = vm_bind_arguments(parameters, words + 1, &error);
    g_assert(!values != !error);
    if (!values)
        return UNBOUND;
    const char *all = g_hash_table_lookup(values, "-all");
    g_assert(g_hash_table_size(values) == G_N_ELEMENTS(parameters) - 1);
    g_assert(g_str_equal(all, "true") || g_str_equal(all, "false"));
    int64_t level = g_ascii_strtoll(g_hash_table_lookup(values, "-gz"), NULL, 10);
    g_assert(level >= 1 && level <= 9);
    return BOUND;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_request(data, size);
    return 0;
}

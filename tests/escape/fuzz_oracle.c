/* libFuzzer's target: one input is read as the oracle's file. */
#include "cfescape/oracle.h"
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* What scoring relies on. */
static void check(const Oracle *oracle)
{
    for (guint i = 0; i < oracle->sites->len; i++) {
        const SeenSite *site = &g_array_index(oracle->sites, SeenSite, i);
        g_assert_true(site->length >= 1 && site->length <= ORACLE_CALLERS + 1);
        g_free(type_words(site->type));
        for (uint32_t j = 0; j < site->length; j++) {
            g_assert_true(site->calls[j].method < oracle->methods->len);
            const SeenMethod *method =
                &g_array_index(oracle->methods, SeenMethod, site->calls[j].method);
            g_free(method_words(method->cls, method->name, method->descriptor));
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("oracle", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(GError) error = NULL;
    g_auto(Oracle) oracle = {0};

    g_assert_true(write(file, data, size) == (ssize_t)size);
    if (oracle_read(&oracle, path, &error))
        check(&oracle);
    else
        g_assert_nonnull(error);
    close(file);
    return 0;
}

/* Arrays with a row for each object or reference. g_free frees them. */
#pragma once
#include <glib.h>
#include <stdint.h>
#include <sys/mman.h>

/* Asks for huge pages, since page faults would take more time than the analysis. */
static inline void *table_advise(void *table, size_t size)
{
    enum { PAGE = 4096, WORTHWHILE = 4 << 20 };
    size_t before = (uintptr_t)table % PAGE;

    if (size >= WORTHWHILE)
        madvise((char *)table - before, before + size, MADV_HUGEPAGE);
    return table;
}

/* Zeroed. */
#define table_new(type, count) ((type *)table_advise(g_new0(type, count), sizeof(type) * (count)))

#define table_resize(table, count) \
    ((table) = table_advise(g_realloc_n(table, count, sizeof *(table)), sizeof *(table) * (count)))

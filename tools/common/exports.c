#include "exports.h"
#include <jvmkit/reader.h>

#define CLASS_PATH_TARGET "ALL-UNNAMED"

struct Exports {
    ClassPath *path;
    LkSymbols *symbols;
    GHashTable *modules; /* the symbols of those that have been read */
    GHashTable *public;  /* the symbols of packages that all may use */
    GHashTable *grants;  /* "PACKAGE=MODULE" for each qualified export */
};

Exports *exports_new(ClassPath *path, LkSymbols *symbols)
{
    Exports exports = {path, symbols, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};

    return g_memdup2(&exports, sizeof exports);
}

void exports_free(Exports *exports)
{
    g_hash_table_unref(exports->modules);
    g_hash_table_unref(exports->public);
    g_hash_table_unref(exports->grants);
    g_free(exports);
}

static char *grant_of(const char *package, CfText user)
{
    return g_strdup_printf("%s=%.*s", package, CF_TEXT_ARGS(user));
}

bool exports_add(Exports *exports, const char *request)
{
    g_auto(GStrv) parts = g_strsplit_set(request, "/=", 3);
    guint count = g_strv_length(parts);

    if (count < 2 || !*parts[1] || (count == 3 && !g_str_equal(parts[2], CLASS_PATH_TARGET)) ||
        !class_path_module(exports->path, parts[0]))
        return false;
    g_hash_table_add(exports->grants,
                     grant_of(g_strdelimit(parts[1], ".", '/'), cf_text(CLASS_PATH_TARGET)));
    return true;
}

/* The `exports` or `opens` table of a Module attribute (JVMS 4.7.25). To a VM both export. */
static void read_table(Exports *exports, const CfClass *file, CfReader *reader)
{
    for (uint16_t rows = cf_read_u2(reader); rows > 0; rows--) {
        const LkSymbol *package = lk_intern(exports->symbols, cf_name(file, cf_read_u2(reader)));

        cf_read_u2(reader); /* flags */
        uint16_t targets = cf_read_u2(reader);
        if (!targets)
            g_hash_table_add(exports->public, (void *)package);
        for (; targets > 0; targets--)
            g_hash_table_add(exports->grants,
                             grant_of(package->text, cf_name(file, cf_read_u2(reader))));
    }
}

static void read_module(Exports *exports, const char *module)
{
    enum { ROW_SIZE = 6 }; /* of the attribute's head, and of each `requires` */
    const CfClass *file = class_path_module(exports->path, module);
    const CfAttribute *attribute =
        file ? cf_attribute_find(file->attributes, CF_ATTR_MODULE) : NULL;

    if (!attribute)
        return;
    CfReader reader = cf_attribute_reader(attribute);
    cf_read_bytes(&reader, ROW_SIZE);
    cf_read_bytes(&reader, (size_t)cf_read_u2(&reader) * ROW_SIZE);
    read_table(exports, file, &reader);
    read_table(exports, file, &reader);
}

bool exports_allow(Exports *exports, const char *module, const LkSymbol *package, const char *user)
{
    if (g_hash_table_contains(exports->public, package))
        return true;
    if (g_hash_table_add(exports->modules, (void *)lk_intern(exports->symbols, cf_text(module))))
        read_module(exports, module);
    g_autofree char *grant = grant_of(package->text, cf_text(user ? user : CLASS_PATH_TARGET));
    return g_hash_table_contains(exports->public, package) ||
           g_hash_table_contains(exports->grants, grant);
}

/* The program's source files, which are looked for beside its classes and in the working folder. */
#include "runtime/options.h"
#include "trace/trace.h"
#include <sys/stat.h>

enum { LARGEST_SOURCE = 16 << 20 };

/* From "package/File.java" to a GPtrArray of lines, which is empty when there is no such file. */
static GHashTable *sources;

CfText source_name(const VmClass *cls)
{
    const CfClass *file = cls->lk.file;
    const CfAttribute *name = cf_attribute_find(file->attributes, CF_ATTR_SOURCE_FILE);

    return name ? cf_utf8(file, cf_u2(name->data)) : (CfText){NULL, 0};
}

static bool read_lines(const char *folder, const char *name, GPtrArray *lines)
{
    g_autofree char *path = g_build_filename(*folder ? folder : ".", name, NULL), *text = NULL;
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > LARGEST_SOURCE ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return false;
    /* JLS 3.4: a line ends in LF, CR, or both. */
    for (char *at = text; *at;) {
        size_t length = strcspn(at, "\r\n");
        g_ptr_array_add(lines, g_strstrip(g_strdelimit(g_strndup(at, length), "\t", ' ')));
        at += length;
        at += *at == '\r';
        at += *at == '\n';
    }
    return true;
}

static GPtrArray *find_lines(const char *path, const char *name)
{
    const char *class_path = vm_property("java.class.path");
    g_auto(GStrv) folders = g_strsplit(class_path ? class_path : "", ":", -1);
    GPtrArray *lines = g_ptr_array_new();

    for (char **folder = folders; *folder; folder++)
        if (read_lines(*folder, path, lines))
            return lines;
    if (!read_lines(".", path, lines))
        read_lines(".", name, lines);
    return lines;
}

const char *source_line(const VmClass *cls, int32_t line)
{
    CfText file = source_name(cls);

    /* The attribute is a plain name (JVMS 4.7.10), and must not lead to other folders. */
    if (!file.bytes || memchr(file.bytes, '/', file.length) || !is_program_class(cls))
        return NULL;
    g_autofree char *name = g_strndup(file.bytes, file.length);
    g_autofree char *path = g_build_filename(cls->lk.package->text, name, NULL);
    sources = sources ? sources : g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *lines = g_hash_table_lookup(sources, path);
    if (!lines) {
        lines = find_lines(path, name);
        g_hash_table_insert(sources, g_steal_pointer(&path), lines);
    }
    return line >= 1 && (uint32_t)line <= lines->len ? lines->pdata[line - 1] : NULL;
}

/* The commands `dump` and `jad`. */
#include "vmdiag.h"
#include <errno.h>
#include <glib/gstdio.h>

enum { MOST_DECOMPILED = 16 };

static GPtrArray *fetch(Session *session)
{
    g_autoptr(GString) query = g_string_new("bytes");

    query_add_patterns(query, session);
    return ask(session, query);
}

/* In UTF-8. The caller frees it. */
static char *name_of(const Value *cls)
{
    GString *name = g_string_new(NULL);

    text_add_escaped(name, cf_text(record_text_or(cls, "class", "?")), ESCAPE_NOTHING);
    return g_string_free(name, false);
}

static bool save(Session *session, const Value *cls, const char *path)
{
    const Value *bytes = record_member(cls, "bytes", VALUE_TEXT);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) error = NULL;

    if (!bytes)
        return tool_report(&session->tool, STATUS_ERROR, "the VM sent no bytes for %s", path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return tool_report(&session->tool, STATUS_ERROR, "cannot create %s: %s", folder,
                           g_strerror(errno));
    return g_file_set_contents_full(
               path, bytes->text->str, (gssize)bytes->text->len,
               G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, &error) ||
           tool_report(&session->tool, STATUS_ERROR, "%s", error->message);
}

/* Prints the class's record, with `text` in the place of its bytes. */
static bool print_json_with(Session *session, Value *cls, const char *key, const char *text)
{
    record_remove(cls, "bytes");
    record_put_text(cls, key, text);
    return print_json(session, cls);
}

/* No dot survives, so the path stays inside the folder. The slash is a hidden class's. */
static char *dump_path(const Session *session, const Value *cls)
{
    g_autofree char *name = name_of(cls);
    g_autofree char *path = g_strjoin(".", record_text_or(cls, "loader", ""), name, NULL);

    g_strdelimit(g_strdelimit(path, "/", '+'), ".", '/');
    return g_strconcat(session->options.output ?: "classes", "/", path, ".class", NULL);
}

void run_dump(Session *session)
{
    g_autoptr(GPtrArray) classes = fetch(session);

    for (guint i = 0; classes && i < classes->len; i++) {
        g_autofree char *path = dump_path(session, classes->pdata[i]);
        if (save(session, classes->pdata[i], path) &&
            !print_json_with(session, classes->pdata[i], "file", path))
            print_line(session, "%s", path);
    }
}

/* Procyon finds nested classes beside the outer one, by their simple names. Its script lets the
 * shell split and expand its arguments. */
static char *scratch_name(const Value *cls)
{
    g_autofree char *name = name_of(cls);
    char *simple = strrchr(name, '.') ? strrchr(name, '.') + 1 : name;

    for (char *c = simple; *c; c++)
        if (!(*c & 0x80) && !g_ascii_isalnum(*c) && *c != '$')
            *c = '_';
    return g_strconcat("./", simple, ".class", NULL);
}

static bool save_in(Session *session, const char *folder, const Value *cls)
{
    g_autofree char *name = scratch_name(cls);
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return save(session, cls, path);
}

/* The pattern has the class itself among its matches, so it never fails for lack of one. */
static bool save_family(Session *session, const char *folder, const Value *cls)
{
    g_autoptr(GString) query = g_string_new("bytes");
    g_autofree char *name = name_of(cls);
    g_autofree char *prefix = g_strconcat(record_text_or(cls, "class", ""), "$", NULL);

    query_add(query, "-loader=%s", record_text_or(cls, "loader", ""));
    query_add(query, "pattern=%s*", name);
    g_autoptr(GPtrArray) family = ask(session, query);
    for (guint i = 0; family && i < family->len; i++)
        if (g_str_has_prefix(record_text_or(family->pdata[i], "class", ""), prefix) &&
            !save_in(session, folder, family->pdata[i]))
            return false;
    return family && save_in(session, folder, cls);
}

static char *run_procyon(Session *session, const char *folder, const Value *cls)
{
    g_autofree char *file = scratch_name(cls), *source = NULL, *complaint = NULL;
    /* Without a CLASSPATH, its script would look for its own code among the VM's classes. */
    g_auto(GStrv) variables = g_environ_setenv(g_get_environ(), "CLASSPATH", "/dev/null", true);
    char *words[] = {"procyon", "--suppress-banner", file, NULL};
    g_autoptr(GError) error = NULL;
    int status = 0;

    variables = g_environ_setenv(variables, "LC_ALL", "C.UTF-8", true);
    if (!g_spawn_sync(folder, words, variables, G_SPAWN_SEARCH_PATH, NULL, NULL, &source,
                      &complaint, &status, &error))
        tool_report(&session->tool, STATUS_ERROR,
                    "jad needs procyon, of Debian's procyon-decompiler: %s", error->message);
    else if (status != 0 || !*g_strstrip(source) || g_str_has_prefix(source, "!!! ERROR"))
        tool_report(&session->tool, STATUS_ERROR, "procyon cannot decompile %s: %s%s",
                    record_text_or(cls, "class", "?"), source, g_strstrip(complaint));
    else
        return g_steal_pointer(&source);
    return NULL;
}

static void remove_scratch(const char *folder)
{
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);

    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_unlink(path);
    }
    g_rmdir(folder);
}

static void decompile(Session *session, Value *cls)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("vmdiag-XXXXXX", &error);

    if (!folder) {
        tool_report(&session->tool, STATUS_ERROR, "%s", error->message);
        return;
    }
    g_autofree char *source =
        save_family(session, folder, cls) ? run_procyon(session, folder, cls) : NULL;
    remove_scratch(folder);
    if (!source || print_json_with(session, cls, "source", source))
        return;
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    print_line(session, "// %s, of the loader %s", record_text_or(cls, "class", "?"),
               record_text_or(cls, "loader", "?"));
    for (char **line = lines; *line; line++)
        print_line(session, "%s", *line);
}

void run_jad(Session *session)
{
    g_autoptr(GPtrArray) classes = fetch(session);

    if (classes && classes->len > MOST_DECOMPILED) {
        tool_report(&session->tool, STATUS_ERROR, "%u classes match, and the limit is %d",
                    classes->len, MOST_DECOMPILED);
        return;
    }
    for (guint i = 0; classes && i < classes->len && flush_output(session); i++)
        decompile(session, classes->pdata[i]);
}

/* The command `heapdump`. */
#include "common/progress.h"
#include "vmdiag.h"

void run_heapdump(Session *session)
{
    g_autofree char *usual = g_strdup_printf("java_pid%d.hprof", session->pid);
    g_autofree char *path = g_canonicalize_filename(session->words[0] ?: usual, NULL);
    g_autoptr(GString) query = g_string_new("heapdump");

    query_add_switch(query, "-all", session->options.all);
    query_add_switch(query, "-overwrite", session->options.overwrite);
    query_add_switch(query, "-gz=1", g_str_has_suffix(path, ".gz"));
    query_add(query, "filename=%s", path);
    FileWatch *watch = progress_watch("dumping", path);
    g_autoptr(GPtrArray) records = ask(session, query);
    progress_unwatch(watch);
    if (!records || !records->len)
        return;
    const Value *dump = records->pdata[0];
    if (!print_json(session, dump))
        print_line(session, "%s: %s in %s", path, size_figure(record_int(dump, "bytes")).text,
                   time_figure(record_int(dump, "nanos")).text);
    if (record_int(dump, "cut_arrays"))
        tool_report(&session->tool, STATUS_FINDING,
                    "arrays cut to the 4 GiB that a record holds: %ld",
                    record_int(dump, "cut_arrays"));
}

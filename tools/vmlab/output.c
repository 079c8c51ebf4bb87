#include "output.h"
#include "pauses.h"

enum { LONGEST_COMPLAINT = 200 };

static bool read_time(const GRegex *timing, const char *line, size_t length, double *nanos)
{
    g_autoptr(GMatchInfo) match = NULL;

    if (!timing || !g_regex_match_full(timing, line, (gssize)length, 0, 0, &match, NULL))
        return false;
    g_autofree char *number = g_match_info_fetch(match, 1) ?: g_strdup("");
    char *end;
    double time = g_ascii_strtod(number, &end) * NANOS_PER_MILLI;
    *nanos = *number && !*end && time >= 0 && time < 0x1p62 ? time : NAN;
    return true;
}

Output output_read(const Program *program, FILE *file)
{
    g_auto(Lines) lines = {.file = file};
    GChecksum *digest = digest_new();
    double nanos = NAN;

    while (lines_next(&lines)) {
        size_t length = lines.length - (lines.text[lines.length - 1] == '\n');

        length -= length && lines.text[length - 1] == '\r';
        if (read_time(program->timing, lines.text, length, &nanos) ||
            (program->ignored &&
             g_regex_match_full(program->ignored, lines.text, (gssize)length, 0, 0, NULL, NULL)))
            continue;
        g_checksum_update(digest, (const guchar *)lines.text, (gssize)length);
        g_checksum_update(digest, (const guchar *)"\n", 1);
    }
    return (Output){digest_end(digest), nanos};
}

void complaints_read(Complaints *complaints, FILE *file)
{
    g_auto(Lines) lines = {.file = file};
    bool has_error = complaints->summary;

    while (lines_next(&lines)) {
        const char *line = lines_stripped(&lines);
        bool is_memory =
            strstr(line, "java.lang.OutOfMemoryError") || strstr(line, "Too small maximum heap");
        bool is_error = strstr(line, "Exception") || strstr(line, "Error") || strstr(line, "error");

        if (*line && (!complaints->summary || (is_error && !has_error) ||
                      (is_memory && !complaints->ran_out_of_memory)))
            complaints->summary = words("%.*s", LONGEST_COMPLAINT, line);
        has_error |= is_error;
        complaints->ran_out_of_memory |= is_memory;
        complaints->lost_thread_to_memory |= is_memory && strstr(line, "in thread \"");
    }
}

void pauses_add_collection(GArray *pauses, const cJSON *event)
{
    pauses_add(pauses, member_number(event, "time_ns"),
               (double)MAX(member_int(event, "pause_ns"), 0),
               cJSON_IsTrue(member(event, "extends_pause")));
}

static void read_event(GArray *pauses, const char *line)
{
    g_autoptr(cJSON) event = cJSON_Parse(line);

    if (g_str_equal(member_text(event, "event"), "collection"))
        pauses_add_collection(pauses, event);
}

/* "[81234567ns] GC(3) Pause Young (Allocation Failure) 17M->1M(61M) 1.234ms" */
static void read_hotspot_line(GArray *pauses, const char *line)
{
    if (*line == '[' && strstr(line, ") Pause ") && g_str_has_suffix(line, "ms"))
        pauses_add(pauses, g_ascii_strtod(line + 1, NULL),
                   round(g_ascii_strtod(strrchr(line, ' '), NULL) * NANOS_PER_MILLI), false);
}

GArray *pauses_read(VmKind kind, FILE *file)
{
    g_auto(Lines) lines = {.file = file};
    GArray *pauses = points_new();

    while (lines_next(&lines))
        (kind == VM_MODVM ? read_event : read_hotspot_line)(pauses, lines_stripped(&lines));
    return pauses;
}

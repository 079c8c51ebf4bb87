#include "results.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const phase_names[] = {"measure", "warmup", "search", "min-heap", NULL};
const char *const outcome_names[] = {"ok",    "crash",        "timeout", "out-of-memory",
                                     "error", "wrong-output", NULL};

static const struct {
    const char *object, *key;
} metric_members[] = {
    [METRIC_TIME] = {NULL, "time_ns"},
    [METRIC_WALL] = {NULL, "wall_ns"},
    [METRIC_CPU] = {NULL, "cpu_ns"},
    [METRIC_PEAK] = {NULL, "peak_rss"},
    [METRIC_PAUSED] = {"pauses", "total_ns"},
    [METRIC_PAUSES] = {"pauses", "count"},
    [METRIC_ALLOCATED] = {"stats", "allocated"},
    [METRIC_REMOVED] = {"stats", "bytes_removed"},
    [METRIC_ON_STACK] = {"stats", "bytes_on_stack"},
    [METRIC_LOCKS_REMOVED] = {"stats", "locks_removed"},
};

const char *describe_failures(const uint32_t *counts)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (Outcome outcome = OUTCOME_OK + 1; outcome < OUTCOME_COUNT; outcome++)
        if (counts[outcome])
            list_add(text, ", ", words("%u %s", counts[outcome], outcome_names[outcome]));
    return intern(text->str);
}

static void result_free(void *data)
{
    Result *result = data;

    g_clear_pointer(&result->histogram, g_array_unref);
    g_clear_pointer(&result->utilisation, g_array_unref);
    g_free(result);
}

Results results_new(void)
{
    return (Results){g_ptr_array_new_with_free_func(result_free),
                     .seen = g_hash_table_new(NULL, NULL)};
}

void results_clear(Results *results)
{
    g_ptr_array_unref(results->list);
    g_hash_table_unref(results->seen);
    if (results->descriptor > 0)
        close(results->descriptor);
}

static int index_of(const char *const *names, const char *name)
{
    int index = 0;

    while (names[index] && !g_str_equal(names[index], name))
        index++;
    return index;
}

static GArray *read_points(const cJSON *list)
{
    GArray *points =
        g_array_sized_new(FALSE, FALSE, sizeof(Point), (guint)cJSON_GetArraySize(list));

    for (const cJSON *pair = list ? list->child : NULL; pair; pair = pair->next) {
        double x = cJSON_GetNumberValue(cJSON_GetArrayItem(pair, 0));
        double y = cJSON_GetNumberValue(cJSON_GetArrayItem(pair, 1));

        if (x >= 0 && y >= 0 && x + y < 0x1p62)
            points_add(points, x, y);
    }
    return points;
}

static Subject read_subject(const cJSON *object, const char *description)
{
    return (Subject){member_name(object, "name"), member_name(object, "id"), description,
                     member_int(object, "order")};
}

static Subject read_machine(const cJSON *machine)
{
    return read_subject(machine,
                        words("%s, %" PRId64 " processors, %.0f GiB; %s",
                              member_text(machine, "processor"), member_int(machine, "processors"),
                              (double)member_int(machine, "memory") / (1024 * MIB),
                              member_text(machine, "system")));
}

static Subject read_configuration(const cJSON *object)
{
    const char *build = member_text(object, "build"),
               *environment = member_text(object, "environment");

    return read_subject(object,
                        words("%s%s%s\n%s%s%s", environment, *environment ? " " : "",
                              member_text(object, "command"), member_text(object, "version"),
                              *build ? "; files " : "", build));
}

static Result *read_result(const cJSON *object, bool is_light)
{
    const cJSON *program = member(object, "program"), *pauses = member(object, "pauses");
    Result result = {
        .id = member_name(object, "id"),
        .job = member_name(object, "job"),
        .phase = index_of(phase_names, member_text(object, "phase")),
        .machine = read_machine(member(object, "machine")),
        .program = read_subject(program, member_name(program, "args")),
        .configuration = read_configuration(member(object, "configuration")),
        .is_baseline = cJSON_IsTrue(member(member(object, "configuration"), "baseline")),
        .heap_label = member_name(object, "heap"),
        .heap = member_int(object, "heap_bytes"),
        .outcome = index_of(outcome_names, member_text(object, "outcome")),
        .detail = member_name(object, "detail"),
        .output = member_name(object, "output"),
        .histogram = is_light ? NULL : read_points(member(pauses, "histogram")),
        .utilisation = is_light ? NULL : read_points(member(pauses, "mmu")),
    };

    for (Metric i = 0; i < METRIC_COUNT; i++)
        result.metrics[i] = member_number(
            metric_members[i].object ? member(object, metric_members[i].object) : object,
            metric_members[i].key);
    return g_memdup2(&result, sizeof result);
}

/* The member that `result` should have had, or NULL. */
static const char *lacking_member(const Result *result)
{
    bool needs_time = result->outcome == OUTCOME_OK && result->phase != PHASE_MIN_HEAP;

    return result->phase == PHASE_COUNT                         ? "phase"
           : result->outcome == OUTCOME_COUNT                   ? "outcome"
           : !*result->machine.id                               ? "machine"
           : !*result->program.id                               ? "program"
           : !*result->configuration.id                         ? "configuration"
           : needs_time && !(result->metrics[METRIC_TIME] >= 0) ? "time_ns"
                                                                : NULL;
}

static bool read_line(Results *results, const Lines *lines, GError **error)
{
    if (!lines_expect(lines, RESULTS_FORMAT, RESULTS_VERSION, error))
        return false;
    const char *id = member_name(lines->object, "id");
    if (!g_hash_table_add(results->seen, (void *)id))
        return true;
    Result *result = read_result(lines->object, results->is_light);
    const char *lacking = *id ? lacking_member(result) : "id";
    g_ptr_array_add(results->list, result);
    return !lacking || fail(error, "%s:%zu: the result has no valid \"%s\"", lines->path,
                            lines->number, lacking);
}

bool results_read_lines(Results *results, Lines *lines, Tool *tool, GError **error)
{
    while (read_line(results, lines, error) && lines_next_object(lines, tool, error)) {
    }
    return !*error;
}

bool results_resume(Results *results, const char *path, Tool *tool, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "re");
    g_auto(Lines) lines = {file, .path = path};

    results->path = path;
    if (!file)
        return errno == ENOENT || fail_with_errno(error, "read", path);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, "%s is not a regular file, so it cannot keep results", path);
    /* The line that another writer has half written is not torn. */
    flock(fileno(file), LOCK_SH);
    return lines_next_object(&lines, tool, error) ? results_read_lines(results, &lines, tool, error)
                                                  : !*error;
}

bool results_open_for_adding(Results *results, GError **error)
{
    results->descriptor = open(results->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    return results->descriptor >= 0 || fail_with_errno(error, "write", results->path);
}

static bool ends_in_torn_line(int descriptor)
{
    struct stat file;
    char last;

    return fstat(descriptor, &file) == 0 && file.st_size &&
           pread(descriptor, &last, 1, file.st_size - 1) == 1 && last != '\n';
}

/* The caller holds the lock. */
static bool append(int descriptor, const char *line)
{
    g_autofree char *text =
        g_strconcat(ends_in_torn_line(descriptor) ? "\n" : "", line, "\n", NULL);

    for (const char *rest = text; *rest;) {
        ssize_t count = write(descriptor, rest, strlen(rest));

        if (count < 0)
            return false;
        rest += count;
    }
    return fdatasync(descriptor) == 0;
}

const Result *results_add(Results *results, const char *line, GError **error)
{
    bool is_kept =
        (flock(results->descriptor, LOCK_EX) == 0 && append(results->descriptor, line)) ||
        fail_with_errno(error, "write", results->path);

    flock(results->descriptor, LOCK_UN);
    if (!is_kept)
        return NULL;
    g_autoptr(cJSON) object = cJSON_Parse(line);
    Result *result = read_result(object, results->is_light);
    g_ptr_array_add(results->list, result);
    return result;
}

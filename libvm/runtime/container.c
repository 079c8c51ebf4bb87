#include "runtime/container.h"
#include "runtime/options.h"
#include <sched.h>
#include <unistd.h>

#define UNLIMITED UINT64_MAX

/* The limit that one group's folder sets. */
typedef uint64_t (*LimitReader)(const char *folder);

/* None if the file cannot be read. */
static GStrv read_split(const char *folder, const char *name, const char *separators)
{
    g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;

    return g_strsplit_set(g_file_get_contents(path, &text, NULL, NULL) ? text : "", separators, -1);
}

/* "max", -1 and a missing file all mean no limit. */
static uint64_t read_number(const char *folder, const char *name, guint index)
{
    g_auto(GStrv) words = read_split(folder, name, " \n");
    guint64 number = UNLIMITED;

    if (index < g_strv_length(words))
        g_ascii_string_to_unsigned(words[index], 10, 1, INT64_MAX, &number, NULL);
    return number;
}

static uint64_t memory_limit(const char *folder)
{
    uint64_t v1 = read_number(folder, "memory.limit_in_bytes", 0);

    return v1 != UNLIMITED ? v1 : read_number(folder, "memory.max", 0);
}

static uint64_t in_processors(uint64_t quota, uint64_t period)
{
    return quota == UNLIMITED || period == UNLIMITED ? UNLIMITED : (quota + period - 1) / period;
}

static uint64_t processor_limit(const char *folder)
{
    uint64_t v1 = read_number(folder, "cpu.cfs_quota_us", 0);

    if (v1 != UNLIMITED)
        return in_processors(v1, read_number(folder, "cpu.cfs_period_us", 0));
    return in_processors(read_number(folder, "cpu.max", 0), read_number(folder, "cpu.max", 1));
}

static bool lists(const char *list, const char *item)
{
    g_auto(GStrv) items = g_strsplit(list, ",", -1);

    return g_strv_contains((const char *const *)items, item);
}

/* From lines of ID:CONTROLLERS:GROUP. `controller` NULL asks for the hierarchy of v2. */
static char *own_group(const char *controller)
{
    g_auto(GStrv) lines = read_split("/proc/self", "cgroup", "\n");

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, ":", 3);
        if (g_strv_length(parts) == 3 && (controller ? lists(parts[1], controller) : !*parts[1]))
            return g_strdup(parts[2]);
    }
    return NULL;
}

/* A group is bound by its ancestors too. The mount shows the hierarchy from `root` down. */
static uint64_t least_above(const char *group, const char *root, const char *mount,
                            LimitReader read_limit)
{
    size_t length = g_str_equal(root, "/") ? 0 : strlen(root);
    bool is_inside = strncmp(group, root, length) == 0 && group[length] == '/';
    g_autofree char *folder = g_strconcat(mount, is_inside ? group + length : "", NULL);
    uint64_t least = UNLIMITED;

    for (char *end = strchr(folder, '\0'); end && end >= folder + strlen(mount);
         end = strrchr(folder, '/')) {
        *end = '\0';
        uint64_t limit = read_limit(folder);
        least = MIN(least, limit);
    }
    return least;
}

/* A line of mountinfo is: ID PARENT DEVICE ROOT MOUNT ... - TYPE SOURCE OPTIONS. */
static uint64_t limit_in_mount(const char *line, const char *controller, LimitReader read_limit)
{
    const char *tail = strstr(line, " - cgroup");

    if (!tail)
        return UNLIMITED;
    g_auto(GStrv) fields = g_strsplit(line, " ", 6), last = g_strsplit(tail + 3, " ", 3);
    bool is_v2 = g_str_equal(last[0], "cgroup2");
    if (g_strv_length(fields) < 6 || g_strv_length(last) < 3 ||
        !(is_v2 || lists(last[2], controller)))
        return UNLIMITED;
    g_autofree char *group = own_group(is_v2 ? NULL : controller);
    g_autofree char *root = g_strcompress(fields[3]), *mount = g_strcompress(fields[4]);
    return group ? least_above(group, root, mount, read_limit) : UNLIMITED;
}

static uint64_t container_limit(const char *controller, LimitReader read_limit)
{
    uint64_t least = UNLIMITED;

    if (!vm_options.obeys_container)
        return least;
    g_auto(GStrv) lines = read_split("/proc/self", "mountinfo", "\n");
    for (char **line = lines; *line; line++) {
        uint64_t limit = limit_in_mount(*line, controller, read_limit);
        least = MIN(least, limit);
    }
    return least;
}

size_t vm_available_memory(void)
{
    if (vm_options.memory_size)
        return vm_options.memory_size;
    size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t limit = container_limit("memory", memory_limit);
    return MIN(physical, limit);
}

uint32_t vm_processor_count(void)
{
    static gsize quota;
    cpu_set_t allowed;

    if (vm_options.processor_count)
        return vm_options.processor_count;
    if (g_once_init_enter(&quota))
        g_once_init_leave(&quota, container_limit("cpu", processor_limit));
    /* The call fails where there are more processors than a cpu_set_t holds. */
    uint32_t count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                         ? (uint32_t)CPU_COUNT(&allowed)
                         : g_get_num_processors();
    return (uint32_t)MIN(count, quota);
}

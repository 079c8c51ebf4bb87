#include "diagnose/perf_data.h"
#include "diagnose/flags.h"
#include "libtext/counter_file.h"
#include "runtime/options.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { UNITS_STRING = 5, CONSTANT = 1 };

static char *_Atomic published;

static void pad(GString *file, size_t alignment)
{
    size_t used = file->len;

    g_string_set_size(file, (used + alignment - 1) / alignment * alignment);
    memset(file->str + used, 0, file->len - used);
}

static void add_string(GString *file, const char *name, const char *value)
{
    uint32_t name_size = (uint32_t)strlen(name) + 1, length = (uint32_t)strlen(value) + 1;
    uint32_t data_offset = sizeof(Counter) + name_size;
    Counter entry = {(data_offset + length + 7) & ~7U,
                     sizeof entry,
                     length,
                     'B',
                     0,
                     UNITS_STRING,
                     CONSTANT,
                     data_offset};

    g_string_append_len(file, (const char *)&entry, sizeof entry);
    g_string_append_len(file, name, name_size);
    g_string_append_len(file, value, length);
    pad(file, 8);
    ((CounterFile *)file->str)->counter_count++;
}

static GString *contents(void)
{
    static const char *const properties[] = {"java.home",      "java.class.path", "java.vm.name",
                                             "java.vm.vendor", "java.vm.version", "java.vm.info"};
    const CounterFile header = {GUINT32_TO_BE(0xcafec0c0),     true, 2, 0, true,
                                .first_counter = sizeof header};
    GString *file = g_string_new_len((const char *)&header, sizeof header);
    g_autofree char *arguments = vm_joined_arguments();

    add_string(file, "sun.rt.javaCommand", vm_property("sun.java.command") ?: "");
    add_string(file, "java.rt.vmArgs", arguments);
    add_string(file, "java.rt.vmFlags", "");
    /* The first digit says whether tools may attach. */
    add_string(file, "sun.rt.jvmCapabilities", vm_options.disables_attach ? "00" : "10");
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++) {
        g_autofree char *name = g_strconcat("java.property.", properties[i], NULL);
        add_string(file, name, vm_property(properties[i]) ?: "");
    }
    ((CounterFile *)file->str)->used = (uint32_t)file->len;
    pad(file, (size_t)getpagesize()); /* readers insist */
    return file;
}

/* NULL unless it is a real folder that only this user can write to. */
static DIR *open_folder(const char *path)
{
    struct stat status;

    mkdir(path, 0755);
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    if (fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
        !(status.st_mode & (S_IWGRP | S_IWOTH)))
        return fdopendir(fd);
    close(fd);
    return NULL;
}

/* A VM in another container may share /tmp. Its id means nothing here, but it holds a lock. */
static void remove_if_stale(int folder, const char *name)
{
    guint64 pid = 0;

    if (!g_ascii_string_to_unsigned(name, 10, 1, G_MAXINT, &pid, NULL) ||
        ((pid_t)pid != getpid() && (getpgid((pid_t)pid) >= 0 || errno != ESRCH)))
        return;
    int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0 && unlinkat(folder, name, 0) == 0 &&
        (pid_t)pid != getpid()) {
        g_autofree char *socket = g_strdup_printf(VM_ATTACH_SOCKET, (int)pid);
        unlink(socket);
    }
    close(fd);
}

/* The file stays open, for its lock. */
static bool create(int folder, const char *name)
{
    g_autoptr(GString) file = contents();
    int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (fd < 0)
        return false;
    flock(fd, LOCK_EX | LOCK_NB);
    if (write(fd, file->str, file->len) == (ssize_t)file->len)
        return true;
    unlinkat(folder, name, 0);
    close(fd);
    return false;
}

void vm_perf_data_publish(void)
{
    g_autofree char *path = g_strconcat("/tmp/hsperfdata_", g_get_user_name(), NULL);
    g_autofree char *name = g_strdup_printf("%d", getpid());
    DIR *folder = open_folder(path);

    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (g_ascii_isdigit(entry->d_name[0])) /* failing to parse "." loads message catalogues */
            remove_if_stale(dirfd(folder), entry->d_name);
    if (create(dirfd(folder), name))
        published = g_build_filename(path, name, NULL);
    closedir(folder);
}

void vm_perf_data_withdraw(void)
{
    static atomic_flag is_withdrawn = ATOMIC_FLAG_INIT;

    if (published && !atomic_flag_test_and_set(&is_withdrawn))
        unlink(published);
}

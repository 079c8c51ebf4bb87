/* Finding an image that can be trusted, and having one made when there is none. */
#include "image/format.h"
#include "observe/events.h"
#include "runtime/options.h"
#include "runtime/plugins.h"
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

VmImageHeader vm_image;

static void log_step(const char *step, const char *path, const char *reason)
{
    if (!vm_log_enabled[VM_LOG_IMAGE])
        return;
    VmLogEvent event = vm_log_begin(VM_LOG_IMAGE, step);
    json_string(&event.json, "path", path);
    json_string(&event.json, "reason", reason ? reason : "");
    vm_log_end(&event, "%s %s%s%s", step, path, reason ? ": " : "", reason ? reason : "");
}

/* The functions that give a text give the reason for a failure, or NULL. */

/* An image is as powerful as code, so only the user and `owner` may have written it. */
static const char *check_writers(const struct stat *status, uid_t owner)
{
    if (status->st_uid != geteuid() && status->st_uid != owner)
        return "it belongs to another user";
    return status->st_mode & (S_IWGRP | S_IWOTH) ? "other users can write to it" : NULL;
}

static const char *read_header(int file, off_t size, VmImageHeader *header)
{
    if (read(file, header, sizeof *header) != sizeof *header)
        return "it is incomplete";
    g_autofree char *key = vm_image_key(header);
    if (memcmp(key, header->key, sizeof header->key) != 0)
        return "it was not made for this VM and JDK";
    uint64_t expected = VM_IMAGE_PAGE;
    for (size_t i = 0; i < VM_IMAGE_SECTION_COUNT; i++)
        expected += header->section_sizes[i];
    return (uint64_t)size == expected ? NULL : "it is incomplete";
}

static const char *map_sections(int file, const VmImageHeader *header)
{
    off_t offset = VM_IMAGE_PAGE;

    for (VmImageSection i = 0; i < VM_IMAGE_SECTION_COUNT; i++) {
        if (mmap(vm_image_section_start(i), header->section_sizes[i], PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_FIXED, file, offset) == MAP_FAILED)
            return g_strerror(errno);
        offset += (off_t)header->section_sizes[i];
    }
    return NULL;
}

static const char *map_file(int file, uid_t owner)
{
    VmImageHeader header;
    struct stat status;
    const char *fault;

    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return "it is no regular file";
    if ((fault = check_writers(&status, owner)) ||
        (fault = read_header(file, status.st_size, &header)) ||
        (fault = map_sections(file, &header)))
        return fault;
    vm_image = header;
    return NULL;
}

static bool try_image(const char *path, uid_t owner)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const char *fault = file < 0 ? g_strerror(errno) : map_file(file, owner);

    if (file >= 0)
        close(file);
    log_step(fault ? "skip" : "use", path, fault);
    return !fault;
}

static char **environment_without_options(void)
{
    static const char *const names[] = {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"};
    char **environment = g_get_environ();

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        environment = g_environ_unsetenv(environment, names[i]);
    return environment;
}

/* In a process of its own, so that nothing of this run gets into the image. */
static const char *run_maker(const char *path)
{
    g_autofree char *modvm = g_canonicalize_filename("../../bin/modvm", vm_library_folder());
    g_autofree char *jdk = g_strconcat("--jdk=", vm_options.java_home, NULL);
    g_autofree char *output = g_strconcat("--make-boot-image=", path, NULL);
    char *words[] = {modvm, jdk, output, NULL};
    g_auto(GStrv) environment = environment_without_options();
    posix_spawn_file_actions_t actions;
    pid_t maker = 0;
    int status = 0;

    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    int failure = posix_spawn(&maker, modvm, &actions, NULL, words, environment);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return g_strerror(failure);
    TEMP_FAILURE_RETRY(waitpid(maker, &status, 0));
    return status ? "modvm --make-boot-image failed" : NULL;
}

/* The lock only saves work: the image appears in one step, whoever makes it. */
static const char *make_in(int folder, const char *path)
{
    struct stat status;

    if (fstat(folder, &status) != 0 || check_writers(&status, geteuid()))
        return "its folder is not private";
    if (faccessat(folder, ".", W_OK, AT_EACCESS) != 0)
        return g_strerror(errno);
    if (flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return "another VM is making one";
    return run_maker(path);
}

/* A run under sudo must leave nothing of root's in the home of the user who started it. */
static bool lies_in_others_folder(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    struct stat status;

    if (stat(parent, &status) != 0)
        return !g_str_equal(parent, path) && lies_in_others_folder(parent);
    return status.st_uid != geteuid() && !(status.st_mode & S_ISVTX);
}

static bool make_image(const char *path)
{
    g_autofree char *name = g_path_get_dirname(path);
    const char *fault = "its folder is not private";

    if (!lies_in_others_folder(path)) {
        g_mkdir_with_parents(name, S_IRWXU);
        int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        fault = folder < 0 ? g_strerror(errno) : make_in(folder, path);
        if (folder >= 0)
            close(folder);
    }
    log_step(fault ? "give-up" : "make", path, fault);
    return !fault;
}

/* One for each pair of a VM's and a JDK's folder, so that an update replaces its predecessor. */
static char *cache_path(void)
{
    g_autofree char *pair = g_strjoin("\n", vm_library_folder(), vm_options.java_home, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, pair, -1);

    return g_strdup_printf("%s/jvmkit/%.16s.image", g_get_user_cache_dir(), digest);
}

static bool find_image(void)
{
    g_autofree char *installed = g_build_filename(vm_library_folder(), "boot.image", NULL);
    struct stat folder;

    if (stat(vm_library_folder(), &folder) == 0 && try_image(installed, folder.st_uid))
        return true;
    g_autofree char *cached = cache_path();
    return try_image(cached, geteuid()) || (make_image(cached) && try_image(cached, geteuid()));
}

/* Patches and upgrades change the JDK's classes. And a deterministic run must allocate the same
 * whether or not an image is at hand. */
static bool is_wanted(void)
{
    return vm_options.uses_boot_image && !vm_options.heap.is_deterministic &&
           !vm_property("jdk.module.patch.0") && !vm_property("jdk.module.upgrade.path");
}

LkSymbols *vm_image_open(CfArena *arena)
{
    return lk_symbols_extend(arena, is_wanted() && find_image() ? vm_image.symbols : NULL);
}

#include "observe/output.h"
#include "jdk/boot.h"
#include "jdk/host.h"
#include "runtime/container.h"
#include "runtime/options.h"
#include "runtime/plugins.h"
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Rises when a member goes or changes its meaning. */
enum { FORMAT_VERSION = 1 };

static bool fail(const VmOutput *output, const char *path, GError **error)
{
    return vm_option_fail(error, "%s=%s: cannot write: %s", output->option, path,
                          g_strerror(errno));
}

bool vm_output_open(VmOutput *output, const char *path, GError **error)
{
    /* Appending lets both options name one file. */
    output->descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (output->descriptor < 0)
        return fail(output, path, error);
    output->path = path;
    return true;
}

static bool write_all(int descriptor, const GString *text)
{
    for (size_t done = 0; done < text->len;) {
        ssize_t count = write(descriptor, text->str + done, text->len - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

void vm_output_write(VmOutput *output, Json *object)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&output->lock);
    g_autoptr(GError) error = NULL;

    json_close(object, '}');
    text_add_char(object->out, '\n');
    if (output->has_failed || write_all(output->descriptor, object->out))
        return;
    output->has_failed = true;
    fail(output, output->path, &error);
    vm_print_error(error);
}

void vm_output_describe(Json *object, const char *format)
{
    json_string(object, "format", format);
    json_int(object, "version", FORMAT_VERSION);
    json_string(object, "collector", vm_gc->info.name);
    json_string(object, "engine", vm_engine->info.name);
    json_int(object, "start_epoch_ms", vm_start_epoch_millis);
    json_int(object, "processors", vm_processor_count());
    json_int(object, "gc_threads", vm_options.heap.worker_count);
    json_int(object, "heap_initial", (int64_t)vm_options.heap.initial_size);
    json_int(object, "heap_limit", (int64_t)vm_span_size(vm_options.heap.reserved));
}

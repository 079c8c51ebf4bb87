#include "jdk/thread_dump.h"
#include "jdk/thread_list.h"
#include "runtime/calls.h"
#include "runtime/text.h"
#include <jvmkit/gc.h>
#include <stdio.h>
#include <unistd.h>

enum { LINE_SIZE = 1024, NAME_SIZE = 400, MOST_FRAMES = 1024 };

typedef struct {
    char text[NAME_SIZE];
} Name;

void vm_write_line(int fd, const char *format, ...)
{
    char line[LINE_SIZE];
    va_list list;

    va_start(list, format);
    vsnprintf(line, sizeof line, format, list);
    va_end(list);
    size_t length = strlen(line);
    for (size_t i = 0; i < length; i++) /* names are the program's, and may hold anything */
        if (g_ascii_iscntrl(line[i]) && line[i] != '\t')
            line[i] = '?';
    line[length++] = '\n';
    for (ssize_t done = 0, step = 1; step > 0 && (size_t)done < length; done += step)
        step = write(fd, line + done, length - (size_t)done);
}

static Name class_name(const VmClass *cls)
{
    Name name;

    g_strlcpy(name.text, cls->lk.name->text, sizeof name.text);
    g_strdelimit(name.text, "/", '.');
    return name;
}

static Name thread_name(const VmObject *object)
{
    const VmObject *string = object ? vm_load_ref(object, vm_offsets.thread_name) : NULL;
    uint16_t units[(NAME_SIZE - 1) / 3];
    int32_t count = string ? MIN(vm_string_length(string), (int32_t)G_N_ELEMENTS(units)) : 0;
    Name name = {""};

    if (count) {
        vm_string_region(string, 0, count, units);
        cf_mutf8_encode(units, (size_t)count, name.text);
    }
    return name;
}

static Name source_position(const VmFrame *frame)
{
    const CfClass *file = frame->method->lk.owner->file;
    const CfAttribute *source =
        file ? cf_attribute_find(file->attributes, CF_ATTR_SOURCE_FILE) : NULL;
    const CfCode *code = frame->method->code;

    if (vm_is_native(frame->method))
        return (Name){"Native Method"};
    if (!source)
        return (Name){"Unknown Source"};
    CfText path = cf_utf8(file, cf_u2(source->data));
    int32_t line = code ? cf_code_line(code, frame->bci) : -1;
    Name position;
    if (line < 0)
        snprintf(position.text, sizeof position.text, "%.*s", CF_TEXT_ARGS(path));
    else
        snprintf(position.text, sizeof position.text, "%.*s:%d", CF_TEXT_ARGS(path), line);
    return position;
}

static const char *state_name(const VmObject *object)
{
    switch (object ? VM_FIELD(int32_t, object, vm_offsets.thread_status) : VM_THREAD_NEW) {
    case VM_THREAD_BLOCKED:
        return "BLOCKED";
    case VM_THREAD_WAITING:
    case VM_THREAD_PARKED:
        return "WAITING";
    case VM_THREAD_SLEEPING:
    case VM_THREAD_WAITING_TIMED:
    case VM_THREAD_PARKED_TIMED:
        return "TIMED_WAITING";
    default:
        return "RUNNABLE";
    }
}

static void write_monitor(int fd, const char *relation, VmRef object)
{
    vm_write_line(fd, "\t- %s <%p> (a %s)", relation, (void *)vm_decode(object),
                  class_name(vm_class_of(vm_decode(object))).text);
}

static void write_frame(int fd, const VmThread *thread, const VmFrame *frame, bool is_newest)
{
    const VmThreadRecord *record = vm_record(thread);

    vm_write_line(fd, "\tat %s.%s(%s)", class_name(vm_method_owner(frame->method)).text,
                  frame->method->lk.name->text, source_position(frame).text);
    if (is_newest && record->blocked_on)
        write_monitor(fd, record->released ? "waiting on" : "waiting to lock", record->blocked_on);
    for (const VmLock *lock = thread->lock_top - 1; lock >= thread->lock_base; lock--)
        if (lock->frame == frame->slots)
            write_monitor(fd, "locked", lock->object);
}

void vm_write_thread(int fd, const VmThread *thread)
{
    const VmObject *object = vm_decode(thread->object);
    VmFrames frames = vm_frames(thread);

    vm_write_line(fd, "\"%s\"%s", thread_name(object).text,
                  vm_record(thread)->is_daemon ? " daemon" : "");
    vm_write_line(fd, "   java.lang.Thread.State: %s", state_name(object));
    for (uint32_t depth = 0; vm_frames_next(&frames); depth++) {
        if (depth == MOST_FRAMES) {
            vm_write_line(fd, "\t...");
            return;
        }
        write_frame(fd, thread, &frames.frame, depth == 0);
    }
}

void vm_print_thread_dump(VmThread *thread)
{
    vm_stop_world(thread);
    vm_write_line(STDOUT_FILENO, "Full thread dump:");
    for (const VmThreadRecord *record = vm_threads(); record; record = record->next) {
        if (vm_is_live(record)) {
            vm_write_line(STDOUT_FILENO, "%s", "");
            vm_write_thread(STDOUT_FILENO, &record->thread);
        }
    }
    vm_resume_world();
}

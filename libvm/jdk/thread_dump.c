#include "jdk/thread_dump.h"
#include "jdk/thread_list.h"
#include "runtime/calls.h"
#include "runtime/text.h"
#include <stdio.h>
#include <unistd.h>

enum { LINE_SIZE = 1024, NAME_SIZE = sizeof(VmName) };

void vm_write_line(VmLines out, const char *format, ...)
{
    char raw[LINE_SIZE], line[3 * LINE_SIZE];
    size_t length = 0;
    va_list list;

    va_start(list, format);
    vsnprintf(raw, sizeof raw, format, list);
    va_end(list);
    CfText text = cf_text(raw);
    for (uint32_t at = 0; at < text.length;) { /* names are the program's, and may hold anything */
        gunichar c = vm_next_character(text, &at);
        length +=
            (size_t)g_unichar_to_utf8(g_unichar_iscntrl(c) && c != '\t' ? '?' : c, line + length);
    }
    line[length++] = '\n';
    if (out.text)
        g_string_append_len(out.text, line, (gssize)length);
    for (ssize_t done = 0, step = 1; !out.text && step > 0 && (size_t)done < length; done += step)
        step = write(out.fd, line + done, length - (size_t)done);
}

static VmName class_name(const VmClass *cls)
{
    VmName name;

    g_strlcpy(name.text, cls->lk.name->text, sizeof name.text);
    g_strdelimit(name.text, "/", '.');
    char *suffix = cls->is_hidden ? strrchr(name.text, '+') : NULL;
    if (suffix)
        *suffix = '/';
    return name;
}

VmName vm_thread_name(const VmObject *object)
{
    const VmObject *string = object ? vm_load_ref(object, vm_offsets.thread_name) : NULL;
    uint16_t units[(NAME_SIZE - 1) / 3];
    int32_t count = string ? MIN(vm_string_length(string), (int32_t)G_N_ELEMENTS(units)) : 0;
    VmName name = {""};

    if (count) {
        vm_string_region(string, 0, count, units);
        cf_mutf8_encode(units, (size_t)count, name.text);
    }
    return name;
}

CfText vm_source_file(const VmClass *cls)
{
    const CfClass *file = cls->lk.file;
    const CfAttribute *source =
        file ? cf_attribute_find(file->attributes, CF_ATTR_SOURCE_FILE) : NULL;

    return source ? cf_utf8(file, cf_u2(source->data)) : (CfText){NULL, 0};
}

int32_t vm_line(const VmFrame *frame)
{
    const CfCode *code = frame->method->code;

    return code ? cf_code_line(code, frame->bci) : -1;
}

static VmName source_position(const VmFrame *frame)
{
    CfText path = vm_source_file(vm_method_owner(frame->method));
    int32_t line = vm_line(frame);
    VmName position;

    if (vm_is_native(frame->method))
        return (VmName){"Native Method"};
    if (!path.bytes)
        return (VmName){"Unknown Source"};
    if (line < 0)
        snprintf(position.text, sizeof position.text, "%.*s", CF_TEXT_ARGS(path));
    else
        snprintf(position.text, sizeof position.text, "%.*s:%d", CF_TEXT_ARGS(path), line);
    return position;
}

const char *vm_state_name(const VmObject *object)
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

void vm_write_lock(VmLines out, const char *relation, const VmObject *object)
{
    vm_write_line(out, "\t- %s<0x%016lx> (a %s)", relation, (uintptr_t)object,
                  class_name(vm_class_of(object)).text);
}

/* The words of HotSpot, which tools that read thread dumps look for. */
typedef struct {
    const char *activity, *cause, *relation;
} Wording;

static Wording wording_of(const VmThreadRecord *record)
{
    if (vm_is_parked(record))
        return (Wording){"waiting on condition", " (parking)", "parking to wait for  "};
    switch (vm_status_of(record)) {
    case VM_THREAD_BLOCKED:
        return (Wording){"waiting for monitor entry", " (on object monitor)",
                         record->released ? "waiting to re-lock in wait() " : "waiting to lock "};
    case VM_THREAD_WAITING:
    case VM_THREAD_WAITING_TIMED:
        return (Wording){"in Object.wait()", " (on object monitor)", "waiting on "};
    case VM_THREAD_SLEEPING:
        return (Wording){"waiting on condition", " (sleeping)", ""};
    default:
        return (Wording){"runnable", "", ""};
    }
}

static void write_heading(VmLines out, const VmThreadRecord *record)
{
    const VmObject *object = vm_decode(record->thread.object);
    int64_t cpu = MAX(vm_cpu_time(record), 0) / 10000;

    vm_write_line(out, "\"%s\" #%ld%s prio=%d cpu=%ld.%02ldms tid=0x%016lx nid=0x%x %s",
                  vm_thread_name(object).text, vm_thread_id(object),
                  record->is_daemon ? " daemon" : "",
                  VM_FIELD(int32_t, object, vm_offsets.thread_priority), cpu / 100, cpu % 100,
                  (uintptr_t)record, record->os_id, wording_of(record).activity);
    vm_write_line(out, "   java.lang.Thread.State: %s%s", vm_state_name(object),
                  wording_of(record).cause);
}

static void write_frame(VmLines out, const VmThread *thread, const VmFrame *frame, bool is_newest)
{
    const VmThreadRecord *record = vm_record(thread);
    const VmObject *awaited = is_newest && thread->object ? vm_awaited_by(record) : NULL;

    vm_write_line(out, "\tat %s.%s(%s)", class_name(vm_method_owner(frame->method)).text,
                  frame->method->lk.name->text, source_position(frame).text);
    if (awaited)
        vm_write_lock(out, wording_of(record).relation, awaited);
    for (const VmLock *lock = thread->lock_top - 1; lock >= thread->lock_base; lock--)
        if (lock->frame == frame->slots)
            vm_write_lock(out, "locked ", vm_decode(lock->object));
}

void vm_write_thread(VmLines out, const VmThread *thread)
{
    VmFrames frames = vm_frames(thread);

    if (thread->object)
        write_heading(out, vm_record(thread));
    for (uint32_t depth = 0; vm_frames_next(&frames); depth++) {
        if (depth == VM_MOST_DUMPED_FRAMES) {
            vm_write_line(out, "\t...");
            return;
        }
        write_frame(out, thread, &frames.frame, depth == 0);
    }
}

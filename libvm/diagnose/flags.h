/* The VM's settings under HotSpot's names, for jcmd, jinfo and HotSpotDiagnosticMXBean. */
#pragma once
#include <jvmkit/types.h>

typedef enum { VM_FLAG_BOOL, VM_FLAG_COUNT, VM_FLAG_SIZE, VM_FLAG_TEXT } VmFlagType;

typedef struct {
    const char *name;
    VmFlagType type; /* of `value`: bool, uint32_t, size_t or an interned string */
    const void *value;
    bool is_writable;
    const char *alias; /* an -X option that sets it, or NULL */
} VmFlag;

extern const VmFlag vm_flags[];
extern const size_t vm_flag_count;

/* NULL when there is none. */
const VmFlag *vm_find_flag(const char *name);

/* Of a flag that is no text. */
int64_t vm_flag_number(const VmFlag *flag);
/* Never NULL. */
const char *vm_flag_text(const VmFlag *flag);

/* The name of a VMOption.Origin: DEFAULT, VM_CREATION or MANAGEMENT. */
const char *vm_flag_origin(const VmFlag *flag);

bool vm_set_flag(const char *name, const char *value, GError **error);

/* The VM's options, with spaces between them. The caller frees it. */
char *vm_joined_arguments(void);

/* The requests of HotSpot's attach protocol, and the arguments of commands. The input is a
 * client's, so any bytes are safe. It needs nothing of the VM. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define VM_ATTACH_ERROR (vm_attach_error_quark())
GQuark vm_attach_error_quark(void);

/* Each is the status that the client is sent. */
typedef enum { VM_ATTACH_FAILED = 1, VM_ATTACH_BAD_VERSION = 101 } VmAttachError;

/* Sets `error` to VM_ATTACH_FAILED, and returns false. */
bool vm_attach_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A request is five strings that each end with NUL: the version, an operation, three arguments. */
enum { VM_REQUEST_STRINGS = 5, VM_LONGEST_REQUEST = 4096 };

/* Whether more bytes would make no difference to vm_parse_request. */
bool vm_request_is_whole(const char *bytes, size_t size);

/* Gives the words of a command, its name first. The operations of jstack, jmap and jinfo become the
 * jcmd commands that do the same. `*is_query` says that it is one of vmdiag's instead. */
GStrv vm_parse_request(const char *bytes, size_t size, bool *is_query, GError **error);

typedef enum { VM_SWITCH_VALUE, VM_NUMBER_VALUE, VM_TEXT_VALUE } VmValueKind;

/* One whose name starts with a dash is an option: -name=value. The others go by position. */
typedef struct {
    const char *name;
    VmValueKind kind;
    const char *fallback; /* NULL when it must be given */
    const char *help;
    int64_t least, most; /* of a number */
} VmParameter;

/* Gives a table from the name of each parameter to its text, which has been checked; a switch is
 * "true" or "false". `parameters` ends with a NULL name. After "--" no word is an option. */
GHashTable *vm_bind_arguments(const VmParameter *parameters, char *const *words, GError **error);

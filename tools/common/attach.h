/* A client of HotSpot's attach protocol, which modvm speaks too. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define ATTACH_ERROR (attach_error_quark())
GQuark attach_error_quark(void);

typedef enum {
    ATTACH_ERROR_REFUSED,   /* not a VM that we may attach to; no signal was sent */
    ATTACH_ERROR_NO_ANSWER, /* the VM did not listen in time, or the connection broke */
    ATTACH_ERROR_COMMAND,   /* the request is too long, or the VM answered with an error */
} AttachError;

enum { ATTACH_ARGUMENTS = 3, ATTACH_LONGEST_ARGUMENT = 1024 };

bool attach_parse_pid(const char *text, int *pid, GError **error);

/* Sends `command` with up to ATTACH_ARGUMENTS `arguments`, which end with NULL, and waits for the
 * VM's status. Gives a socket that yields the text of the reply, which the caller closes, or -1.
 * A VM that is not yet listening is woken by SIGQUIT, but only a JVM of this user that catches it.
 */
int attach_request(int pid, const char *command, const char *const *arguments, GError **error);

/* Takes a piece of a reply, cut anywhere. False hangs up, which is no error. */
typedef bool AttachSink(void *context, const char *bytes, size_t size);

/* Makes a request, and hands the reply to `sink` as it arrives. */
bool attach_stream(int pid, const char *command, const char *const *arguments, AttachSink *sink,
                   void *context, GError **error);

/* Makes a request, and gives the whole reply, which the caller owns. */
char *attach_ask(int pid, const char *command, const char *const *arguments, GError **error);

typedef struct {
    int pid;
    char *command; /* the main class or jar and its arguments, still to be escaped; may be "" */
} RunningVm;

/* This user's RunningVms that publish /tmp/hsperfdata_USER/PID, by pid. The caller owns it. */
GPtrArray *attach_list_vms(void);

/* A client of HotSpot's attach protocol, which modvm speaks too. */
#pragma once
#include <glib.h>
#include <stdbool.h>

enum { ATTACH_ARGUMENTS = 3, ATTACH_LONGEST_ARGUMENT = 1024 };

bool attach_parse_pid(const char *text, int *pid, GError **error);

/* Sends `command` with up to ATTACH_ARGUMENTS `arguments`, which end with NULL, and waits for the
 * VM's status. Gives a socket that yields the text of the reply, which the caller closes, or -1.
 * A VM that is not yet listening is woken by SIGQUIT, but only a JVM of this user that catches it.
 */
int attach_request(int pid, const char *command, const char *const *arguments, GError **error);

/* Makes a request, and gives the whole reply, which the caller owns. */
char *attach_ask(int pid, const char *command, const char *const *arguments, GError **error);

typedef struct {
    int pid;
    char *command; /* the main class or jar and its arguments, still to be escaped; may be "" */
} RunningVm;

/* This user's RunningVms that publish /tmp/hsperfdata_USER/PID, by pid. The caller owns it. */
GPtrArray *attach_list_vms(void);

/* One connection to the attach socket, and the commands that it may ask for. */
#pragma once
#include "diagnose/request.h"
#include <jvmkit/types.h>

typedef struct {
    /* A running thread of its own. It has no Thread object, so it can start on a full heap. */
    VmThread *thread;
    int socket;
    GHashTable *arguments;
    GString *reply; /* what has yet to be sent */
    bool has_status;
} VmClient;

typedef struct {
    const char *name, *help;
    /* It must not fail once it has flushed. Its handles last until it returns. */
    bool (*run)(VmClient *client, GError **error);
    const VmParameter *parameters; /* may be NULL */
} VmCommand;

#define VM_PARAMETERS(...) ((const VmParameter[]){__VA_ARGS__, {NULL}})

/* Those of jcmd, and those of vmdiag. Each ends with a NULL name. */
extern const VmCommand vm_commands[], vm_queries[];

/* Answers the one request of a connection, on a thread that is not attached. */
void vm_serve(int socket);

const char *vm_argument(const VmClient *client, const char *name);
int64_t vm_number_argument(const VmClient *client, const char *name);
bool vm_switch_argument(const VmClient *client, const char *name);

/* These two may collect, and give false once the client has gone. */

/* Sends the reply so far. */
bool vm_client_flush(VmClient *client);
/* Sleeps, for less if the client goes. */
bool vm_client_wait(VmClient *client, int64_t nanos);

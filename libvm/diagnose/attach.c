#include "diagnose/attach.h"
#include "diagnose/client.h"
#include "diagnose/perf_data.h"
#include "runtime/options.h"
#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { MOST_CLIENTS = 32, RETRY_MICROSECONDS = 100000 };

static pid_t owner; /* a forked child must leave the files alone */
static struct sockaddr_un address = {AF_UNIX, ""};
static _Atomic int listener = -1;
static _Atomic uint32_t client_count;

static bool is_same_user(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;

    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

static bool spawn(const char *name, GThreadFunc body, int socket)
{
    GThread *thread = g_thread_try_new(name, body, GINT_TO_POINTER(socket), NULL);

    if (thread)
        g_thread_unref(thread);
    return thread;
}

static void *serve(void *socket)
{
    vm_serve(GPOINTER_TO_INT(socket));
    client_count--;
    close(GPOINTER_TO_INT(socket));
    return NULL;
}

static void refuse(int socket, const char *reply)
{
    send(socket, reply, strlen(reply), MSG_NOSIGNAL | MSG_DONTWAIT);
    close(socket);
}

/* Each client has a thread, so a slow one, or a long watch, holds up no other. */
static void admit(int socket)
{
    if (!is_same_user(socket)) {
        refuse(socket, "1\nonly the VM's own user may attach\n");
    } else if (++client_count > MOST_CLIENTS || !spawn("Attach Client", serve, socket)) {
        client_count--;
        refuse(socket, "1\nthe VM has too many clients\n");
    }
}

/* Ends when the socket is shut down. */
static void *accept_clients(void *socket)
{
    for (;;) {
        int client = TEMP_FAILURE_RETRY(accept4(GPOINTER_TO_INT(socket), NULL, NULL, SOCK_CLOEXEC));
        if (client >= 0)
            admit(client);
        else if (errno == EINVAL || errno == EBADF)
            break;
        else
            g_usleep(RETRY_MICROSECONDS); /* descriptors or memory have run out */
    }
    close(GPOINTER_TO_INT(socket));
    return NULL;
}

/* Tools connect as soon as the name exists, so the socket gets it only when it is ready. */
static void start_listening(void)
{
    struct sockaddr_un draft = address;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (fd < 0)
        return;
    g_strlcat(draft.sun_path, ".tmp", sizeof draft.sun_path);
    unlink(draft.sun_path);
    if (bind(fd, (struct sockaddr *)&draft, sizeof draft) != 0 ||
        chmod(draft.sun_path, 0600) != 0 || listen(fd, MOST_CLIENTS) != 0 ||
        !spawn("Attach Listener", accept_clients, fd)) {
        unlink(draft.sun_path);
        close(fd);
        return;
    }
    int earlier = atomic_exchange(&listener, fd); /* whose file a cleaner of /tmp has removed */
    if (earlier >= 0)
        shutdown(earlier, SHUT_RDWR);
    if (rename(draft.sun_path, address.sun_path) != 0)
        unlink(draft.sun_path);
}

static bool is_own_file(const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0 && status.st_uid == geteuid();
}

bool vm_attach_on_request(void)
{
    g_autofree char *in_tmp = g_strdup_printf("/tmp/.attach_pid%d", getpid());
    const char *in_own_folder = in_tmp + strlen("/tmp/");

    if (vm_options.disables_attach || !(is_own_file(in_own_folder) || is_own_file(in_tmp)))
        return false;
    if (listener < 0 || !is_own_file(address.sun_path))
        start_listening();
    return true;
}

void vm_attach_start(void)
{
    owner = getpid();
    snprintf(address.sun_path, sizeof address.sun_path, VM_ATTACH_SOCKET, owner);
    unlink(address.sun_path); /* left by an earlier process with this id */
    atexit(vm_attach_stop);
    if (vm_options.leaves_signals && !vm_options.disables_attach) /* SIGQUIT would end the VM */
        start_listening();
    if (vm_options.uses_perf_data)
        vm_perf_data_publish();
}

void vm_attach_stop(void)
{
    if (getpid() != owner)
        return;
    vm_perf_data_withdraw();
    int fd = atomic_exchange(&listener, -1);
    if (fd >= 0) {
        unlink(address.sun_path);
        shutdown(fd, SHUT_RDWR);
    }
}

#include "diagnose/client.h"
#include "runtime/exceptions.h"
#include "runtime/threads.h"
#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

/* How long a client may take to send its request, and to read on in a reply. */
enum { REQUEST_SECONDS = 5, REPLY_SECONDS = 600 };

const char *vm_argument(const VmClient *client, const char *name)
{
    return g_hash_table_lookup(client->arguments, name);
}

int64_t vm_number_argument(const VmClient *client, const char *name)
{
    return g_ascii_strtoll(vm_argument(client, name), NULL, 10);
}

bool vm_switch_argument(const VmClient *client, const char *name)
{
    return g_str_equal(vm_argument(client, name), "true");
}

static bool send_reply(VmClient *client)
{
    GString *reply = client->reply;
    ssize_t step = 1;

    if (!client->has_status)
        g_string_prepend(reply, "0\n");
    client->has_status = true;
    for (size_t done = 0; step > 0 && done < reply->len; done += (size_t)step)
        step = TEMP_FAILURE_RETRY(
            send(client->socket, reply->str + done, reply->len - done, MSG_NOSIGNAL));
    g_string_truncate(reply, 0);
    return step > 0;
}

bool vm_client_flush(VmClient *client)
{
    vm_enter_safe(client->thread);
    bool is_sent = send_reply(client);
    vm_leave_safe(client->thread);
    return is_sent;
}

bool vm_client_wait(VmClient *client, int64_t nanos)
{
    struct pollfd hang_up = {client->socket, 0, 0};
    struct timespec time = {MAX(nanos, 0) / 1000000000, MAX(nanos, 0) % 1000000000};

    vm_enter_safe(client->thread);
    int ready = ppoll(&hang_up, 1, &time, NULL);
    vm_leave_safe(client->thread);
    return ready <= 0;
}

static GStrv read_request(int socket, bool *is_query, GError **error)
{
    char bytes[VM_LONGEST_REQUEST] = "";
    size_t size = 0;

    for (ssize_t step = 1; step > 0 && !vm_request_is_whole(bytes, size); size += MAX(step, 0))
        step = TEMP_FAILURE_RETRY(read(socket, bytes + size, sizeof bytes - size));
    return vm_parse_request(bytes, size, is_query, error);
}

static bool run(VmClient *client, const VmCommand *command, GError **error)
{
    client->thread = vm_thread_attach(true);
    bool succeeded = command->run(client, error);
    vm_catch(client->thread);
    vm_thread_detach(client->thread);
    return succeeded;
}

static bool answer(VmClient *client, GError **error)
{
    static const VmParameter none[] = {{NULL}};
    bool is_query = false;
    g_auto(GStrv) words = read_request(client->socket, &is_query, error);

    if (!words)
        return false;
    const VmCommand *command = is_query ? vm_queries : vm_commands;
    while (command->name && !g_str_equal(command->name, words[0]))
        command++;
    if (!command->name)
        return vm_attach_fail(error, "unknown command \"%s\"; help lists the commands", words[0]);
    g_autoptr(GHashTable) arguments =
        vm_bind_arguments(command->parameters ? command->parameters : none, words + 1, error);
    client->arguments = arguments;
    if (!arguments || !run(client, command, error))
        return false;
    if (is_query) /* so that the client can tell the end of the reply from the end of the VM */
        g_string_append_len(client->reply, (const char *)&(uint32_t){0}, sizeof(uint32_t));
    return true;
}

void vm_serve(int socket)
{
    g_autoptr(GString) reply = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    VmClient client = {.socket = socket, .reply = reply};

    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){REQUEST_SECONDS, 0},
               sizeof(struct timeval));
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){REPLY_SECONDS, 0},
               sizeof(struct timeval));
    if (!answer(&client, &error)) {
        g_string_printf(reply, "%d\n%s\n",
                        error->domain == VM_ATTACH_ERROR ? error->code : VM_ATTACH_FAILED,
                        error->message);
        client.has_status = true;
    }
    send_reply(&client);
}

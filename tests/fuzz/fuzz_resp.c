/* Fuzzes all that lies behind the port: the RESP parser, connections, the commands and the encoder.
 *
 * The input is what three clients send. It is the first one's until a byte 0xfd, 0xfe or 0xff says
 * whose comes next, so requests can be cut anywhere and clients can wait for one another. */
#include <sys/socket.h>
#include <unistd.h>

#include "serve/connection.h"

enum { CLIENTS = 3, FIRST_MARK = 0x100 - CLIENTS };

typedef struct {
    Connection *connection;
    int socket;
} Peer;

static void drain(const Peer *peer) {
    char bytes[1 << 16];
    while (read(peer->socket, bytes, sizeof bytes) > 0) continue;
}

static void hang_up(Peer *peer) {
    if (!peer->connection) return;
    connection_free(g_steal_pointer(&peer->connection));
    close(peer->socket);
}

static void dial(Peer *peer, World *world, char name, GQueue *due) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) != 0) g_error("no socket pair");
    *peer = (Peer){connection_new(ends[0], world_actor(world, (char[]){name, 0}), due), ends[1]};
}

static void send_bytes(const Peer *peer, const uint8_t *bytes, size_t length, GQueue *due) {
    if (write(peer->socket, bytes, length) != (ssize_t)length) g_error("the input is too long");
    connection_receive(peer->connection);
    connection_work(peer->connection);
    while (due->head) connection_work(due->head->data);
    drain(peer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(World) world = world_new(NULL, NULL);
    GQueue due = G_QUEUE_INIT;
    Peer peers[CLIENTS] = {0};
    for (size_t start = 0, end = 0, who = 0; start < size; start = end + 1) {
        for (end = start; end < size && data[end] < FIRST_MARK;) end++;
        Peer *peer = &peers[who];
        if (peer->connection && !connection_wants_input(peer->connection)) hang_up(peer);
        if (!peer->connection) dial(peer, world, (char)('a' + who), &due);
        send_bytes(peer, data + start, end - start, &due);
        if (end < size) who = data[end] - FIRST_MARK;
    }
    for (size_t i = 0; i < CLIENTS; i++) hang_up(&peers[i]);
    return 0;
}

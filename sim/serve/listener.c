/* GLib's loop polls every descriptor it knows at every turn, which would make each command cost
 * more the more clients are connected. So it is given one descriptor, a set of them all. */
#include "serve/listener.h"

#include <errno.h>

#include "base/limits.h"
#include "base/os.h"
#include "serve/connection.h"

/* Descriptors that are left for everything but connections. */
#define SPARE_DESCRIPTORS 64

struct Listener {
    GSource source;
    World *world;
    bool real_clock;
    int64_t seen_real_ms; /* the machine's time when the world last caught up with it */
    int socket, set;
    uint16_t port;
    GHashTable *connections;
    size_t most_connections;
    uint64_t accepted;
    GQueue due; /* the connections that the world has news for */
};

static int64_t real_ms(void) {
    return g_get_real_time() / 1000;
}

/* Only the difference is applied, so SIM ADVANCE and SIM CLOCK keep their effect. */
void listener_catch_up(Listener *listener) {
    if (!listener->real_clock) return;
    int64_t passed_ms = real_ms() - listener->seen_real_ms;
    listener->seen_real_ms += passed_ms;
    if (passed_ms < 0) world_shift_clock(listener->world, passed_ms);
    world_advance(listener->world, MAX(passed_ms, 0));
}

static void work(Listener *listener, Connection *connection) {
    connection_work(connection);
    uint32_t wanted = (connection_wants_input(connection) ? OS_READABLE : 0) |
                      (connection_has_output(connection) ? OS_WRITABLE : 0);
    if (wanted && wanted == connection->watched) return;
    bool is_new = !connection->watched;
    connection->watched = wanted;
    if (!wanted ||
        !os_socket_set_watch(listener->set, connection->socket, is_new, wanted, connection))
        g_hash_table_remove(listener->connections, connection);
}

static void admit(Listener *listener, int socket, const char *peer) {
    if (g_hash_table_size(listener->connections) >= listener->most_connections) {
        os_send(socket, STR("-ERR max number of clients reached\r\n"));
        os_close(socket);
        return;
    }
    g_autofree char *name = g_strdup_printf("client-%" G_GUINT64_FORMAT, ++listener->accepted);
    Actor *actor = world_actor(listener->world, name);
    link_connect(&actor->link);
    client_set_address(actor->link.client, peer);
    Connection *connection = connection_new(socket, actor, &listener->due);
    g_hash_table_add(listener->connections, connection);
    work(listener, connection);
}

static void accept_all(Listener *listener) {
    for (;;) {
        g_autofree char *peer = NULL;
        int socket = os_accept(listener->socket, &peer);
        if (socket < 0) return;
        admit(listener, socket, peer);
    }
}

static gboolean prepare(GSource *source, gint *timeout_ms) {
    Listener *listener = (Listener *)source;
    int64_t next_ms = world_next_ms(listener->world);
    *timeout_ms = -1;
    if (listener->real_clock && next_ms != INT64_MAX) {
        int64_t passed_ms = real_ms() - listener->seen_real_ms;
        int64_t left_ms = MIN(next_ms - listener->world->now_ms, G_MAXINT) - passed_ms;
        *timeout_ms = (gint)CLAMP(left_ms, 0, G_MAXINT);
    }
    return *timeout_ms == 0 || listener->due.length > 0;
}

static gboolean dispatch(GSource *source, G_GNUC_UNUSED GSourceFunc callback,
                         G_GNUC_UNUSED gpointer data) {
    Listener *listener = (Listener *)source;
    OsReady ready[OS_MOST_READY];
    int count = os_socket_set_ready(listener->set, ready);
    listener_catch_up(listener);
    /* Working for one connection never frees another, so no event here goes stale. */
    for (int i = 0; i < count; i++) {
        Connection *connection = ready[i].subject;
        if (!connection) {
            accept_all(listener);
            continue;
        }
        if (ready[i].is_readable) connection_receive(connection);
        work(listener, connection);
    }
    while (listener->due.head) work(listener, listener->due.head->data);
    return G_SOURCE_CONTINUE;
}

static bool open_port(Listener *listener, uint16_t port) {
    listener->port = port;
    listener->set = os_socket_set_new();
    listener->socket = os_listen(LISTENER_HOST, &listener->port);
    return listener->set >= 0 && listener->socket >= 0 &&
           os_socket_set_watch(listener->set, listener->socket, true, OS_READABLE, NULL);
}

/* A process starts with room for about a thousand descriptors, and has to ask for more. */
static size_t make_room_for_connections(void) {
    size_t allowed = os_allow_descriptors(LIMIT_CONNECTIONS + SPARE_DESCRIPTORS);
    return allowed - MIN(SPARE_DESCRIPTORS, allowed / 2);
}

Listener *listener_new(World *world, uint16_t port, bool real_clock, GError **error) {
    static GSourceFuncs functions = {.prepare = prepare, .dispatch = dispatch};
    Listener *listener = (Listener *)g_source_new(&functions, sizeof *listener);
    listener->world = world;
    listener->real_clock = real_clock;
    listener->connections =
        g_hash_table_new_full(NULL, NULL, (GDestroyNotify)connection_free, NULL);
    listener->most_connections = make_room_for_connections();
    if (!open_port(listener, port)) {
        fail_with(error, STATUS_USAGE,
                  "Cannot listen on {host}:{port}: {reason}.\n"
                  "Choose another port with --port N, or any free one with --port 0.",
                  PLACE(host, LISTENER_HOST), PLACE(port, port), PLACE(reason, g_strerror(errno)));
        listener_free(listener);
        return NULL;
    }
    listener->seen_real_ms = real_ms();
    if (real_clock) world_shift_clock(world, listener->seen_real_ms - world_wall_ms(world));
    world_advance(world, 0);
    g_source_add_unix_fd(&listener->source, listener->set, G_IO_IN);
    g_source_attach(&listener->source, NULL);
    return listener;
}

void listener_free(Listener *listener) {
    g_hash_table_destroy(listener->connections);
    os_close(listener->socket);
    os_close(listener->set);
    g_source_destroy(&listener->source);
    g_source_unref(&listener->source);
}

uint16_t listener_port(const Listener *listener) {
    return listener->port;
}

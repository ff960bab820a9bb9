/* GLib's loop polls every descriptor it knows at every turn, which would make each command cost
 * more the more clients are connected. So it is given one descriptor, an epoll set of them all. */
#include "serve/listener.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/limits.h"
#include "serve/connection.h"

/* Descriptors that are left for everything but connections. */
#define SPARE_DESCRIPTORS 64
#define EVENTS_PER_TURN 256

struct Listener {
    GSource source;
    World *world;
    bool real_clock;
    int64_t seen_real_ms; /* the machine's time when the world last caught up with it */
    int socket, epoll;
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

static bool watch(Listener *listener, int operation, int socket, uint32_t events, void *subject) {
    struct epoll_event event = {.events = events, .data.ptr = subject};
    return epoll_ctl(listener->epoll, operation, socket, &event) == 0;
}

static void work(Listener *listener, Connection *connection) {
    connection_work(connection);
    uint32_t wanted = (connection_wants_input(connection) ? EPOLLIN : 0) |
                      (connection_has_output(connection) ? EPOLLOUT : 0);
    if (wanted && wanted == connection->watched) return;
    int operation = connection->watched ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
    connection->watched = wanted;
    if (!wanted || !watch(listener, operation, connection->socket, wanted, connection))
        g_hash_table_remove(listener->connections, connection);
}

static void admit(Listener *listener, int socket, const struct sockaddr_in *peer) {
    if (g_hash_table_size(listener->connections) >= listener->most_connections) {
        Str refusal = STR("-ERR max number of clients reached\r\n");
        send(socket, refusal.data, refusal.length, MSG_NOSIGNAL);
        close(socket);
        return;
    }
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    g_autofree char *name = g_strdup_printf("client-%" G_GUINT64_FORMAT, ++listener->accepted);
    Actor *actor = world_actor(listener->world, name);
    g_autofree char *address =
        g_strdup_printf("%s:%u", inet_ntoa(peer->sin_addr), ntohs(peer->sin_port));
    link_connect(&actor->link);
    client_set_address(actor->link.client, address);
    Connection *connection = connection_new(socket, actor, &listener->due);
    g_hash_table_add(listener->connections, connection);
    work(listener, connection);
}

static void accept_all(Listener *listener) {
    for (;;) {
        struct sockaddr_in peer = {0};
        int socket = accept4(listener->socket, (struct sockaddr *)&peer, &(socklen_t){sizeof peer},
                             SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket < 0) return;
        admit(listener, socket, &peer);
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
    struct epoll_event events[EVENTS_PER_TURN];
    int count = epoll_wait(listener->epoll, events, EVENTS_PER_TURN, 0);
    listener_catch_up(listener);
    /* Working for one connection never frees another, so no event here goes stale. */
    for (int i = 0; i < count; i++) {
        Connection *connection = events[i].data.ptr;
        if (!connection) {
            accept_all(listener);
            continue;
        }
        if (events[i].events != EPOLLOUT) connection_receive(connection);
        work(listener, connection);
    }
    while (listener->due.head) work(listener, listener->due.head->data);
    return G_SOURCE_CONTINUE;
}

static bool open_port(Listener *listener, uint16_t port) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(port),
                                  .sin_addr.s_addr = inet_addr(LISTENER_HOST)};
    socklen_t size = sizeof address;
    listener->epoll = epoll_create1(EPOLL_CLOEXEC);
    listener->socket = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    bool opened = listener->epoll >= 0 && listener->socket >= 0 &&
                  !setsockopt(listener->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) &&
                  !bind(listener->socket, (struct sockaddr *)&address, size) &&
                  !listen(listener->socket, SOMAXCONN) &&
                  !getsockname(listener->socket, (struct sockaddr *)&address, &size) &&
                  watch(listener, EPOLL_CTL_ADD, listener->socket, EPOLLIN, NULL);
    listener->port = ntohs(address.sin_port);
    return opened;
}

/* A process starts with room for about a thousand descriptors, and has to ask for more. */
static size_t make_room_for_connections(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    rlim_t allowed = MIN(limit.rlim_max, LIMIT_CONNECTIONS + SPARE_DESCRIPTORS);
    limit.rlim_cur = MAX(limit.rlim_cur, allowed);
    setrlimit(RLIMIT_NOFILE, &limit);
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
    g_source_add_unix_fd(&listener->source, listener->epoll, G_IO_IN);
    g_source_attach(&listener->source, NULL);
    return listener;
}

void listener_free(Listener *listener) {
    g_hash_table_destroy(listener->connections);
    if (listener->socket >= 0) close(listener->socket);
    if (listener->epoll >= 0) close(listener->epoll);
    g_source_destroy(&listener->source);
    g_source_unref(&listener->source);
}

uint16_t listener_port(const Listener *listener) {
    return listener->port;
}

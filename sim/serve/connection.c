#include "serve/connection.h"

#include "base/limits.h"
#include "base/os.h"

/* How much is read in one turn, and how much output gathers before it is sent in mid-turn. */
#define BATCH_BYTES ((size_t)(128 * KIB))

static void become_due(Link *link) {
    Connection *connection = link->actor->context;
    if (connection->due_link.data) return;
    connection->due_link.data = connection;
    g_queue_push_tail_link(connection->due, &connection->due_link);
}

static void cease_being_due(Connection *connection) {
    if (connection->due_link.data) g_queue_unlink(connection->due, &connection->due_link);
    connection->due_link.data = NULL;
}

static void note_disconnection(Link *link) {
    Connection *connection = link->actor->context;
    connection->disconnected = true;
    become_due(link);
}

Connection *connection_new(int socket, Actor *actor, GQueue *due) {
    static const Driver driver = {.received = become_due, .disconnected = note_disconnection};
    Connection *connection = g_new(Connection, 1);
    *connection = (Connection){.socket = socket,
                               .actor = actor,
                               .input = g_string_new(NULL),
                               .output = g_string_new(NULL),
                               .due = due};
    actor_attach(actor, &driver, connection);
    return connection;
}

/* The actor goes at once, so that a client that has left is never handed an entry. */
static void stop_listening(Connection *connection) {
    if (connection->actor) world_remove_actor(connection->actor->world, connection->actor);
    connection->actor = NULL;
}

/* Stops without even sending what is owed. */
static void abandon(Connection *connection) {
    stop_listening(connection);
    connection->sent_bytes = connection->output->len;
}

void connection_free(Connection *connection) {
    stop_listening(connection);
    cease_being_due(connection);
    os_close(connection->socket);
    resp_parser_clear(&connection->parser);
    g_string_free(connection->input, TRUE);
    g_string_free(connection->output, TRUE);
    g_free(connection);
}

static size_t unsent_bytes(const Connection *connection) {
    return connection->output->len - connection->sent_bytes;
}

bool connection_wants_input(const Connection *connection) {
    return connection->actor;
}

bool connection_has_output(const Connection *connection) {
    return unsent_bytes(connection) > 0;
}

/* Drops the front of a buffer, but only once that is at least half of it: moving the rest then
 * costs no more than using the front did. An outsize buffer is given back when it empties. */
static void drop_front(GString **buffer, size_t *front_bytes) {
    size_t rest = (*buffer)->len - *front_bytes;
    if (rest > *front_bytes) return;
    if (rest == 0 && (*buffer)->allocated_len > 8 * BATCH_BYTES) {
        g_string_free(*buffer, TRUE);
        *buffer = g_string_new(NULL);
    }
    memmove((*buffer)->str, (*buffer)->str + (rest ? *front_bytes : 0), rest);
    (*buffer)->len = rest;
    *front_bytes = 0;
}

static void send_output(Connection *connection) {
    if (!connection_has_output(connection)) return;
    ptrdiff_t sent =
        os_send(connection->socket,
                (Str){connection->output->str + connection->sent_bytes, unsent_bytes(connection)});
    if (sent >= 0)
        connection->sent_bytes += (size_t)sent;
    else if (sent == OS_BROKEN)
        abandon(connection);
    drop_front(&connection->output, &connection->sent_bytes);
}

/* After each command, because the next one may be a HELLO that changes the protocol. */
static void encode_inbox(Connection *connection) {
    Actor *actor = connection->actor;
    if (actor->link.client) connection->resp3 = client_speaks_resp3(actor->link.client);
    resp_encode(connection->output, str_of_buffer(actor->link.inbox), connection->resp3);
    actor->link.inbox->len = 0;
    if (connection->disconnected) stop_listening(connection);
}

static void refuse(Connection *connection, const char *problem) {
    reply_error(connection->actor->link.inbox, "ERR Protocol error: %s", problem);
    encode_inbox(connection);
    stop_listening(connection);
}

/* False if there was no whole request. */
static bool run_request(Connection *connection) {
    Str rest = {connection->input->str + connection->taken_bytes,
                connection->input->len - connection->taken_bytes};
    const Words *words = &connection->parser.words;
    switch (resp_parse(&connection->parser, &rest)) {
    case RESP_INCOMPLETE: return false;
    case RESP_MALFORMED: refuse(connection, connection->parser.problem); return false;
    case RESP_HTTP: stop_listening(connection); return false;
    case RESP_REQUEST: break;
    }
    connection->taken_bytes = connection->input->len - rest.length;
    if (words->count > 0) world_command(connection->actor, words->items, words->count);
    encode_inbox(connection);
    return true;
}

/* Requests go on being run while the client does not read, since many libraries write a whole
 * pipeline before they read any of it. The limit is what ends a client that never does. */
static void run_requests(Connection *connection) {
    size_t send_at_bytes = unsent_bytes(connection) + BATCH_BYTES;
    while (connection->actor && connection->actor->state != ACTOR_WAITING) {
        if (connection->taken_bytes == connection->input->len) break;
        if (unsent_bytes(connection) > LIMIT_UNREAD_REPLY_BYTES)
            abandon(connection);
        else if (!run_request(connection))
            break;
        if (unsent_bytes(connection) < send_at_bytes) continue;
        send_output(connection);
        send_at_bytes = unsent_bytes(connection) + BATCH_BYTES;
    }
    drop_front(&connection->input, &connection->taken_bytes);
}

void connection_work(Connection *connection) {
    if (connection->actor) {
        bool has_news = connection->actor->link.inbox->len > 0;
        if (has_news && unsent_bytes(connection) > LIMIT_UNREAD_REPLY_BYTES)
            abandon(connection);
        else
            encode_inbox(connection);
    }
    run_requests(connection);
    send_output(connection);
    cease_being_due(connection);
}

void connection_receive(Connection *connection) {
    if (!connection->actor) return;
    char bytes[BATCH_BYTES];
    ptrdiff_t got = os_receive(connection->socket, bytes, sizeof bytes);
    if (got > 0) buffer_add(connection->input, bytes, (size_t)got);
    /* Only behind a blocked command can input pile up: the parser refuses a request this large. */
    bool flooded = connection->input->len - connection->taken_bytes > 2 * LIMIT_REQUEST_BYTES;
    if (flooded || got == OS_BROKEN) abandon(connection);
    if (got != 0) return;
    connection_work(connection);
    stop_listening(connection);
}

#include "python/peer.h"

#include "base/limits.h"
#include "base/os.h"

Peer *peer_new(int socket, int pid, int64_t most_slow_cpu_ms) {
    Peer *peer = g_new(Peer, 1);
    *peer = (Peer){socket, pid, g_string_new(NULL), g_string_new(NULL),
                   .most_slow_cpu_us = most_slow_cpu_ms * 1000};
    return peer;
}

void peer_free(Peer *peer) {
    if (!peer) return;
    os_close(peer->socket);
    g_string_free(peer->unsent, TRUE);
    g_string_free(peer->heard, TRUE);
    g_free(peer);
}

void peer_put(Peer *peer, Record record) {
    record_put(peer->unsent, record);
}

typedef enum { PEER_SPOKE, PEER_IS_QUIET, PEER_IS_GONE } Hearing;

/* Sends until all is sent or there is something to read, so that neither side waits for the other
 * to make room. False if the peer does neither in time. */
static bool send_unsent(Peer *peer) {
    while (peer->unsent->len) {
        g_assert(peer->sent_bytes < peer->unsent->len);
        Str rest = {peer->unsent->str + peer->sent_bytes, peer->unsent->len - peer->sent_bytes};
        ptrdiff_t sent = os_send(peer->socket, rest);
        if (sent == OS_BROKEN) break; /* its last words may still be there to read */
        if (sent > 0) peer->sent_bytes += (size_t)sent;
        if (peer->sent_bytes == peer->unsent->len) {
            peer->sent_bytes = peer->unsent->len = 0;
            break;
        }
        unsigned ready = os_socket_wait(peer->socket, PEER_QUIET_MS);
        if (!ready) return false;
        if (ready & OS_READABLE) break;
    }
    return true;
}

static Hearing send_and_listen(Peer *peer) {
    enum { MOST_AT_ONCE = 16384 };
    g_string_erase(peer->heard, 0, (gssize)peer->taken_bytes);
    peer->taken_bytes = 0;
    if (!send_unsent(peer)) return PEER_IS_QUIET;
    size_t before = peer->heard->len;
    ptrdiff_t got =
        os_receive(peer->socket, buffer_extend(peer->heard, MOST_AT_ONCE), MOST_AT_ONCE);
    peer->heard->len = before + (size_t)MAX(got, 0);
    return got > 0 ? PEER_SPOKE : got == OS_TRY_LATER ? PEER_IS_QUIET : PEER_IS_GONE;
}

/* A busy machine must not look like a stuck worker, so this goes by the worker's own CPU time. */
typedef struct {
    int64_t cpu_us; /* when it was last looked at, or 0 */
    int64_t idle_ms;
} Silence;

static bool keep_waiting(Peer *peer, Silence *silence, GError **error) {
    int64_t cpu_us = peer->pid ? os_cpu_time_us(peer->pid) : 0;
    if (silence->cpu_us) peer->slow_cpu_us += MAX(0, cpu_us - silence->cpu_us);
    silence->idle_ms = cpu_us == silence->cpu_us ? silence->idle_ms + PEER_QUIET_MS : 0;
    silence->cpu_us = cpu_us;
    if (peer->slow_cpu_us > peer->most_slow_cpu_us)
        return fail_with(error, STATUS_BROKEN,
                         "no verdict: Python was stopped after {seconds} s of CPU time in very "
                         "slow steps. Is there a huge number, a slow pattern or a long loop inside "
                         "a library?",
                         PLACE(seconds, peer->most_slow_cpu_us / MILLION));
    return silence->idle_ms < LIMIT_PYTHON_IDLE_MS ||
           fail_with(error, STATUS_BROKEN,
                     "no verdict: Python waited for {seconds} s of real time. Does a library wait "
                     "in C, where time cannot be made virtual?",
                     PLACE(seconds, LIMIT_PYTHON_IDLE_MS / 1000));
}

bool peer_take(Peer *peer, Record *record, GError **error) {
    for (Silence silence = {0};;) {
        g_assert(peer->taken_bytes <= peer->heard->len);
        Str rest = {peer->heard->str + peer->taken_bytes, peer->heard->len - peer->taken_bytes};
        if (record_take(&rest, record)) {
            peer->taken_bytes = peer->heard->len - rest.length;
            return true;
        }
        if (rest.length > LIMIT_LAB_TRAFFIC_BYTES)
            return fail_with(error, STATUS_WRONG, "it sent more than {size} MiB at once.",
                             PLACE(size, LIMIT_LAB_TRAFFIC_BYTES / MIB));
        Hearing hearing = send_and_listen(peer);
        if (hearing == PEER_IS_GONE)
            return fail_with(error, STATUS_BROKEN,
                             "no verdict: the Python process died. Did it run out of memory or of "
                             "CPU time, or crash in a library that is written in C?");
        if (hearing == PEER_IS_QUIET && !keep_waiting(peer, &silence, error)) return false;
    }
}

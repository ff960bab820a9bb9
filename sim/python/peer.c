#include "python/peer.h"

#include "base/limits.h"
#include "base/os_helper.h"

Peer *peer_new(int channel, int pid, int64_t most_slow_cpu_ms) {
    Peer *peer = g_new(Peer, 1);
    *peer = (Peer){channel, pid, g_string_new(NULL), g_string_new(NULL),
                   .most_slow_cpu_us = most_slow_cpu_ms * 1000};
    return peer;
}

void peer_free(Peer *peer) {
    if (!peer) return;
    os_close(peer->channel);
    g_string_free(peer->unsent, TRUE);
    g_string_free(peer->heard, TRUE);
    g_free(peer);
}

void peer_put(Peer *peer, Record record) {
    record_put(peer->unsent, record);
}

static OsHearing trade(Peer *peer) {
    g_string_erase(peer->heard, 0, (gssize)peer->taken_bytes);
    peer->taken_bytes = 0;
    Str unsent = {peer->unsent->str + peer->sent_bytes, peer->unsent->len - peer->sent_bytes};
    OsHearing hearing = os_channel_trade(peer->channel, &unsent, peer->heard);
    if (!unsent.length) peer->unsent->len = 0;
    peer->sent_bytes = peer->unsent->len - unsent.length;
    return hearing;
}

/* A busy machine must not look like a stuck worker, so this goes by the worker's own CPU time. */
typedef struct {
    int64_t cpu_us; /* when it was last looked at, or 0 */
    int64_t idle_ms;
} Vigil;

static bool keep_waiting(Peer *peer, Vigil *vigil, GError **error) {
    int64_t cpu_us = peer->pid ? os_cpu_time_us(peer->pid) : 0;
    if (vigil->cpu_us) peer->slow_cpu_us += MAX(0, cpu_us - vigil->cpu_us);
    vigil->idle_ms = cpu_us == vigil->cpu_us ? vigil->idle_ms + OS_QUIET_MS : 0;
    vigil->cpu_us = cpu_us;
    if (peer->slow_cpu_us > peer->most_slow_cpu_us)
        return fail_with(error, STATUS_BROKEN,
                         "no verdict: Python was stopped after {seconds} s of CPU time in very "
                         "slow steps. Is there a huge number, a slow pattern or a long loop inside "
                         "a library?",
                         PLACE(seconds, peer->most_slow_cpu_us / MILLION));
    return vigil->idle_ms < LIMIT_PYTHON_IDLE_MS ||
           fail_with(error, STATUS_BROKEN,
                     "no verdict: Python waited for {seconds} s of real time. Does a library wait "
                     "in C, where time cannot be made virtual?",
                     PLACE(seconds, LIMIT_PYTHON_IDLE_MS / 1000));
}

bool peer_take(Peer *peer, Record *record, GError **error) {
    for (Vigil vigil = {0};;) {
        Str rest = {peer->heard->str + peer->taken_bytes, peer->heard->len - peer->taken_bytes};
        if (record_take(&rest, record)) {
            peer->taken_bytes = peer->heard->len - rest.length;
            return true;
        }
        if (rest.length > LIMIT_LAB_TRAFFIC_BYTES)
            return fail_with(error, STATUS_WRONG, "it sent more than {size} MiB at once.",
                             PLACE(size, LIMIT_LAB_TRAFFIC_BYTES / MIB));
        OsHearing hearing = trade(peer);
        if (hearing == OS_CLOSED)
            return fail_with(error, STATUS_BROKEN,
                             "no verdict: the Python process died. Did it run out of memory or of "
                             "CPU time, or crash in a library that is written in C?");
        if (hearing == OS_QUIET && !keep_waiting(peer, &vigil, error)) return false;
    }
}

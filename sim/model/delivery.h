/* The ways in which an entry reaches a consumer, and leaves it. Nothing here happens by itself: an
 * entry whose consumer has died stays pending until someone reads it again or claims it. */
#pragma once

#include "model/group.h"

/* One entry, as it is handed over. */
typedef struct {
    StreamId id;
    Entry entry;                 /* no node if it was deleted or trimmed while pending */
    const Pending *pending;      /* as it is now; NULL with NOACK, or if it has just been dropped */
    int64_t idle_ms, deliveries; /* as they were before; 0 for a new entry */
    const Consumer *dropped_by;  /* who owned it, if it has just been dropped; or NULL */
} Delivery;

/* A consumer that is asking for entries. */
typedef struct Reader Reader;
struct Reader {
    Group *group;
    Consumer *consumer;
    int64_t now_ms;
    void (*receive)(Reader *reader, const Delivery *delivery);
};

/* XREADGROUP. Each hands over at most `most` entries, and says how many. */

/* With `>`: the entries beyond the group's position, which moves past them. */
size_t deliver_new(Reader *reader, size_t most, bool no_ack);
/* With an ID: the consumer's own pending entries after it, once more. */
size_t deliver_history(Reader *reader, StreamId after, size_t most);
/* With CLAIM: anyone's entries that are idle enough: released ones, then the longest idle. One
 * whose body is gone is passed over, and stays pending. */
size_t deliver_idle(Reader *reader, int64_t min_idle_ms, size_t most);
/* The entry that deliver_idle would take first, given time; NULL if there is none. */
const Pending *deliver_next_idle(Group *group);

/* XCLAIM and XAUTOCLAIM. A pending entry whose body is gone is dropped instead of claimed. */

typedef struct {
    int64_t min_idle_ms;
    int64_t delivered_ms; /* what the delivery time becomes: now, unless IDLE or TIME is given */
    int64_t deliveries;   /* what the count becomes; negative to go on counting */
    bool just_id;         /* not a delivery, so it is not counted */
    bool force;           /* makes a live entry pending if it is not */
} Claim;

void claim_entry(Reader *reader, const Claim *claim, StreamId id);
/* Walks the pending list from `start`, and returns where to go on from, or 0-0 at its end. */
StreamId claim_scan(Reader *reader, const Claim *claim, StreamId start, size_t most);

/* XACK. Any client may acknowledge any entry, whoever owns it. False if it is not pending. */
bool acknowledge_entry(Group *group, StreamId id, int64_t now_ms);

/* XNACK. The modes differ in what becomes of the delivery count. */
typedef struct {
    enum { RELEASE_SILENT, RELEASE_FAIL, RELEASE_FATAL } mode;
    int64_t deliveries; /* overrides the mode, unless negative */
    bool force;
} Release;

/* The entry stays pending, with no owner, for anyone to claim at once. False if there is none. */
bool release_entry(Group *group, const Release *release, StreamId id, int64_t now_ms);

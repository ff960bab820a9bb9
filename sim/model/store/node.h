/* A storage node: a run of consecutive entries, packed into one block. Users meet nodes because
 * `~` trims whole ones. Deleting an entry only marks it; its room comes back with the node's. */
#pragma once

#include "model/id.h"

typedef struct Node Node;

struct Node {
    Node *previous, *next;
    StreamId key;     /* the first ID that was put in it */
    StreamId last_id; /* the last one, live or not */
    uint32_t live, deleted;
    size_t redis_bytes; /* what its entries take in Redis, which decides when a node is full */

    /* Where the stream looks for an ID: no entry here is above `ceiling`, none later is below. */
    StreamId ceiling;
    uint64_t ordinal;       /* one more than that of the node before it, when it was made */
    size_t row;             /* in the stream's directory */
    uint32_t pending_slots; /* so many at the front are known to be pending or deleted */

    uint32_t slots, first_live; /* slots are numbered from 0, in ID order */
    uint32_t *starts;           /* where each slot begins in `bytes` */
    uint8_t *bytes;             /* the first entry's names, then the slots */
    size_t used, capacity, slot_capacity;
    size_t shared_fields; /* how many names the first entry had */
    GArray *forgotten;    /* see node_lower_ceiling; nearly always NULL */
};

/* An entry's names and values, as they are being read. Valid until the stream changes. */
typedef struct {
    size_t left; /* how many pairs are still to come */
    const uint8_t *at, *shared_names;
} Fields;

/* `words` are names and values in turn. */
Node *node_new(StreamId key, const Str *words, size_t count);
Node *node_copy(const Node *node);
void node_free(Node *node);

void node_append(Node *node, StreamId id, const Str *words, size_t count);
/* Gives back spare room, once nothing more will be appended. */
void node_seal(Node *node);
void node_delete(Node *node, uint32_t slot);
/* For XSETID, after which IDs lower than deleted ones can be added. The slots above the ceiling,
 * all deleted, are cut off, so that the node stays in ID order. */
void node_lower_ceiling(Node *node, StreamId ceiling);

StreamId node_id(const Node *node, uint32_t slot);
/* The first slot whose ID is at least this one, or node->slots. */
uint32_t node_seek(const Node *node, StreamId id);
/* How many slots a walk from the front passes before it meets an ID that is at least this one. It
 * is node_seek, but for one thing: Redis keeps what node_lower_ceiling cuts off, and stops there.
 */
uint32_t node_slots_below(const Node *node, StreamId id);
bool node_is_live(const Node *node, uint32_t slot);
Fields node_fields(const Node *node, uint32_t slot);
bool fields_next(Fields *fields, Str *name, Str *value);

/* The size that Redis would give for it, to compare with stream-node-max-bytes. */
size_t node_redis_size(const Node *node);

#include "view/run/readers.h"

#include "base/draw.h"
#include "model/stream.h"

/* Clients of a live server come and go, so only a stream's newest readers are looked at. */
enum { NEWEST_READERS = 64, UPKEEP_BYTES = 128 };

/* Both tables own their keys, which are 64-bit hashes. */
struct Readers {
    GHashTable *moves;  /* of one reader in one stream -> GArray of ReaderPosition */
    GHashTable *by_key; /* a stream -> GPtrArray of those arrays */
    size_t bytes;
};

Readers *readers_new(void) {
    Readers *readers = g_new0(Readers, 1);
    readers->moves =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_array_unref);
    readers->by_key = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
                                            (GDestroyNotify)g_ptr_array_unref);
    return readers;
}

void readers_free(Readers *readers) {
    g_hash_table_unref(readers->by_key);
    g_hash_table_unref(readers->moves);
    g_free(readers);
}

size_t readers_bytes(const Readers *readers) {
    return readers->bytes;
}

static GArray *moves_of(Readers *readers, uint64_t key, const char *actor) {
    uint64_t name = draw(key, str_hash(str_of(actor)), 0);
    GArray *moves = g_hash_table_lookup(readers->moves, &name);
    if (moves) return moves;
    moves = g_array_new(FALSE, FALSE, sizeof(ReaderPosition));
    g_hash_table_insert(readers->moves, g_memdup2(&name, sizeof name), moves);
    GPtrArray *all = g_hash_table_lookup(readers->by_key, &key);
    if (!all)
        g_hash_table_insert(readers->by_key, g_memdup2(&key, sizeof key), all = g_ptr_array_new());
    g_ptr_array_add(all, moves);
    readers->bytes += 2 * (size_t)UPKEEP_BYTES;
    return moves;
}

static void move_to(Readers *readers, Str key, ReaderPosition move) {
    GArray *moves = moves_of(readers, str_hash(key), move.actor);
    if (moves->len &&
        id_equal(g_array_index(moves, ReaderPosition, moves->len - 1).position, move.position))
        return;
    g_array_append_val(moves, move);
    readers->bytes += sizeof move;
}

/* XREAD ... STREAMS key key ID ID. With "+", only what comes back says where the reader stands. */
static void see_request(Readers *readers, World *world, const Step *step, size_t number) {
    size_t first = step_find_streams(step) + 1;
    size_t count = (step->word_count - first) / 2;
    for (size_t i = first; i < first + count; i++) {
        ReaderPosition move = {step->actor, ID_MIN, number};
        const Stream *stream = server_stream(world->server, step->words[i]);
        bool is_from_now = str_is(step->words[i + count], "$");
        if (is_from_now && stream) move.position = stream->last_id;
        if (is_from_now || id_parse(step->words[i + count], 0, &move.position))
            move_to(readers, step->words[i], move);
    }
}

static bool is_served_or_waiting(const Step *step) {
    Str reply = step->reply;
    ReplyType type = reply.length ? reply_next(&reply).type : REPLY_NIL_ARRAY;
    return type != REPLY_ERROR && type != REPLY_STATUS; /* the status is MULTI's QUEUED */
}

void readers_add(Readers *readers, World *world, const Step *step, size_t number) {
    if (step->kind == STEP_COMMAND && str_is(step->words[0], "XREAD") && is_served_or_waiting(step))
        see_request(readers, world, step, number);
    for (size_t i = 0; i < step->change_count; i++) {
        const Change *change = &step->changes[i];
        if (change->kind != CHANGE_READ) continue;
        bool more_follow = i + 1 < step->change_count && change[1].kind == CHANGE_READ &&
                           str_equal(change[1].key, change->key);
        if (!more_follow)
            move_to(readers, change->key, (ReaderPosition){step->actor, change->id, number});
    }
}

/* The last move up to and including that step, or NULL. */
static const ReaderPosition *move_at(const GArray *moves, size_t step) {
    guint low = 0, high = moves->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (g_array_index(moves, ReaderPosition, middle).step <= step)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &g_array_index(moves, ReaderPosition, low - 1) : NULL;
}

static int compare_names(const void *a, const void *b) {
    return strverscmp(((const ReaderPosition *)a)->actor, ((const ReaderPosition *)b)->actor);
}

int readers_at(const Readers *readers, uint64_t key, size_t step, ReaderPosition *found, int most) {
    const GPtrArray *all = g_hash_table_lookup(readers->by_key, &key);
    int count = 0, looked_at = 0;
    for (guint i = all ? all->len : 0; i-- > 0 && looked_at < NEWEST_READERS;) {
        const ReaderPosition *move = move_at(all->pdata[i], step);
        if (!move) continue;
        looked_at++;
        int oldest = 0;
        for (int j = 1; j < count; j++)
            if (found[j].step < found[oldest].step) oldest = j;
        if (count < most)
            found[count++] = *move;
        else if (move->step > found[oldest].step)
            found[oldest] = *move;
    }
    qsort(found, (size_t)count, sizeof *found, compare_names);
    return count;
}

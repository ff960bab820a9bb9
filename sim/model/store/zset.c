#include "model/zset.h"

#define MEMBER_OVERHEAD_BYTES 128

struct Zset {
    GSequence *order;   /* of ZsetMember, each with its name's bytes behind it */
    GHashTable *places; /* a member's name -> its GSequenceIter */
    size_t bytes;
};

Zset *zset_new(void) {
    Zset *zset = g_new0(Zset, 1);
    zset->order = g_sequence_new(g_free);
    zset->places = g_hash_table_new(str_key_hash, str_key_equal);
    return zset;
}

static void put_copy(gpointer data, gpointer copy) {
    const ZsetMember *member = data;
    zset_put(copy, member->name, member->score);
}

Zset *zset_copy(const Zset *zset) {
    Zset *copy = zset_new();
    g_sequence_foreach(zset->order, put_copy, copy);
    return copy;
}

void zset_free(Zset *zset) {
    g_hash_table_unref(zset->places);
    g_sequence_free(zset->order);
    g_free(zset);
}

size_t zset_length(const Zset *zset) {
    return g_hash_table_size(zset->places);
}

size_t zset_bytes(const Zset *zset) {
    return zset->bytes;
}

const ZsetMember *zset_at(const Zset *zset, size_t rank) {
    g_assert(rank < zset_length(zset));
    return g_sequence_get(g_sequence_get_iter_at_pos(zset->order, (gint)rank));
}

const ZsetMember *zset_find(const Zset *zset, Str name) {
    GSequenceIter *place = g_hash_table_lookup(zset->places, &name);
    return place ? g_sequence_get(place) : NULL;
}

static gint compare_members(gconstpointer first, gconstpointer second,
                            G_GNUC_UNUSED gpointer unused) {
    const ZsetMember *a = first, *b = second;
    if (a->score != b->score) return a->score < b->score ? -1 : 1;
    return str_compare(a->name, b->name);
}

void zset_put(Zset *zset, Str name, double score) {
    ZsetMember *member = g_malloc(sizeof *member + name.length);
    /* Adding zero turns -0 into 0, as a small sorted set does in Redis. */
    *member = (ZsetMember){score + 0.0, {(char *)(member + 1), name.length}};
    if (name.length) memcpy(member + 1, name.data, name.length);
    zset_remove(zset, name);
    g_hash_table_insert(zset->places, &member->name,
                        g_sequence_insert_sorted(zset->order, member, compare_members, NULL));
    zset->bytes += MEMBER_OVERHEAD_BYTES + name.length;
}

bool zset_remove(Zset *zset, Str name) {
    gpointer place;
    if (!g_hash_table_steal_extended(zset->places, &name, NULL, &place)) return false;
    g_sequence_remove(place);
    zset->bytes -= MEMBER_OVERHEAD_BYTES + name.length;
    return true;
}

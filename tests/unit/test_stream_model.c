/* Streams and groups beside a reference that is too simple to be wrong: plain arrays, searched from
 * the start. Seeded random operations go to both, and they must always agree. */
#include "model/delivery.h"
#include "model/removal.h"
#include "model/store/references.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST = 3000, CONSUMERS = 4, NOBODY = -1 };

/* Entry number n, from 1, has the ID (n / 3)-(n % 3). */
typedef struct {
    bool live, pending;
    int owner;
    int64_t delivered_ms, deliveries, turn;
} Plain;

typedef struct {
    Reader reader; /* first, so that `receive` can find the rest */
    GRand *random;
    Stream *stream;
    Consumer *consumers[CONSUMERS];
    int who;
    GArray *received, *expected; /* of entry numbers */
    Plain plain[MOST + 2];
    int added, position;
    int64_t turns;
} Pair;

static StreamId id_of(int n) {
    return (StreamId){(uint64_t)n / 3, (uint64_t)n % 3};
}

static int number_of(StreamId id) {
    return (int)(id.ms * 3 + id.seq);
}

static int below(Pair *pair, int limit) {
    return g_rand_int_range(pair->random, 0, limit);
}

static void receive(Reader *reader, const Delivery *delivery) {
    int n = number_of(delivery->id);
    g_array_append_val(((Pair *)reader)->received, n);
}

static void give(Pair *pair, int n, int owner, int64_t at_ms, int64_t deliveries) {
    pair->plain[n] = (Plain){pair->plain[n].live, true, owner, at_ms, deliveries, ++pair->turns};
    if (owner != NOBODY) g_array_append_val(pair->expected, n);
}

static void add(Pair *pair) {
    for (int left = below(pair, 30); left > 0 && pair->added < MOST; left--) {
        int n = ++pair->added;
        char digits[INT_TEXT_MAX];
        Str words[] = {n % 5 ? STR("n") : STR("other"), {digits, int_to_text(n, digits)}};
        stream_append(pair->stream, id_of(n), words, 2, (NodeLimits){7, 0});
        pair->plain[n].live = true;
    }
}

static void read_new(Pair *pair) {
    guint most = (guint)below(pair, 60);
    for (int n = pair->position + 1; n <= pair->added && pair->expected->len < most; n++)
        if (pair->plain[n].live) give(pair, pair->position = n, pair->who, pair->reader.now_ms, 1);
    deliver_new(&pair->reader, most, false);
}

static void read_history(Pair *pair) {
    int after = below(pair, pair->added + 1);
    for (int n = after + 1; n <= pair->added && pair->expected->len < 5; n++) {
        const Plain *plain = &pair->plain[n];
        if (!plain->pending || plain->owner != pair->who) continue;
        if (plain->live)
            give(pair, n, pair->who, pair->reader.now_ms, plain->deliveries + 1);
        else
            g_array_append_val(pair->expected, n);
    }
    deliver_history(&pair->reader, id_of(after), 5);
}

static bool is_claimed_before(const Plain *a, const Plain *b) {
    return a->delivered_ms != b->delivered_ms ? a->delivered_ms < b->delivered_ms
                                              : a->turn < b->turn;
}

static void read_idle(Pair *pair) {
    int64_t min_idle_ms = 1 + below(pair, 300);
    for (int left = 4; left > 0; left--) {
        Plain *first = NULL;
        for (Plain *plain = pair->plain; plain <= pair->plain + pair->added; plain++)
            if (plain->live && plain->pending && (!first || is_claimed_before(plain, first)))
                first = plain;
        if (first && pair->reader.now_ms - first->delivered_ms >= min_idle_ms)
            give(pair, (int)(first - pair->plain), pair->who, pair->reader.now_ms,
                 first->deliveries + 1);
    }
    deliver_idle(&pair->reader, min_idle_ms, 4);
}

static void claim_one(Pair *pair, int n) {
    Claim claim = {below(pair, 50), pair->reader.now_ms - below(pair, 200), .deliveries = -1};
    Plain *plain = &pair->plain[n];
    if (plain->pending && !plain->live) {
        plain->pending = false;
        g_array_append_val(pair->expected, n);
    } else if (plain->pending && pair->reader.now_ms - plain->delivered_ms >= claim.min_idle_ms) {
        give(pair, n, pair->who, claim.delivered_ms, plain->deliveries + 1);
    }
    claim_entry(&pair->reader, &claim, id_of(n));
}

static void delete_one(Pair *pair, int n) {
    ReferencePolicy policy = (ReferencePolicy)below(pair, 3);
    Plain *plain = &pair->plain[n];
    DeleteResult result = plain->live ? DELETE_DONE : DELETE_ABSENT;
    if (policy == REFERENCES_ACKED && (plain->pending || n > pair->position))
        result = DELETE_REFERENCED;
    plain->live &= result == DELETE_REFERENCED;
    plain->pending &= policy != REFERENCES_DELETE;
    assert_int_equal(stream_delete(pair->stream, id_of(n), policy, 0), result);
}

static void trim_below(Pair *pair, int limit) {
    uint64_t removed = 0;
    for (int n = 1; n < limit; n++) {
        removed += pair->plain[n].live;
        pair->plain[n].live = false;
    }
    Trim trim = {.by = TRIM_MINID, .min_id = id_of(limit)};
    assert_int_equal(stream_trim(pair->stream, &trim, 0), removed);
}

static void list_idle(Pair *pair, int first) {
    int owner = below(pair, 2) ? pair->who : NOBODY, last = first + below(pair, 2 * MOST);
    int64_t now_ms = pair->reader.now_ms, min_idle_ms = below(pair, 2 * (int)now_ms);
    const PendingList *list =
        owner == NOBODY ? &pair->reader.group->pending : &pair->reader.consumer->pending;
    for (int n = first; n <= MIN(last, pair->added); n++) {
        const Plain *plain = &pair->plain[n];
        if (plain->pending && (owner == NOBODY || plain->owner == owner) &&
            (plain->owner == NOBODY || now_ms - plain->delivered_ms >= min_idle_ms))
            g_array_append_val(pair->expected, n);
    }
    for (PendingCursor c = pending_seek(list, id_of(first));; pending_next(&c)) {
        pending_skip_fresh(&c, id_of(last), now_ms, min_idle_ms);
        if (!c.pending || number_of(c.pending->id) > last) return;
        receive(&pair->reader, &(Delivery){.id = c.pending->id});
    }
}

static void operate(Pair *pair) {
    Group *group = pair->reader.group;
    int n = 1 + below(pair, pair->added + 1);
    Plain *plain = &pair->plain[n];
    pair->reader.now_ms += below(pair, 3);
    pair->reader.consumer = pair->consumers[pair->who = below(pair, CONSUMERS)];
    switch (below(pair, 18)) {
    case 0: add(pair); break;
    case 1: read_new(pair); break;
    case 2: read_history(pair); break;
    case 3: read_idle(pair); break;
    case 4: delete_one(pair, n); break;
    case 5: trim_below(pair, n / 20); break;
    case 6:
        assert_int_equal(release_entry(group, &(Release){RELEASE_FAIL, -1, false}, id_of(n), 0),
                         plain->pending);
        if (plain->pending) give(pair, n, NOBODY, 0, plain->deliveries);
        break;
    case 7:
    case 8:
        assert_int_equal(acknowledge_entry(group, id_of(n), 0), plain->pending);
        plain->pending = false;
        break;
    case 9:
    case 10: list_idle(pair, n / 2); break;
    default: claim_one(pair, n);
    }
    assert_int_equal(pair->received->len, pair->expected->len);
    for (guint i = 0; i < pair->expected->len; i++)
        assert_int_equal(g_array_index(pair->received, int, i),
                         g_array_index(pair->expected, int, i));
    pair->received->len = pair->expected->len = 0;
}

static void check_entries(const Pair *pair, const Stream *stream) {
    Entry entry = stream_seek(stream, ID_MIN);
    assert_true(id_equal(stream->first_id, entry.id));
    uint64_t length = 0;
    for (int n = 1, previous = 0; n <= pair->added; n++) {
        assert_int_equal(stream_find(stream, id_of(n)).node != NULL, pair->plain[n].live);
        assert_true(id_equal(stream_seek(stream, id_of(n)).id, entry.id));
        if (pair->plain[n].live) previous = n;
        assert_int_equal(number_of(stream_seek_back(stream, id_of(n)).id), previous);
        if (!pair->plain[n].live) continue;

        Fields fields = entry_fields(entry);
        Str name, value;
        int64_t stored = 0;
        assert_true(fields_next(&fields, &name, &value) && str_to_int(value, &stored));
        assert_true(stored == n && str_equal(name, n % 5 ? STR("n") : STR("other")));
        entry_next(&entry);
        length++;
    }
    assert_null(entry.node);
    assert_int_equal(stream->length, length);
}

/* `owner` is whose list this is, or NOBODY for the group's. */
static void check_pending(const Pair *pair, const PendingList *list, int owner) {
    PendingCursor cursor = pending_first(list);
    for (int n = 1; n <= pair->added; n++) {
        const Plain *plain = &pair->plain[n];
        assert_ptr_equal(pending_seek(list, id_of(n)).pending, cursor.pending);
        if (!plain->pending || (owner != NOBODY && plain->owner != owner)) continue;
        assert_int_equal(number_of(cursor.pending->id), n);
        assert_int_equal(cursor.pending->delivered_ms, plain->delivered_ms);
        assert_int_equal(cursor.pending->deliveries, plain->deliveries);
        assert_int_equal(cursor.pending->owner ? cursor.pending->owner->name.data[0] - 'a' : NOBODY,
                         plain->owner);
        pending_next(&cursor);
    }
    assert_null(cursor.pending);
}

static void check(const Pair *pair, const Stream *stream) {
    const Group *group = group_find(stream, STR("g"));
    check_entries(pair, stream);
    check_pending(pair, &group->pending, NOBODY);
    int owner = 0;
    FOR_EACH (Consumer, consumer, group->consumers)
        check_pending(pair, &consumer->pending, owner++);

    int64_t lag, unread = 0;
    for (int n = pair->position + 1; n <= pair->added; n++) unread += pair->plain[n].live;
    if (group_lag(group, &lag)) assert_int_equal(lag, unread);
}

static void agrees_with_the_reference(G_GNUC_UNUSED void **state) {
    for (guint32 seed = 1; seed <= 8; seed++) {
        g_autofree Pair *pair = g_new0(Pair, 1);
        g_autoptr(GRand) random = pair->random = g_rand_new_with_seed(seed);
        g_autoptr(GArray) received = pair->received = g_array_new(FALSE, FALSE, sizeof(int));
        g_autoptr(GArray) expected = pair->expected = g_array_new(FALSE, FALSE, sizeof(int));
        pair->stream = stream_new((IdempotenceLimits){100, 100});
        Group *group = group_create(pair->stream, STR("g"), ID_MIN, UNKNOWN);
        pair->reader = (Reader){.group = group, .now_ms = 1000, .receive = receive};
        for (int i = 0; i < CONSUMERS; i++)
            pair->consumers[i] = consumer_create(group, (Str){&"abcd"[i], 1}, 0);

        for (int step = 1; step <= 6000; step++) {
            operate(pair);
            if (step % 300 == 0) check(pair, pair->stream);
        }
        assert_true(group->pending.block_count > 2); /* or the test has become too small */
        Stream *copy = stream_copy(pair->stream);
        stream_free(pair->stream);
        check(pair, copy);
        stream_free(copy);
    }
}

static void ignore(G_GNUC_UNUSED Reader *reader, G_GNUC_UNUSED const Delivery *delivery) {}

static void a_pending_list_empties_in_any_order(G_GNUC_UNUSED void **state) {
    enum { COUNT = 5000, STRIDE = 1237 };
    Stream *stream = stream_new((IdempotenceLimits){100, 100});
    for (int n = 1; n <= COUNT; n++)
        stream_append(stream, id_of(n), (Str[]){STR("f"), STR("v")}, 2, (NodeLimits){100, 4096});
    Group *group = group_create(stream, STR("g"), ID_MIN, UNKNOWN);
    Reader reader = {group, consumer_create(group, STR("a"), 0), 0, ignore};
    assert_int_equal(deliver_new(&reader, SIZE_MAX, false), COUNT);
    assert_int_equal(group_claim_order(group).list->length, COUNT);
    for (int i = 0; i < COUNT; i++)
        assert_true(acknowledge_entry(group, id_of(1 + i * STRIDE % COUNT), 0));
    assert_null(pending_first(&group->pending).pending);
    assert_null(pending_last(&reader.consumer->pending));
    assert_null(deliver_next_idle(group));
    stream_free(stream);
}

/* Adds an entry, or has a group take or let go of some of the last `reach`. */
static void use_groups(Stream *stream, GRand *random, int reach) {
    int last = number_of(stream->last_id);
    Str name = {&"ab"[g_rand_int_range(random, 0, 2)], 1};
    StreamId id = id_of(last - g_rand_int_range(random, 0, MIN(last, reach) + 1));
    Group *group = group_find(stream, name);
    if (!group) group = group_create(stream, name, id, UNKNOWN);
    Reader reader = {group, consumer_arrive(group, name, 0, &(bool){0}), 0, ignore};
    int choice = g_rand_int_range(random, 0, 100);
    if (choice < 30)
        stream_append(stream, id_of(last + 1), (Str[]){name, name}, 2, (NodeLimits){4, 0});
    else if (choice < 60)
        deliver_new(&reader, 2, choice < 45);
    else if (choice < 94 || g_rand_int_range(random, 0, reach) >= 40)
        acknowledge_entry(group, id, 0);
    else if (choice < 96)
        group_set_position(group, id_of(last + choice - 94), UNKNOWN);
    else if (choice < 98)
        group_raise_position(group, id_of(last));
    else if (choice < 99)
        consumer_delete(group, reader.consumer, 0);
    else
        group_destroy(group);
}

static void check_holders(Stream *stream) {
    int holders = 0;
    FOR_EACH (Group, group, stream->groups) {
        int owners = 0;
        FOR_EACH (Consumer, consumer, group->consumers) owners += consumer->pending.length > 0;
        FOR_EACH (Consumer, owner, group_owners(group)) owners -= owner->pending.length ? 1 : 100;
        assert_int_equal(owners, 0);
        holders += group->pending.length > 0;
    }
    FOR_EACH (Group, holder, stream_groups_with_pending(stream))
        holders -= holder->pending.length ? 1 : 100;
    assert_int_equal(holders, 0);
}

/* Every way in which a group can let go of an entry must reach a trim that has left it before. */
static void an_acked_trim_leaves_only_what_is_needed(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Stream *stream = stream_new((IdempotenceLimits){100, 100});
    uint64_t trimmed = 0;
    for (int step = 0; step < 20000; step++) {
        use_groups(stream, random, 40);
        trimmed += stream_trim(stream, &(Trim){TRIM_MAXLEN, .policy = REFERENCES_ACKED}, 0);
        for (Entry entry = stream_seek(stream, ID_MIN); entry.node; entry_next(&entry))
            assert_true(stream_is_referenced(stream, entry.id));
        check_holders(stream);
    }
    assert_true(trimmed > 5000);
    stream_free(stream);
}

/* An ACKED trim that visits every node, and asks about every entry. */
static uint64_t trim_plainly(Stream *stream, const Trim *trim) {
    uint64_t removed = 0;
    bool by_length = trim->by == TRIM_MAXLEN;
    for (Node *node = stream->first_node, *next; node; node = next) {
        next = node->next;
        if (by_length && stream->length <= trim->max_length) break;
        if (trim->limit && removed + node->live > (uint64_t)trim->limit) break;
        bool covered = by_length ? stream->length - node->live >= trim->max_length
                                 : id_compare(node->last_id, trim->min_id) < 0;
        uint32_t end = by_length ? node->slots : node_slots_below(node, trim->min_id);
        for (uint32_t slot = 0; slot < end; slot++) {
            Entry entry = {node, slot, node_id(node, slot)};
            if (by_length && stream->length <= trim->max_length) break;
            if (!node_is_live(node, slot) || stream_is_referenced(stream, entry.id)) continue;
            stream_erase(stream, entry, CHANGE_TRIMMED);
            removed++;
        }
        if (!covered) break;
        if (node->live == 0) store_remove_node(stream, node);
    }
    return removed;
}

static void skipping_needed_nodes_changes_no_trim(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Stream *stream = stream_new((IdempotenceLimits){100, 100});
    size_t passes = 0;
    for (int step = 0; step < 30000; step++) {
        use_groups(stream, random, 150);
        int choice = g_rand_int_range(random, 0, 100), back = g_rand_int_range(random, 0, 12);
        StreamId id = id_of(MAX(number_of(stream->last_id) - back * back, 0));
        Entry entry = choice < 4 ? stream_seek(stream, id) : stream_seek_back(stream, ID_MAX);
        if (choice < 8 && entry.node) stream_erase(stream, entry, CHANGE_TRIMMED);
        if (choice < 10) stream_set_id(stream, stream_seek_back(stream, ID_MAX).id, -1, ID_MIN);

        Trim trim = {choice % 2 ? TRIM_MAXLEN : TRIM_MINID, .policy = REFERENCES_ACKED,
                     .min_id = id,
                     .max_length = stream->length - MIN(stream->length, (uint64_t)back),
                     .limit = choice % 7};
        Node *first = stream->first_node;
        passes += first && stream_skip_needed_nodes(stream, first, ID_MAX, 2) != first;
        Stream *copy = stream_copy(stream);
        assert_int_equal(stream_trim(stream, &trim, 0), trim_plainly(copy, &trim));
        assert_int_equal(stream_node_count(stream), stream_node_count(copy));
        stream_free(copy);
    }
    assert_true(passes > 10000);
    stream_free(stream);
}

static void check_node_at(const Stream *stream, StreamId id) {
    const Node *first = NULL;
    for (const Node *node = stream->last_node; node && id_compare(node->ceiling, id) >= 0;
         node = node->previous)
        first = node;
    assert_ptr_equal(stream_node_at(stream, id), first);
}

static void nodes_are_found_whichever_have_gone(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Stream *stream = stream_new((IdempotenceLimits){100, 100});
    for (int step = 0; step < 20000; step++) {
        int last = number_of(stream->last_id), choice = g_rand_int_range(random, 0, 100);
        StreamId id = id_of(g_rand_int_range(random, 0, last + 2));
        Entry newest = stream_seek_back(stream, ID_MAX);
        /* Now it grows, and now it shrinks. */
        if (choice < (step / 1000 % 2 ? 25 : 65))
            stream_append(stream, id_of(last + 1 + choice * choice / 50),
                          (Str[]){STR("f"), STR("v")}, 2, (NodeLimits){2, 0});
        else if (choice < 85)
            stream_delete(stream, stream_seek(stream, id).id, REFERENCES_KEEP, 0);
        else if (choice < 90)
            stream_delete(stream, newest.id, REFERENCES_KEEP, 0);
        else if (choice < 97 && newest.node)
            stream_erase(stream, newest, CHANGE_TRIMMED); /* which can leave an empty node */
        else
            stream_set_id(stream, newest.id, -1, ID_MIN);
        stream->max_deleted_id = ID_MIN; /* as after a trim; or the last ID could not go back */

        for (int n = MAX(last - 12, 0); n <= last + 1; n++) check_node_at(stream, id_of(n));
        check_node_at(stream, id);
    }
    stream_free(stream);
}

static void an_idempotence_record_goes_on_the_next_whole_second(G_GNUC_UNUSED void **state) {
    Idempotence memory = {.limits = {.duration_s = 5, .max_size = 10}};
    idempotence_record(&memory, STR("p"), STR("m"), (StreamId){10200, 0}, 10200);
    assert_non_null(idempotence_find(&memory, STR("p"), STR("m"), 15999));
    assert_null(idempotence_find(&memory, STR("p"), STR("m"), 16000));

    idempotence_record(&memory, STR("q"), STR("of an old entry"), (StreamId){1, 0}, 16000);
    assert_int_equal(idempotence_sweep(&memory, 16999), 1);
    assert_int_equal(idempotence_sweep(&memory, 17000), 0);
    assert_int_equal(memory.tracked, 0);
    idempotence_forget(&memory);
}

static void ids_survive_text(G_GNUC_UNUSED void **state) {
    for (unsigned shift = 0; shift < 64; shift++) {
        StreamId id = {UINT64_MAX >> shift, (uint64_t)1 << shift}, back;
        char text[ID_TEXT_MAX];
        size_t length = id_to_text(id, text);
        g_autofree char *plain =
            g_strdup_printf("%" G_GUINT64_FORMAT "-%" G_GUINT64_FORMAT, id.ms, id.seq);
        assert_string_equal(text, plain);
        assert_true(id_parse((Str){text, length}, 0, &back) && id_equal(id, back));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_the_reference),
        cmocka_unit_test(a_pending_list_empties_in_any_order),
        cmocka_unit_test(an_acked_trim_leaves_only_what_is_needed),
        cmocka_unit_test(skipping_needed_nodes_changes_no_trim),
        cmocka_unit_test(nodes_are_found_whichever_have_gone),
        cmocka_unit_test(an_idempotence_record_goes_on_the_next_whole_second),
        cmocka_unit_test(ids_survive_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

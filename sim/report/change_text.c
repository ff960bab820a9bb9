#include "report/change_text.h"

#include "base/say.h"
#include "base/text.h"
#include "base/translation.h"

enum { MOST_BATCHES = 5, NAME_MOST = 24 };

typedef struct {
    const char *row, *sentence;
} ChangeWording;

static const ChangeWording plain_wordings[] = {
    [CHANGE_ADDED] = {SENTENCE("added {entries}"), SENTENCE("{actor} adds {entries}.")},
    [CHANGE_READ] = {SENTENCE("read {entries}"), SENTENCE("{actor} reads {entries}.")},
    [CHANGE_DELIVERED] = {SENTENCE("got {entries}"), SENTENCE("{actor} is handed {entries}.")},
    [CHANGE_REDELIVERED] = {SENTENCE("got {entries} again"),
                            SENTENCE("{actor} is handed {entries} again.")},
    [CHANGE_CLAIMED] = {SENTENCE("took {entries}"), SENTENCE("{actor} claims {entries}.")},
    [CHANGE_ACKED] = {SENTENCE("acknowledged {entries}"),
                      SENTENCE("{actor} acknowledges {entries}.")},
    [CHANGE_RELEASED] = {SENTENCE("released {entries}"), SENTENCE("{actor} releases {entries}.")},
    [CHANGE_DROPPED] = {SENTENCE("dropped {entries} from the pending list, unacknowledged"),
                        SENTENCE("{actor} drops {entries} from the pending list, unacknowledged.")},
    [CHANGE_DELETED] = {SENTENCE("deleted {entries}"), SENTENCE("{actor} deletes {entries}.")},
    [CHANGE_TRIMMED] = {SENTENCE("trimmed {entries}"), SENTENCE("{actor} trims {entries}.")},
    [CHANGE_LOST] = {SENTENCE("lost {entries}"), SENTENCE("The stream loses {entries}.")},
    [CHANGE_UNDELIVERED] = {SENTENCE("undid the delivery of {entries}"),
                            SENTENCE("The group forgets that it delivered {entries}.")},
    [CHANGE_UNACKED] = {SENTENCE("made {entries} pending again"),
                        SENTENCE("The group has {entries} pending again.")},
    [CHANGE_UNCLAIMED] = {SENTENCE("undid the change of owner of {entries}"),
                          SENTENCE("The group forgets the change of owner of {entries}.")},
    [CHANGE_RESTORED] = {SENTENCE("brought back {entries}"),
                         SENTENCE("The stream has {entries} again.")},
};
static const ChangeWording
    unrecorded = {SENTENCE("got {entries}, with no pending entry (NOACK)"),
                  SENTENCE("{actor} is handed {entries}, with no pending entry (NOACK).")},
    bodiless = {SENTENCE("got {entries} again, with no body"),
                SENTENCE("{actor} is handed {entries} again, with no body.")},
    taken = {SENTENCE("took {entries} from {owner}, idle for {idle}"),
             SENTENCE("{actor} claims {entries} from {owner}, idle for {idle}.")},
    taken_at_least = {SENTENCE("took {entries} from {owner}, idle for {idle} or more"),
                      SENTENCE("{actor} claims {entries} from {owner}, idle for {idle} or more.")},
    renewed = {SENTENCE("took {entries} again, already its own, idle for {idle}"),
               SENTENCE("{actor} claims {entries} again, already its own, idle for {idle}.")},
    renewed_at_least =
        {SENTENCE("took {entries} again, already its own, idle for {idle} or more"),
         SENTENCE("{actor} claims {entries} again, already its own, idle for {idle} or more.")},
    others = {SENTENCE("and {count} more"), SENTENCE("Further changes: {count}.")};

/* Changes that one phrase can tell. */
typedef struct {
    const Change *sample;
    size_t count;
    StreamId lowest, highest;
    int64_t least_idle_ms, most_idle_ms;
} ChangeBatch;

typedef struct {
    ChangeBatch batches[MOST_BATCHES];
    size_t count, left_out;
    bool names_streams;
} ChangeBatches;

static bool had_owner(const Change *change) {
    return change->kind == CHANGE_CLAIMED && change->previous.length && change->idle_ms >= 0;
}

static const ChangeWording *wording_of(const Change *change, bool idles_differ) {
    if (change->kind == CHANGE_DELIVERED && change->deliveries == 0) return &unrecorded;
    if (change->kind == CHANGE_REDELIVERED && change->has_no_body) return &bodiless;
    if (!had_owner(change)) return &plain_wordings[change->kind];
    if (str_equal(change->previous, change->consumer))
        return idles_differ ? &renewed_at_least : &renewed;
    return idles_differ ? &taken_at_least : &taken;
}

static bool go_together(const Change *a, const Change *b) {
    return wording_of(a, false) == wording_of(b, false) && str_equal(a->key, b->key) &&
           str_equal(a->group, b->group) && (!had_owner(a) || str_equal(a->previous, b->previous));
}

static void add_change(ChangeBatches *all, const Change *change) {
    ChangeBatch *batch = all->batches, *end = all->batches + all->count;
    while (batch < end && !go_together(batch->sample, change)) batch++;
    if (batch == all->batches + MOST_BATCHES) {
        all->left_out++;
        return;
    }
    if (batch == end)
        all->batches[all->count++] =
            (ChangeBatch){change, 0, change->id, change->id, change->idle_ms, change->idle_ms};
    batch->count++;
    if (id_compare(change->id, batch->lowest) < 0) batch->lowest = change->id;
    if (id_compare(change->id, batch->highest) > 0) batch->highest = change->id;
    batch->least_idle_ms = MIN(batch->least_idle_ms, change->idle_ms);
    batch->most_idle_ms = MAX(batch->most_idle_ms, change->idle_ms);
    all->names_streams |= !str_equal(change->key, all->batches[0].sample->key);
}

void change_text_append_entries(GString *out, size_t count, StreamId first, StreamId last) {
    char first_text[ID_TEXT_MAX], last_text[ID_TEXT_MAX];
    id_to_text(first, first_text);
    id_to_text(last, last_text);
    const char *phrase = id_equal(first, last) ? "{first}"
                         : count == 2          ? SENTENCE("{first} and {last}")
                                               : SENTENCE("{count} entries, {first} to {last}");
    say_to(out, phrase, PLACE(count, count), PLACE(first, first_text), PLACE(last, last_text));
}

static char *short_name(Str name) {
    GString *text = g_string_new(NULL);
    text_append_short(text, name, NAME_MOST);
    return g_string_free(text, FALSE);
}

/* Rounded down: 29,990 ms must not seem to have reached a limit of 30 s. */
static char *idle_text(int64_t ms) {
    if (ms < 10000) return say("{ms} ms", PLACE(ms, ms));
    return say("{whole}.{tenths} s", PLACE(whole, ms / 1000), PLACE(tenths, ms % 1000 / 100));
}

static char *entries_text(const ChangeBatch *batch, bool names_stream) {
    g_autoptr(GString) ids = g_string_new(NULL);
    change_text_append_entries(ids, batch->count, batch->lowest, batch->highest);
    g_autofree char *stream = short_name(batch->sample->key);
    return say(names_stream ? SENTENCE("{ids} in {stream}") : "{ids}", PLACE(ids, ids->str),
               PLACE(stream, stream));
}

static GString *separate(GString *out, bool as_sentences) {
    if (as_sentences) return text_append_space(out);
    return g_string_append(out, translation_of(SENTENCE("; ")));
}

/* Without an actor, as a row. */
static void append_changes(GString *out, const Step *step, const char *actor) {
    ChangeBatches all = {0};
    for (size_t i = 0; i < step->change_count; i++) add_change(&all, &step->changes[i]);
    for (size_t i = 0; i < all.count; i++) {
        const ChangeBatch *batch = &all.batches[i];
        const ChangeWording *wording =
            wording_of(batch->sample, batch->least_idle_ms != batch->most_idle_ms);
        g_autofree char *entries = entries_text(batch, all.names_streams);
        g_autofree char *owner = short_name(batch->sample->previous);
        g_autofree char *idle = idle_text(batch->least_idle_ms);
        say_to(i ? separate(out, actor) : out, actor ? wording->sentence : wording->row,
               PLACE(actor, actor ? actor : ""), PLACE(entries, entries), PLACE(owner, owner),
               PLACE(idle, idle));
    }
    if (all.left_out)
        say_to(separate(out, actor), actor ? others.sentence : others.row,
               PLACE(count, all.left_out));
}

void change_text_append_row(GString *out, const Step *step) {
    append_changes(out, step, NULL);
}

void change_text_append_sentences(GString *out, const Step *step, const char *actor) {
    append_changes(out, step, actor);
}

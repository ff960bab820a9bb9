#include "python/life.h"

#include "base/limits.h"
#include "base/os.h"
#include "base/text.h"
#include "command/resp.h"

void life_begin(Life *life, Python *python, uint64_t seed) {
    g_assert(!life->python); /* or the last life's process would be left running */
    *life = (Life){python, seed, .records = g_string_new(NULL)};
}

void life_end(Life *life) {
    if (!life->python) return;
    host_kill(life->python->host, life->process);
    g_string_free(life->records, TRUE);
    *life = (Life){0};
}

/* Reads one turn's records into life->records. */
static bool hear(Life *life, Facts *facts, GError **error) {
    life->records->len = 0;
    for (Record record; peer_take(life->process, &record, error);) {
        record_put(life->records, record);
        *facts = record.channel & ALL_FACTS;
        if (record.kind == DID_YIELD) return true;
        if (life->records->len > LIMIT_LAB_TRAFFIC_BYTES)
            return fail_with(error, STATUS_WRONG, "it sent more than {size} MiB at once.",
                             PLACE(size, LIMIT_LAB_TRAFFIC_BYTES / MIB));
    }
    return false;
}

/* Repeatability. */

/* Takes the next record that the world would notice. What is printed may differ: it often holds an
 * object's address, and no verdict rests on it. */
static Record take_skipping_prints(Str *records) {
    Record record;
    while (record_take(records, &record) && record.kind == DID_PRINT) continue;
    return record;
}

static bool are_alike(Record a, Record b) {
    bool only_kind_counts = a.kind == DID_YIELD || a.kind == DID_FAIL;
    return a.kind == b.kind &&
           (only_kind_counts || (a.channel == b.channel && str_equal(a.payload, b.payload)));
}

/* A write may hold a whole pipeline. This cuts both down to the first commands that differ. */
static void skip_equal_commands(Str *a, Str *b) {
    g_auto(RespParser) parser = {0};
    for (Str rest = *a; resp_parse(&parser, &rest) == RESP_REQUEST; *a = rest) {
        size_t length = a->length - rest.length;
        if (length >= b->length || !rest.length || memcmp(a->data, b->data, length) != 0) return;
        *b = (Str){b->data + length, b->length - length};
    }
}

static char *describe(Record record) {
    g_auto(RespParser) parser = {0};
    g_autoptr(GString) words = g_string_new(NULL);
    Str rest = record.payload;
    if (record.kind == DID_WRITE && resp_parse(&parser, &rest) == RESP_REQUEST)
        text_append_words(words, parser.words.items, parser.words.count);
    g_autoptr(GString) shown = g_string_new(NULL);
    text_append_short(shown, words->len ? str_of_buffer(words) : record.payload, 200);
    return say(record.kind == DID_WRITE       ? "It sends {what}"
               : record.kind == DID_CALL      ? "It calls {what}"
               : record.kind == DID_SET_TIMER ? "It waits for {what} ms."
               : record.kind == DID_CLOSE     ? "It stops waiting, or closes a connection."
               : record.kind == DID_YIELD     ? "It waits."
                                              : "It ends.",
               PLACE(what, shown->str));
}

static bool did_the_same(Life *life, const Turn *before, GError **error) {
    Str old = before->records, new = str_of_buffer(life->records);
    Record a, b;
    do {
        a = take_skipping_prints(&old);
        b = take_skipping_prints(&new);
    } while (are_alike(a, b) && a.kind != DID_YIELD);
    if (are_alike(a, b)) return true;
    if (a.kind == DID_WRITE && b.kind == DID_WRITE) skip_equal_commands(&a.payload, &b.payload);
    life->line = (int)CLAMP(a.kind == DID_YIELD ? b.number : a.number, 0, INT_MAX);
    g_autofree char *first = describe(a), *second = describe(b);
    return fail_with(error, STATUS_BROKEN,
                     "no verdict: this worker is not repeatable. Given the same replies at the "
                     "same times, it did two different things.\n"
                     "  First run:  {first}\n"
                     "  Second run: {second}\n"
                     "Does it go through a set of objects, or use id() or hash() of one? Those "
                     "depend on addresses in memory.",
                     PLACE(first, first), PLACE(second, second));
}

/* Starts a process, and sends it all that the life has been told so far. */
static bool catch_up(Life *life, Record event, GError **error) {
    g_assert(!life->process && !life->is_off_memo); /* so the memo has all of its past */
    Python *python = life->python;
    if (!python->host && !(python->host = host_start(&python->guest, error))) return false;
    Peer *process = life->process = host_fork(python->host, error);
    if (!process) return false;
    g_autoptr(GPtrArray) past = g_ptr_array_new();
    for (const Turn *turn = life->latest; turn; turn = turn->previous)
        g_ptr_array_add(past, (Turn *)turn);
    peer_put(process, (Record){LIFE_SEED, python->guest.plays_afresh, (int64_t)life->seed, {0}});
    for (guint i = past->len; i-- > 0;) peer_put(process, ((Turn *)past->pdata[i])->event);
    peer_put(process, event);

    Record first; /* it is sent before any of the student's code runs */
    if (!peer_take(process, &first, error)) return false;
    process->pid = (int)first.number;
    os_share_core_with(process->pid);
    Facts facts;
    for (guint i = past->len; i-- > 0;)
        if (!hear(life, &facts, error) || !did_the_same(life, past->pdata[i], error)) return false;
    return true;
}

bool life_turn(Life *life, Record event, Str *records, GError **error) {
    g_assert(life->python);
    g_assert(event.kind != EVENT_START || (!life->latest && !life->process));
    Memo *memo = &life->python->memo;
    Turn turn = {life->latest, event, .seed = life->seed};
    const Turn *known = life->is_off_memo ? NULL : memo_find(memo, turn);
    if (!known || life->process || life->python->guest.plays_afresh) {
        if (life->process)
            peer_put(life->process, event);
        else if (!catch_up(life, event, error))
            return false;
        if (!hear(life, &turn.facts, error) || (known && !did_the_same(life, known, error)))
            return false;
    }
    turn.records = str_of_buffer(life->records);
    life->is_off_memo |= !known && memo->bytes > 2 * LIMIT_PYTHON_MEMO_BYTES;
    if (!life->is_off_memo) life->latest = known ? known : memo_add(memo, turn);
    *records = known ? known->records : turn.records;
    return true;
}

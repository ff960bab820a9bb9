/* The commands about a group's pending list: XACK, XNACK, XPENDING, XCLAIM and XAUTOCLAIM. */
#include "command/streams.h"
#include "command/waiters.h"

static void xack(Call *call) {
    Stream *stream;
    if (!call_stream(call, 1, &stream)) return;
    Group *group = stream ? group_find(stream, call->words[2]) : NULL;
    g_auto(IdList) list = {.first = 3, .count = call->count - 3};
    if (group && !call_ids(call, &list)) return;
    int64_t acknowledged = 0;
    for (size_t i = 0; group && i < list.count; i++)
        acknowledged += acknowledge_entry(group, list.ids[i], call->now_ms);
    call->wrote = acknowledged > 0;
    call_count_changes(call, (uint64_t)acknowledged);
    reply_int(call->out, acknowledged);
}

static bool fail_option(Call *call, Str word) {
    reply_error(call->out, "ERR Unrecognized %s option '%.*s'", call->command->name, STR_ARG(word));
    return false;
}

static bool parse_release(Call *call, Release *release, IdList *list) {
    Str mode = call->words[3];
    if (!str_is(mode, "SILENT") && !str_is(mode, "FAIL") && !str_is(mode, "FATAL"))
        return call_fail(call, "ERR mode must be SILENT, FAIL, or FATAL");
    release->mode = str_is(mode, "SILENT") ? RELEASE_SILENT
                    : str_is(mode, "FAIL") ? RELEASE_FAIL
                                           : RELEASE_FATAL;
    for (size_t i = 4; i < call->count; i++) {
        Str word = call->words[i];
        bool more = i + 1 < call->count;
        if (more && str_is(word, "IDS")) {
            int64_t count;
            if (!str_to_int(call->words[++i], &count) || count < 1 || count > INT32_MAX)
                return call_fail(call, "ERR numids must be a positive integer");
            *list = (IdList){.first = i + 1, .count = (size_t)count};
            if (list->count > call->count - list->first)
                return call_fail(call, "ERR number of IDs doesn't match numids");
            i += list->count;
        } else if (more && str_is(word, "RETRYCOUNT")) {
            if (!call_int(call, ++i, &release->deliveries)) return false;
            if (release->deliveries < 0)
                return call_fail(call, "ERR Invalid RETRYCOUNT value, must be >= 0");
        } else if (str_is(word, "FORCE")) {
            release->force = true;
        } else {
            return fail_option(call, word);
        }
    }
    return list->count || call_fail(call, "ERR syntax error, expected IDS keyword");
}

static void xnack(Call *call) {
    Group *group;
    Release release = {.deliveries = -1};
    g_auto(IdList) list = {0};
    if (!call_group(call, &group) || !parse_release(call, &release, &list) ||
        !call_ids(call, &list))
        return;
    int64_t released = 0;
    for (size_t i = 0; i < list.count; i++)
        released += release_entry(group, &release, list.ids[i], call->now_ms);
    call->wrote = released > 0;
    call_count_changes(call, (uint64_t)released);
    if (released) waiters_signal(call->server, group->stream->key);
    reply_int(call->out, released);
}

static void reply_summary(GString *out, Group *group) {
    reply_array(out, 4);
    reply_int(out, (int64_t)group->pending.length);
    if (group->pending.length == 0) {
        reply_nil(out);
        reply_nil(out);
        reply_nil_array(out);
        return;
    }
    reply_id(out, pending_first(&group->pending).pending->id);
    reply_id(out, pending_last(&group->pending)->id);
    GTree *owners = group_owners(group);
    reply_array(out, (size_t)g_tree_nnodes(owners));
    FOR_EACH (Consumer, consumer, owners) {
        char digits[INT_TEXT_MAX];
        reply_array(out, 2);
        reply_bulk(out, consumer->name);
        reply_bulk(out, (Str){digits, uint_to_text(consumer->pending.length, digits)});
    }
}

typedef struct {
    int64_t min_idle_ms, most;
    StreamId start, end;
    const Str *consumer;
} PendingFilter;

static bool parse_filter(Call *call, PendingFilter *filter) {
    size_t at = 3;
    if (call->count < 6 || call->count > 9) return call_fail(call, ERROR_SYNTAX);
    if (str_is(call->words[at], "IDLE")) {
        if (!call_int(call, at + 1, &filter->min_idle_ms)) return false;
        if (call->count < 8) return call_fail(call, ERROR_SYNTAX);
        at += 2;
    }
    if (at + 3 < call->count) filter->consumer = &call->words[at + 3];
    return call_int(call, at + 2, &filter->most) && call_range_start(call, at, &filter->start) &&
           call_range_end(call, at + 1, &filter->end);
}

static void reply_filtered(Call *call, const PendingList *list, const PendingFilter *filter) {
    size_t opened = reply_array(call->out, 0);
    int64_t count = 0;
    for (PendingCursor c = pending_seek(list, filter->start); count < filter->most;
         pending_next(&c)) {
        if (filter->min_idle_ms)
            pending_skip_fresh(&c, filter->end, call->now_ms, filter->min_idle_ms);
        if (!c.pending || id_compare(c.pending->id, filter->end) > 0) break;
        if (client_reply_overflows(call->client)) break;
        const Consumer *owner = c.pending->owner;
        reply_array(call->out, 4);
        reply_id(call->out, c.pending->id);
        reply_bulk(call->out, owner ? owner->name : STR(""));
        reply_int(call->out, pending_idle_ms(c.pending, call->now_ms));
        reply_int(call->out, c.pending->deliveries);
        count++;
    }
    reply_recount(call->out, opened, (size_t)count);
}

static void xpending(Call *call) {
    PendingFilter filter = {0};
    Group *group;
    if ((call->count > 3 && !parse_filter(call, &filter)) || !call_group(call, &group)) return;
    const Consumer *consumer = filter.consumer ? consumer_find(group, *filter.consumer) : NULL;
    if (call->count == 3)
        reply_summary(call->out, group);
    else if (filter.consumer && !consumer)
        reply_array(call->out, 0);
    else
        reply_filtered(call, consumer ? &consumer->pending : &group->pending, &filter);
}

typedef struct {
    Replier replier;
    Claim claim;
    size_t claimed_count, dropped_count;
    bool lists_dropped;
    bool dropped_from_owner; /* Redis then counts no further change for a new position */
    GString *dropped;        /* their IDs as replies; NULL until there is one */
} Claimer;

static void receive_claimed(Reader *reader, const Delivery *delivery) {
    Claimer *claimer = (Claimer *)reader;
    Call *call = claimer->replier.call;
    call->wrote = true;
    call_count_changes(call, 1);
    log_pending(call, reader->group, delivery);
    if (!delivery->pending) {
        if (claimer->lists_dropped) {
            if (!claimer->dropped) claimer->dropped = g_string_new(NULL);
            reply_id(claimer->dropped, delivery->id);
        }
        claimer->dropped_count++;
        claimer->dropped_from_owner |= delivery->dropped_by != NULL;
        return;
    }
    if (claimer->claim.just_id)
        reply_id(call->out, delivery->id);
    else
        reply_entry(call->out, delivery->entry);
    claimer->claimed_count++;
}

static Reader *start_claiming(Call *call, Group *group, Claimer *claimer) {
    bool is_new;
    Consumer *consumer = consumer_arrive(group, call->words[3], call->now_ms, &is_new);
    call_count_changes(call, is_new);
    call->logged = true;
    claimer->replier = (Replier){{group, consumer, call->now_ms, receive_claimed}, call};
    return &claimer->replier.reader;
}

static bool parse_claim_number(Call *call, size_t at, const char *option, int64_t *number) {
    if (str_to_int(call->words[at], number)) return true;
    reply_error(call->out, "ERR Invalid %s option argument for XCLAIM", option);
    return false;
}

static bool parse_claim_options(Call *call, size_t at, Claim *claim, StreamId *last_id) {
    for (; at < call->count; at++) {
        Str word = call->words[at];
        bool more = at + 1 < call->count, fine = true;
        int64_t idle_ms = 0;
        if (str_is(word, "FORCE")) {
            claim->force = true;
        } else if (str_is(word, "JUSTID")) {
            claim->just_id = true;
        } else if (more && str_is(word, "IDLE")) {
            fine = parse_claim_number(call, ++at, "IDLE", &idle_ms);
            claim->delivered_ms = call->now_ms - MAX(idle_ms, 0);
        } else if (more && str_is(word, "TIME")) {
            fine = parse_claim_number(call, ++at, "TIME", &claim->delivered_ms);
        } else if (more && str_is(word, "RETRYCOUNT")) {
            fine = parse_claim_number(call, ++at, "RETRYCOUNT", &claim->deliveries);
        } else {
            fine = more && str_is(word, "LASTID") ? call_id(call, ++at, last_id)
                                                  : fail_option(call, word);
        }
        if (!fine) return false;
    }
    if (claim->delivered_ms < 0 || claim->delivered_ms > call->now_ms)
        claim->delivered_ms = call->now_ms;
    return true;
}

static void xclaim(Call *call) {
    enum { FIRST_ID = 5 };
    Group *group;
    Claimer claimer = {.claim = {.delivered_ms = call->now_ms, .deliveries = -1}};
    if (!call_group(call, &group) || !call_int_or(call, 4, &claimer.claim.min_idle_ms,
                                                  "ERR Invalid min-idle-time argument for XCLAIM"))
        return;
    size_t end = FIRST_ID;
    StreamId id, last_id = ID_MIN;
    while (end < call->count && id_parse(call->words[end], 0, &id)) end++;
    if (!parse_claim_options(call, end, &claimer.claim, &last_id)) return;

    Reader *reader = start_claiming(call, group, &claimer);
    bool has_moved = group_raise_position(group, last_id);
    call->wrote |= has_moved;
    size_t opened = reply_array(call->out, 0);
    for (size_t i = FIRST_ID; i < end && id_parse(call->words[i], 0, &id); i++)
        if (!client_reply_overflows(call->client)) claim_entry(reader, &claimer.claim, id);
    reply_recount(call->out, opened, claimer.claimed_count);
    /* A claim is logged with the position. */
    if (has_moved && !claimer.claimed_count) {
        log_position(call, group);
        call_count_changes(call, !claimer.dropped_from_owner);
    }
}

static bool parse_scan_options(Call *call, Claim *claim, int64_t *most) {
    for (size_t i = 6; i < call->count; i++) {
        if (i + 1 < call->count && str_is(call->words[i], "COUNT")) {
            if (!str_to_int(call->words[++i], most) || *most < 1 || *most > INT64_MAX / 16)
                return call_fail(call, "ERR COUNT must be > 0");
        } else if (str_is(call->words[i], "JUSTID")) {
            claim->just_id = true;
        } else {
            return call_fail(call, ERROR_SYNTAX);
        }
    }
    return true;
}

static void xautoclaim(Call *call) {
    Claimer claimer = {.claim = {.delivered_ms = call->now_ms, .deliveries = -1}};
    StreamId start;
    int64_t most = 100;
    Group *group;
    if (!call_int_or(call, 4, &claimer.claim.min_idle_ms,
                     "ERR Invalid min-idle-time argument for XAUTOCLAIM") ||
        !call_range_start(call, 5, &start) || !parse_scan_options(call, &claimer.claim, &most) ||
        !call_group(call, &group))
        return;

    GString *out = call->out;
    claimer.lists_dropped = true;
    reply_array(out, 3);
    /* The cursor comes first in the reply, but is known last. Mostly it is 0-0. */
    size_t cursor_at = out->len;
    reply_bulk(out, STR("0-0"));
    size_t opened = reply_array(out, 0);
    StreamId next =
        claim_scan(start_claiming(call, group, &claimer), &claimer.claim, start, (size_t)most);
    reply_recount(out, opened, claimer.claimed_count);
    reply_array(out, claimer.dropped_count);
    g_autoptr(GString) dropped = claimer.dropped;
    if (dropped) buffer_add(out, dropped->str, dropped->len);
    char text[ID_TEXT_MAX];
    if (!id_equal(next, ID_MIN)) reply_retext(out, cursor_at, (Str){text, id_to_text(next, text)});
}

const Command stream_pending_commands[] = {
    {"XACK", xack, -4, COMMAND_WRITE, "key group id [id ...]",
     "Take finished entries off the pending list. They stay in the stream.", NULL},
    {"XNACK", xnack, -7, COMMAND_WRITE,
     "key group SILENT|FAIL|FATAL IDS count id [id ...] [RETRYCOUNT count] [FORCE]",
     "Give pending entries back, for anyone to claim at once.", NULL},
    {"XPENDING", xpending, -3, 0, "key group [[IDLE min-idle-ms] start end count [consumer]]",
     "Show what has been delivered and not acknowledged.", NULL},
    {"XCLAIM", xclaim, -6, COMMAND_WRITE,
     "key group consumer min-idle-ms id [id ...] [IDLE ms] [TIME unix-ms] [RETRYCOUNT count] "
     "[FORCE] [JUSTID] [LASTID id]",
     "Take over these pending entries, if they have been idle long enough.", NULL},
    {"XAUTOCLAIM", xautoclaim, -6, COMMAND_WRITE,
     "key group consumer min-idle-ms start [COUNT count] [JUSTID]",
     "Scan part of the pending list and take over what has been idle long enough.", NULL},
    {0},
};

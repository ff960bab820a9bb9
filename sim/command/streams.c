#include "command/streams.h"

bool call_id(Call *call, size_t index, StreamId *id) {
    return id_parse(call->words[index], 0, id) || call_fail(call, ERROR_BAD_ID);
}

bool call_id_or_end(Call *call, size_t index, uint64_t missing_seq, StreamId *id) {
    Str word = call->words[index];
    if (!str_is(word, "-") && !str_is(word, "+"))
        return id_parse(word, missing_seq, id) || call_fail(call, ERROR_BAD_ID);
    *id = word.data[0] == '-' ? ID_MIN : ID_MAX;
    return true;
}

static bool range_end(Call *call, size_t index, uint64_t missing_seq, bool (*step)(StreamId *),
                      const char *error, StreamId *id) {
    Str word = call->words[index];
    if (word.length < 2 || word.data[0] != '(') return call_id_or_end(call, index, missing_seq, id);
    if (!id_parse((Str){word.data + 1, word.length - 1}, missing_seq, id))
        return call_fail(call, ERROR_BAD_ID);
    return step(id) || call_fail(call, error);
}

bool call_range_start(Call *call, size_t index, StreamId *id) {
    return range_end(call, index, 0, id_increment, "ERR invalid start ID for the interval", id);
}

bool call_range_end(Call *call, size_t index, StreamId *id) {
    return range_end(call, index, UINT64_MAX, id_decrement, "ERR invalid end ID for the interval",
                     id);
}

bool call_ids(Call *call, IdList *list) {
    list->ids = list->count <= G_N_ELEMENTS(list->few) ? list->few : g_new(StreamId, list->count);
    for (size_t i = 0; i < list->count; i++)
        if (!call_id(call, list->first + i, &list->ids[i])) return false;
    return true;
}

void id_list_clear(IdList *list) {
    if (list->ids != list->few) g_free(list->ids);
}

bool policy_parse(Str word, ReferencePolicy *policy) {
    if (str_is(word, "KEEPREF"))
        *policy = REFERENCES_KEEP;
    else if (str_is(word, "DELREF"))
        *policy = REFERENCES_DELETE;
    else if (str_is(word, "ACKED"))
        *policy = REFERENCES_ACKED;
    else
        return false;
    return true;
}

bool call_stream(Call *call, size_t index, Stream **stream) {
    Value *value;
    if (!call_find(call, call->words[index], TYPE_STREAM, &value)) return false;
    *stream = value ? value->stream : NULL;
    return true;
}

bool call_existing_stream(Call *call, size_t index, Stream **stream) {
    if (!call_stream(call, index, stream)) return false;
    if (!*stream) call_fail(call, ERROR_NO_KEY);
    return *stream != NULL;
}

Stream *call_create_stream(Call *call, Str key) {
    return call_put(call, key, TYPE_STREAM, stream_new(call->server->config.idempotence))->stream;
}

bool call_group(Call *call, Group **group) {
    Stream *stream;
    if (!call_stream(call, 1, &stream)) return false;
    if (stream && (*group = group_find(stream, call->words[2]))) return true;
    reply_error(call->out, "NOGROUP No such key '%.*s' or consumer group '%.*s'",
                STR_ARG(call->words[1]), STR_ARG(call->words[2]));
    return false;
}

bool call_group_of(Call *call, const Stream *stream, Group **group) {
    if ((*group = group_find(stream, call->words[3]))) return true;
    reply_error(call->out, "NOGROUP No such consumer group '%.*s' for key name '%.*s'",
                STR_ARG(call->words[3]), STR_ARG(stream->key));
    return false;
}

size_t reply_entry(GString *out, Entry entry) {
    size_t opened = reply_array(out, 2);
    reply_id(out, entry.id);
    Fields fields = entry_fields(entry);
    reply_array(out, 2 * fields.left);
    for (Str name, value; fields_next(&fields, &name, &value);) {
        reply_bulk(out, name);
        reply_bulk(out, value);
    }
    return opened;
}

size_t reply_entries(GString *out, Entry from, StreamId end, size_t most, bool backwards) {
    size_t opened = reply_array(out, 0), count = 0;
    int beyond = backwards ? -1 : 1;
    for (; from.node && count < most && id_compare(from.id, end) != beyond; count++) {
        reply_entry(out, from);
        (backwards ? entry_previous : entry_next)(&from);
    }
    reply_recount(out, opened, count);
    return count;
}

typedef char Text[ID_TEXT_MAX];

static Str id_word(StreamId id, Text text) {
    return (Str){text, id_to_text(id, text)};
}

static Str int_word(int64_t number, Text text) {
    return (Str){text, int_to_text(number, text)};
}

void log_pending(Call *call, const Group *group, const Delivery *delivery) {
    if (!call_is_logged(call)) return;
    const Pending *pending = delivery->pending;
    Text id, time, count, position;
    Str key = group->stream->key, entry = id_word(delivery->id, id);
    /* A replay drops it by a claim in its owner's name, so there the owner has just been seen. */
    if (delivery->dropped_by) {
        Str owner = delivery->dropped_by->name;
        call_log(call, (Str[]){STR("XCLAIM"), key, group->name, owner, STR("0"), entry}, 6);
        return;
    }
    if (!pending) {
        call_log(call, (Str[]){STR("XACK"), key, group->name, entry}, 4);
        return;
    }
    Str words[] = {STR("XCLAIM"),     key,
                   group->name,       pending->owner->name,
                   STR("0"),          entry,
                   STR("TIME"),       int_word(pending->delivered_ms, time),
                   STR("RETRYCOUNT"), int_word(pending->deliveries, count),
                   STR("LASTID"),     id_word(group->position, position),
                   STR("FORCE")};
    call_log(call, words, G_N_ELEMENTS(words));
}

void log_position(Call *call, const Group *group) {
    if (!call_is_logged(call)) return;
    Text id, read;
    Str words[] = {STR("XGROUP"),
                   STR("SETID"),
                   group->stream->key,
                   group->name,
                   id_word(group->position, id),
                   STR("ENTRIESREAD"),
                   int_word(group->entries_read, read)};
    call_log(call, words, G_N_ELEMENTS(words));
}

void log_consumer(Call *call, const Group *group, const Consumer *consumer) {
    Str words[] = {STR("XGROUP"), STR("CREATECONSUMER"), group->stream->key, group->name,
                   consumer->name};
    call_log(call, words, G_N_ELEMENTS(words));
}

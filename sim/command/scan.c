/* SCAN and its kin: going through keys, or through one collection, a page at a time. What is there
 * from the first page to the last is listed. A page may be empty; the end is when the cursor is 0.
 */
#include <errno.h>

#include "base/glob.h"
#include "command/companions.h"

typedef struct {
    uint64_t cursor;
    int64_t count;
    Str pattern;
    const Str *type;
    bool without_values;

    GString *out;
    size_t listed;
} Scan;

static bool parse_cursor(Call *call, size_t index, Scan *scan) {
    *scan = (Scan){.count = 10, .pattern = STR("*"), .out = call->out};
    int64_t number;
    if (str_to_int(call->words[index], &number)) {
        scan->cursor = (uint64_t)number;
        return number >= 0 || call_fail(call, "ERR invalid cursor");
    }
    g_autofree Str *text = str_new(call->words[index]);
    char *end;
    scan->cursor = g_ascii_strtoull(text->data, &end, 10);
    return (text->length && !*end && errno == 0) || call_fail(call, "ERR invalid cursor");
}

static bool parse_options(Call *call, size_t first, Scan *scan) {
    for (size_t i = first; i < call->count; i++) {
        Str word = call->words[i];
        bool has_value = i + 1 < call->count;
        if (has_value && str_is(word, "COUNT")) {
            if (!call_int(call, ++i, &scan->count)) return false;
            if (scan->count < 1) return call_fail(call, ERROR_SYNTAX);
        } else if (has_value && str_is(word, "MATCH")) {
            scan->pattern = call->words[++i];
        } else if (has_value && str_is(word, "TYPE") && str_is(call->words[0], "SCAN")) {
            scan->type = &call->words[++i];
        } else if (str_is(word, "NOVALUES")) {
            if (!str_is(call->words[0], "HSCAN"))
                return call_fail(call, "ERR NOVALUES option can only be used in HSCAN");
            scan->without_values = true;
        } else {
            return call_fail(call, ERROR_SYNTAX);
        }
    }
    return true;
}

/* Returns the place of the list, for reply_recount. */
static size_t open_page(GString *out, uint64_t cursor) {
    char digits[INT_TEXT_MAX];
    reply_array(out, 2);
    reply_bulk(out, (Str){digits, uint_to_text(cursor, digits)});
    return reply_array(out, 0);
}

static void list(void *context, Str name, Str value) {
    Scan *scan = context;
    if (!glob_matches(scan->pattern, name)) return;
    reply_bulk(scan->out, name);
    if (!scan->without_values) reply_bulk(scan->out, value);
    scan->listed += scan->without_values ? 1 : 2;
}

static bool has_type(const Value *value, Str type) {
    const char *name = value_type_name(value->type);
    return type.length == strlen(name) && g_ascii_strncasecmp(name, type.data, type.length) == 0;
}

static void scan_keys(Call *call) {
    Scan scan;
    if (!parse_cursor(call, 1, &scan) || !parse_options(call, 2, &scan)) return;
    g_autoptr(GPtrArray) page =
        keyspace_scan(call->server->keyspace, &scan.cursor, (uint64_t)scan.count);
    size_t opened = open_page(call->out, scan.cursor);
    scan.without_values = true;
    for (guint i = 0; i < page->len; i++) {
        const Value *value = page->pdata[i];
        if (!scan.type || has_type(value, *scan.type)) list(&scan, value->key, STR(""));
    }
    reply_recount(call->out, opened, scan.listed);
}

static void list_scores(Scan *scan, const Zset *zset) {
    for (size_t rank = 0; rank < zset_length(zset); rank++) {
        const ZsetMember *member = zset_at(zset, rank);
        char text[SCORE_TEXT_MAX];
        list(scan, member->name, (Str){text, score_to_text(member->score, text)});
    }
}

/* A collection is one page, as a small one is in Redis. */
static void scan_collection(Call *call, ValueType type) {
    Scan scan;
    Value *value;
    if (!parse_cursor(call, 2, &scan) || !call_find(call, call->words[1], type, &value) ||
        (value && !parse_options(call, 3, &scan)))
        return;
    size_t opened = open_page(call->out, 0);
    if (!value) return;
    scan.without_values |= type == TYPE_SET;
    if (type == TYPE_ZSET)
        list_scores(&scan, value->zset);
    else
        hash_each(type == TYPE_SET ? set_in_order(value->set) : value->hash, list, &scan);
    reply_recount(call->out, opened, scan.listed);
}

static void hscan(Call *call) {
    scan_collection(call, TYPE_HASH);
}

static void sscan(Call *call) {
    scan_collection(call, TYPE_SET);
}

static void zscan(Call *call) {
    scan_collection(call, TYPE_ZSET);
}

const Command scan_commands[] = {
    {"SCAN", scan_keys, -2, 0, "cursor [MATCH pattern] [COUNT count] [TYPE type]",
     "List some keys. Start at cursor 0, and go on until it is 0 again.", NULL},
    {"HSCAN", hscan, -3, 0, "key cursor [MATCH pattern] [COUNT count] [NOVALUES]",
     "As SCAN, for the fields of a hash.", NULL},
    {"SSCAN", sscan, -3, 0, "key cursor [MATCH pattern] [COUNT count]",
     "As SCAN, for the members of a set.", NULL},
    {"ZSCAN", zscan, -3, 0, "key cursor [MATCH pattern] [COUNT count]",
     "As SCAN, for the members of a sorted set.", NULL},
    {0},
};

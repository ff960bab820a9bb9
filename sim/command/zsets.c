/* Sorted sets: jobs ordered by the time they fall due. */
#include <errno.h>
#include <math.h>

#include "command/companions.h"

static void reply_score(GString *out, double score) {
    char text[SCORE_TEXT_MAX];
    reply_text(out, REPLY_DOUBLE, (Str){text, score_to_text(score, text)});
}

static void reply_member(Call *call, const ZsetMember *member, bool with_score, bool as_pair) {
    if (as_pair) reply_array(call->out, 2);
    reply_bulk(call->out, member->name);
    if (with_score) reply_score(call->out, member->score);
}

/* ZADD */

typedef struct {
    bool only_new, only_existing, only_greater, only_less, count_changed, increment;
    size_t first_pair; /* the index of the first score */
} AddOptions;

static bool parse_add_options(Call *call, AddOptions *options) {
    static const char *const words[] = {"NX", "XX", "GT", "LT", "CH", "INCR"};
    bool *flags[] = {&options->only_new,  &options->only_existing, &options->only_greater,
                     &options->only_less, &options->count_changed, &options->increment};
    *options = (AddOptions){.first_pair = 2};
    for (; options->first_pair < call->count; options->first_pair++) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(words) && !str_is(call->words[options->first_pair], words[i])) i++;
        if (i == G_N_ELEMENTS(words)) break;
        *flags[i] = true;
    }
    size_t rest = call->count - options->first_pair;
    if (rest == 0 || rest % 2 != 0) return call_fail(call, ERROR_SYNTAX);
    if (options->only_new && options->only_existing)
        return call_fail(call, "ERR XX and NX options at the same time are not compatible");
    if (options->only_new + options->only_greater + options->only_less > 1)
        return call_fail(call, "ERR GT, LT, and/or NX options at the same time are not compatible");
    if (options->increment && rest > 2)
        return call_fail(call, "ERR INCR option supports a single increment-element pair");
    return true;
}

/* NaN unless the whole word is a number that a double can hold. */
static double score_of(Str word) {
    g_autofree Str *text = str_new(word);
    char *end;
    double score = g_ascii_strtod(text->data, &end);
    bool lost = errno == ERANGE && (score == 0 || isinf(score));
    bool whole = word.length && !g_ascii_isspace(word.data[0]) && end == text->data + word.length;
    return whole && !lost ? score : NAN;
}

static bool permits(const AddOptions *options, const ZsetMember *member, double score) {
    if (!member) return !options->only_existing;
    return !options->only_new && !(options->only_greater && score <= member->score) &&
           !(options->only_less && score >= member->score);
}

/* Whether that changed anything. */
static bool put(Call *call, const ZsetMember *member, Str name, double score) {
    if (member && member->score == score) return false;
    zset_put(companion_open(call, call->words[1], TYPE_ZSET)->zset, name, score);
    call_changed(call, call->words[1]);
    call_count_changes(call, 1);
    return true;
}

static const ZsetMember *find_member(Call *call, Str name) {
    const Value *value = keyspace_find(call->server->keyspace, call->words[1]);
    return value ? zset_find(value->zset, name) : NULL;
}

static void increment_score(Call *call, const AddOptions *options) {
    Str name = call->words[options->first_pair + 1];
    const ZsetMember *member = find_member(call, name);
    double score = score_of(call->words[options->first_pair]);
    if (member) score += member->score;
    if (!permits(options, member, score)) {
        reply_nil(call->out);
    } else if (isnan(score)) {
        call_fail(call, "ERR resulting score is not a number (NaN)");
    } else {
        put(call, member, name, score);
        reply_score(call->out, score);
    }
}

static void put_scores(Call *call, const AddOptions *options) {
    int64_t counted = 0;
    for (size_t i = options->first_pair; i < call->count; i += 2) {
        const ZsetMember *member = find_member(call, call->words[i + 1]);
        double score = score_of(call->words[i]);
        bool counts = !member || options->count_changed;
        if (permits(options, member, score) && put(call, member, call->words[i + 1], score))
            counted += counts;
    }
    reply_int(call->out, counted);
}

/* And ZINCRBY, which is ZADD INCR. */
static void zadd(Call *call) {
    AddOptions options;
    Value *value;
    if (!parse_add_options(call, &options)) return;
    options.increment |= str_is(call->words[0], "ZINCRBY");
    for (size_t i = options.first_pair; i < call->count; i += 2) {
        if (!isnan(score_of(call->words[i]))) continue;
        call_fail(call, "ERR value is not a valid float");
        return;
    }
    if (call_find(call, call->words[1], TYPE_ZSET, &value))
        (options.increment ? increment_score : put_scores)(call, &options);
}

/* ZRANGE and ZRANGEBYSCORE */

typedef enum { BY_RANK, BY_SCORE, BY_NAME } RangeKind;

typedef struct {
    int64_t rank;
    double score; /* for a name: -inf or inf for "-" or "+", and otherwise 0 */
    Str name;
    bool excluded;
} Bound;

/* It is read from `start` to `stop`; in reverse, `start` is the higher. */
typedef struct {
    RangeKind kind;
    bool reverse, with_scores;
    Bound start, stop;
    int64_t offset, limit;
} ZsetRange;

static bool parse_range_options(Call *call, ZsetRange *range) {
    bool may_reverse = range->kind == BY_RANK;
    for (size_t i = 4; i < call->count; i++) {
        Str word = call->words[i];
        if (str_is(word, "WITHSCORES")) {
            range->with_scores = true;
        } else if (str_is(word, "LIMIT") && i + 2 < call->count) {
            if (!call_int(call, ++i, &range->offset) || !call_int(call, ++i, &range->limit))
                return false;
        } else if (str_is(word, "REV") && may_reverse && !range->reverse) {
            range->reverse = true;
        } else if ((str_is(word, "BYSCORE") || str_is(word, "BYLEX")) && range->kind == BY_RANK) {
            range->kind = str_is(word, "BYSCORE") ? BY_SCORE : BY_NAME;
        } else {
            return call_fail(call, ERROR_SYNTAX);
        }
    }
    if (range->kind == BY_RANK && range->limit != -1)
        return call_fail(call, ERROR_SYNTAX ", LIMIT is only supported in combination with either "
                                            "BYSCORE or BYLEX");
    if (range->kind == BY_NAME && range->with_scores)
        return call_fail(call, ERROR_SYNTAX ", WITHSCORES not supported in combination with BYLEX");
    return true;
}

static bool parse_bound(Call *call, size_t index, RangeKind kind, Bound *bound) {
    if (kind == BY_RANK) return call_int(call, index, &bound->rank);
    Str word = call->words[index];
    g_autofree char *text = g_strndup(word.length ? word.data : "", word.length);
    bound->excluded = text[0] == '(';
    if (kind == BY_SCORE) {
        char *end; /* Laxer than a score to store: nothing at all counts as 0. */
        bound->score = g_ascii_strtod(text + bound->excluded, &end);
        return (!*end && !isnan(bound->score)) || call_fail(call, "ERR min or max is not a float");
    }
    if (text[0] == '(' || text[0] == '[')
        bound->name = (Str){word.data + 1, word.length - 1};
    else if (strcmp(text, "-") == 0 || strcmp(text, "+") == 0)
        bound->score = text[0] == '-' ? -INFINITY : INFINITY;
    else
        return call_fail(call, "ERR min or max not valid string range item");
    return true;
}

/* The member at a place in the order of reading. */
static const ZsetMember *member_at(const Zset *zset, const ZsetRange *range, size_t place) {
    return zset_at(zset, range->reverse ? zset_length(zset) - 1 - place : place);
}

/* Negative if the member is read before the bound. */
static int compare_to_bound(const ZsetRange *range, const ZsetMember *member, const Bound *bound) {
    double score = range->kind == BY_SCORE ? member->score : 0;
    int order = (score > bound->score) - (score < bound->score);
    if (order == 0 && range->kind == BY_NAME) order = str_compare(member->name, bound->name);
    return range->reverse ? -order : order;
}

static bool is_early(const Zset *zset, const ZsetRange *range, size_t place) {
    int order = compare_to_bound(range, member_at(zset, range, place), &range->start);
    return order < 0 || (order == 0 && range->start.excluded);
}

static bool is_late(const Zset *zset, const ZsetRange *range, size_t place) {
    int order = compare_to_bound(range, member_at(zset, range, place), &range->stop);
    return order > 0 || (order == 0 && range->stop.excluded);
}

/* The first place that is not early, or the length. Names are in order only if all scores are
 * equal; if not, they are searched one by one, as Redis does in a small set. */
static size_t find_start(const Zset *zset, const ZsetRange *range) {
    size_t low = 0, high = zset_length(zset);
    if (is_early(zset, range, high - 1) || is_late(zset, range, 0)) return high;
    bool ordered =
        range->kind == BY_SCORE || zset_at(zset, 0)->score == zset_at(zset, high - 1)->score;
    while (low < high) {
        size_t middle = ordered ? low + (high - low) / 2 : low;
        if (is_early(zset, range, middle))
            low = middle + 1;
        else
            high = middle;
    }
    return is_late(zset, range, low) ? zset_length(zset) : low;
}

static Span find_span(const Zset *zset, const ZsetRange *range) {
    size_t length = zset_length(zset);
    if (range->kind == BY_RANK) return companion_span(range->start.rank, range->stop.rank, length);
    if (range->offset < 0) return (Span){0};
    size_t most = range->limit < 0 ? SIZE_MAX : (size_t)range->limit;
    Span span = {find_start(zset, range) + (size_t)range->offset, 0};
    while (span.count < most && span.first + span.count < length &&
           !is_late(zset, range, span.first + span.count))
        span.count++;
    return span;
}

/* Reads the call's key and range. The range comes with its kind. */
static bool find_range(Call *call, ZsetRange *range, Value **value, Span *span) {
    range->limit = -1;
    if (!parse_range_options(call, range) || !parse_bound(call, 2, range->kind, &range->start) ||
        !parse_bound(call, 3, range->kind, &range->stop) ||
        !call_find(call, call->words[1], TYPE_ZSET, value))
        return false;
    *span = *value ? find_span((*value)->zset, range) : (Span){0};
    return true;
}

static void read_range(Call *call, RangeKind kind) {
    ZsetRange range = {.kind = kind};
    Value *value;
    Span span;
    if (!find_range(call, &range, &value, &span)) return;
    bool pairs = range.with_scores && call->client->resp3;
    reply_array(call->out, span.count * (range.with_scores && !pairs ? 2 : 1));
    for (size_t i = 0; i < span.count; i++)
        reply_member(call, member_at(value->zset, &range, span.first + i), range.with_scores,
                     pairs);
}

static void zrange(Call *call) {
    read_range(call, BY_RANK);
}

static void zrangebyscore(Call *call) {
    read_range(call, BY_SCORE);
}

static void zcount(Call *call) {
    Value *value;
    Span span;
    if (find_range(call, &(ZsetRange){.kind = BY_SCORE}, &value, &span))
        reply_int(call->out, (int64_t)span.count);
}

static void remove_range(Call *call, RangeKind kind) {
    Value *value;
    Span span;
    if (!find_range(call, &(ZsetRange){.kind = kind}, &value, &span)) return;
    for (size_t i = 0; i < span.count; i++)
        zset_remove(value->zset, zset_at(value->zset, span.first)->name);
    if (span.count > 0) companion_shrunk(call, value);
    call_count_changes(call, span.count);
    reply_int(call->out, (int64_t)span.count);
}

static void zremrangebyscore(Call *call) {
    remove_range(call, BY_SCORE);
}

static void zremrangebyrank(Call *call) {
    remove_range(call, BY_RANK);
}

/* The rest */

static void zpopmin(Call *call) {
    size_t count;
    Value *value;
    if (!companion_find_to_pop(call, TYPE_ZSET, &value, &count)) return;
    bool pairs = call->count == 3 && call->client->resp3;
    reply_array(call->out, pairs ? count : 2 * count);
    for (size_t i = 0; i < count; i++) {
        const ZsetMember *lowest = zset_at(value->zset, 0);
        reply_member(call, lowest, true, pairs);
        zset_remove(value->zset, lowest->name);
    }
    if (count > 0) companion_shrunk(call, value);
}

/* And ZMSCORE. */
static void zscore(Call *call) {
    Value *value;
    if (!call_find(call, call->words[1], TYPE_ZSET, &value)) return;
    if (str_is(call->words[0], "ZMSCORE")) reply_array(call->out, call->count - 2);
    for (size_t i = 2; i < call->count; i++) {
        const ZsetMember *member = find_member(call, call->words[i]);
        if (member)
            reply_score(call->out, member->score);
        else
            reply_nil(call->out);
    }
}

static void zrem(Call *call) {
    companion_remove_named(call, TYPE_ZSET);
}

static void zcard(Call *call) {
    companion_reply_length(call, TYPE_ZSET);
}

const Command zset_commands[] = {
    {"ZADD", zadd, -4, COMMAND_WRITE | COMMAND_GROWS,
     "key [NX|XX] [GT|LT] [CH] [INCR] score member [score member ...]",
     "Add members to a sorted set, or change their scores.", NULL},
    {"ZRANGE", zrange, -4, 0,
     "key start stop [BYSCORE|BYLEX] [REV] [LIMIT offset count] [WITHSCORES]",
     "Read members in order: by rank, by score or by name.", NULL},
    {"ZRANGEBYSCORE", zrangebyscore, -4, 0, "key min max [WITHSCORES] [LIMIT offset count]",
     "Read the members whose scores lie in a range.", NULL},
    {"ZPOPMIN", zpopmin, -2, COMMAND_WRITE, "key [count]",
     "Take the members with the lowest scores.", NULL},
    {"ZSCORE", zscore, 3, 0, "key member", "Read a member's score.", NULL},
    {"ZREM", zrem, -3, COMMAND_WRITE, "key member [member ...]", "Remove members of a sorted set.",
     NULL},
    {"ZCARD", zcard, 2, 0, "key", "Count the members of a sorted set.", NULL},
    {"ZINCRBY", zadd, 4, COMMAND_WRITE | COMMAND_GROWS, "key increment member",
     "Add a number to a member's score.", NULL},
    {"ZMSCORE", zscore, -3, 0, "key member [member ...]", "Read several members' scores.", NULL},
    {"ZCOUNT", zcount, 4, 0, "key min max", "Count the members whose scores lie in a range.", NULL},
    {"ZREMRANGEBYSCORE", zremrangebyscore, 4, COMMAND_WRITE, "key min max",
     "Remove the members whose scores lie in a range.", NULL},
    {"ZREMRANGEBYRANK", zremrangebyrank, 4, COMMAND_WRITE, "key start stop",
     "Remove the members whose ranks lie in a range.", NULL},
    {0},
};

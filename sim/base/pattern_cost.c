#include "base/pattern_cost.h"

#include <ctype.h>

enum { MOST_CAPTURES = 32, MOST_DEPTH = 200 }; /* Lua's own limits */

/* Besides where a match ends, a try has these two results. */
enum { NO_MATCH = -1, STOP = -2 };
/* And besides where it ends, a capture is in one of these two states. */
enum { STILL_OPEN = -1, POSITION_ONLY = -2 };

typedef struct {
    Str subject, pattern;
    int64_t steps, most_steps;
    bool is_lua_5_1, is_too_deep;
    int captures;
    struct {
        ptrdiff_t start, end;
    } capture[MOST_CAPTURES];
} PatternMatcher;

/* A byte of the text, or -1 outside it. */
static int byte_at(Str text, ptrdiff_t index) {
    return (size_t)index < text.length ? (unsigned char)text.data[index] : -1;
}

/* Whether the byte is in %a, %D and so on. Any other byte after a % stands for itself. */
static bool is_in_class(const PatternMatcher *matcher, int byte, int name) {
    static const struct {
        int (*holds)(int byte);
    } classes['z' + 1] = {
        ['a'] = {isalpha}, ['c'] = {iscntrl}, ['d'] = {isdigit}, ['g'] = {isgraph},
        ['l'] = {islower}, ['p'] = {ispunct}, ['s'] = {isspace}, ['u'] = {isupper},
        ['w'] = {isalnum}, ['x'] = {isxdigit}};
    int lower = (unsigned char)g_ascii_tolower((char)name);
    if (lower == 'g' && matcher->is_lua_5_1) return byte == name;
    if (lower > 'z' || (!classes[lower].holds && lower != 'z')) return byte == name;
    bool holds = lower == 'z' ? byte == 0 : classes[lower].holds(byte) != 0;
    return holds == (name == lower);
}

/* An item stands for one byte: x, %x or [set]. It is the pattern from `start` up to `end`. */
typedef struct {
    ptrdiff_t start, end;
} PatternItem;

/* Its end is STOP if it is malformed. */
static PatternItem read_item(PatternMatcher *matcher, ptrdiff_t start) {
    Str pattern = matcher->pattern;
    int first = byte_at(pattern, start);
    ptrdiff_t last = start + (first == '%');
    if (first == '[') {
        last += 1 + (byte_at(pattern, start + 1) == '^');
        do last += 1 + (byte_at(pattern, last) == '%'); /* the first member may be a ] */
        while (byte_at(pattern, last) >= 0 && byte_at(pattern, last) != ']');
    }
    matcher->steps += (last - start) / 4;
    return (PatternItem){start, byte_at(pattern, last) < 0 ? STOP : last + 1};
}

static bool is_in_set(const PatternMatcher *matcher, PatternItem set, int byte) {
    Str pattern = matcher->pattern;
    bool is_complement = byte_at(pattern, set.start + 1) == '^', found = false;
    for (ptrdiff_t at = set.start + 1 + is_complement; !found && at < set.end - 1; at++) {
        int member = byte_at(pattern, at);
        if (member == '%')
            found = is_in_class(matcher, byte, byte_at(pattern, ++at));
        else if (byte_at(pattern, at + 1) == '-' && at + 2 < set.end - 1)
            found = (byte <= byte_at(pattern, at += 2)) && byte >= member;
        else
            found = byte == member;
    }
    return found != is_complement;
}

static bool item_takes(PatternMatcher *matcher, PatternItem item, ptrdiff_t at) {
    int byte = byte_at(matcher->subject, at), first = byte_at(matcher->pattern, item.start);
    matcher->steps += 1 + (item.end - item.start) / 4;
    if (byte < 0 || matcher->steps > matcher->most_steps) return false;
    if (first == '[') return is_in_set(matcher, item, byte);
    if (first == '%') return is_in_class(matcher, byte, byte_at(matcher->pattern, item.start + 1));
    return first == '.' || first == byte;
}

/* Each of the next three returns where the subject goes on, NO_MATCH or STOP. */

/* %bxy, with x at `place` in the pattern. */
static ptrdiff_t pass_balanced(PatternMatcher *matcher, ptrdiff_t at, ptrdiff_t place) {
    int opening = byte_at(matcher->pattern, place), closing = byte_at(matcher->pattern, place + 1);
    if (closing < 0) return STOP;
    if (byte_at(matcher->subject, at) != opening) return NO_MATCH;
    for (int open = 1, byte; (byte = byte_at(matcher->subject, ++at)) >= 0; matcher->steps++) {
        open += byte == closing ? -1 : byte == opening;
        if (open == 0) return at + 1;
    }
    return NO_MATCH;
}

/* %f[set], which sees a zero byte at both ends of the subject. */
static ptrdiff_t pass_frontier(const PatternMatcher *matcher, ptrdiff_t at, PatternItem set) {
    if (set.end == STOP || byte_at(matcher->pattern, set.start) != '[') return STOP;
    int before = byte_at(matcher->subject, at - 1), after = byte_at(matcher->subject, at);
    return !is_in_set(matcher, set, MAX(before, 0)) && is_in_set(matcher, set, MAX(after, 0))
               ? at
               : NO_MATCH;
}

/* %1 to %9. */
static ptrdiff_t pass_capture_again(PatternMatcher *matcher, ptrdiff_t at, int index) {
    if (index < 0 || index >= matcher->captures || matcher->capture[index].end == STILL_OPEN)
        return STOP;
    ptrdiff_t start = matcher->capture[index].start, length = matcher->capture[index].end - start;
    if (length < 0 || (size_t)(at + length) > matcher->subject.length) return NO_MATCH;
    matcher->steps += length / 64;
    const char *text = matcher->subject.data;
    return memcmp(text + start, text + at, (size_t)length) == 0 ? at + length : NO_MATCH;
}

/* Tries the pattern from `place` on against the subject from `at` on. */
static ptrdiff_t try_rest(PatternMatcher *matcher, ptrdiff_t at, ptrdiff_t place, int depth);

static ptrdiff_t try_opening(PatternMatcher *matcher, ptrdiff_t at, ptrdiff_t place, int depth) {
    if (matcher->captures == MOST_CAPTURES) return STOP;
    bool is_position = byte_at(matcher->pattern, place + 1) == ')';
    matcher->capture[matcher->captures].start = at;
    matcher->capture[matcher->captures++].end = is_position ? POSITION_ONLY : STILL_OPEN;
    ptrdiff_t end = try_rest(matcher, at, place + 1 + is_position, depth + 1);
    matcher->captures--;
    return end;
}

static ptrdiff_t try_closing(PatternMatcher *matcher, ptrdiff_t at, ptrdiff_t place, int depth) {
    int index = matcher->captures - 1;
    while (index >= 0 && matcher->capture[index].end != STILL_OPEN) index--;
    if (index < 0) return STOP;
    matcher->capture[index].end = at;
    ptrdiff_t end = try_rest(matcher, at, place + 1, depth + 1);
    matcher->capture[index].end = STILL_OPEN;
    return end;
}

/* An item that takes the byte at `at` and has a *, + or - behind it. The first two try the most
 * bytes first, and the last the fewest. */
static ptrdiff_t try_repeats(PatternMatcher *matcher, ptrdiff_t at, PatternItem item, int depth) {
    int repeat = byte_at(matcher->pattern, item.end);
    ptrdiff_t end, count = 0;
    if (repeat == '-') {
        do end = try_rest(matcher, at, item.end + 1, depth + 1);
        while (end == NO_MATCH && item_takes(matcher, item, at++));
        return end;
    }
    do count++;
    while (item_takes(matcher, item, at + count));
    do end = try_rest(matcher, at + count, item.end + 1, depth + 1);
    while (end == NO_MATCH && --count >= (repeat == '+'));
    return end;
}

static ptrdiff_t try_rest(PatternMatcher *matcher, ptrdiff_t at, ptrdiff_t place, int depth) {
    while (at >= 0) {
        matcher->is_too_deep = depth > MOST_DEPTH;
        if (++matcher->steps > matcher->most_steps || matcher->is_too_deep) return STOP;
        int first = byte_at(matcher->pattern, place), second = byte_at(matcher->pattern, place + 1);
        if (first < 0) return at;
        if (first == '(') return try_opening(matcher, at, place, depth);
        if (first == ')') return try_closing(matcher, at, place, depth);
        if (first == '$' && second < 0)
            return (size_t)at == matcher->subject.length ? at : NO_MATCH;

        if (first == '%' && second == 'b') {
            at = pass_balanced(matcher, at, place + 2);
            place += 4;
        } else if (first == '%' && second == 'f') {
            PatternItem set = read_item(matcher, place + 2);
            at = pass_frontier(matcher, at, set);
            place = set.end;
        } else if (first == '%' && g_ascii_isdigit(second)) {
            at = pass_capture_again(matcher, at, second - '1');
            place += 2;
        } else {
            PatternItem item = read_item(matcher, place);
            if (item.end == STOP) return STOP;
            int repeat = byte_at(matcher->pattern, item.end);
            bool is_optional = repeat == '?' || repeat == '*' || repeat == '-';
            bool takes = item_takes(matcher, item, at);
            if (takes && repeat == '?') {
                ptrdiff_t end = try_rest(matcher, at + 1, item.end + 1, depth + 1);
                if (end != NO_MATCH) return end;
            } else if (takes && (is_optional || repeat == '+')) {
                return try_repeats(matcher, at, item, depth);
            }
            if (!is_optional) at = takes ? at + 1 : NO_MATCH;
            place = item.end + is_optional;
        }
    }
    return at;
}

int64_t pattern_cost(Search *search) {
    PatternMatcher matcher;
    matcher.is_lua_5_1 = search->is_lua_5_1;
    matcher.is_too_deep = false;
    matcher.subject = search->subject;
    matcher.pattern = search->pattern;
    matcher.steps = matcher.captures = 0;
    matcher.most_steps = search->most_steps;
    bool is_anchored = search->may_anchor && byte_at(search->pattern, 0) == '^';
    search->matches = 0;
    while (search->matches < search->most_matches && search->start <= search->subject.length) {
        ptrdiff_t end = try_rest(&matcher, (ptrdiff_t)search->start, is_anchored, 0);
        if (end == STOP) break;
        /* An empty match just behind the previous one does not count. */
        if (end == NO_MATCH || (size_t)end == search->last_end) {
            search->start++;
        } else {
            search->start = search->last_end = (size_t)end;
            search->matches++;
        }
        if (is_anchored) break;
    }
    search->is_too_deep = matcher.is_too_deep;
    return matcher.steps;
}

int64_t plain_search_cost(Str subject, Str sought, size_t start, int64_t most_steps) {
    enum { BYTES_PER_STEP = 8 };
    int64_t steps = 0;
    size_t at = start;
    for (; sought.length && at + sought.length <= subject.length && steps <= most_steps; at++) {
        if (subject.data[at] != sought.data[0]) continue;
        size_t same = 1;
        while (same < sought.length && subject.data[at + same] == sought.data[same]) same++;
        steps += 1 + (int64_t)same / BYTES_PER_STEP;
        if (same == sought.length) break;
    }
    return steps + (int64_t)(at - start) / BYTES_PER_STEP;
}

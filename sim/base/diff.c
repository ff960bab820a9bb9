/* Myers's shortest edit script, given up after MOST_EDITS. Nobody reads further than that, and it
 * keeps the cost linear in the length of the texts. */
#include "base/diff.h"

#include "base/source.h"
#include "base/text.h"

enum { MOST_EDITS = 48, CONTEXT_LINES = 2, MOST_CHARACTERS = 160, LEAD_BYTES = 40 };

typedef struct {
    GArray *expected, *actual; /* of Str */
    int first_line;
} Texts;

/* A place in the comparison: this many lines of each text lie behind it. */
typedef struct {
    long expected, actual;
} Position;

/* Neighbouring edits: the expected lines from `from` up to `to` gave way to the actual ones. */
typedef struct {
    Position from, to;
} Block;

/* reach[e][MOST_EDITS + k] is the most expected lines that e edits can put behind them while
 * passing k more expected lines than actual ones; -1 if they cannot. */
typedef long Reach[MOST_EDITS + 1][2 * MOST_EDITS + 1];

static GArray *split_lines(Str text) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Str));
    for (Str line; source_next_line(&text, &line);) {
        while (line.length && g_ascii_isspace(line.data[line.length - 1])) line.length--;
        g_array_append_val(lines, line);
    }
    return lines;
}

static Str line_at(const GArray *lines, long index) {
    return g_array_index(lines, Str, index);
}

static long pass_equal_lines(const Texts *texts, long x, long k) {
    while (x < texts->expected->len && x - k < texts->actual->len &&
           str_equal(line_at(texts->expected, x), line_at(texts->actual, x - k)))
        x++;
    return x;
}

/* Where edit number `edits` lands on diagonal k, and whether it drops an expected line. */
static long land(const Texts *texts, Reach reach, long edits, long k, bool *drops) {
    const long *before = reach[edits - 1] + MOST_EDITS;
    long dropping = k > -edits && before[k - 1] >= 0 ? before[k - 1] + 1 : -1;
    long adding = k < edits ? before[k + 1] : -1;
    if (dropping > texts->expected->len) dropping = -1;
    if (adding - k > texts->actual->len) adding = -1;
    *drops = dropping > adding;
    return MAX(dropping, adding);
}

/* Fills `reach`. Returns the edits used, and in `end` the farthest place that they get to. */
static long search(const Texts *texts, Reach reach, Position *end) {
    for (long edits = 0;; edits++) {
        long best = -1;
        for (long k = -edits; k <= edits; k += 2) {
            bool drops;
            long x = edits ? land(texts, reach, edits, k, &drops) : 0;
            x = reach[edits][MOST_EDITS + k] = x < 0 ? -1 : pass_equal_lines(texts, x, k);
            /* Of two that get as far, prefer the one that shows more of both texts. */
            if (x < 0 || 2 * x - k < best || (2 * x - k == best && k > 0)) continue;
            best = 2 * x - k;
            *end = (Position){x, x - k};
        }
        if (edits == MOST_EDITS || best == (long)texts->expected->len + texts->actual->len)
            return edits;
    }
}

/* Walks back from `end`, so the blocks come out last first. Returns how many there are. */
static size_t gather_blocks(const Texts *texts, Reach reach, long edits, Position end,
                            Block *blocks) {
    size_t count = 0;
    for (long k = end.expected - end.actual; edits > 0; edits--) {
        bool drops;
        long x = land(texts, reach, edits, k, &drops);
        Position to = {x, x - k};
        if (count == 0 || blocks[count - 1].from.expected != x) blocks[count++].to = to;
        blocks[count - 1].from = (Position){to.expected - drops, to.actual - !drops};
        k += drops ? -1 : 1;
    }
    return count;
}

/* A long line is shown from just before the place where it parts from its counterpart. */
static void append_text(GString *out, Str line, Str counterpart) {
    size_t same = 0;
    while (same < MIN(line.length, counterpart.length) && line.data[same] == counterpart.data[same])
        same++;
    size_t skip = same > MOST_CHARACTERS - LEAD_BYTES ? same - LEAD_BYTES : 0;
    while (skip && (line.data[skip] & 0xc0) == 0x80) skip--;
    if (line.length) g_string_append(out, skip ? " ..." : " ");
    text_append_short(out, (Str){line.data + skip, line.length - skip}, MOST_CHARACTERS);
    g_string_append_c(out, '\n');
}

static void append_context(GString *out, const Texts *texts, long from, long to) {
    for (long x = from; x < to; x++) {
        Str line = line_at(texts->expected, x);
        g_string_append_printf(out, "%6ld%s", texts->first_line + x, line.length ? "  " : "");
        append_text(out, line, STR(""));
    }
}

static void append_block(GString *out, const Texts *texts, Block block) {
    long shift = block.from.actual - block.from.expected;
    for (long x = block.from.expected; x < block.to.expected; x++) {
        g_string_append_printf(out, "%6ld -", texts->first_line + x);
        append_text(out, line_at(texts->expected, x),
                    x + shift < block.to.actual ? line_at(texts->actual, x + shift) : STR(""));
    }
    for (long y = block.from.actual; y < block.to.actual; y++) {
        g_string_append(out, "       +");
        append_text(out, line_at(texts->actual, y),
                    y - shift < block.to.expected ? line_at(texts->expected, y - shift) : STR(""));
    }
}

void diff_append_at(GString *out, Str expected, Str actual, int first_line) {
    if (str_equal(expected, actual)) return;
    g_autoptr(GArray) expected_lines = split_lines(expected);
    g_autoptr(GArray) actual_lines = split_lines(actual);
    Texts texts = {expected_lines, actual_lines, first_line};
    Reach reach;
    Position end = {0};
    Block blocks[MOST_EDITS];
    long edits = search(&texts, reach, &end);
    size_t count = gather_blocks(&texts, reach, edits, end, blocks);

    long shown = 0;
    for (size_t i = count; i-- > 0;) {
        long from = MAX(shown, blocks[i].from.expected - CONTEXT_LINES);
        if (from > shown && i + 1 < count) g_string_append(out, "   ...\n");
        append_context(out, &texts, from, blocks[i].from.expected);
        append_block(out, &texts, blocks[i]);
        long next = i ? blocks[i - 1].from.expected : end.expected;
        shown = MIN(next, blocks[i].to.expected + CONTEXT_LINES);
        append_context(out, &texts, blocks[i].to.expected, shown);
    }
    if (end.expected < expected_lines->len || end.actual < actual_lines->len)
        say_to(out, "   ... and more ({expected} lines expected, {found} found)\n",
               PLACE(expected, expected_lines->len), PLACE(found, actual_lines->len));
}

void diff_append(GString *out, Str expected, Str actual) {
    diff_append_at(out, expected, actual, 1);
}

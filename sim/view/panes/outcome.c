/* A lab's outcome so far, beside its expected.txt. Both are sorted by business key, so they are
 * walked together, and equal lines share a row. */
#include "base/phrasebook.h"
#include "view/panes/panes.h"

enum { LINE = 18, MOST_LINES = 400, WRAPPED_LINES = 4, LINE_CHARACTERS = 400, SIGN_WIDTH = 20 };

typedef struct {
    const char *seen, *expected; /* either may be NULL */
} Pair;

/* Pairing takes quadratic time, so only a list that stands alone is taken whole. */
static char **split(const char *text, bool is_paired) {
    g_autofree char *trimmed = g_strchomp(phrasebook_lines(text));
    return g_strsplit(trimmed, "\n", is_paired ? MOST_LINES : 0);
}

static GArray *pair_up(char **seen, char **expected) {
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    while (*seen || *expected) {
        Pair pair = {NULL, NULL};
        bool awaited = *seen && g_strv_contains((const char *const *)expected, *seen);
        if (*seen && (!awaited || !strcmp(*seen, *expected))) pair.seen = *seen++;
        if (*expected &&
            (pair.seen ? awaited || !g_strv_contains((const char *const *)seen, *expected) : true))
            pair.expected = *expected++;
        g_array_append_val(pairs, pair);
    }
    return pairs;
}

static bool agrees(const Pair *pair) {
    return !g_strcmp0(pair->seen, pair->expected);
}

/* Where the first word in which the two lines differ begins, less its space. In Chinese, a clause
 * serves as a word. */
static size_t shared_start(const Pair *pair) {
    static const char *const gaps[] = {" ", "，", "："};
    if (!pair->seen || !pair->expected) return 0;
    size_t shared = 0;
    for (size_t at = 0; pair->seen[at] && pair->seen[at] == pair->expected[at]; at++)
        for (size_t i = 0; i < G_N_ELEMENTS(gaps); i++)
            if (g_str_has_prefix(pair->seen + at, gaps[i]) &&
                g_str_has_prefix(pair->expected + at, gaps[i]))
                shared = at;
    return shared;
}

/* How a pair is drawn. Any word of a line may be the one that matters, such as a "NOT", so a line
 * that is too long wraps and is never cut in its middle. */
typedef struct {
    const char *seen, *expected; /* "" if there is none */
    double seen_height, height;
    bool is_stacked; /* the expected text goes below the seen one, for want of room beside it */
} PairLayout;

static PairLayout lay_out_pair(Scene *scene, const Pair *pair, double width) {
    PairLayout layout = {.seen = "", .expected = ""};
    if (pair->seen) layout.seen = scene_safe(scene, str_of(pair->seen), LINE_CHARACTERS);
    if (pair->expected) {
        size_t shared = shared_start(pair);
        layout.expected =
            agrees(pair)
                ? scene_say(scene, "the same")
                : scene_format(scene, "%s%s", shared ? "…" : "",
                               scene_safe(scene, str_of(pair->expected + shared), LINE_CHARACTERS));
    }
    bool both_fit = scene_measure(scene, FONT_SMALL, layout.seen) + GAP +
                        scene_measure(scene, FONT_SMALL, layout.expected) <=
                    width;
    if (!both_fit && agrees(pair)) layout.expected = ""; /* its tick says as much */
    layout.is_stacked = !both_fit && *layout.expected;
    if (*layout.seen)
        layout.seen_height =
            scene_paragraph_height(scene, width, FONT_SMALL, WRAPPED_LINES, layout.seen);
    layout.height = MAX(layout.seen_height, LINE);
    if (layout.is_stacked)
        layout.height = layout.seen_height + scene_paragraph_height(scene, width, FONT_SMALL,
                                                                    WRAPPED_LINES, layout.expected);
    return layout;
}

/* A line that differs may yet come right, so it is wrong only once the run is over. */
static Sign sign_of(const Frame *frame, const Pair *pair) {
    if (agrees(pair)) return (Sign){ICON_CHECK, INK_DONE, ""};
    if (frame->viewer->step == recording_last(frame->recording))
        return (Sign){ICON_CROSS, INK_WRONG, ""};
    return (Sign){ICON_RING, INK_MUTED, ""};
}

static void draw_pair(Scene *scene, Rect row, const PairLayout *layout, Ink ink) {
    Rect expected = row;
    if (layout->is_stacked) rect_cut_top(&expected, layout->seen_height);
    scene_paragraph(scene, &row, FONT_SMALL, ink, WRAPPED_LINES, layout->seen);
    if (scene_measure(scene, FONT_SMALL, layout->expected) > expected.w)
        scene_paragraph(scene, &expected, FONT_SMALL, INK_MUTED, WRAPPED_LINES, layout->expected);
    else if (expected.h >= LINE)
        scene_text(scene, rect_cut_top(&expected, LINE), ALIGN_RIGHT, FONT_SMALL, INK_MUTED,
                   layout->expected);
}

/* The rows from `first` up to `end` that fit: the wanted one, the one before it, and then those
 * after it before any others. */
static void choose_rows(Scene *scene, const GArray *pairs, guint wanted, Rect room, guint *first,
                        guint *end) {
    *first = *end = MIN(wanted, pairs->len - 1);
    while (*end < pairs->len || *first > 0) {
        bool goes_up = *end == pairs->len || (*first > 0 && *end == *first + 1);

        const Pair *pair = &g_array_index(pairs, Pair, goes_up ? *first - 1 : *end);
        room.h -= lay_out_pair(scene, pair, room.w).height;
        if (room.h < 0 && *first != *end) return;
        if (goes_up)
            --*first;
        else
            ++*end;
    }
}

/* The row that must be in sight: the job that a check blames here, or else the first that differs.
 */
static guint row_of_interest(const Frame *frame, const GArray *pairs, bool story) {
    const Failure *failure = recording_failure(frame->recording, frame->viewer->step);
    Str job = str_of(failure && failure->job ? failure->job : "");
    for (guint i = 0; i < pairs->len; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        const char *line = pair->seen ? pair->seen : "";
        if (job.length ? str_equal((Str){line, strcspn(line, " :")}, job) : !story || !agrees(pair))
            return i;
    }
    return story ? pairs->len : 0;
}

void pane_outcome(Frame *frame, Rect room) {
    Scene *scene = frame->scene;
    /* expected.txt is the story's: another schedule has other jobs. */
    bool story = frame->recording->schedule->setting == 0 && frame->recording->schedule->jobs == 0;
    g_auto(GStrv) seen = split(frame->snapshot->outcome, story);
    g_auto(GStrv) expected =
        split(story ? frame->recording->target->lab->expected->text : "", story);
    g_autoptr(GArray) pairs = pair_up(seen, expected);
    Rect inside = part_panel(frame, room);
    Rect caption = rect_cut_top(&inside, CAPTION_HEIGHT);

    Rect signs = rect_cut_left(&inside, story && pairs->len ? SIGN_WIDTH : 0);
    guint first = 0, end = 0;
    if (pairs->len)
        choose_rows(scene, pairs, row_of_interest(frame, pairs, story), inside, &first, &end);
    const char *range = end - first < pairs->len ? part_range(frame, first, end, pairs->len) : "";
    rect_cut_bottom(&caption, 4);
    if (story) scene_right(scene, &caption, FONT_LABEL, INK_TEXT, "expected.txt", GAP);
    scene_left(scene, &caption, FONT_LABEL, INK_TEXT, scene_say(scene, "Outcome so far"), GAP);
    scene_left(scene, &caption, FONT_SMALL, INK_MUTED, range, 0);
    if (pairs->len == 0) part_empty(frame, inside, scene_say(scene, "Nothing yet"));
    for (guint i = first; i < end; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        PairLayout layout = lay_out_pair(scene, pair, inside.w);
        Rect row = rect_cut_top(&inside, layout.height);
        Sign sign = story ? sign_of(frame, pair) : (Sign){0};
        scene_icon(scene, (Rect){signs.x, row.y, 12, LINE}, 12, sign.icon, sign.ink);
        draw_pair(scene, row, &layout, sign.ink == INK_WRONG ? INK_WRONG : INK_TEXT);
    }
}

/* A lab's outcome so far, beside its expected.txt. Both are sorted by business key, so they are
 * walked together, and equal lines share a row. */
#include "view/frame.h"

enum { LINE = 18, MOST_LINES = 400 };

typedef struct {
    const char *seen, *expected; /* either may be NULL */
} Pair;

/* Pairing takes quadratic time, so only a list that stands alone is taken whole. */
static char **split(const char *text, bool is_paired) {
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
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

/* Where the first word in which the two lines differ begins, less its space. */
static size_t shared_start(const Pair *pair) {
    size_t shared = 0;
    for (size_t i = 0;
         pair->seen && pair->expected && pair->seen[i] && pair->seen[i] == pair->expected[i]; i++)
        if (pair->seen[i] == ' ') shared = i;
    return shared;
}

static const char *tell_from(Scene *scene, const char *line, size_t start) {
    return scene_format(scene, "%s%s", start ? "…" : "",
                        scene_safe(scene, str_of(line + start), 120));
}

/* A line that differs may yet come right, so it is wrong only once the run is over. */
static void draw_pair(Frame *frame, Rect row, const Pair *pair, bool over) {
    Scene *scene = frame->scene;
    Sign sign = agrees(pair) ? (Sign){ICON_CHECK, INK_DONE, ""}
                : over       ? (Sign){ICON_CROSS, INK_WRONG, ""}
                             : (Sign){ICON_RING, INK_MUTED, ""};
    scene_icon(scene, rect_cut_left(&row, 12), 12, sign.icon, sign.ink);
    rect_cut_left(&row, 8);
    size_t shared = agrees(pair) ? 0 : shared_start(pair);
    if (pair->expected) {
        const char *text = agrees(pair) ? "the same" : tell_from(scene, pair->expected, shared);
        Rect place = rect_cut_right(
            &row, MIN(scene_measure(scene, FONT_SMALL, text), pair->seen ? row.w * 0.42 : row.w));
        scene_text(scene, place, ALIGN_RIGHT, FONT_SMALL, INK_MUTED, text);
        rect_cut_right(&row, GAP);
    }
    if (!pair->seen) return;
    Ink ink = sign.ink == INK_WRONG ? INK_WRONG : INK_TEXT;
    const char *whole = tell_from(scene, pair->seen, 0);
    /* Short of room, the line keeps its first word, which is its key, and where it differs. */
    Str key = {pair->seen, strcspn(pair->seen, " ")};
    if (shared > key.length && scene_measure(scene, FONT_SMALL, whole) > row.w) {
        scene_left(scene, &row, FONT_SMALL, ink, scene_safe(scene, key, 16), 4);
        scene_text(scene, row, ALIGN_LEFT, FONT_SMALL, ink, tell_from(scene, pair->seen, shared));
    } else {
        scene_name(scene, row, FONT_SMALL, ink, whole);
    }
}

/* The row that must be in sight: the job that a check blames here, or else the first that differs.
 */
static guint row_of_interest(const Frame *frame, const GArray *pairs, bool story) {
    const Failure *failure = film_failure(frame->film, frame->viewer->step);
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
    bool story = frame->film->schedule->setting == 0 && frame->film->schedule->jobs == 0;
    g_auto(GStrv) seen = split(frame->moment->outcome, story);
    g_auto(GStrv) expected = split(story ? frame->film->target->lab->expected->text : "", story);
    g_autoptr(GArray) pairs = pair_up(seen, expected);
    Rect inside = part_panel(frame, room);
    Rect caption = rect_cut_top(&inside, CAPTION_HEIGHT);

    guint places = (guint)(inside.h / LINE), wanted = row_of_interest(frame, pairs, story);
    guint first = MIN(wanted - (wanted > 0), pairs->len - MIN(places, pairs->len));
    const char *range = pairs->len > places ? scene_format(scene, "%u–%u of %u", first + 1,
                                                           first + places, pairs->len)
                                            : "";
    rect_cut_bottom(&caption, 4);
    if (story) scene_right(scene, &caption, FONT_LABEL, INK_TEXT, "expected.txt", GAP);
    scene_left(scene, &caption, FONT_LABEL, INK_TEXT, "Outcome so far", GAP);
    scene_left(scene, &caption, FONT_SMALL, INK_MUTED, range, 0);
    if (pairs->len == 0) part_empty(frame, inside, "Nothing yet");
    for (guint i = first; i < MIN(pairs->len, first + places); i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        Rect row = rect_cut_top(&inside, LINE);
        if (story)
            draw_pair(frame, row, pair, frame->viewer->step == film_last(frame->film));
        else
            scene_name(scene, row, FONT_SMALL, INK_TEXT,
                       scene_safe(scene, str_of(pair->seen), 120));
    }
}

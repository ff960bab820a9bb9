/* Nothing overlaps and nothing is cut off: every demo, lab and hard case, at seeded random steps,
 * sizes and zooms, with whatever can be open. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/draw.h"
#include "base/file.h"
#include "lab/catalog.h"
#include "view/painter/pango_text.h"
#include "view/panes/layout.h"

#define SLACK 0.51 /* of a point: less than a pixel */

static bool overlap(Rect a, Rect b) {
    return MIN(a.x + a.w, b.x + b.w) - MAX(a.x, b.x) > SLACK &&
           MIN(a.y + a.h, b.y + b.h) - MAX(a.y, b.y) > SLACK;
}

static bool holds(Rect outer, Rect inner) {
    return inner.x >= outer.x - SLACK && inner.x + inner.w <= outer.x + outer.w + SLACK &&
           inner.y >= outer.y - SLACK && inner.y + inner.h <= outer.y + outer.h + SLACK;
}

/* `above` is drawn later. Markers sit astride lines and edges, but never on anything to be read. */
static bool clash(const Item *below, const Item *above) {
    if (above->layer == LAYER_MOTION || below->layer == LAYER_MOTION ||
        (above->layer == LAYER_DIALOG) != (below->layer == LAYER_DIALOG) ||
        !overlap(below->rect, above->rect))
        return false;
    if (above->layer == LAYER_MARKERS || below->layer == LAYER_MARKERS)
        return below->kind == ITEM_TEXT || above->kind == ITEM_TEXT;
    return (below->kind != ITEM_BOX && below->kind != ITEM_VEIL) ||
           !holds(below->rect, above->rect);
}

static char *describe(const Item *item) {
    return g_strdup_printf("'%s' (kind %d at %.1f,%.1f %.1fx%.1f)",
                           item->line.text ? item->line.text : "", item->kind, item->rect.x,
                           item->rect.y, item->rect.w, item->rect.h);
}

/* NULL, or what is wrong. */
static char *inspect(Shaper *shaper, const Scene *scene) {
    const Item *items = &g_array_index(scene->items, Item, 0);
    for (guint i = 0; i < scene->items->len; i++) {
        g_autofree char *item = describe(&items[i]);
        if (!holds((Rect){0, 0, scene->width, scene->height}, items[i].rect))
            return g_strconcat(item, " leaves the picture", NULL);
        if (items[i].line.text &&
            pango_layout_get_unknown_glyphs_count(shaper_line(shaper, items[i].line, scene->scale)))
            return g_strconcat(item, " has a character that no font has", NULL);
        for (guint j = 0; j < i; j++) {
            if (!clash(&items[j], &items[i])) continue;
            g_autofree char *other = describe(&items[j]);
            return g_strconcat(item, " overlaps ", other, NULL);
        }
    }
    return NULL;
}

static int64_t pick(uint64_t *state, int64_t low, int64_t high) {
    return draw_between(*state = draw_mix(*state), low, high);
}

static void meddle(Viewer *viewer, uint64_t *state) {
    static const IntentKind kinds[] = {INTENT_NEXT_ENTRY, INTENT_NEXT_KEY, INTENT_ACTOR,
                                       INTENT_HELP,       INTENT_PROMPT,   INTENT_COPY,
                                       INTENT_FAILURE};
    for (int i = 0; i < 3; i++) viewer_do(viewer, (Intent){.kind = INTENT_CLOSE});
    int64_t last = (int64_t)recording_last(viewer->recording);
    int64_t step = pick(state, pick(state, 0, 2) ? 0 : MAX(last - 4, 0), last);
    viewer_do(viewer, (Intent){.kind = INTENT_GO, .amount = step});
    if (pick(state, 0, 3) == 0) viewer->dwelt_ms = (double)pick(state, 0, 500);
    int64_t kind = pick(state, 0, 2 * G_N_ELEMENTS(kinds));
    if (kind < (int64_t)G_N_ELEMENTS(kinds)) viewer_do(viewer, (Intent){.kind = kinds[kind]});
    for (int64_t i = viewer->prompt ? pick(state, 0, 40) : 0; i > 0; i--)
        g_string_append(viewer->prompt, "XADD 邮件 ");
    viewer->scroll = pick(state, 0, 2) ? 0 : (int)pick(state, -40, 40);
    viewer->zoom = pick(state, 0, 1) ? 100 : (int)pick(state, VIEWER_LEAST_ZOOM, VIEWER_MOST_ZOOM);
}

static void check_target(Shaper *shaper, const char *what, const char *file, int frames) {
    static const int sizes[][2] = {{1280, 720}, {1280, 800}, {1920, 1080}, {3840, 2160},
                                   {1024, 768}, {640, 360},  {800, 1280},  {2560, 1080},
                                   {1, 1},      {30, 2000},  {3000, 12}};
    Recording *recording = recording_open(what, file, 1, NULL, NULL);
    assert_non_null(recording);
    g_autoptr(Viewer) viewer = viewer_new(recording);
    uint64_t state = str_hash(str_of(what ? what : ""));
    for (int i = 0; i < frames; i++) {
        meddle(viewer, &state);
        const int *size = sizes[pick(&state, 0, G_N_ELEMENTS(sizes) - 1)];
        g_autoptr(Scene) scene = layout_scene(viewer, &shaper->measurer, size[0], size[1], 1);
        g_autofree char *problem = inspect(shaper, scene);
        if (problem)
            fail_msg("%s --step %zu --size %dx%d --zoom %d: %s", what ? what : "the sandbox",
                     viewer->step, size[0], size[1], viewer->zoom, problem);
    }
}

static void check_folder(const char *folder, int frames) {
    g_autoptr(Shaper) shaper = shaper_new();
    g_auto(GStrv) paths = file_list(folder);
    assert_non_null(paths[0]);
    for (char **path = paths; *path; path++)
        if (!g_str_has_suffix(*path, ".expected"))
            check_target(shaper, *path, NULL, strstr(*path, "large") ? frames / 8 : frames);
}

static void demos_are_tidy(G_GNUC_UNUSED void **state) {
    check_folder("labs/demos", 25);
}

static void hard_cases_are_tidy(G_GNUC_UNUSED void **state) {
    check_folder("tests/scenes", 60);
    check_folder("tests/transcripts/pitfalls", 4);
}

static void labs_and_the_sandbox_are_tidy(G_GNUC_UNUSED void **state) {
    g_autoptr(Shaper) shaper = shaper_new();
    g_auto(GStrv) labs = lab_list("labs");
    assert_non_null(labs[0]);
    for (char **lab = labs; *lab; lab++) check_target(shaper, *lab, NULL, 8);
    check_target(shaper, NULL, NULL, 12);
}

static void the_inspection_finds_faults(G_GNUC_UNUSED void **state) {
    g_autoptr(Shaper) shaper = shaper_new();
    const Rect second[] = {{30, 14, 100, 20}, {190, 50, 100, 20}, {10, 50, 100, 20}};
    const char *found[] = {"overlaps", "leaves the picture", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(second); i++) {
        g_autoptr(Scene) scene = scene_new(&shaper->measurer, 200, 100, 1);
        scene_text(scene, (Rect){10, 10, 100, 20}, ALIGN_LEFT, FONT_BODY, INK_TEXT, "pending");
        scene_text(scene, second[i], ALIGN_LEFT, FONT_BODY, INK_TEXT, "acked");
        g_autofree char *problem = inspect(shaper, scene);
        assert_true(found[i] ? problem && strstr(problem, found[i]) : !problem);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_inspection_finds_faults),
        cmocka_unit_test(demos_are_tidy),
        cmocka_unit_test(hard_cases_are_tidy),
        cmocka_unit_test(labs_and_the_sandbox_are_tidy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What the picture says, and what doing things to it does. Text is measured by counting letters,
 * and the test is linked with no graphics library: a scene must need none. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/limits.h"
#include "base/translation.h"
#include "explore/verdict.h"
#include "lab/target.h"
#include "view/control/keyboard.h"
#include "view/panes/layout.h"

static double letter_width(Font font) {
    return font_style(font).size * (font_style(font).fixed ? 0.6 : 0.5);
}

static double fake_width(G_GNUC_UNUSED Measurer *measurer, TextLine line,
                         G_GNUC_UNUSED double scale) {
    double width = (double)g_utf8_strlen(line.text, -1) * letter_width(line.font);
    return line.cut == CUT_NONE ? width : MIN(width, line.most_width);
}

static char **fake_wrap(G_GNUC_UNUSED Measurer *measurer, TextLine text, G_GNUC_UNUSED double scale,
                        int most_lines) {
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    glong letters = MAX((glong)(text.most_width / letter_width(text.font)), 1);
    const char *rest = text.text;
    for (int left = most_lines; left > 0 && (*rest || left == most_lines); left--) {
        size_t length = strlen(rest);
        if (left > 1 && g_utf8_strlen(rest, -1) > letters) {
            length = (size_t)(g_utf8_offset_to_pointer(rest, letters) - rest);
            const char *space = g_strrstr_len(rest, (gssize)length, " ");
            if (space) length = (size_t)(space + 1 - rest);
        }
        g_autofree char *line = g_strchomp(g_strndup(rest, length));
        g_strv_builder_add(lines, line);
        rest += length;
    }
    return g_strv_builder_end(lines);
}

static Measurer measurer = {fake_width, fake_wrap};

static Viewer *open_viewer(const char *what, const char *file) {
    Recording *recording = recording_open(what, file, 1, NULL, NULL);
    assert_non_null(recording);
    return viewer_new(recording);
}

static void go(Viewer *viewer, int64_t step) {
    viewer_do(viewer, (Intent){.kind = INTENT_GO, .amount = step});
}

/* Types each line at the prompt. */
static void enter(Viewer *viewer, const char *lines) {
    g_auto(GStrv) commands = g_strsplit(lines, "\n", -1);
    keyboard_press(viewer, "Return");
    for (char **command = commands; *command; command++) {
        keyboard_type(viewer, *command);
        keyboard_press(viewer, "Return");
    }
    keyboard_press(viewer, "Escape");
    go(viewer, (int64_t)viewer->step);
}

static Viewer *sandbox(const char *lines) {
    Viewer *viewer = open_viewer(NULL, NULL);
    enter(viewer, lines);
    return viewer;
}

/* Every line of text on that layer, in the order drawn, between bars. */
static char *read_layer(Viewer *viewer, Layer layer) {
    g_autoptr(Scene) scene = layout_scene(viewer, &measurer, 1280, 800, 1);
    GString *text = g_string_new("|");
    for (guint i = 0; i < scene->items->len; i++) {
        const Item *item = &g_array_index(scene->items, Item, i);
        if (item->line.text && item->layer == layer)
            g_string_append_printf(text, "%s|", item->line.text);
    }
    return g_string_free(text, FALSE);
}

static void assert_shows(Viewer *viewer, const char *wanted) {
    g_autofree char *text = read_layer(viewer, LAYER_PAGE);
    if (!strstr(text, wanted)) fail_msg("no '%s' in %s", wanted, text);
}

static void click(Viewer *viewer, const char *label) {
    g_autoptr(Scene) scene = layout_scene(viewer, &measurer, 1280, 800, 1);
    for (guint i = 0; i < scene->items->len; i++) {
        const Item *item = &g_array_index(scene->items, Item, i);
        const Hit *hit = scene_hit_at(scene, item->rect.x + 1, item->rect.y + item->rect.h / 2);
        if (!hit || !item->line.text || strcmp(item->line.text, label) != 0) continue;
        viewer_do(viewer, hit->intent);
        return;
    }
    fail_msg("nothing to click says '%s'", label);
}

static size_t step_with(const Viewer *viewer, ChangeKind kind) {
    for (size_t number = 1;; number++) {
        const Step *step = recording_step(viewer->recording, number);
        if (step->change_count && step->changes[0].kind == kind) return number;
    }
}

#define FOUR_JOBS                                                                                  \
    "XADD s 1-1 n a\nXADD s 2-1 n b\nXADD s 3-1 n c\nXADD s 4-1 n d\nXGROUP CREATE s g 1-1\n"      \
    "ann> XREADGROUP GROUP g ann COUNT 2 STREAMS s >"

static void an_entry_has_a_word_for_each_state(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = sandbox(FOUR_JOBS "\nXACK s g 2-1");
    assert_shows(viewer, "|skipped|acked|ann|unread|");
    enter(viewer, "XDEL s 4-1\nXTRIM s MAXLEN 0");
    assert_shows(viewer, "|1-1|trimmed|2-1|trimmed|3-1|trimmed|4-1|deleted|");
    g_autoptr(Snapshot) snapshot =
        recording_snapshot(viewer->recording, viewer->step, viewer->selection);
    uint64_t key = str_hash(STR("s"));
    assert_int_equal(snapshot_cell(snapshot, key, (StreamId){3, 1})->states[0], ENTRY_ORPHANED);
    assert_int_equal(snapshot_cell(snapshot, key, (StreamId){4, 1})->states[0], ENTRY_MISSED);
}

static void a_key_made_anew_has_no_past(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer =
        sandbox("XADD s 1-1 n old\nXADD s 2-1 n x\nXDEL s 1-1\nDEL s\nXADD s 2-1 n new");
    assert_shows(viewer, "|2-1|new|");
    g_autofree char *text = read_layer(viewer, LAYER_PAGE);
    assert_null(strstr(text, "|deleted|"));
    go(viewer, 3);
    assert_shows(viewer, "|1-1|deleted|2-1|x|");
}

static void folds_and_cells_add_up_to_the_length(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = open_viewer("tests/scenes/large.lua", NULL);
    go(viewer, INT64_MAX);
    g_autoptr(Snapshot) snapshot =
        recording_snapshot(viewer->recording, viewer->step, viewer->selection);
    const KeyView *key_view = snapshot_key_view(snapshot, str_hash(STR("jobs")));
    assert_int_equal(key_view->length, 90000);
    for (guint i = 0; i < key_view->cells->len; i++) {
        const EntryCell *cell = &g_array_index(key_view->cells, EntryCell, i);
        int64_t n = g_ascii_strtoll(cell->fields + strlen("n\n"), NULL, 10);
        assert_int_equal(cell->rank, MAX(n - 10001, 0));
    }
    assert_shows(viewer, "|60,000|lag|40,000|pending|90,000|length|");
}

static void other_keys_appear_when_used(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer =
        sandbox("RPUSH q 张三 \"\\xff\"\nZADD later 5 retry\nPUBLISH news hello");
    assert_shows(viewer, "|list · 2|q|张三|\\xff|");
    assert_shows(viewer, "|sorted set · 1|later|5|retry|");
    assert_shows(viewer, "|channel · 1 sent|news|lost|hello|");
}

static void checkpoints_and_dedup_keys_appear(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer =
        sandbox("HSET at ann 5-1 bob \"\"\nSADD done 30 4\nSET position 7-1\nSET sent:1 1 PX 500");
    assert_shows(viewer, "|hash · 2|at|ann|5-1|bob|\"\"|");
    assert_shows(viewer, "|set · 2|done|4|30|");
    assert_shows(viewer, "|string keys · 2|Strings|0.500 s|sent:1|1|position|7-1|");
    enter(viewer, "SIM ADVANCE 1s");
    go(viewer, INT64_MAX);
    assert_shows(viewer, "|string keys · 1|Strings|position|7-1|");

    g_autoptr(GString) many = g_string_new("SADD done");
    for (int i = 0; i < 513; i++) g_string_append_printf(many, " %d", i);
    enter(viewer, many->str);
    assert_shows(viewer, "|set · 513|done|Too many to list|");
}

static void checkpoints_give_way_to_a_stream(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = sandbox(FOUR_JOBS "\nSADD a 1\nSADD b 1\nSADD c 1\nSADD d 1\n"
                                                 "SADD e 1\nSADD f 1\nSADD g 1\nSADD h 1\nSET k v");
    assert_shows(viewer, "|skipped|ann|ann|unread|");
    click(viewer, "Strings · 1");
    assert_shows(viewer, "|Strings|k|v|");
    assert_shows(viewer, "|skipped|ann|ann|unread|");
}

static void scroll(Viewer *viewer, int lines) {
    g_autoptr(Scene) scene = layout_scene(viewer, &measurer, 1280, 800, 1);
    const Hit *hit = &g_array_index(scene->hits, Hit, 0);
    while (hit->intent.kind != INTENT_SCROLL) hit++;
    Intent intent = hit->intent;
    intent.amount = lines;
    viewer_do(viewer, intent);
}

static void the_script_scrolls_to_both_ends_until_the_next_step(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = open_viewer("tests/scenes/awkward.redis", NULL);
    go(viewer, 1);
    scroll(viewer, 100);
    assert_shows(viewer, "|XADD 邮件 1-1 again yes|");
    scroll(viewer, -100);
    scroll(viewer, 1);
    assert_shows(viewer, "|line 2|2|CONFIG SET");
    keyboard_press(viewer, "Right");
    assert_shows(viewer, "|line 3|1|# Names");
    scroll(viewer, 100);
    keyboard_type(viewer, " ");
    viewer_tick(viewer, 1);
    assert_shows(viewer, "|line 4|1|# Names");
}

static void idle_time_grows_with_the_clock(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = sandbox(FOUR_JOBS);
    click(viewer, "+1 s");
    viewer_tick(viewer, 280);
    assert_shows(viewer, "|idle|0.500 s|");
    assert_int_equal(viewer_tick(viewer, 1000), -1);
    assert_shows(viewer, "|idle|1.000 s|");
}

static void a_claimed_entry_travels(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = open_viewer("labs/demos/xclaim.lua", NULL);
    go(viewer, (int64_t)step_with(viewer, CHANGE_CLAIMED) - 1);
    keyboard_press(viewer, "Right");
    assert_int_equal(viewer_tick(viewer, 200), 0);
    g_autofree char *moving = read_layer(viewer, LAYER_MOTION);
    assert_string_equal(moving, "|reminder|");
    assert_shows(viewer, "|1 delivery|alice|");
    assert_int_equal(viewer_tick(viewer, 1000), -1);
    assert_shows(viewer, "|2 deliveries|bob|");
    click(viewer, "reminder");
    assert_shows(viewer, "|claimed by bob from alice|");
}

static void a_failover_loses_what_the_replica_was_shown_to_lack(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = open_viewer("labs/demos/failover.lua", NULL);
    go(viewer, (int64_t)step_with(viewer, CHANGE_LOST) - 1);
    assert_shows(viewer, "|Replica|lacks 3 writes|replication lag 0.200 s|invoice added|receipt "
                         "delivered|+1|");
    go(viewer, (int64_t)viewer->step + 1);
    assert_shows(viewer, "|New replica|has every write|");
    assert_shows(viewer, "|lost: invoice|");
    click(viewer, "lost: invoice");
    assert_shows(viewer, "|lost in a failover|");
}

static void going_back_shows_what_going_forward_did(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = open_viewer("tests/scenes/crowd.lua", NULL);
    g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func(g_free);
    for (size_t step = 0; step <= recording_last(viewer->recording); step += 7) {
        go(viewer, (int64_t)step);
        g_ptr_array_add(pictures, read_layer(viewer, LAYER_PAGE));
    }
    for (guint i = pictures->len; i-- > 0;) {
        go(viewer, 7 * i);
        assert_shows(viewer, pictures->pdata[i]);
    }
}

static void playing_stops_at_the_end(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = open_viewer("labs/demos/xclaim.lua", NULL);
    keyboard_type(viewer, " ");
    size_t seen = 0;
    for (int wait_ms = 0; wait_ms >= 0; seen = viewer->step) {
        wait_ms = viewer_tick(viewer, MAX(wait_ms, 16));
        assert_in_range(viewer->step, seen, seen + 1);
    }
    assert_int_equal(viewer->step, recording_last(viewer->recording));
    assert_false(viewer->playing);
}

static void a_fork_is_replayed_and_undone(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = open_viewer("labs/demos/xclaim.lua", NULL);
    size_t length = recording_last(viewer->recording), claim = step_with(viewer, CHANGE_CLAIMED);
    go(viewer, (int64_t)claim);
    click(viewer, "Crash bob");
    assert_shows(viewer, "|bob crashes.|");
    go(viewer, INT64_MAX);
    assert_shows(viewer, "|2 deliveries|bob|");

    keyboard_type(viewer, "y");
    g_auto(GStrv) words = g_strsplit(viewer->clipboard, " ", -1);
    assert_string_equal(words[3], "--replay");
    g_autoptr(Recording) replay = recording_open(words[2], NULL, 1, words[4], NULL);
    assert_int_equal(recording_last(replay), recording_last(viewer->recording));
    assert_int_equal(recording_step(replay, claim + 1)->kind, STEP_FAULT);

    keyboard_type(viewer, "c");
    assert_string_equal(viewer->notice, "bob is not running at this step.");
    keyboard_type(viewer, "u");
    assert_int_equal(recording_last(viewer->recording), length);
    assert_int_equal(viewer->step, claim);
}

/* Steps are taken in many places: inside a command, a service, a fault or a wake-up. */
static void every_step_can_be_forked(G_GNUC_UNUSED void **state) {
    static const char *const targets[] = {"labs/demos/xclaim.lua", "labs/13-xclaim",
                                          "labs/demos/failover.lua", "tests/scenes/awkward.redis"};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        g_autoptr(Viewer) viewer = open_viewer(targets[i], NULL);
        for (size_t step = 0; step <= recording_last(viewer->recording); step++) {
            go(viewer, (int64_t)step);
            enter(viewer, "me> ECHO forked");
            if (strcmp(recording_step(viewer->recording, MAX(viewer->step, 1))->actor, "me") != 0)
                fail_msg("%s cannot be forked at step %zu", targets[i], step);
            keyboard_type(viewer, "u");
        }
    }
}

static void a_failure_is_one_key_away(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer =
        open_viewer("labs/13-xclaim", "labs/13-xclaim/mistakes/min-idle-5.lua");
    assert_shows(viewer, "|expected.txt|Outcome so far|");
    keyboard_type(viewer, "f");
    assert_shows(viewer, "|Check failed: ");
    g_autoptr(Viewer) broken = open_viewer("tests/scenes/broken.lua", NULL);
    keyboard_type(broken, "f");
    assert_shows(broken, "broken.lua:4: attempt to index");
    assert_shows(broken, "|4|print(reply[1])|");
}

static void the_outcome_shows_the_job_that_is_blamed(G_GNUC_UNUSED void **state) {
    const char *lab = "labs/12-crash", *answer = "labs/12-crash/mistakes/hundred-pages.lua";
    g_autoptr(Target) target = target_open(lab, answer, NULL);
    g_autoptr(Verdict) verdict = verdict_reach(target, 1, 1, NULL);
    const Result *result = &g_array_index(verdict->results, Result, 0);
    while (result->passed) result++;
    g_autoptr(Viewer) viewer = viewer_new(recording_open(lab, answer, 1, result->token, NULL));
    go(viewer, (int64_t)recording_last(viewer->recording));
    assert_shows(viewer, "|m1001 to user");
}

static void the_outcome_keeps_every_word_of_a_long_line(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = open_viewer("tests/scenes/two-streams", NULL);
    go(viewer, INT64_MAX);
    g_autofree char *text = read_layer(viewer, LAYER_PAGE);
    g_strdelimit(text, "|", ' ');
    assert_non_null(strstr(text,
                           "m01 to someone-with-a-long-address@example.com: NOT shown by alice, "
                           "shown by bob, shown by carol"));
}

static void a_chinese_starter_shows_the_clause_that_differs(G_GNUC_UNUSED void **state) {
    translation_choose("zh_CN");
    g_autoptr(Viewer) viewer = open_viewer("labs/12-crash", NULL);
    go(viewer, INT64_MAX);
    g_autofree char *text = read_layer(viewer, LAYER_PAGE);
    translation_choose("en");
    assert_non_null(strstr(text, "|…："));
    assert_non_null(strstr(viewer->recording->target->source->text, "各自运行这个文件"));
}

static void a_blamed_entry_is_in_view_in_any_stream(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = open_viewer("tests/scenes/two-streams", NULL);
    keyboard_type(viewer, "f");
    g_autoptr(Scene) scene = layout_scene(viewer, &measurer, 1280, 720, 1);
    g_autoptr(GString) blamed = g_string_new(NULL);
    for (guint i = 0; i < scene->items->len; i++) {
        const Item *item = &g_array_index(scene->items, Item, i);
        const Hit *hit = scene_hit_at(scene, item->rect.x + 1, item->rect.y + 1);
        if (item->kind != ITEM_BOX || item->look.edge != INK_WRONG || !hit || !hit->intent.key)
            continue;
        const char *key = hit->intent.key == str_hash(STR("dead"))   ? "dead"
                          : hit->intent.key == str_hash(STR("jobs")) ? "jobs"
                                                                     : "other";
        g_string_append_printf(blamed, "%s %d;", key, (int)hit->intent.id.ms);
    }
    assert_string_equal(blamed->str, "dead 30;jobs 15;");
}

static void a_large_step_is_told_whole_and_kept_in_part(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) lines = g_string_new(NULL);
    for (int i = 0; i < 70; i++) g_string_append(lines, "XADD s * n 1\n");
    g_autoptr(Viewer) viewer = sandbox(g_string_append(lines, "XRANGE s - +")->str);
    Str kept = recording_step(viewer->recording, 71)->reply;
    assert_in_range(reply_next(&kept).count, 1, 30);
    assert_shows(viewer, " 70 entries");
}

static void an_entry_is_found_by_key_and_id(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = sandbox("XADD a 1-1 n first\nXADD b 1-1 n second\nXDEL a 1-1");
    assert_true(viewer_find_entry(viewer, (EntryName){STR("b"), {1, 1}}));
    assert_shows(viewer, "|1-1|n|second|");
    assert_false(viewer_find_entry(viewer, (EntryName){STR("c"), {1, 1}}));
}

static void a_plain_reader_has_a_row_and_a_position(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = sandbox("XADD s 1-1 n a\nXADD s 2-1 n b\nXADD s 3-1 n c\n"
                                       "ann> XREAD COUNT 1 STREAMS s 0\nbob> XREAD STREAMS other s "
                                       "0 $\neve> XREAD STREAMS s bad\nXADD s 4-1 n d");
    assert_shows(viewer,
                 "|XREAD|ann|read|unread|unread|unread|XREAD|bob|skipped|skipped|skipped|unread|");
    enter(viewer, "ann> XREAD COUNT 2 STREAMS s 0");
    assert_shows(viewer, "|ann|read 2×|read|unread|unread|");
    g_autoptr(Snapshot) snapshot =
        recording_snapshot(viewer->recording, viewer->step, viewer->selection);
    const KeyView *stream = snapshot_key_view(snapshot, str_hash(STR("s")));
    assert_int_equal(stream->reader_count, 2);
    assert_int_equal(stream->readers[0].position.ms, 2);
    assert_int_equal(stream->readers[1].position.ms, 3);
}

static void a_key_shows_its_time_to_live(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = sandbox("XADD s 1-1 n a\nPEXPIRE s 9000\nSADD done 1\nPEXPIRE done "
                                       "5000\nSET lock me PX 3000\nSIM ADVANCE 1s");
    go(viewer, INT64_MAX);
    assert_shows(viewer, "|expires in 8.000 s|");
    assert_shows(viewer, "|done|expires in 4.000 s|");
    assert_shows(viewer, "|2.000 s|lock|me|");
}

static void an_effect_is_in_the_life_of_the_entry_that_caused_it(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = open_viewer("tests/scenes/two-streams", NULL);
    go(viewer, INT64_MAX);
    assert_true(viewer_find_entry(viewer, (EntryName){STR("jobs"), {15, 1}}));
    assert_shows(viewer, "|lab: m01 sent|");
    assert_true(viewer_find_entry(viewer, (EntryName){STR("dead"), {30, 1}}));
    g_autofree char *text = read_layer(viewer, LAYER_PAGE);
    assert_null(strstr(text, "|lab: m01 sent|"));
}

static void the_script_is_never_cut_at_the_side(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = open_viewer("labs/demos/xclaim.lua", NULL);
    go(viewer, 1);
    scroll(viewer, 100);
    g_autoptr(Scene) scene = layout_scene(viewer, &measurer, 1280, 800, 1);
    int lines = 0;
    for (guint i = 0; i < scene->items->len; i++) {
        const Item *item = &g_array_index(scene->items, Item, i);
        if (item->line.font != FONT_CODE) continue;
        assert_int_equal(item->line.cut, CUT_NONE);
        lines++;
    }
    assert_in_range(lines, 10, 40);
}

static void what_a_range_found_is_lit(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = sandbox(FOUR_JOBS "\nXREVRANGE s 3 - COUNT 2");
    g_autoptr(Scene) scene = layout_scene(viewer, &measurer, 1280, 800, 1);
    g_autoptr(GString) lit = g_string_new(NULL);
    for (guint i = 0; i < scene->items->len; i++) {
        const Item *item = &g_array_index(scene->items, Item, i);
        if (item->look.fill == INK_NOW_SOFT && item->look.edge == INK_NOW)
            g_string_append_printf(lit, "%s;", item[1].line.text);
    }
    assert_string_equal(lit->str, "2-1;3-1;");
}

static void a_live_step_of_any_size_is_counted_but_not_kept(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = viewer_new(recording_live());
    g_autoptr(GString) keys = g_string_new("XREAD STREAMS"), ids = g_string_new(NULL);
    for (int i = 0; i < 400; i++) {
        enter(viewer, "XADD s * n 1");
        g_string_append(keys, " s");
        g_string_append(ids, " 0");
    }
    enter(viewer, g_string_append(keys, ids->str)->str);
    assert_int_equal(recording_step(viewer->recording, 401)->change_count, LIMIT_VIEW_CHANGES);
    assert_shows(viewer, "touches 160000 entries");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_has_a_word_for_each_state),
        cmocka_unit_test(a_key_made_anew_has_no_past),
        cmocka_unit_test(folds_and_cells_add_up_to_the_length),
        cmocka_unit_test(other_keys_appear_when_used),
        cmocka_unit_test(checkpoints_and_dedup_keys_appear),
        cmocka_unit_test(checkpoints_give_way_to_a_stream),
        cmocka_unit_test(the_script_scrolls_to_both_ends_until_the_next_step),
        cmocka_unit_test(idle_time_grows_with_the_clock),
        cmocka_unit_test(a_claimed_entry_travels),
        cmocka_unit_test(a_failover_loses_what_the_replica_was_shown_to_lack),
        cmocka_unit_test(going_back_shows_what_going_forward_did),
        cmocka_unit_test(playing_stops_at_the_end),
        cmocka_unit_test(a_fork_is_replayed_and_undone),
        cmocka_unit_test(every_step_can_be_forked),
        cmocka_unit_test(a_failure_is_one_key_away),
        cmocka_unit_test(the_outcome_shows_the_job_that_is_blamed),
        cmocka_unit_test(the_outcome_keeps_every_word_of_a_long_line),
        cmocka_unit_test(a_chinese_starter_shows_the_clause_that_differs),
        cmocka_unit_test(a_blamed_entry_is_in_view_in_any_stream),
        cmocka_unit_test(an_entry_is_found_by_key_and_id),
        cmocka_unit_test(a_plain_reader_has_a_row_and_a_position),
        cmocka_unit_test(a_key_shows_its_time_to_live),
        cmocka_unit_test(an_effect_is_in_the_life_of_the_entry_that_caused_it),
        cmocka_unit_test(the_script_is_never_cut_at_the_side),
        cmocka_unit_test(what_a_range_found_is_lit),
        cmocka_unit_test(a_live_step_of_any_size_is_counted_but_not_kept),
        cmocka_unit_test(a_large_step_is_told_whole_and_kept_in_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

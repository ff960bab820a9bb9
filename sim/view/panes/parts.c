#include "base/text.h"

#include "view/panes/parts.h"

enum { ENDS = 500, WORD_BYTES = 120, LINE_CHARACTERS = 400 };

static Sign in_words(const Frame *frame, Sign sign) {
    sign.word = scene_say(frame->scene, sign.word);
    return sign;
}

Sign part_activity(const Frame *frame, Activity activity) {
    static const Sign signs[] = {
        [ACTIVITY_ABSENT] = {ICON_DASH, INK_MUTED, SENTENCE("idle")},
        [ACTIVITY_READY] = {ICON_RING, INK_MUTED, SENTENCE("ready")},
        [ACTIVITY_WORKING] = {ICON_GEAR, INK_NOW, SENTENCE("working")},
        [ACTIVITY_WAITING] = {ICON_HOURGLASS, INK_MUTED, SENTENCE("waiting")},
        [ACTIVITY_PAUSED] = {ICON_PAUSE, INK_PENDING, SENTENCE("paused")},
        [ACTIVITY_CRASHED] = {ICON_BOLT, INK_WRONG, SENTENCE("crashed")},
        [ACTIVITY_FINISHED] = {ICON_STOP, INK_MUTED, SENTENCE("finished")},
    };
    return in_words(frame, signs[activity]);
}

Sign part_entry_state(const Frame *frame, EntryState state) {
    static const Sign signs[] = {
        [ENTRY_UNREAD] = {ICON_RING, INK_MUTED, SENTENCE("unread")},
        [ENTRY_READ] = {ICON_CHECK, INK_NOW, SENTENCE("read")},
        [ENTRY_PENDING] = {ICON_CLOCK, INK_PENDING, SENTENCE("pending")},
        [ENTRY_ORPHANED] = {ICON_WARNING, INK_WRONG, SENTENCE("pending, body gone")},
        [ENTRY_ACKED] = {ICON_CHECK, INK_DONE, SENTENCE("acked")},
        [ENTRY_UNTRACKED] = {ICON_FORWARD, INK_MUTED, "NOACK"},
        [ENTRY_DROPPED] = {ICON_CROSS, INK_WRONG, SENTENCE("dropped")},
        [ENTRY_SKIPPED] = {ICON_DASH, INK_MUTED, SENTENCE("skipped")},
        [ENTRY_MISSED] = {ICON_DASH, INK_MUTED, SENTENCE("missed")},
        [ENTRY_LOST] = {ICON_CROSS, INK_WRONG, SENTENCE("lost")},
        [ENTRY_FORGOTTEN] = {ICON_DASH, INK_MUTED, SENTENCE("past")},
    };
    return in_words(frame, signs[state]);
}

Look part_unreplicated(Look look) {
    look.edge = INK_PENDING;
    look.thick = look.dashed = true;
    return look;
}

Rect part_panel(Frame *frame, Rect room) {
    scene_box(frame->scene, room, (Look){.fill = INK_PANEL, .edge = INK_LINE, .radius = 10});
    return rect_inset(room, PADDING, PANEL_MARGIN);
}

void part_caption(Frame *frame, Rect *inside, const char *title, const char *remark) {
    Rect row = rect_cut_top(inside, CAPTION_HEIGHT);
    rect_cut_bottom(&row, 4);
    scene_left(frame->scene, &row, FONT_LABEL, INK_TEXT, title, GAP);
    scene_right(frame->scene, &row, FONT_SMALL, INK_MUTED, remark, 0);
}

void part_empty(Frame *frame, Rect room, const char *text) {
    if (room.h >= font_height(FONT_BODY))
        scene_text(frame->scene, room, ALIGN_CENTRE, FONT_BODY, INK_MUTED, text);
}

void part_vacancy(Frame *frame, Rect room, const char *text, const char *advice) {
    scene_box(frame->scene, room, (Look){.edge = INK_FAINT, .radius = 10, .dashed = true});
    Rect words = rect_centre(room, room.w - 2 * PADDING, *advice ? 58 : 26);
    part_empty(frame, rect_cut_top(&words, 26), text);
    scene_text(frame->scene, words, ALIGN_CENTRE, room.w > 760 ? FONT_LEAD : FONT_BODY, INK_NOW,
               advice);
}

void part_entry(Frame *frame, Rect rect, const EntryView *entry, Look look, Ink ink) {
    const char *label = part_label(frame, entry->fields);
    look.radius = 6;
    scene_box(frame->scene, rect, look);
    scene_text(frame->scene, rect_inset(rect, 4, 0), ALIGN_CENTRE,
               rect.h >= 30 ? FONT_STRONG : FONT_LABEL, ink,
               *label ? label : part_id(frame, entry->id));
}

void part_spot(Frame *frame, Spot spot) {
    g_array_append_val(frame->spots, spot);
}

const char *part_id(const Frame *frame, StreamId id) {
    char text[ID_TEXT_MAX];
    id_to_text(id, text);
    uint64_t shared = id.ms / frame->id_span_ms;
    if (shared < 100 || shared != (uint64_t)frame->wall_ms / frame->id_span_ms)
        return scene_format(frame->scene, "%s", text);
    char digits[INT_TEXT_MAX];
    return scene_format(frame->scene, "…%s", text + uint_to_text(shared, digits));
}

const char *part_label(const Frame *frame, const char *fields) {
    g_auto(GStrv) halves = g_strsplit(fields, "\n", -1);
    const char *value = NULL;
    for (char **pair = halves; pair[0] && pair[1]; pair += 2)
        if (!value || !strcmp(pair[0], "job")) value = pair[1];
    return !value ? "" : *value ? scene_format(frame->scene, "%s", value) : "\"\"";
}

const char *part_time(const Frame *frame, int64_t ms) {
    int part = (int)(ms % 1000), seconds = (int)(ms / 1000 % 60), minutes = (int)(ms / 60000 % 60);
    if (ms < 60000) return scene_format(frame->scene, "%d.%03d s", seconds, part);
    if (ms < 3600000) return scene_format(frame->scene, "%d:%02d.%d", minutes, seconds, part / 100);
    return scene_format(frame->scene, "%" G_GINT64_FORMAT ":%02d:%02d", ms / 3600000, minutes,
                        seconds);
}

const char *part_time_left(const Frame *frame, int64_t expires_ms) {
    return part_time(frame, MAX(expires_ms - frame->wall_ms, 0));
}

void part_expiry(Frame *frame, Rect *row, const KeyView *key_view) {
    if (!key_view->expires_ms) return;
    scene_right(frame->scene, row, FONT_LABEL, INK_PENDING,
                scene_say(frame->scene, "expires in {time}",
                          PLACE(time, part_time_left(frame, key_view->expires_ms))),
                GAP);
}

const char *part_lag(const Frame *frame, const GroupView *group) {
    return group->lag == UNKNOWN ? "nil" : scene_count(frame->scene, (uint64_t)group->lag);
}

const char *part_counted(const Frame *frame, uint64_t count, const char *one, const char *many) {
    return scene_say(frame->scene, say_for_count(count, one, many),
                     PLACE(count, scene_count(frame->scene, count)));
}

const char *part_range(const Frame *frame, size_t first, size_t end, size_t count) {
    return scene_say(frame->scene, "{first}–{last} of {count}", PLACE(first, first + 1),
                     PLACE(last, end), PLACE(count, count));
}

const char *part_command(const Frame *frame, const Step *step) {
    g_autoptr(GString) text = g_string_new(NULL);
    text_append_short(text, str_of(step->actor), 40);
    g_string_append_c(text, '>');
    for (size_t i = 0; i < MIN(step->word_count, STEP_LOG_WORDS); i++) {
        Str word = step->words[i];
        g_string_append_c(text, ' ');
        if (word.length > WORD_BYTES)
            text_append_short(text, word, WORD_BYTES / 3);
        else
            text_append_word(text, word);
    }
    return scene_format(frame->scene, "%s%s", text->str,
                        step->word_count > STEP_LOG_WORDS ? " …" : "");
}

const char *part_line(const Frame *frame, Str line) {
    g_autoptr(GString) text =
        g_string_new_len(line.data, (gssize)MIN(line.length, 4 * LINE_CHARACTERS));
    g_string_replace(text, "\t", "  ", 0);
    return scene_safe(frame->scene, str_of_buffer(text), LINE_CHARACTERS);
}

const char *part_sentence(const Frame *frame, const Step *step) {
    g_autoptr(GString) text = g_string_new(NULL);
    step_log_append_sentence(text, frame->recording->history->steps, step);
    return scene_safe(frame->scene, str_of_buffer(text), LINE_CHARACTERS);
}

const Change *part_change(const Frame *frame, uint64_t key, uint64_t group, StreamId id) {
    size_t count = frame->step ? frame->step->change_count : 0;
    /* Of a long run of changes only the two ends can be in sight. */
    for (size_t i = 0; i < count; i = i == ENDS && count > 2 * ENDS ? count - ENDS + 1 : i + 1) {
        const Change *change = &frame->step->changes[i];
        if (id_equal(change->id, id) && str_hash(change->key) == key &&
            (!group || str_hash(change->group) == group))
            return change;
    }
    return NULL;
}

bool part_touched(const Frame *frame, uint64_t key, uint64_t group, StreamId id) {
    return frame->landed && part_change(frame, key, group, id);
}

bool part_selected(const Frame *frame, uint64_t key, StreamId id) {
    return frame->viewer->selection.key == key && id_equal(frame->viewer->selection.id, id);
}

/* What is happening, in words: one sentence for the step, and under it what went wrong, if anything
 * has by now. */
#include "base/text.h"
#include "base/translation.h"
#include "view/panes/panes.h"

enum { HEADLINE_HEIGHT = 66, ICON_ROOM = 34, TROUBLE_LINES = 3 };

/* A script that opens with a comment says there what it is about. The demos' openings have
 * translations. */
static const char *opening(const Frame *frame) {
    const Recording *recording = frame->recording;
    if (recording->world) return scene_say(frame->scene, "Waiting for a client.");
    if (!recording->what)
        return scene_say(frame->scene, "An empty server, with its clock stopped.");
    if (recording->target->lab)
        return scene_safe(frame->scene, str_of(recording->target->lab->title), 200);
    Str line = source_line(recording->target->source, 1);
    size_t marks = line.length ? strspn(line.data, "-#/") : 0;
    if (marks == 0 || marks == line.length || line.data[marks] != ' ')
        return scene_say(frame->scene, "Nothing has happened yet.");
    const char *comment =
        scene_safe(frame->scene, text_trim((Str){line.data + marks, line.length - marks}), 200);
    return translation_of(comment);
}

static void draw_sentence(Frame *frame, Rect room) {
    Scene *scene = frame->scene;
    const Step *step = frame->step;
    const char *text = step ? part_sentence(frame, step) : opening(frame);
    if (step && step->kind == STEP_FAULT && step->fault != FAULT_FREEZE) {
        scene_icon(scene, rect_cut_left(&room, 24), 24, ICON_BOLT, INK_WRONG);
        rect_cut_left(&room, ICON_ROOM - 24);
    }
    Font font =
        scene_paragraph_height(scene, room.w, FONT_LEAD, 3, text) <= room.h ? FONT_LEAD : FONT_BODY;
    double height =
        scene_paragraph_height(scene, room.w, font, (int)(room.h / scene_leading(font)), text);
    room = rect_centre(room, room.w, height);
    scene_paragraph(scene, &room, font, INK_TEXT, 3, text);
}

/* On one line, and without the indented quotation of the script, which is in the picture already.
 */
static const char *tell_trouble(const Frame *frame, const char *message) {
    g_autoptr(GString) told = g_string_new(NULL);
    for (Str rest = str_of(message), line; source_next_line(&rest, &line);)
        if (line.length && line.data[0] != ' ')
            g_string_append_printf(told, "%s%.*s", told->len ? " — " : "", STR_ARG(line));
    return scene_safe(frame->scene, str_of_buffer(told), 600);
}

static void draw_trouble(Frame *frame, Rect *room) {
    Scene *scene = frame->scene;
    const GError *error = frame->recording->run->error;
    const Failure *failure = recording_failure(frame->recording, frame->viewer->step);
    g_assert(failure || error);
    const Check *check =
        failure ? frame->recording->target->lab->checks->pdata[failure->check] : NULL;
    const char *title = check
                            ? scene_say(scene, "Check failed: {title}", PLACE(title, check->title))
                            : scene_say(frame->scene, "The run ends in an error");
    const char *message = tell_trouble(frame, failure ? failure->message : error->message);
    if (check && check->hint)
        message = scene_say(scene, "{failure} Hint: {hint}", PLACE(failure, message),
                            PLACE(hint, scene_safe(scene, str_of(check->hint), 300)));

    double width = room->w - 2 * PADDING - ICON_ROOM;
    int lines = room->h > 360 ? TROUBLE_LINES : 2;
    Rect banner =
        rect_cut_top(room, 42 + scene_paragraph_height(scene, width, FONT_BODY, lines, message));
    rect_cut_top(room, GAP);
    scene_box(scene, banner, (Look){.fill = INK_WRONG_SOFT, .edge = INK_WRONG, .radius = 10});
    Rect inside = rect_inset(banner, PADDING, 9), mark = rect_cut_left(&inside, ICON_ROOM);
    scene_icon(scene, (Rect){mark.x, mark.y, 22, 22}, 20, ICON_CROSS, INK_WRONG);
    scene_text(scene, rect_cut_top(&inside, 23), ALIGN_LEFT, FONT_STRONG, INK_WRONG,
               scene_safe(scene, str_of(title), 200));
    scene_paragraph(scene, &inside, FONT_BODY, INK_TEXT, lines, message);
}

void pane_headline(Frame *frame, Rect *room, bool with_command) {
    const Step *step = frame->step;
    bool trouble = recording_trouble(frame->recording, frame->viewer->step) == frame->viewer->step;
    if (!trouble || (room->h > 400 && !frame->recording->run->error)) {
        Rect band = rect_inset(rect_cut_top(room, HEADLINE_HEIGHT), 4, 0);
        rect_cut_bottom(&band, 6);
        if (with_command && step && step->word_count && step->kind != STEP_SERVICE)
            scene_text(frame->scene, rect_cut_bottom(&band, 20), ALIGN_LEFT, FONT_CODE, INK_NOW,
                       part_command(frame, step));
        draw_sentence(frame, band);
    }
    if (trouble) draw_trouble(frame, room);
}

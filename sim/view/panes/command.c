/* The step's command and its reply, as redis-cli shows them; failing that, the last one. */
#include "base/text.h"
#include "view/panes/panes.h"

enum { LINE = 17, COMMAND_LINES = 3 };

static const Step *find_command(const Frame *frame) {
    for (size_t back = 0; back < MIN(frame->viewer->step, SNAPSHOT_RECENT_STEPS); back++) {
        const Step *step = recording_step(frame->recording, frame->viewer->step - back);
        if (step->kind == STEP_COMMAND || step->kind == STEP_REPLY) return step;
    }
    return NULL;
}

static const char *remark_on(Scene *scene, const Step *step) {
    if (step->in_script) return scene_say(scene, "inside a script");
    if (step->kind == STEP_REPLY && step->word_count)
        return scene_say(scene, "answered after waiting");
    return "";
}

static GString *show_reply(Str reply) {
    if (reply.length == 0) {
        GString *blocked = g_string_new(NULL);
        say_to(blocked, "(blocked)");
        return g_string_append_c(blocked, '\n');
    }

    GString *shown = g_string_new(NULL);
    reply_show(shown, reply);
    return shown;
}

static void draw_reply(Frame *frame, Rect room, Str rest) {
    for (Str line; room.h >= LINE && source_next_line(&rest, &line);) {
        Rect row = rect_cut_top(&room, LINE);
        if (room.h < LINE && rest.length)
            scene_right(frame->scene, &row, FONT_SMALL, INK_MUTED,
                        scene_say(frame->scene, "and more"), GAP);
        scene_text(frame->scene, row, ALIGN_LEFT, FONT_CODE, INK_MUTED, part_line(frame, line));
    }
}

void pane_command(Frame *frame, Rect *room, double least_height, double most_height) {
    Scene *scene = frame->scene;
    const Step *step = find_command(frame);
    if (!step) {
        Rect inside = part_panel(frame, rect_cut_top(room, least_height));
        part_caption(frame, &inside, scene_say(scene, "Command and reply"), "");
        part_empty(frame, inside, scene_say(scene, "None yet"));
        return;
    }
    const char *command =
        step->word_count ? part_command(frame, step) : scene_say(scene, "(a published message)");
    g_autoptr(GString) reply = show_reply(step->reply);
    double height =
        2 * PANEL_MARGIN + CAPTION_HEIGHT + 4 +
        scene_paragraph_height(scene, room->w - 2 * PADDING, FONT_CODE, COMMAND_LINES, command);
    for (Str rest = str_of_buffer(reply), line; source_next_line(&rest, &line);) height += LINE;

    Rect inside = part_panel(frame, rect_cut_top(room, CLAMP(height, least_height, most_height)));
    bool current = step == frame->step;
    part_caption(frame, &inside,
                 current ? scene_say(scene, "Command and reply") : scene_say(scene, "Last command"),
                 remark_on(scene, step));
    scene_paragraph(scene, &inside, FONT_CODE, current ? INK_NOW : INK_MUTED, COMMAND_LINES,
                    command);
    rect_cut_top(&inside, 3);
    if (step->reply.length && step->reply.data[0] == REPLY_ERROR)
        scene_paragraph(scene, &inside, FONT_CODE, INK_WRONG, 6,
                        part_line(frame, text_trim(str_of_buffer(reply))));
    else
        draw_reply(frame, inside, str_of_buffer(reply));
}

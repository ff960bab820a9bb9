/* The step's command and its reply, as redis-cli shows them; failing that, the last one. */
#include "base/text.h"
#include "view/frame.h"

enum { LINE = 17, COMMAND_LINES = 3 };

static const Step *find_command(const Frame *frame) {
    for (size_t back = 0; back < MIN(frame->viewer->step, MOMENT_RECENT_STEPS); back++) {
        const Step *step = film_step(frame->film, frame->viewer->step - back);
        if (step->kind == STEP_COMMAND || step->kind == STEP_REPLY) return step;
    }
    return NULL;
}

static GString *show_reply(Str reply) {
    if (reply.length == 0) return g_string_new("(blocked)\n");

    GString *shown = g_string_new(NULL);
    reply_show(shown, reply);
    return shown;
}

static void draw_reply(Frame *frame, Rect room, Str rest) {
    for (Str line; room.h >= LINE && source_next_line(&rest, &line);) {
        Rect row = rect_cut_top(&room, LINE);
        if (room.h < LINE && rest.length)
            scene_right(frame->scene, &row, FONT_SMALL, INK_MUTED, "and more", GAP);
        scene_text(frame->scene, row, ALIGN_LEFT, FONT_CODE, INK_MUTED, part_line(frame, line));
    }
}

void pane_command(Frame *frame, Rect *room, double least_height, double most_height) {
    Scene *scene = frame->scene;
    const Step *step = find_command(frame);
    if (!step) {
        Rect inside = part_panel(frame, rect_cut_top(room, least_height));
        part_caption(frame, &inside, "Command and reply", "");
        part_empty(frame, inside, "None yet");
        return;
    }
    const char *command = step->word_count ? part_command(frame, step) : "(a published message)";
    g_autoptr(GString) reply = show_reply(step->reply);
    double height =
        2 * PANEL_MARGIN + CAPTION_HEIGHT + 4 +
        scene_paragraph_height(scene, room->w - 2 * PADDING, FONT_CODE, COMMAND_LINES, command);
    for (Str rest = str_of_buffer(reply), line; source_next_line(&rest, &line);) height += LINE;

    Rect inside = part_panel(frame, rect_cut_top(room, CLAMP(height, least_height, most_height)));
    bool current = step == frame->step;
    part_caption(frame, &inside, current ? "Command and reply" : "Last command",
                 step->kind == STEP_REPLY && step->word_count ? "answered after waiting" : "");
    scene_paragraph(scene, &inside, FONT_CODE, current ? INK_NOW : INK_MUTED, COMMAND_LINES,
                    command);
    rect_cut_top(&inside, 3);
    if (step->reply.length && step->reply.data[0] == REPLY_ERROR)
        scene_paragraph(scene, &inside, FONT_CODE, INK_WRONG, 6,
                        part_line(frame, text_trim(str_of_buffer(reply))));
    else
        draw_reply(frame, inside, str_of_buffer(reply));
}

/* The side column: the step's command and its reply, the script, and a lab's outcome so far. */
#include "base/text.h"
#include "view/frame.h"

enum { LINE = 18, LINE_CHARACTERS = 240, REPLY_ITEMS = 60, REPLY_TEXT_BYTES = 120 };

static const char *show_line(const Frame *frame, Str line) {
    g_autoptr(GString) text =
        g_string_new_len(line.data, (gssize)MIN(line.length, 4 * LINE_CHARACTERS));
    g_string_replace(text, "\t", "  ", 0);
    return scene_safe(frame->scene, str_of_buffer(text), LINE_CHARACTERS);
}

/* Copies the start of a reply as a whole one, so that a million entries are never formatted. */
static void abridge(GString *out, Str *rest, int *budget) {
    ReplyItem item = reply_next(rest);
    --*budget;
    if (!reply_has_items(item.type)) {
        item.text.length = MIN(item.text.length,
                               item.type == REPLY_ERROR ? 4 * REPLY_TEXT_BYTES : REPLY_TEXT_BYTES);
        reply_text(out, item.type, item.text);
        return;
    }
    size_t opened = reply_open(out, item.type, 0), count = 0;
    for (; count < item.count && (*budget > 0 || (item.type == REPLY_MAP && count % 2)); count++)
        abridge(out, rest, budget);
    reply_recount(out, opened, count);
}

static void draw_reply(Frame *frame, Rect room, Str reply) {
    Scene *scene = frame->scene;
    g_autoptr(GString) start = g_string_new(NULL), shown = g_string_new(NULL);
    int budget = REPLY_ITEMS;
    abridge(start, &reply, &budget);
    reply_show(shown, str_of_buffer(start));
    Str rest = str_of_buffer(shown), line;
    if (start->str[0] == REPLY_ERROR) {
        scene_paragraph(scene, &room, FONT_CODE, INK_WRONG, 4, show_line(frame, text_trim(rest)));
        return;
    }
    while (room.h >= LINE - 1 && source_next_line(&rest, &line)) {
        Rect row = rect_cut_top(&room, LINE - 1);
        if (room.h < LINE - 1 && rest.length)
            scene_right(scene, &row, FONT_SMALL, INK_MUTED, "and more", GAP);
        scene_text(scene, row, ALIGN_LEFT, FONT_CODE, INK_MUTED, show_line(frame, line));
    }
}

static bool is_command(const Step *step) {
    return step->kind == STEP_COMMAND || step->kind == STEP_REPLY;
}

static void draw_command(Frame *frame, Rect room) {
    Rect inside = part_panel(frame, room);
    const Step *step = NULL;
    for (size_t back = 0; !step && back < MIN(frame->viewer->step, MOMENT_RECENT_STEPS); back++)
        if (is_command(film_step(frame->film, frame->viewer->step - back)))
            step = film_step(frame->film, frame->viewer->step - back);
    bool current = step == frame->step;
    part_caption(frame, &inside, current || !step ? "Command and reply" : "Last command",
                 step && current && step->kind == STEP_REPLY ? "answered after waiting" : "");
    if (!step) {
        part_empty(frame, inside, "None yet");
        return;
    }
    if (step->word_count)
        scene_paragraph(frame->scene, &inside, FONT_CODE, current ? INK_NOW : INK_MUTED, 3,
                        part_command(frame, step));
    rect_cut_top(&inside, 3);
    if (step->reply.length)
        draw_reply(frame, inside, step->reply);
    else
        scene_paragraph(frame->scene, &inside, FONT_CODE, INK_MUTED, 1, "(blocked)");
}

typedef struct {
    const Source *source;
    int line; /* or 0 */
    const char *actor;
    Ink ink;
} Place;

/* Where the step stands in a script; failing that, where the last one that had a place stood. */
static Place find_place(const Frame *frame) {
    const Run *run = frame->film->run;
    size_t now = frame->viewer->step;
    if (run->error && run->error_source && now == film_last(frame->film))
        return (Place){run->error_source, run->error_line, "", INK_WRONG};
    for (size_t back = 0; back < MIN(now, MOMENT_RECENT_STEPS); back++) {
        const Step *step = film_step(frame->film, now - back);
        if (step->source)
            return (Place){step->source, step->line, step->actor,
                           back                       ? INK_MUTED
                           : step->kind == STEP_FAULT ? INK_WRONG
                                                      : INK_NOW};
    }
    return (Place){frame->film->target->source, 0, "", INK_MUTED};
}

/* The marked line wraps, so that all of it can be read; the others are elided. */
static void draw_script_line(Frame *frame, Rect *room, double margin, int number, Str line,
                             Ink mark) {
    Scene *scene = frame->scene;
    const char *whole = show_line(frame, line), *text = whole + strspn(whole, " ");
    double indent = MIN((double)(text - whole) * scene_measure(scene, FONT_CODE, " "), room->w / 3);
    int lines = MIN(3, (int)(room->h / scene_leading(FONT_CODE)));
    double height =
        mark ? scene_paragraph_height(scene, room->w - margin - indent, FONT_CODE, lines, text) : 0;
    Rect row = rect_cut_top(room, MAX(height, LINE));
    if (mark)
        scene_box(scene, rect_inset(row, -8, 0), (Look){.fill = theme_soft(mark), .radius = 5});
    Rect numbers = rect_cut_left(&row, margin);
    numbers.h = LINE;
    if (mark) scene_icon(scene, (Rect){numbers.x - 5, numbers.y, 9, LINE}, 9, ICON_PLAY, mark);
    rect_cut_right(&numbers, 9);
    scene_text(scene, numbers, ALIGN_RIGHT, FONT_ID, mark ? mark : INK_FAINT,
               scene_format(scene, "%d", number));
    rect_cut_left(&row, indent);
    bool remark = g_str_has_prefix(text, "--") || *text == '#';
    if (height)
        scene_paragraph(scene, &row, FONT_CODE, INK_TEXT, lines, text);
    else
        scene_text(scene, row, ALIGN_LEFT, FONT_CODE, remark ? INK_MUTED : INK_TEXT, text);
}

/* The text turns a third of a page at a time, so that it is still for most steps. */
static int first_line(Place place, int rows) {
    int stride = MAX(rows / 3, 1),
        above = MAX(place.line - 1 - (rows - stride) / 2, 0) / stride * stride;
    Str rest = {place.source->text, place.source->length}, line;
    int lines = 0;
    while (lines <= above + rows && source_next_line(&rest, &line)) lines++;
    return 1 + MAX(MIN(above, lines - rows - 1), 0);
}

static void draw_script(Frame *frame, Rect room) {
    Scene *scene = frame->scene;
    Place place = find_place(frame);
    Rect inside = part_panel(frame, room);
    g_autofree char *name = g_path_get_basename(place.source->name);
    const char *who =
        *place.actor ? scene_format(scene, "%s, ", scene_safe(scene, str_of(place.actor), 20)) : "";
    part_caption(frame, &inside, scene_safe(scene, str_of(name), 40),
                 place.line ? scene_format(scene, "%sline %d", who, place.line) : "");
    int rows = (int)(inside.h / LINE), first = first_line(place, rows - 2);
    Str rest = {place.source->text, place.source->length}, line;
    for (int number = 1; number < first && source_next_line(&rest, &line);) number++;
    double margin =
        scene_measure(scene, FONT_ID, scene_format(scene, "%d", MAX(first + rows, 10))) + 15;
    for (int number = first; inside.h >= LINE && source_next_line(&rest, &line); number++)
        draw_script_line(frame, &inside, margin, number, line,
                         number == place.line ? place.ink : INK_NONE);
}

/* In place of a script, where commands come from a person. */
static void draw_log(Frame *frame, Rect room) {
    Rect inside = part_panel(frame, room);
    part_caption(frame, &inside, "Commands so far", "");
    size_t now = frame->viewer->step, rows = (size_t)(inside.h / (LINE + 2));
    if (now == 0) part_empty(frame, inside, "None yet");
    for (size_t number = now - MIN(now, rows) + 1; number <= now; number++) {
        const Step *step = film_step(frame->film, number);
        Rect row = rect_cut_top(&inside, LINE + 2);
        if (number == now)
            scene_box(frame->scene, rect_inset(row, -8, 0),
                      (Look){.fill = INK_NOW_SOFT, .radius = 5});
        scene_hit(frame->scene, row, (Intent){.kind = INTENT_GO, .amount = (int64_t)number});
        if (step->kind == STEP_COMMAND)
            scene_text(frame->scene, row, ALIGN_LEFT, FONT_CODE, INK_TEXT,
                       part_command(frame, step));
        else
            scene_text(frame->scene, row, ALIGN_LEFT, FONT_SMALL, INK_MUTED,
                       part_sentence(frame, step));
    }
}

void pane_side(Frame *frame, Rect room) {
    const Film *film = frame->film;
    bool judged = frame->moment->outcome && film->target->lab && film->target->lab->expected;
    double height = room.h;
    draw_command(frame, rect_cut_top(&room, CLAMP(height * (judged ? 0.27 : 0.33), 110, 260)));
    rect_cut_top(&room, GAP);
    if (!id_equal(frame->viewer->lens.id, ID_MIN)) {
        pane_entry(frame, room);
        return;
    }
    if (judged) {
        pane_outcome(frame, rect_cut_bottom(&room, height * 0.31));
        rect_cut_bottom(&room, GAP);
    }
    (film->run && film->target->source->length ? draw_script : draw_log)(frame, room);
}

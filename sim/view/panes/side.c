/* The side column, and in the middle of it the script with its current line. */
#include "view/panes/panes.h"

enum { LINE = 18, SPARE_ROWS = 3 /* for the marked line to wrap into */ };

typedef struct {
    const Source *source;
    int line; /* or 0 */
    const char *actor;
    Ink ink;
} Position;

/* Where the step stands in a script; failing that, where the last one that had a place stood. */
static Position find_place(const Frame *frame) {
    const Run *run = frame->recording->run;
    size_t now = frame->viewer->step;
    if (run->error && run->error_source && now == recording_last(frame->recording))
        return (Position){run->error_source, run->error_line, "", INK_WRONG};
    for (size_t back = 0; back < MIN(now, SNAPSHOT_RECENT_STEPS); back++) {
        const Step *step = recording_step(frame->recording, now - back);
        if (step->source)
            return (Position){step->source, step->line, step->actor,
                              back                       ? INK_MUTED
                              : step->kind == STEP_FAULT ? INK_WRONG
                                                         : INK_NOW};
    }
    return (Position){frame->recording->target->source, 0, "", INK_MUTED};
}

/* The marked line wraps, so that all of it can be read; the others are elided. */
static void draw_script_line(Frame *frame, Rect *room, double margin, int number, Str line,
                             Ink mark) {
    Scene *scene = frame->scene;
    const char *whole = part_line(frame, line), *text = whole + strspn(whole, " ");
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

static int count_lines(const Source *source) {
    Str rest = {source->text, source->length}, line;
    int lines = 0;
    while (source_next_line(&rest, &line)) lines++;
    return lines;
}

/* The text turns a third of a page at a time, so that it is still for most steps. */
static int first_line(Position place, int rows, int lines) {
    int stride = MAX(rows / 3, 1),
        above = MAX(place.line - 1 - (rows - stride) / 2, 0) / stride * stride;
    return 1 + MAX(MIN(above, lines - rows - 1), 0);
}

/* In the panel's right margin: which part of the file is in view, unless all of it is. */
static void draw_thumb(Frame *frame, Rect text, int above, int shown, int lines) {
    if (shown == lines) return;
    double height = MAX(text.h * shown / lines, LINE);
    double y = text.y + (text.h - height) * above / (lines - shown);
    scene_box(frame->scene, (Rect){text.x + text.w + PADDING - 5, y, 3, height},
              (Look){.fill = INK_FAINT, .radius = 1.5});
}

static void draw_script(Frame *frame, Rect room) {
    Scene *scene = frame->scene;
    Position place = find_place(frame);
    Rect inside = part_panel(frame, room);
    g_autofree char *name = g_path_get_basename(place.source->name);
    const char *where = scene_say(
        scene, *place.actor ? SENTENCE("{actor}, line {line}") : SENTENCE("line {line}"),
        PLACE(actor, scene_safe(scene, str_of(place.actor), 20)), PLACE(line, place.line));
    part_caption(frame, &inside, scene_safe(scene, str_of(name), 40), place.line ? where : "");
    int rows = (int)(inside.h / LINE), lines = count_lines(place.source);
    int followed = first_line(place, rows - 2, lines);
    Intent wheel = {.kind = INTENT_SCROLL,
                    .least = 1 - followed,
                    .most = MAX(lines - MAX(rows - SPARE_ROWS, 1) + 1 - followed, 0)};
    scene_hit(scene, room, wheel);
    int first = followed + CLAMP(frame->viewer->scroll, wheel.least, wheel.most), number = 1;
    Str rest = {place.source->text, place.source->length}, line;
    while (number < first && source_next_line(&rest, &line)) number++;
    double margin =
        scene_measure(scene, FONT_ID, scene_format(scene, "%d", MAX(first + rows, 10))) + 15;
    for (Rect left = inside; left.h >= LINE && source_next_line(&rest, &line); number++)
        draw_script_line(frame, &left, margin, number, line,
                         number == place.line ? place.ink : INK_NONE);
    draw_thumb(frame, inside, first - 1, number - first, lines);
}

/* In place of a script, where commands come from a person. */
static void draw_log(Frame *frame, Rect room) {
    Rect inside = part_panel(frame, room);
    part_caption(frame, &inside, scene_say(frame->scene, "Commands so far"), "");
    size_t now = frame->viewer->step, rows = (size_t)(inside.h / (LINE + 2));
    if (now == 0) part_empty(frame, inside, scene_say(frame->scene, "None yet"));
    for (size_t number = now - MIN(now, rows) + 1; number <= now; number++) {
        const Step *step = recording_step(frame->recording, number);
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
    const Recording *recording = frame->recording;
    bool judged =
        frame->snapshot->outcome && recording->target->lab && recording->target->lab->expected;
    double height = room.h;
    double least = CLAMP(height * (judged ? 0.27 : 0.33), 110, 260);
    /* Lua's commands leave the script in its place. A person's get room for their whole reply. */
    bool inspecting = !id_equal(frame->viewer->selection.id, ID_MIN);
    bool typed = !recording->run || !recording->target->program ||
                 (frame->step && frame->step->kind == STEP_COMMAND && !frame->step->source);
    pane_command(frame, &room, least,
                 typed && !inspecting ? height * (judged ? 0.42 : 0.72) : least);
    rect_cut_top(&room, GAP);
    if (inspecting) {
        pane_entry(frame, room);
        return;
    }
    if (judged) {
        pane_outcome(frame, rect_cut_bottom(&room, height * 0.31));
        rect_cut_bottom(&room, GAP);
    }
    (recording->run && recording->target->source->length ? draw_script : draw_log)(frame, room);
}

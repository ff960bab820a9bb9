/* The side column, and in the middle of it the script with its current line. */
#include "view/panes/panes.h"

enum { LINE = 18, WRAPPED_ROWS = 6 };

typedef struct {
    const Source *source;
    int line; /* or 0 */
    const char *actor;
    Ink ink;
} SourcePosition;

/* Where the step stands in a script; failing that, where the last one that had a place stood. */
static SourcePosition find_place(const Frame *frame) {
    const Run *run = frame->recording->run;
    size_t now = frame->viewer->step;
    if (run->error && run->error_source && now == recording_last(frame->recording))
        return (SourcePosition){run->error_source, run->error_line, "", INK_WRONG};
    for (size_t back = 0; back < MIN(now, SNAPSHOT_RECENT_STEPS); back++) {
        const Step *step = recording_step(frame->recording, now - back);
        if (step->source)
            return (SourcePosition){step->source, step->line, step->actor,
                                    back                       ? INK_MUTED
                                    : step->kind == STEP_FAULT ? INK_WRONG
                                                               : INK_NOW};
    }
    return (SourcePosition){frame->recording->target->source, 0, "", INK_MUTED};
}

/* A script, as it is set in its pane: every line wraps. */
typedef struct {
    Frame *frame;
    GArray *lines; /* of Str */
    Rect room;
    double margin; /* for the lines' numbers */
} Listing;

/* A line without its indentation, and the room that is left for it in `row`. */
static const char *text_of(const Listing *listing, int number, Rect *row) {
    const char *whole = part_line(listing->frame, g_array_index(listing->lines, Str, number - 1));
    const char *text = whole + strspn(whole, " ");
    double indent = (double)(text - whole) * scene_measure(listing->frame->scene, FONT_CODE, " ");
    rect_cut_left(row, listing->margin + MIN(indent, row->w / 3));
    return text;
}

static double height_of(const Listing *listing, int number) {
    Rect row = listing->room;
    const char *text = text_of(listing, number, &row);
    return MAX(scene_paragraph_height(listing->frame->scene, row.w, FONT_CODE, WRAPPED_ROWS, text),
               scene_leading(FONT_CODE));
}

static void draw_script_line(const Listing *listing, Rect row, int number, Ink mark) {
    Scene *scene = listing->frame->scene;
    if (mark)
        scene_box(scene, rect_inset(row, -8, 0), (Look){.fill = theme_soft(mark), .radius = 5});
    Rect numbers = {row.x, row.y, listing->margin - 9, LINE};
    if (mark) scene_icon(scene, (Rect){numbers.x - 5, numbers.y, 9, LINE}, 9, ICON_PLAY, mark);
    scene_text(scene, numbers, ALIGN_RIGHT, FONT_ID, mark ? mark : INK_FAINT,
               scene_format(scene, "%d", number));
    const char *text = text_of(listing, number, &row);
    bool remark = !mark && (g_str_has_prefix(text, "--") || *text == '#');
    scene_paragraph(scene, &row, FONT_CODE, remark ? INK_MUTED : INK_TEXT, WRAPPED_ROWS, text);
}

/* The earliest line from which all up to `last` fit in the pane. */
static int first_to_reach(const Listing *listing, int last) {
    double left = listing->room.h - height_of(listing, last);
    int first = last;
    while (first > 1 && (left -= height_of(listing, first - 1)) >= 0) first--;
    return first;
}

/* The text turns a few lines at a time, so that it is still for most steps. The marked line is
 * always whole, and so is the next if there is room. */
static int first_line(const Listing *listing, int marked) {
    int stride = MAX((int)(listing->room.h / LINE) / 5, 1);
    int first = 1 + MAX(marked - 1 - stride, 0) / stride * stride;
    return MIN(MAX(first, first_to_reach(listing, MIN(marked + 1, (int)listing->lines->len))),
               marked);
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
    SourcePosition place = find_place(frame);
    Rect inside = part_panel(frame, room);
    g_autofree char *name = g_path_get_basename(place.source->name);
    const char *where = scene_say(
        scene, *place.actor ? SENTENCE("{actor}, line {line}") : SENTENCE("line {line}"),
        PLACE(actor, scene_safe(scene, str_of(place.actor), 20)), PLACE(line, place.line));
    part_caption(frame, &inside, scene_safe(scene, str_of(name), 40), place.line ? where : "");
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Str));
    for (Str rest = {place.source->text, place.source->length}, line;
         source_next_line(&rest, &line);)
        g_array_append_val(all, line);
    int lines = (int)all->len;
    if (lines == 0) return;
    double margin = scene_measure(scene, FONT_ID, scene_format(scene, "%d", MAX(lines, 10))) + 15;
    Listing listing = {frame, all, inside, margin};
    int last_page = first_to_reach(&listing, lines);
    int followed = MIN(first_line(&listing, CLAMP(place.line, 1, lines)), last_page);
    Intent wheel = {.kind = INTENT_SCROLL, .least = 1 - followed, .most = last_page - followed};
    scene_hit(scene, room, wheel);
    int first = followed + CLAMP(frame->viewer->scroll, wheel.least, wheel.most), number = first;
    for (Rect left = inside; number <= lines; number++) {
        double height = height_of(&listing, number);
        if (left.h + 0.001 < (number == first ? scene_leading(FONT_CODE) : height)) break;
        draw_script_line(&listing, rect_cut_top(&left, height), number,
                         number == place.line ? place.ink : INK_NONE);
    }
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
    double least = CLAMP(height * (judged ? 0.24 : 0.3), 110, 260);
    /* Lua's commands leave the script in its place. A person's get room for their whole reply. */
    bool inspecting = !id_equal(frame->viewer->selection.id, ID_MIN);
    bool typed = !recording->run || !target_is_program(recording->target) ||
                 (frame->step && frame->step->kind == STEP_COMMAND && !frame->step->source);
    pane_command(frame, &room, least,
                 typed && !inspecting ? height * (judged ? 0.42 : 0.72) : least);
    rect_cut_top(&room, GAP);
    if (inspecting) {
        pane_entry(frame, room);
        return;
    }
    if (judged) {
        pane_outcome(frame, rect_cut_bottom(&room, height * 0.28));
        rect_cut_bottom(&room, GAP);
    }
    (recording->run && recording->target->source->length ? draw_script : draw_log)(frame, room);
}

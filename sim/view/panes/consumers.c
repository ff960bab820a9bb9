/* A card for each consumer and each other actor: what it is doing, and the entries that it holds.
 * The more there are, the smaller the cards. */
#include <math.h>

#include "view/panes/panes.h"

typedef enum { CARD_LARGE, CARD_WIDE, CARD_MEDIUM, CARD_SMALL, CARD_SIZES } CardSize;

static const struct {
    double least_width, least_height, most_height, gap, padding;
} sizes[CARD_SIZES] = {
    [CARD_LARGE] = {166, 72, 100, 8, 12},
    [CARD_WIDE] = {300, 28, 44, 4, 12},
    [CARD_MEDIUM] = {104, 40, 48, 5, 8},
    [CARD_SMALL] = {92, 22, 30, 4, 6},
};

/* One connection can read under several names, so a command is a card's only if it is about it. */
static bool is_acting(const Frame *frame, const Card *card) {
    const Step *step = frame->step;
    if (!step || step->kind == STEP_NOTE) return false;
    const Change *change = step->change_count ? step->changes : NULL;
    if (change && change->consumer.length) return str_hash(change->consumer) == card->name.hash;
    if (!card->actor || strcmp(card->actor, step->actor) != 0) return false;
    if (str_hash(str_of(card->actor)) == card->name.hash) return true;
    if (change) return str_hash(change->previous) == card->name.hash;
    return step->word_count > 3 ? str_hash(step->words[3]) == card->name.hash
                                : *step->actor && !step->word_count;
}

static void draw_held(Frame *frame, Rect row, const Card *card) {
    Scene *scene = frame->scene;
    if (card->pending == 0 && card->is_consumer)
        scene_text(scene, row, ALIGN_LEFT, FONT_SMALL, INK_MUTED,
                   scene_say(frame->scene, "holds nothing"));
    size_t shown = 0;
    for (; shown < MIN(card->pending, SNAPSHOT_HELD); shown++) {
        const EntryView *entry = &card->held[shown];
        double width = scene_measure(scene, FONT_STRONG, part_label(frame, entry->fields));
        width = CLAMP(width + 20, 44, MAX(row.w / (card->pending > 1 ? 2.6 : 1.2), 72));
        const char *rest =
            scene_format(scene, "+%s", scene_count(scene, card->pending - shown - 1));
        if (width >
            row.w - (shown + 1 < card->pending ? scene_measure(scene, FONT_LABEL, rest) + 5 : 0))
            break;
        Rect rect = rect_cut_left(&row, width);
        rect_cut_left(&row, 5);
        Ink ink = entry->gone ? INK_WRONG : INK_PENDING;
        const Change *change = frame->landed ? NULL : part_change(frame, entry->key, 0, entry->id);
        bool leaving = change &&
                       (change->kind == CHANGE_CLAIMED || change->kind == CHANGE_ACKED ||
                        change->kind == CHANGE_RELEASED || change->kind == CHANGE_DROPPED) &&
                       str_hash(change->previous) == card->name.hash;
        if (!leaving)
            part_entry(frame, rect, entry,
                       (Look){.fill = theme_soft(ink), .edge = ink, .dashed = entry->gone}, ink);
        scene_hit(scene, rect, (Intent){.kind = INTENT_SELECT, .key = entry->key, .id = entry->id});
        part_spot(frame, (Spot){SPOT_CARD, entry->key, card->name.hash, entry->id, rect});
    }
    if (shown < card->pending)
        scene_text(scene, row, ALIGN_LEFT, FONT_LABEL, INK_PENDING,
                   scene_format(scene, "%s%s", shown ? "+" : "",
                                scene_count(scene, card->pending - shown)));
}

static double state_width(const Frame *frame, Sign sign, Font font) {
    return font_height(font) + 4 + ceil(scene_measure(frame->scene, font, sign.word));
}

static void draw_state(Frame *frame, Rect row, Sign sign, Font font) {
    row.w = MIN(row.w, state_width(frame, sign, font));
    scene_sign(frame->scene, row, sign.icon, font, sign.ink, sign.word);
}

static void draw_count(Frame *frame, Rect *row, const Card *card) {
    if (card->pending)
        scene_right(frame->scene, row, FONT_LABEL, INK_PENDING,
                    card->pending < 100 ? scene_count(frame->scene, card->pending) : "99+", 4);
}

static void draw_card(Frame *frame, Rect rect, const Card *card, CardSize size) {
    Scene *scene = frame->scene;
    Sign sign = part_activity(frame, card->activity);
    if (card->is_stopping) sign = (Sign){sign.icon, INK_PENDING, scene_say(scene, "stopping")};
    bool crashed = card->activity == ACTIVITY_CRASHED, acting = is_acting(frame, card);
    bool picked = card->actor && !g_strcmp0(card->actor, frame->viewer->actor);
    Look look = {.fill = crashed ? INK_WRONG_SOFT : INK_WELL, .radius = 8, .thick = true};
    if (acting) look.edge = crashed ? INK_WRONG : INK_NOW;
    if (picked) look.edge = INK_TEXT;
    scene_box(scene, rect, look);
    scene_hit(scene, rect, (Intent){.kind = INTENT_ACTOR, .actor = card->name.hash});
    part_spot(frame, (Spot){SPOT_CARD, 0, card->name.hash, ID_MIN, rect});

    Rect inside = rect_inset(rect, sizes[size].padding, size == CARD_LARGE ? rect.h * 0.12 : 3);
    bool grand = size == CARD_LARGE && rect.w > 240, quiet = sign.ink == INK_MUTED;
    Font font = grand ? (quiet ? FONT_BODY : FONT_STRONG) : (quiet ? FONT_SMALL : FONT_LABEL);
    if (size == CARD_LARGE) {
        draw_held(frame, rect_cut_bottom(&inside, rect.h * 0.38), card);
        inside = rect_cut_top(&inside, 24);
        draw_state(frame, rect_cut_right(&inside, state_width(frame, sign, font)), sign, font);
    } else if (size == CARD_WIDE) {
        draw_held(frame, rect_cut_right(&inside, inside.w - 170), card);
        draw_state(frame, rect_cut_right(&inside, 84), sign, font);
    } else if (size == CARD_MEDIUM) {
        draw_state(frame, rect_cut_bottom(&inside, inside.h / 2), sign, font);
        draw_count(frame, &inside, card);
    } else {
        scene_icon(scene, rect_cut_left(&inside, 13), 13, sign.icon, sign.ink);
        rect_cut_left(&inside, 4);
        draw_count(frame, &inside, card);
    }
    if (size < CARD_MEDIUM) rect_cut_right(&inside, 6);
    scene_name(scene, inside,
               grand                ? FONT_TITLE
               : size < CARD_MEDIUM ? FONT_STRONG
                                    : FONT_LABEL,
               INK_TEXT, card->name.text);
}

typedef struct {
    CardSize size;
    guint columns, rows;
} Grid;

static guint fitting(double length, double each, double gap) {
    return (guint)floor((length + gap) / (each + gap));
}

/* The largest cards that fit, in as few columns as will do. */
static Grid choose_grid(Rect room, guint count) {
    for (CardSize size = CARD_LARGE;; size++) {
        guint columns = fitting(room.w, sizes[size].least_width, sizes[size].gap);
        guint rows = fitting(room.h, sizes[size].least_height, sizes[size].gap);
        if (columns * rows < count && size == CARD_SMALL) return (Grid){size, columns, rows};
        if (columns * rows < count) continue;
        columns = MAX((count + rows - 1) / rows, MIN(columns, room.w > 600 ? 3 : 1));
        return (Grid){size, columns, (count + columns - 1) / columns};
    }
}

static Rect grid_place(Grid grid, Rect room, guint index) {
    double gap = sizes[grid.size].gap, width = floor((room.w + gap) / grid.columns) - gap;
    double height = MIN(floor((room.h + gap) / grid.rows) - gap, sizes[grid.size].most_height);
    guint row = index / grid.columns, column = index % grid.columns;
    return (Rect){room.x + column * (width + gap), room.y + row * (height + gap), width, height};
}

void pane_consumers(Frame *frame, Rect room) {
    const GArray *cards = frame->snapshot->cards;
    Rect inside = part_panel(frame, room), caption = rect_cut_top(&inside, CAPTION_HEIGHT);
    rect_cut_bottom(&inside, 3);
    Grid grid = choose_grid(inside, MAX(cards->len, 1));
    guint places = grid.columns * grid.rows, consumers = 0, first = 0;
    for (guint i = 0; i < cards->len; i++) {
        consumers += g_array_index(cards, Card, i).is_consumer;
        if (places && places < cards->len && is_acting(frame, &g_array_index(cards, Card, i)))
            first = MIN(i - i % places, cards->len - places);
    }
    guint shown = MIN(places, cards->len);
    size_t hidden = cards->len - shown + frame->snapshot->more_cards;
    part_caption(frame, &caption,
                 consumers || !cards->len ? scene_say(frame->scene, "Consumers")
                                          : scene_say(frame->scene, "Clients"),
                 hidden ? scene_say(frame->scene, "{count} more",
                                    PLACE(count, scene_count(frame->scene, hidden)))
                 : consumers && consumers < cards->len
                     ? scene_say(frame->scene, "and other clients")
                     : "");
    if (cards->len == 0) part_empty(frame, inside, scene_say(frame->scene, "Nobody has read yet"));
    for (guint i = 0; i < shown; i++)
        draw_card(frame, grid_place(grid, inside, i), &g_array_index(cards, Card, first + i),
                  grid.size);
}

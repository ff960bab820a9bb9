/* A card for each consumer and each other actor: what it is doing, and the entries that it holds.
 * The more there are, the smaller the cards. */
#include <math.h>

#include "view/frame.h"

typedef enum { CARD_LARGE, CARD_WIDE, CARD_MEDIUM, CARD_SMALL, CARD_SIZES } CardSize;

static const struct {
    double width, height, gap; /* the least width */
} sizes[CARD_SIZES] = {{170, 84, 8}, {300, 40, 6}, {104, 42, 6}, {84, 22, 4}};

static bool is_acting(const Frame *frame, const Card *card) {
    const Step *step = frame->step;
    if (!step || step->kind == STEP_NOTE) return false;
    if (step->change_count && step->changes[0].consumer.length)
        return str_hash(step->changes[0].consumer) == card->name.hash;
    return card->actor && !strcmp(card->actor, step->actor) && (*step->actor || step->word_count);
}

static void draw_held(Frame *frame, Rect row, const Card *card) {
    Scene *scene = frame->scene;
    if (card->pending == 0 && card->is_consumer)
        scene_text(scene, row, ALIGN_LEFT, FONT_SMALL, INK_MUTED, "holds nothing");
    size_t shown = 0;
    for (; shown < MIN(card->pending, MOMENT_HELD); shown++) {
        const Token *token = &card->held[shown];
        double width = scene_measure(scene, FONT_STRONG, part_label(frame, token->fields));
        width = CLAMP(width + 18, 40, 96);
        const char *rest =
            scene_format(scene, "+%s", scene_count(scene, card->pending - shown - 1));
        if (width >
            row.w - (shown + 1 < card->pending ? scene_measure(scene, FONT_LABEL, rest) + 5 : 0))
            break;
        Rect rect = rect_cut_left(&row, width);
        rect_cut_left(&row, 5);
        Ink ink = token->gone ? INK_WRONG : INK_PENDING;
        part_token(frame, rect, token,
                   (Look){.fill = theme_soft(ink), .edge = ink, .dashed = token->gone}, ink);
        scene_hit(scene, rect, (Intent){.kind = INTENT_SELECT, .key = token->key, .id = token->id});
        part_spot(frame, (Spot){SPOT_CARD, token->key, card->name.hash, token->id, rect});
    }
    if (shown < card->pending)
        scene_text(scene, row, ALIGN_LEFT, FONT_LABEL, INK_PENDING,
                   scene_format(scene, "%s%s", shown ? "+" : "",
                                scene_count(scene, card->pending - shown)));
}

static void draw_state(Frame *frame, Rect row, Sign sign) {
    scene_icon(frame->scene, rect_cut_left(&row, 14), 14, sign.icon, sign.ink);
    rect_cut_left(&row, 5);
    scene_text(frame->scene, row, ALIGN_LEFT, sign.ink == INK_MUTED ? FONT_SMALL : FONT_LABEL,
               sign.ink, sign.word);
}

static void draw_count(Frame *frame, Rect *row, const Card *card) {
    if (card->pending)
        scene_right(frame->scene, row, FONT_LABEL, INK_PENDING,
                    card->pending < 100 ? scene_count(frame->scene, card->pending) : "99+", 4);
}

static void draw_card(Frame *frame, Rect rect, const Card *card, CardSize size) {
    Scene *scene = frame->scene;
    Sign sign = part_activity(card->activity);
    bool crashed = card->activity == ACTIVITY_CRASHED, acting = is_acting(frame, card);
    bool picked = card->actor && !g_strcmp0(card->actor, frame->viewer->actor);
    Look look = {.fill = crashed ? INK_WRONG_SOFT : INK_WELL, .radius = 8, .thick = true};
    if (acting) look.edge = crashed ? INK_WRONG : INK_NOW;
    if (picked) look.edge = INK_TEXT;
    scene_box(scene, rect, look);
    scene_hit(scene, rect, (Intent){.kind = INTENT_ACTOR, .actor = card->name.hash});
    part_spot(frame, (Spot){SPOT_CARD, 0, card->name.hash, ID_MIN, rect});

    Rect inside = rect_inset(rect, size < CARD_MEDIUM ? 12 : 7,
                             size == CARD_LARGE   ? 10
                             : size == CARD_SMALL ? 0
                                                  : 5);
    double state_width = scene_measure(scene, FONT_LABEL, sign.word) + 19;
    if (size == CARD_LARGE) {
        draw_held(frame, rect_cut_bottom(&inside, 32), card);
        inside = rect_cut_top(&inside, 24);
        draw_state(frame, rect_cut_right(&inside, state_width), sign);
    } else if (size == CARD_WIDE) {
        draw_held(frame, rect_inset(rect_cut_right(&inside, inside.w - 170), 0, 2), card);
        draw_state(frame, rect_cut_right(&inside, 84), sign);
    } else if (size == CARD_MEDIUM) {
        draw_state(frame, rect_cut_bottom(&inside, 16), sign);
        draw_count(frame, &inside, card);
    } else {
        scene_icon(scene, rect_cut_left(&inside, 13), 13, sign.icon, sign.ink);
        rect_cut_left(&inside, 4);
        draw_count(frame, &inside, card);
    }
    if (size < CARD_MEDIUM) rect_cut_right(&inside, 6);
    scene_text(scene, inside, ALIGN_LEFT, size < CARD_MEDIUM ? FONT_STRONG : FONT_LABEL, INK_TEXT,
               card->name.text);
}

static guint fitting(double length, double each, double gap) {
    return (guint)floor((length + gap) / (each + gap));
}

void pane_consumers(Frame *frame, Rect room) {
    const GArray *cards = frame->moment->cards;
    Rect inside = part_panel(frame, room), caption = rect_cut_top(&inside, CAPTION_HEIGHT);
    guint columns = 0, places = 0, consumers = 0, first = 0;
    CardSize size = CARD_LARGE;
    for (;; size++) {
        columns = fitting(inside.w, sizes[size].width, sizes[size].gap);
        places = columns * fitting(inside.h, sizes[size].height, sizes[size].gap);
        if (places >= MAX(cards->len, 1) || size == CARD_SMALL) break;
    }
    for (guint i = 0; i < cards->len; i++) {
        consumers += g_array_index(cards, Card, i).is_consumer;
        if (places && is_acting(frame, &g_array_index(cards, Card, i))) first = i - i % places;
    }
    guint shown = MIN(places, cards->len - first);
    size_t hidden = cards->len - shown + frame->moment->more_cards;
    part_caption(frame, &caption,
                 consumers == cards->len ? "Consumers"
                 : consumers             ? "Consumers and other clients"
                                         : "Clients",
                 hidden ? scene_format(frame->scene, "%s more", scene_count(frame->scene, hidden))
                        : "");
    if (cards->len == 0) part_empty(frame, inside, "Nobody has read yet");

    double gap = sizes[size].gap, width = floor((inside.w + gap) / MAX(columns, 1)) - gap;
    for (guint i = 0; i < shown; i++) {
        guint row = i / columns;
        Rect rect = {inside.x + (i % columns) * (width + gap),
                     inside.y + row * (sizes[size].height + gap), width, sizes[size].height};
        draw_card(frame, rect, &g_array_index(cards, Card, first + i), size);
    }
}

/* An entry on its way: each change of a step is a journey from one spot of the picture to another.
 */
#include <math.h>

#include "view/panes/panes.h"

enum { MOST_JOURNEYS = 10, LAST_CHANGES = 200, FALL = 46 };

static const Rect *find(const Frame *frame, SpotKind kind, uint64_t key, uint64_t name,
                        StreamId id) {
    for (guint i = 0; i < frame->spots->len; i++) {
        const Spot *spot = &g_array_index(frame->spots, Spot, i);
        if (spot->kind == kind && spot->key == key && spot->name == name && id_equal(spot->id, id))
            return &spot->rect;
    }
    return NULL;
}

/* The entry's own place on that card, or else the card. */
static const Rect *on_card(const Frame *frame, const Change *change, Str name) {
    const Rect *held = find(frame, SPOT_CARD, str_hash(change->key), str_hash(name), change->id);
    return held ? held : find(frame, SPOT_CARD, 0, str_hash(name), ID_MIN);
}

static const Rect *on_stream(const Frame *frame, const Change *change, SpotKind kind) {
    return find(frame, kind, str_hash(change->key),
                kind == SPOT_STATE ? str_hash(change->group) : 0, change->id);
}

typedef struct {
    const Rect *from, *to; /* with only one, it falls into that place or out of it */
    Ink ink;
} Journey;

static Journey plan_journey(const Frame *before, const Frame *after, const Change *change) {
    Str actor = str_of(before->step->actor);
    const Rect *cell = on_stream(before, change, SPOT_CELL);
    const Rect *previous = on_card(before, change, change->previous);
    switch (change->kind) {
    case CHANGE_ADDED: {
        const Rect *to = on_stream(after, change, SPOT_CELL);
        return (Journey){to ? on_card(before, change, actor) : NULL, to, INK_NOW};
    }
    case CHANGE_READ: return (Journey){cell, on_card(after, change, actor), INK_NOW};
    case CHANGE_DELIVERED:
    case CHANGE_REDELIVERED:
        return (Journey){cell, on_card(after, change, change->consumer), INK_PENDING};
    case CHANGE_CLAIMED:
        return (Journey){previous ? previous : cell, on_card(after, change, change->consumer),
                         INK_PENDING};
    case CHANGE_ACKED: return (Journey){previous, on_stream(after, change, SPOT_STATE), INK_DONE};
    case CHANGE_RELEASED:
        return (Journey){previous, on_stream(after, change, SPOT_STATE), INK_PENDING};
    case CHANGE_DROPPED: return (Journey){previous, NULL, INK_WRONG};
    case CHANGE_UNDELIVERED: return (Journey){previous, cell, INK_WRONG};
    case CHANGE_UNACKED:
    case CHANGE_UNCLAIMED:
        return (Journey){previous ? previous : cell, on_card(after, change, change->consumer),
                         INK_WRONG};
    case CHANGE_RESTORED: return (Journey){NULL, on_stream(after, change, SPOT_CELL), INK_WRONG};
    default: return (Journey){cell, NULL, INK_WRONG};
    }
}

static double between(double from, double to, double share) {
    return from + (to - from) * share;
}

static Rect box_in(Rect place) {
    return rect_centre(place, MIN(place.w, 112), CLAMP(place.h, 26, 40));
}

static void draw_journey(Frame *frame, Journey journey, const EntryView *entry, double progress) {
    double share = progress * progress * (3 - 2 * progress);
    Rect from = box_in(journey.from ? *journey.from : *journey.to);
    Rect to = box_in(journey.to ? *journey.to : *journey.from);
    if (!journey.from) from.y -= FALL;
    if (!journey.to) to.y += FALL;
    /* Along a row it hops, so as not to slide over its neighbours' labels. */
    double hop = fabs(to.y - from.y) < FALL - 1 ? 36 * sin(share * G_PI) : 0;
    Rect rect = {between(from.x, to.x, share), between(from.y, to.y, share) - hop,
                 between(from.w, to.w, share), between(from.h, to.h, share)};
    frame->scene->fade = !journey.to ? share * share : !journey.from ? pow(1 - share, 3) : 0;
    part_entry(frame, rect, entry, (Look){.fill = journey.ink}, INK_PANEL);
}

void motion_draw(Frame *frame, const Frame *after, double progress) {
    const Step *step = frame->step;
    int left = MOST_JOURNEYS;
    frame->scene->layer = LAYER_MOTION;
    for (size_t i = step->change_count;
         i-- > 0 && left && step->change_count - i <= LAST_CHANGES;) {
        const Change *change = &step->changes[i];
        Journey journey = plan_journey(frame, after, change);
        if (!journey.from && !journey.to) continue;
        EntryView entry = {str_hash(change->key), change->id, "", false};
        size_t count;
        const EntryEvent *life =
            history_life(frame->recording->history, entry.key, entry.id, step->number, &count);
        if (count && life->fields) entry.fields = life->fields;
        draw_journey(frame, journey, &entry, progress);
        left--;
    }
    frame->scene->layer = LAYER_PAGE;
    frame->scene->fade = 0;
}

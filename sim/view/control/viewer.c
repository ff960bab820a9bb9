#include "view/control/viewer.h"

#include <math.h>

#include "base/file.h"
#include "base/translation.h"

/* At normal speed: how long an entry travels, and how long a step then rests. */
enum { MOVE_MS = 560, REST_MS = 900, QUIET_REST_MS = 500, READING_MS_PER_BYTE = 32 };
enum { SLOWEST = -1, FASTEST = 5, LIVE_BACKLOG = 6, LIVE_TICK_MS = 100 };

Viewer *viewer_new(Recording *recording) {
    Viewer *viewer = g_new(Viewer, 1);
    *viewer =
        (Viewer){.recording = recording, .zoom = 100, .playing = recording->world, .pointer_x = -1};
    return viewer;
}

static void close_prompt(Viewer *viewer) {
    if (viewer->prompt) g_string_free(g_steal_pointer(&viewer->prompt), TRUE);
}

void viewer_free(Viewer *viewer) {
    close_prompt(viewer);
    recording_free(viewer->recording);
    g_free(viewer->actor);
    g_free(viewer->last_typed);
    g_free(viewer->notice);
    g_free(viewer->clipboard);
    g_free(viewer);
}

/* Takes the text. */
static void notify(Viewer *viewer, char *text) {
    g_free(viewer->notice);
    viewer->notice = text;
}

/* A step moves if an entry does, or if enough time has passed to be worth watching. */
static double move_ms(const Viewer *viewer) {
    if (viewer->step <= recording_first(viewer->recording)) return 0;
    const Step *step = recording_step(viewer->recording, viewer->step);
    const Step *before = recording_step(viewer->recording, viewer->step - 1);
    bool waited =
        !viewer->recording->real_clock && step->time_ms - (before ? before->time_ms : 0) >= 100;
    return step->change_count || waited ? MOVE_MS : 0;
}

double viewer_rest_ms(const Viewer *viewer) {
    const Step *step = recording_step(viewer->recording, viewer->step);
    if (!step || viewer->recording->world) return 0;
    if (step->kind == STEP_NOTE)
        return REST_MS + READING_MS_PER_BYTE * (double)MIN(step->text.length, 200);
    return step->change_count || step->kind == STEP_FAULT ? REST_MS : QUIET_REST_MS;
}

double viewer_progress(const Viewer *viewer) {
    return viewer->dwelt_ms < move_ms(viewer) ? viewer->dwelt_ms / MOVE_MS : 1;
}

static void go(Viewer *viewer, int64_t step) {
    viewer->step = (size_t)CLAMP(step, (int64_t)recording_first(viewer->recording),
                                 (int64_t)recording_last(viewer->recording));
    viewer->dwelt_ms = move_ms(viewer);
    viewer->scroll = 0;
    viewer->playing = viewer->recording->world && viewer->step == recording_last(viewer->recording);
}

/* One step forward is shown moving, unless the last one still is: then someone is in a hurry. */
static void step_by(Viewer *viewer, int64_t amount) {
    size_t from = viewer->step;
    bool hurried = viewer_progress(viewer) < 1;
    go(viewer, (int64_t)from + amount);
    if (viewer->step == from + 1 && !hurried) viewer->dwelt_ms = 0;
}

static void play(Viewer *viewer, double *wait_ms) {
    size_t last = recording_last(viewer->recording);
    while (viewer->playing && viewer->step < last) {
        double whole_ms = move_ms(viewer) + viewer_rest_ms(viewer);
        if (viewer->dwelt_ms < whole_ms) {
            *wait_ms = whole_ms - viewer->dwelt_ms;
            return;
        }
        /* After a stall, such as a long replay, playing resumes; it does not catch up. */
        viewer->dwelt_ms =
            whole_ms ? MIN(viewer->dwelt_ms - whole_ms, 16 * exp2(viewer->speed)) : 0;
        if (viewer->recording->world) viewer->dwelt_ms = 0;
        viewer->step++;
        viewer->scroll = 0;
        viewer->playing = recording_trouble(viewer->recording, viewer->step) != viewer->step;
    }
    viewer->playing &= viewer->recording->world != NULL;
}

int viewer_tick(Viewer *viewer, double elapsed_ms) {
    Recording *recording = viewer->recording;

    if (viewer->step < recording_first(recording) || viewer->step > recording_last(recording) ||
        (recording->world && viewer->playing &&
         recording_last(recording) - viewer->step > LIVE_BACKLOG))
        go(viewer, viewer->playing ? INT64_MAX : (int64_t)viewer->step);

    double speed = exp2(viewer->speed), wait_ms = -1;
    viewer->dwelt_ms += elapsed_ms * speed;
    play(viewer, &wait_ms);
    if (viewer_progress(viewer) < 1) return 0;
    if (wait_ms >= 0) return (int)ceil(wait_ms / speed);
    return viewer->playing && recording->real_clock ? LIVE_TICK_MS : -1;
}

static void toggle_play(Viewer *viewer) {
    bool playing = !viewer->playing;
    if (playing && viewer->recording->run && viewer->step == recording_last(viewer->recording))
        go(viewer, 0);
    if (playing) viewer->dwelt_ms = move_ms(viewer) + viewer_rest_ms(viewer);
    viewer->playing = playing;
}

static void go_to_fault(Viewer *viewer) {
    const Series *faults = viewer->recording->history->faults;
    if (faults->len == 0) {
        notify(viewer, say("This run has no fault. Press C to crash an actor here."));
        return;
    }
    size_t next = series_count(faults, viewer->step) % faults->len;
    go(viewer, (int64_t)g_array_index(faults, Sample, next).step);
}

bool viewer_find_entry(Viewer *viewer, EntryName name) {
    if (!entry_find(step_log_trace(viewer->recording->history->steps), &name)) return false;
    viewer->selection = (Selection){.key = str_hash(name.key), .id = name.id};
    return true;
}

static void go_to_trouble(Viewer *viewer) {
    size_t step = recording_trouble(viewer->recording, viewer->step + 1);
    if (step == NO_TROUBLE) step = recording_trouble(viewer->recording, 0);
    if (step != NO_TROUBLE)
        go(viewer, (int64_t)step);
    else
        notify(viewer, say("Nothing fails in this run."));
}

/* The next key after the pinned one, or else the one that is used most lately. */
static const KeyView *choose_key_view(const Snapshot *snapshot, uint64_t pinned, bool next) {
    const KeyView *keys = &g_array_index(snapshot->keys, KeyView, 0);
    const KeyView *chosen = snapshot_key_view(snapshot, pinned);
    for (guint i = 0; !chosen && i < snapshot->keys->len; i++)
        if (keys[i].priority == 0) chosen = &keys[i];
    if (chosen && next) chosen = &keys[(chosen - keys + 1) % snapshot->keys->len];
    return chosen;
}

static void select_next_entry(Viewer *viewer, const Snapshot *snapshot, int64_t direction) {
    const KeyView *key_view = choose_key_view(snapshot, viewer->selection.key, false);
    if (!key_view || key_view->cells->len == 0) return;
    const EntryCell *cells = &g_array_index(key_view->cells, EntryCell, 0);
    const EntryCell *selected =
        snapshot_cell(snapshot, viewer->selection.key, viewer->selection.id);
    int64_t index = selected ? selected - cells + direction : 0;
    while (!selected && cells[index].priority) index++;
    viewer->selection.key = key_view->name.hash;
    viewer->selection.id = cells[CLAMP(index, 0, key_view->cells->len - 1)].id;
}

/* The actor of the card with that name, or with 0 the one after the present victim's. */
static void select_actor(Viewer *viewer, const Snapshot *snapshot, uint64_t name) {
    const Card *cards = &g_array_index(snapshot->cards, Card, 0);
    guint count = snapshot->cards->len, start = 0;
    for (guint i = 0; i < count; i++)
        if (cards[i].actor && !g_strcmp0(cards[i].actor, viewer_victim(viewer))) start = i + 1;
    for (guint i = 0; i < count; i++) {
        const Card *card = &cards[(start + i) % count];
        if (name ? card->name.hash != name : !card->actor) continue;
        if (!card->actor)
            notify(viewer, say("{consumer} is only a name in its group: nobody runs under it now.",
                               PLACE(consumer, card->name.text)));
        g_free(viewer->actor);
        viewer->actor = g_strdup(card->actor);
        return;
    }
}

static void look(Viewer *viewer, Intent intent) {
    g_autoptr(Snapshot) snapshot =
        recording_snapshot(viewer->recording, viewer->step, viewer->selection);
    if (intent.kind == INTENT_NEXT_ENTRY) {
        select_next_entry(viewer, snapshot, intent.amount);
    } else if (intent.kind == INTENT_ACTOR) {
        select_actor(viewer, snapshot, intent.actor);
    } else {
        const KeyView *key_view = choose_key_view(snapshot, viewer->selection.key, true);
        if (key_view) viewer->selection = (Selection){.key = key_view->name.hash};
    }
}

const char *viewer_victim(const Viewer *viewer) {
    if (viewer->actor) return viewer->actor;
    const World *world =
        viewer->recording->run ? viewer->recording->run->world : viewer->recording->world;
    for (size_t back = 0; back < MIN(viewer->step, SNAPSHOT_RECENT_STEPS); back++) {
        const Step *step = recording_step(viewer->recording, viewer->step - back);
        const Actor *actor = world ? world_find_actor((World *)world, step->actor) : NULL;
        if (actor && *actor->name && !actor->staff) return step->actor;
    }
    return NULL;
}

static void fork_here(Viewer *viewer, FaultKind kind, int64_t ms, const char *command) {
    Recording *recording = viewer->recording;
    const char *victim =
        kind == FAULT_CRASH || kind == FAULT_PAUSE ? g_intern_string(viewer_victim(viewer)) : "";
    if (!victim) {
        notify(viewer, say("Pick an actor first: click its card, or press Tab."));
        return;
    }
    size_t from = recording->world ? recording_last(recording) : viewer->step;
    Fault fault = {
        .kind = kind, .actor = victim, .action = "", .ms = ms, .command = g_intern_string(command)};
    if (!recording_fork(recording, from, fault)) {
        if (*victim)
            notify(viewer, say("{actor} is not running at this step.", PLACE(actor, victim)));
        else
            notify(viewer, say("The run is over by this step. Step back, and try again."));
        return;
    }
    go(viewer, (int64_t)from);
    step_by(viewer, 1);
    /* Whoever times out while the clock is moved on does so before the fault is told. */
    while (kind == FAULT_FREEZE && viewer->step < recording_last(recording) &&
           recording_step(recording, viewer->step)->kind != STEP_FAULT)
        viewer->step++;
    viewer->playing = recording->world;
}

void viewer_submit(Viewer *viewer) {
    g_autofree char *typed = g_strstrip(g_strdup(viewer->prompt->str));
    g_clear_pointer(&viewer->notice, g_free);
    if (!*typed) {
        close_prompt(viewer);
        return;
    }
    g_auto(Words) words = {0};
    const char *problem = words_split(&words, str_of(typed), true);
    if (problem) {
        notify(viewer, say("That cannot be sent: {cause}.", PLACE(cause, translation_of(problem))));
        return;
    }
    fork_here(viewer, FAULT_DO, 0, typed);
    g_string_truncate(viewer->prompt, 0);
    g_free(viewer->last_typed);
    viewer->last_typed = g_steal_pointer(&typed);
}

static void undo(Viewer *viewer) {
    Recording *recording = viewer->recording;
    if (recording->undone->len == 0) {
        notify(viewer, say("There is no fork to take back."));
        return;
    }
    GArray *faults = recording->schedule->faults;
    int64_t forked_at = g_array_index(faults, Fault, faults->len - 1).nth;
    recording_undo(recording);
    go(viewer, MIN(forked_at, (int64_t)viewer->step));
}

/* Under a name that is free, as a script that opens the run again. */
static void save(Viewer *viewer, const char *command) {
    g_autofree char *script = g_strdup_printf("#!/bin/sh\nexec %s \"$@\"\n", command);
    g_autofree char *name = NULL;
    for (int number = 1; !name || file_is_in(".", name); number++) {
        g_free(name);
        name = g_strdup_printf("replay-%d.sh", number);
    }
    g_autoptr(GError) error = NULL;
    if (file_create(name, str_of(script), &error))
        notify(viewer,
               say("Saved. To open it again from this folder: sh {file}", PLACE(file, name)));
    else
        notify(viewer, g_strdup(error->message));
}

static void keep_replay(Viewer *viewer, IntentKind how) {
    if (viewer->recording->world) {
        notify(viewer, say("A live server cannot be replayed."));
        return;
    }
    g_autofree char *replay = recording_command(viewer->recording);
    g_autofree char *command = g_strdup_printf("%s --step %zu", replay, viewer->step);
    if (how == INTENT_SAVE) {
        save(viewer, command);
        return;
    }
    notify(viewer, say("Copied: {command}", PLACE(command, command)));
    g_free(viewer->clipboard);
    viewer->clipboard = g_steal_pointer(&command);
}

static void close_topmost(Viewer *viewer) {
    if (viewer->help) {
        viewer->help = false;
    } else if (viewer->prompt) {
        close_prompt(viewer);
    } else {
        viewer->selection = (Selection){0};
        g_clear_pointer(&viewer->actor, g_free);
    }
}

void viewer_do(Viewer *viewer, Intent intent) {
    g_clear_pointer(&viewer->notice, g_free);
    int amount = (int)CLAMP(intent.amount, -100, 100);
    switch (intent.kind) {
    case INTENT_NONE: break;
    case INTENT_STEP: step_by(viewer, intent.amount); break;
    case INTENT_GO:
    case INTENT_SCRUB: go(viewer, intent.amount); break;
    case INTENT_PLAY: toggle_play(viewer); break;
    case INTENT_SPEED:
        viewer->speed = amount ? CLAMP(viewer->speed + amount, SLOWEST, FASTEST)
                               : (viewer->speed == FASTEST ? SLOWEST : viewer->speed + 1);
        break;
    case INTENT_NEXT_FAULT: go_to_fault(viewer); break;
    case INTENT_FAILURE: go_to_trouble(viewer); break;
    case INTENT_SELECT: viewer->selection = (Selection){intent.key, intent.group, intent.id}; break;
    case INTENT_NEXT_ENTRY:
    case INTENT_ACTOR:
    case INTENT_NEXT_KEY: look(viewer, intent); break;
    case INTENT_SCROLL:
        viewer->scroll = CLAMP(viewer->scroll + amount, intent.least, intent.most);
        break;
    case INTENT_ZOOM:
        viewer->zoom =
            amount ? CLAMP(viewer->zoom + 10 * amount, VIEWER_LEAST_ZOOM, VIEWER_MOST_ZOOM) : 100;
        break;
    case INTENT_THEME: viewer->dark = !viewer->dark; break;
    case INTENT_FULL_SCREEN: viewer->full_screen = !viewer->full_screen; break;
    case INTENT_HELP: viewer->help = !viewer->help; break;
    case INTENT_CLOSE: close_topmost(viewer); break;
    case INTENT_QUIT: viewer->quit = true; break;
    case INTENT_CRASH: fork_here(viewer, FAULT_CRASH, intent.amount, ""); break;
    case INTENT_PAUSE: fork_here(viewer, FAULT_PAUSE, intent.amount, ""); break;
    case INTENT_ADVANCE: fork_here(viewer, FAULT_FREEZE, intent.amount, ""); break;
    case INTENT_PROMPT:
        if (!viewer->prompt) viewer->prompt = g_string_new(NULL);
        viewer->playing &= viewer->recording->world != NULL;
        break;
    case INTENT_UNDO: undo(viewer); break;
    case INTENT_COPY:
    case INTENT_SAVE: keep_replay(viewer, intent.kind); break;
    }
}

void viewer_reload(Viewer *viewer) {
    g_autoptr(GError) error = NULL;
    if (!recording_load(viewer->recording, &error)) {
        notify(viewer, say("Not reloaded. {cause}", PLACE(cause, error->message)));
        return;
    }
    go(viewer, viewer->recording->run->error ? INT64_MAX : (int64_t)viewer->step);
    const Fault *unfired = recording_unfired(viewer->recording);
    g_autoptr(GString) fault = g_string_new(NULL);
    if (unfired) fault_append(fault, unfired);
    notify(viewer,
           unfired ? say("Reloaded. This fault never fires now: {fault}", PLACE(fault, fault->str))
                   : say("Reloaded."));
}

#include "world/anchor.h"

#include "base/draw.h"
#include "command/table.h"

/* A set of commands has a bit for each stream command; the others share the upper 32. */
static uint64_t bit_of(Str name) {
    const Command *command = command_find(name);
    if (!command || command->flags & COMMAND_NO_SCRIPT) return 0;
    if (command->name[0] != 'X') return UINT64_C(1) << (32 + str_hash(str_of(command->name)) % 32);
    uint64_t bit = 1;
    for (const Command *const *other = command_list(); *other != command; other++)
        bit <<= (*other)->name[0] == 'X';
    return bit;
}

ActionPattern action_pattern(const char *word) {
    static const struct {
        const char *word;
        ActionClass kind;
    } classes[] = {{"ACTION", ANY_ACTION},
                   {"COMMAND", ANY_COMMAND},
                   {"EFFECT", ANY_EFFECT},
                   {"DELIVERY", ANY_DELIVERY},
                   {"ACK", ANY_ACK}};
    ActionPattern pattern = {ACTION_NAMED, str_of(word), 0};
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++)
        if (str_is(pattern.name, classes[i].word)) pattern.kind = classes[i].kind;
    pattern.script_names = pattern.kind == ANY_ACK ? bit_of(STR("XACK")) | bit_of(STR("XACKDEL"))
                                                   : bit_of(pattern.name);
    return pattern;
}

static uint64_t names_quoted_in(Str body) {
    uint64_t names = 0;
    for (size_t start = 1; start < body.length; start++) {
        if (!strchr("'\"[", body.data[start - 1])) continue;
        size_t end = start;
        while (end < body.length && g_ascii_isalpha(body.data[end])) end++;
        names |= bit_of((Str){body.data + start, end - start});
    }
    return names;
}

uint64_t action_script_names(Server *server, const Str *words, size_t count) {
    const Command *command = command_find(words[0]);
    if (!command || !(command->flags & COMMAND_RUNS_SCRIPT) || count < 2) return 0;
    bool is_by_sha = g_str_has_prefix(command->name, "EVALSHA");
    uint64_t names = names_quoted_in(is_by_sha ? server_script(server, words[1]) : words[1]);
    for (size_t i = 3; i < count; i++) names |= bit_of(words[i]);
    return names;
}

bool action_matches(const Action *action, const ActionPattern *pattern) {
    if (pattern->script_names & action->script_names) return true;
    switch (pattern->kind) {
    case ANY_ACTION: return true;
    case ANY_COMMAND: return !action->is_service;
    case ANY_EFFECT: return action->is_service;
    case ANY_DELIVERY: return action->got_entries;
    case ANY_ACK: return str_is(action->name, "XACK") || str_is(action->name, "XACKDEL");
    default:
        return pattern->name.length == action->name.length &&
               (str_equal(pattern->name, action->name) ||
                g_ascii_strncasecmp(pattern->name.data, action->name.data, action->name.length) ==
                    0);
    }
}

bool action_is_built_in(const char *word) {
    return action_pattern(word).kind != ACTION_NAMED || command_find(str_of(word));
}

ActionLog *action_log_new(void) {
    ActionLog *log = g_new(ActionLog, 1);
    *log = (ActionLog){g_array_sized_new(FALSE, FALSE, sizeof(LoggedAction), 128),
                       g_array_sized_new(FALSE, TRUE, sizeof(guint), 8)};
    return log;
}

void action_log_free(ActionLog *log) {
    if (!log) return;
    g_array_unref(log->actions);
    g_array_unref(log->latest);
    g_free(log);
}

static LoggedAction *latest_of(const ActionLog *log, const Actor *actor) {
    guint number =
        actor->index < log->latest->len ? g_array_index(log->latest, guint, actor->index) : 0;
    return number ? &g_array_index(log->actions, LoggedAction, number - 1) : NULL;
}

/* All commands that do not exist share the empty name, so that none has to be kept. */
static const char *lasting_name(const Action *action) {
    if (action->is_service) {
        g_autofree char *name = g_strndup(action->name.data, action->name.length);
        return g_intern_string(name);
    }
    const Command *command = command_find(action->name);
    if (!action->script_names) return command ? command->name : "";
    /* The explorer tells actions apart by this pointer, and tries faults on each kind. So scripts
     * that name different commands get different copies of the same name. */
    char numbered[32];
    g_snprintf(numbered, sizeof numbered, "%03d%s", (int)(draw(action->script_names, 0, 0) % 1000),
               command->name);
    return g_intern_string(numbered) + 3;
}

static void set_out(ActionLog *log, const Actor *actor, const Action *action) {
    const LoggedAction *previous = latest_of(log, actor);
    LoggedAction logged = {.name = lasting_name(action),
                           .actor = actor->index,
                           .step = (uint32_t)actor->world->steps,
                           .end_step = (uint32_t)actor->world->steps,
                           .entries = previous ? previous->entries : 0,
                           .script_names = action->script_names,
                           .time_ms = actor->world->now_ms,
                           .end_ms = actor->world->now_ms,
                           .is_service = action->is_service};
    g_array_append_val(log->actions, logged);
    if (actor->index >= log->latest->len) g_array_set_size(log->latest, actor->index + 1);
    g_array_index(log->latest, guint, actor->index) = log->actions->len;
}

static void note_entries_of(LoggedAction *logged, const Step *step) {
    logged->got_several |= step->change_count > (logged->entries ? 0 : 1);
    for (size_t i = 0; i < step->change_count; i++) {
        const Change *change = &step->changes[i];
        logged->entries |= 1U << draw(change->id.ms, change->id.seq, 0) % 32;
        logged->got_redelivery |= change->deliveries > 1;
    }
}

/* Those of its last step, and of the commands before it if that was a script. */
static void note_entries(LoggedAction *logged, const Actor *actor) {
    const Trace *trace = actor->world->trace;
    size_t number = actor->last_step;
    logged->entries = 0;
    do note_entries_of(logged, trace_skim(trace, number));
    while (--number && trace_skim(trace, number)->in_script);
}

void action_log_meet(ActionLog *log, const Actor *actor, Anchor anchor, Action *action) {
    if (!actor->untrusted) return;
    if (anchor == ANCHOR_BEFORE) set_out(log, actor, action);
    /* It need not stay the actor's latest: another thread may set out meanwhile. */
    if (anchor == ANCHOR_BEFORE) action->logged = log->actions->len - 1;
    LoggedAction *logged = &g_array_index(log->actions, LoggedAction, action->logged);
    if (anchor == ANCHOR_DURING) logged->blocked = actor->state == ACTOR_WAITING;
    if (anchor != ANCHOR_AFTER) return;
    logged->ended = true;
    logged->end_step = (uint32_t)actor->world->steps;
    logged->end_ms = actor->world->now_ms;
    logged->wrote = action->wrote;
    logged->got_entries = action->got_entries;
    if (action->got_entries) note_entries(logged, actor);
}

void action_log_begin(ActionLog *log, const Actor *actor, const Action *action) {
    if (actor->untrusted) g_array_index(log->actions, LoggedAction, action->logged).began = true;
}

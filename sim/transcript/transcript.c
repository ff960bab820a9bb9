#include "transcript/transcript.h"

struct Player {
    World *world;
    const Source *source;
    GPtrArray *receivers; /* of Actor, perhaps repeated: who may have something in the inbox */
};

static void note_receiver(Actor *actor) {
    Player *player = actor->driver;
    g_ptr_array_add(player->receivers, actor);
}

static const ActorHooks hooks = {.received = note_receiver};

Player *player_new(World *world, const Source *source) {
    Player *player = g_new(Player, 1);
    *player = (Player){world, source, g_ptr_array_new()};
    world_advance(world, 0);
    return player;
}

void player_free(Player *player) {
    if (!player) return;
    for (guint i = 0; i < player->world->actors->len; i++) {
        Actor *actor = player->world->actors->pdata[i];
        if (actor->driver != player) continue;
        actor->driver = NULL;
        actor->hooks = NULL;
    }
    g_ptr_array_unref(player->receivers);
    g_free(player);
}

static gint by_name(gconstpointer a, gconstpointer b) {
    return strcmp((*(Actor *const *)a)->name, (*(Actor *const *)b)->name);
}

static void empty_inboxes(Player *player, GString *out) {
    if (player->receivers->len > 1) g_ptr_array_sort(player->receivers, by_name);
    for (guint i = 0; i < player->receivers->len; i++) {
        Actor *actor = player->receivers->pdata[i];
        for (Str rest = str_of_buffer(actor->inbox); out && rest.length;)
            reply_show(g_string_append(g_string_append(out, actor->name), "<\n"),
                       reply_take(&rest));
        actor->inbox->len = 0;
    }
    g_ptr_array_set_size(player->receivers, 0);
}

/* Moves the reply that starts at byte `start` of the inbox to `out`. */
static void take_reply(Actor *actor, size_t start, GString *out) {
    Str rest = {actor->inbox->str + start, actor->inbox->len - start};
    Str reply = reply_take(&rest);
    if (out) reply_show(out, reply);
    g_string_erase(actor->inbox, (gssize)start, (gssize)reply.length);
}

static bool refuse(const Player *player, const TranscriptLine *line, const char *why,
                   GError **error) {
    return player->source
               ? source_fail(error, STATUS_USAGE, player->source, line->number, "%s.", why)
               : status_fail(error, STATUS_USAGE, "%s.", why);
}

static bool refuse_blocked(const Player *player, const TranscriptLine *line, const Actor *actor,
                           GError **error) {
    g_autofree char *since = g_strdup_printf(" since line %d", actor->line);
    g_autofree char *way_out = g_strdup_printf(", or end the wait with SIM ADVANCE or SIM CRASH %s",
                                               *actor->name ? actor->name : "\"\"");
    g_autofree char *why = g_strdup_printf(
        "%s is blocked%s and cannot send a command. Send it from another client (%s> ...)%s",
        *actor->name ? actor->name : "the default client", player->source ? since : "",
        strcmp(actor->name, "bob") != 0 ? "bob" : "alice", actor->untrusted ? "" : way_out);
    return refuse(player, line, why, error);
}

bool player_send(Player *player, const TranscriptLine *line, GString *out, GError **error) {
    if (line->problem) return refuse(player, line, line->problem, error);
    World *world = player->world;
    Actor *actor = world_actor(world, line->client);
    actor->hooks = &hooks;
    actor->driver = player;
    if (actor_is_paused(actor)) world_advance(world, actor_free_at_ms(actor) - world->now_ms);
    if (world_is_over(world)) return true;
    bool waiting = actor->state == ACTOR_WAITING;
    if (waiting && (actor->untrusted || !str_is(line->words[0], "SIM")))
        return refuse_blocked(player, line, actor, error);

    int waiting_line = actor->line;
    actor->source = player->source;
    actor->line = line->number;
    size_t start = actor->inbox->len;
    if (world_command(actor, line->words, line->word_count))
        take_reply(actor, start, out);
    else if (out)
        g_string_append(out, "(blocked)\n");
    if (waiting && actor->state == ACTOR_WAITING) actor->line = waiting_line;
    if (actor->inbox->len) note_receiver(actor);
    empty_inboxes(player, out);
    return true;
}

bool transcript_play(const Source *source, World *world, void (*output)(void *context, Str text),
                     void *context, int *error_line, GError **error) {
    if (!source_check_commands(source, error)) return false;
    g_auto(TranscriptReader) reader = transcript_reader((Str){source->text, source->length});
    g_autoptr(Player) player = player_new(world, source);
    g_autoptr(GString) out = output ? g_string_new(NULL) : NULL;
    TranscriptLine line;
    while (!world_is_over(world) && transcript_next(&reader, &line)) {
        if (line.kind != LINE_COMMAND && line.kind != LINE_COMMENT) continue;
        if (output) transcript_append_echo(g_string_truncate(out, 0), &line);
        if (line.kind == LINE_COMMAND && !player_send(player, &line, out, error)) {
            if (error_line) *error_line = line.number;
            return false;
        }
        if (output) output(context, str_of_buffer(out));
    }
    return true;
}

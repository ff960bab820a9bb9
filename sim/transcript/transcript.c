#include "transcript/transcript.h"

#include "base/translation.h"
#include "transcript/recorded.h"

struct Player {
    World *world;
    const Source *source;
    GPtrArray *receivers; /* of Actor, perhaps repeated: who may have something in the inbox */
};

static void note_receiver(Link *link) {
    Player *player = link->actor->context;
    g_ptr_array_add(player->receivers, link->actor);
}

static const Driver driver = {.received = note_receiver, .disconnected = link_ignore};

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
        if (actor->context == player) actor_detach(actor);
    }
    g_ptr_array_unref(player->receivers);
    g_free(player);
}

static gint by_name(gconstpointer a, gconstpointer b) {
    return strcmp((*(Actor *const *)a)->name, (*(Actor *const *)b)->name);
}

static bool speaks_resp3(const Actor *actor) {
    return actor->link.client && client_speaks_resp3(actor->link.client);
}

static void show(GString *out, Str reply, bool resp3) {
    (resp3 ? reply_show_resp3 : reply_show)(out, reply);
}

static void empty_inboxes(Player *player, GString *out) {
    if (player->receivers->len > 1) g_ptr_array_sort(player->receivers, by_name);
    for (guint i = 0; i < player->receivers->len; i++) {
        Actor *actor = player->receivers->pdata[i];
        for (Str rest = str_of_buffer(actor->link.inbox); out && rest.length;)
            show(g_string_append(g_string_append(out, actor->name), "<\n"), reply_take(&rest),
                 speaks_resp3(actor));
        actor->link.inbox->len = 0;
    }
    g_ptr_array_set_size(player->receivers, 0);
}

/* Moves the reply that starts at byte `start` of the inbox to `out`. */
static void take_reply(Actor *actor, size_t start, GString *out) {
    Str rest = {actor->link.inbox->str + start, actor->link.inbox->len - start};
    Str reply = reply_take(&rest);
    if (out) show(out, reply, speaks_resp3(actor));
    g_string_erase(actor->link.inbox, (gssize)start, (gssize)reply.length);
}

static bool refuse(const Player *player, const TranscriptLine *line, const char *why,
                   GError **error) {
    return player->source ? fail_at(error, STATUS_USAGE, player->source, line->number, "{why}.",
                                    PLACE(why, why))
                          : fail_with(error, STATUS_USAGE, "{why}.", PLACE(why, why));
}

static bool refuse_blocked(const Player *player, const TranscriptLine *line, const Actor *actor,
                           GError **error) {
    g_autofree char *client = *actor->name ? g_strdup(actor->name) : say("the default client");
    g_autoptr(GString) why = g_string_new(NULL);
    say_to(why,
           player->source
               ? SENTENCE("{client} is blocked since line {line} and cannot send a command. ")
               : SENTENCE("{client} is blocked and cannot send a command. "),
           PLACE(client, client), PLACE(line, actor->line));
    say_to(why,
           actor->untrusted ? SENTENCE("Send it from another client ({other}> ...)")
                            : SENTENCE("Send it from another client ({other}> ...), or end the "
                                       "wait with SIM ADVANCE or SIM CRASH {name}"),
           PLACE(other, strcmp(actor->name, "bob") != 0 ? "bob" : "alice"),
           PLACE(name, *actor->name ? actor->name : "\"\""));
    return refuse(player, line, why->str, error);
}

/* A real redis-cli stands still while it waits, so what is recorded below the command tells how
 * the wait ended: with (nil) once the time had passed, or with the author's Ctrl-C. */
static void end_wait_as_recorded(Actor *actor, const TranscriptLine *line, GString *out) {
    g_autoptr(GString) recorded = g_string_new("\n");
    transcript_peek_replies(line, recorded);
    size_t start = actor->link.inbox->len;
    if (g_str_has_suffix(recorded->str, "\n^C\n")) {
        link_disconnect(&actor->link);
        if (out) g_string_append(out, "^C\n");
        return;
    }
    if (actor->state != ACTOR_WAITING) return;
    bool timed_out = g_str_has_prefix(recorded->str, "\n(nil)");
    while (timed_out && actor->state == ACTOR_WAITING && !world_is_over(actor->world))
        timed_out = world_fire_next(actor->world);
    if (actor->link.inbox->len > start)
        take_reply(actor, start, out);
    else if (out)
        g_string_append(out, "(blocked)\n");
}

static void send_command(Actor *actor, const TranscriptLine *line, GString *out) {
    if (line->resp3 && !actor->link.client) {
        link_connect(&actor->link);
        client_set_resp3(actor->link.client);
    }
    size_t start = actor->link.inbox->len;
    bool is_answered = world_command(actor, line->words, line->word_count);
    if (is_answered) take_reply(actor, start, out);
    if (!is_answered || str_is(line->words[0], "SUBSCRIBE") || str_is(line->words[0], "PSUBSCRIBE"))
        end_wait_as_recorded(actor, line, out);
}

static bool is_only(const TranscriptLine *line, const char *word) {
    return line->word_count == 1 && str_is(line->words[0], word);
}

bool player_send(Player *player, const TranscriptLine *line, GString *out, GError **error) {
    if (line->problem) return refuse(player, line, translation_of(line->problem), error);
    World *world = player->world;
    Actor *actor = world_actor(world, line->client);
    actor_attach(actor, &driver, player);
    if (actor_is_paused(actor)) world_advance(world, actor_free_at_ms(actor) - world->now_ms);
    if (world_is_over(world)) return true;
    /* redis-cli keeps exit and clear to itself. */
    if (line->reconnects || is_only(line, "EXIT")) link_disconnect(&actor->link);
    if (is_only(line, "EXIT") || (line->prompted && is_only(line, "CLEAR"))) return true;
    bool waiting = actor->state == ACTOR_WAITING;
    if (waiting && (actor->untrusted || !str_is(line->words[0], "SIM")))
        return refuse_blocked(player, line, actor, error);

    int waiting_line = actor->line;
    actor->source = player->source;
    actor->line = line->number;
    send_command(actor, line, out);
    if (waiting && actor->state == ACTOR_WAITING) actor->line = waiting_line;
    if (actor->link.inbox->len) note_receiver(&actor->link);
    empty_inboxes(player, out);
    return true;
}

/* Appends a comment if the command's reply, which starts at `reply_at`, calls for one. */
static bool note_foreign_id(const TranscriptLine *line, GString *out, size_t reply_at) {
    if (line->kind != LINE_COMMAND || !line->prompted || !str_is(line->words[0], "XADD"))
        return false;
    Str given = {out->str + reply_at, out->len - reply_at};
    Str below = {line->following.data, MIN(line->following.length, given.length)};
    if (str_equal(below, given)) return false;
    g_autoptr(GString) recorded = g_string_new(NULL);
    transcript_peek_replies(line, recorded);
    return recorded_explain_foreign_id(out, "# ", line, str_of_buffer(recorded), given);
}

bool transcript_play(const Source *source, World *world, void (*output)(void *context, Str text),
                     void *context, int *error_line, GError **error) {
    if (!source_check_commands(source, error)) return false;
    g_auto(TranscriptReader) reader = transcript_reader((Str){source->text, source->length});
    g_autoptr(Player) player = player_new(world, source);
    g_autoptr(GString) out = output ? g_string_new(NULL) : NULL;
    TranscriptLine line;
    bool is_noted = false;
    while (!world_is_over(world) && transcript_next(&reader, &line)) {
        if (line.kind != LINE_COMMAND && line.kind != LINE_COMMENT) continue;
        if (output) transcript_append_echo(g_string_truncate(out, 0), &line);
        size_t reply_at = output ? out->len : 0;
        if (line.kind == LINE_COMMAND && !player_send(player, &line, out, error)) {
            if (error_line) *error_line = line.number;
            return false;
        }
        if (output && !is_noted) is_noted = note_foreign_id(&line, out, reply_at);
        if (output) output(context, str_of_buffer(out));
    }
    return true;
}

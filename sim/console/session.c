#include "console/session.h"

#include "base/file.h"
#include "base/text.h"
#include "console/help.h"

static void start_world(Session *session) {
    session->world = session->origin ? origin_world(session->origin) : world_new(NULL, NULL);
    session->player = player_new(session->world, NULL);
}

static void end_world(Session *session) {
    player_free(session->player);
    world_free(session->world);
}

Session *session_new(Origin *origin, bool interactive) {
    Session *session = g_new(Session, 1);
    *session = (Session){.origin = origin,
                         .client = g_strdup(""),
                         .transcript = g_string_new(NULL),
                         .starts = g_array_new(FALSE, FALSE, sizeof(size_t)),
                         .saved = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         .interactive = interactive};
    start_world(session);
    if (origin) origin_describe(origin, session->world, session->transcript);
    return session;
}

void session_free(Session *session) {
    end_world(session);
    origin_free(session->origin);
    g_free(session->client);
    g_string_free(session->transcript, TRUE);
    g_array_unref(session->starts);
    g_hash_table_unref(session->saved);
    g_free(session);
}

char *session_prompt(const Session *session) {
    const Actor *actor = world_find_actor(session->world, session->client);
    bool queueing = actor && actor->link.client && client_in_transaction(actor->link.client);
    return g_strconcat(session->client, queueing ? "(TX)> " : "> ", NULL);
}

static void advise(const TranscriptLine *line, const char *reply, GString *out) {
    if (g_str_has_prefix(reply, "(blocked)"))
        say_to(out, "# Meanwhile, type as another client ({other}> ...) or SIM ADVANCE.\n",
               PLACE(other, strcmp(line->client, "bob") ? "bob" : "alice"));
    else if (g_str_has_prefix(reply, "(error) ERR syntax") ||
             g_str_has_prefix(reply, "(error) ERR wrong number") ||
             g_str_has_prefix(reply, "(error) ERR unknown"))
        help_append_usage(out, line->words, line->word_count);
}

static bool send_line(Session *session, const TranscriptLine *line, bool echo, GString *out,
                      GError **error) {
    GString *transcript = session->transcript;
    size_t start = transcript->len;
    transcript_append_echo(transcript, line);
    size_t reply_start = transcript->len;
    if (line->kind == LINE_COMMAND) {
        if (!player_send(session->player, line, transcript, error)) {
            g_string_truncate(transcript, start);
            return false;
        }
        g_array_append_val(session->starts, start);
    }
    g_string_append(out, transcript->str + (echo ? start : reply_start));
    if (!echo) advise(line, transcript->str + reply_start, out);
    return true;
}

bool session_load(Session *session, const Source *source, GString *out, GError **error) {
    g_auto(TranscriptReader) reader = transcript_reader((Str){source->text, source->length});
    g_autoptr(GError) refusal = NULL;
    for (TranscriptLine line; transcript_next(&reader, &line);)
        if ((line.kind == LINE_COMMAND || line.kind == LINE_COMMENT) &&
            !send_line(session, &line, true, out, &refusal))
            return fail_at(error, STATUS_USAGE, source, line.number, "{why}",
                           PLACE(why, refusal->message));
    return true;
}

/* A run is a pure function of its commands, so undoing is playing all the others again. */
static bool undo(Session *session, Str argument, GString *out, GError **error) {
    int64_t count = 1;
    if (argument.length && (!str_to_int(argument, &count) || count < 1))
        return fail_with(error, STATUS_USAGE, "undo takes a number of commands, such as undo 3.");
    if (session->starts->len == 0) return fail_with(error, STATUS_USAGE, "Nothing to undo.");
    for (; count > 0 && session->starts->len > 0; count--) {
        guint last = session->starts->len - 1;
        size_t start = g_array_index(session->starts, size_t, last);
        const char *command = session->transcript->str + start;
        Str undone = {command, strcspn(command, "\n")};
        say_to(out, "# Undone: {command}\n", PLACE(command, undone));
        g_string_truncate(session->transcript, start);
        g_array_set_size(session->starts, last);
    }
    end_world(session);
    start_world(session);
    g_auto(TranscriptReader) reader = transcript_reader(str_of_buffer(session->transcript));
    for (TranscriptLine line; transcript_next_command(&reader, &line);)
        if (!player_send(session->player, &line, NULL, NULL)) g_assert_not_reached();
    return true;
}

/* Writes over nothing but this session's own last save. */
static bool save(Session *session, Str argument, GString *out, GError **error) {
    g_autofree char *typed = g_strndup(argument.data, argument.length);
    g_autofree char *path = g_str_has_prefix(typed, "~/")
                                ? g_build_filename(g_get_home_dir(), typed + 2, NULL)
                                : g_strdup(typed);
    const char *last = g_hash_table_lookup(session->saved, path);
    g_autofree char *present = NULL;
    bool ours = last && g_file_get_contents(path, &present, NULL, NULL) && !strcmp(last, present);
    if (!(ours ? file_replace : file_create)(path, str_of_buffer(session->transcript), error))
        return false;
    g_autoptr(GString) file = g_string_new(NULL);
    text_append_word(file, argument);
    guint count = session->starts->len;
    say_to(out,
           say_for_count(count, "# Saved {count} command in {file}\n",
                         "# Saved {count} commands in {file}\n"),
           PLACE(count, count), PLACE(file, file->str));
    g_hash_table_insert(session->saved, g_steal_pointer(&path), g_strdup(session->transcript->str));
    return true;
}

static bool become(Session *session, Str name, GError **error) {
    if (name.length &&
        !(g_utf8_validate_len(name.data, name.length, NULL) && transcript_is_client_name(name)))
        return fail_with(error, STATUS_USAGE,
                         "A client's name starts with a letter and has no spaces, such as bob "
                         "or worker-2. 'as' alone goes back to the default client.");
    g_free(session->client);
    session->client = g_strndup(name.data, name.length);
    return true;
}

static const char *state_sentence(const Actor *actor) {
    if (!actor->link.client) return SENTENCE("# {client}> not connected\n");
    if (actor->state == ACTOR_WAITING) return SENTENCE("# {client}> blocked\n");
    if (client_in_transaction(actor->link.client)) return SENTENCE("# {client}> inside MULTI\n");
    return SENTENCE("# {client}> ready\n");
}

static void list_clients(const Session *session, GString *out) {
    say_to(out, "# Time passed: {time}\n", PLACE_DURATION(time, session->world->now_ms));
    for (guint i = 0; i < session->world->actors->len; i++) {
        const Actor *actor = session->world->actors->pdata[i];
        say_to(out, state_sentence(actor), PLACE(client, actor->name));
    }
}

static bool obey(Session *session, const TranscriptLine *line, GString *out, GError **error) {
    size_t count = line->word_count;
    Str word = line->words[0], argument = count > 1 ? line->words[1] : STR("");
    if (count <= 2 && str_is(word, "AS")) return become(session, argument, error);
    if (count <= 2 && str_is(word, "UNDO")) return undo(session, argument, out, error);
    if (count == 2 && str_is(word, "SAVE")) return save(session, argument, out, error);

    if (str_is(word, "HELP") || str_is(word, "?"))
        help_append(out, line->words + 1, count - 1);
    else if (count == 1 && str_is(word, "CLIENTS"))
        list_clients(session, out);
    else if (count == 1 && (str_is(word, "QUIT") || str_is(word, "EXIT")))
        session->over = true;
    else if (!send_line(session, line, !session->interactive, out, error))
        return false;
    else if (session->interactive && count == 1 && str_is(word, "SAVE"))
        say_to(out, "# That was Redis's SAVE. To keep this session: save FILE.redis\n");
    return true;
}

bool session_type(Session *session, Str typed, GString *out, GError **error) {
    g_autoptr(Source) source = source_new("console", typed, NULL);
    if (!source) return fail_with(error, STATUS_USAGE, "This line is not UTF-8 text.");
    g_auto(TranscriptReader) reader = transcript_reader((Str){source->text, source->length});
    TranscriptLine line;
    if (!transcript_next(&reader, &line) || !line.text.length) return true;
    if (!line.prompted) line.client = session->client;
    if (line.kind == LINE_COMMAND && !line.problem) return obey(session, &line, out, error);
    return send_line(session, &line, !session->interactive, out, error);
}

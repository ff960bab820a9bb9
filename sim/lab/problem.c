/* The lab's function `problem` returns a transcript in which a question stands where a reply would:
 *
 *     ? CHECK [field field] why the reply is what it is
 */
#include "lab/problem.h"

#include "base/phrasebook.h"
#include "base/text.h"
#include "lab/code.h"
#include "lab/play.h"
#include "lab/translated.h"
#include "transcript/transcript.h"

#define QUESTION "^\\? +(\\S+)\\s+(?:\\[(.+?)\\]\\s+)?(.+)\n$"

typedef struct {
    Lab *lab;
    GString *text;
} Posing;

static int call_problem(lua_State *L) {
    Posing *posing = lua_touserdata(L, 1);
    lua_getfield(L, LUA_REGISTRYINDEX, LAB_KEY);
    lua_getfield(L, -1, "problem");
    lua_call(L, 0, 1);
    if (lua_type(L, -1) != LUA_TSTRING) return raise_in(L, "problem must return a transcript");
    text_append_safe(posing->text, api_check_str(L, -1));
    return 0;
}

static void ask_the_lab(Stage *stage, void *context) {
    Posing *posing = context;
    stage->lab = program_take(posing->lab->code->program, stage);
    lab_call(stage, call_problem, posing);
}

static bool write_problem(Posing *posing, uint64_t seed, GError **error) {
    g_autoptr(Schedule) schedule = schedule_new(seed);
    g_autoptr(World) world = world_new(schedule, NULL);
    Stage *stage = stage_new(world);
    bool written = stage_guard(stage, ask_the_lab, posing);
    if (!written) g_propagate_error(error, g_steal_pointer(&stage->error));
    stage_free(stage);
    return written;
}

char *problem_spell(const Str *words, size_t count) {
    GString *text = g_string_new(NULL);
    text_append_word(text, words[0]);
    g_string_ascii_up(text);
    if (count > 1) text_append_words(g_string_append_c(text, ' '), words + 1, count - 1);
    return g_string_free(text, FALSE);
}

static void exchange_clear(void *data) {
    Exchange *exchange = data;
    g_free(exchange->comments);
    g_free(exchange->client);
    g_free(exchange->command);
    g_free(exchange->reply);
    g_free(exchange->why);
    g_strfreev(exchange->fields);
}

static bool read_question(const Lab *lab, const char *text, Exchange *exchange, GError **error) {
    g_auto(GStrv) parts = g_regex_split_simple(QUESTION, text, G_REGEX_DOTALL, 0);
    size_t check = parts[1] ? lab_own_check(lab, parts[1]) : 0;
    if (!check)
        return fail_at(error, STATUS_BROKEN, lab->code->source, 0,
                       "in the problem, what follows '{command}' must read '? CHECK why', with the "
                       "name of one of the checks.",
                       PLACE(command, exchange->command));
    g_auto(GStrv) why = g_regex_split_simple("\\s+", parts[3], 0, 0);
    exchange->why = g_strjoinv(" ", why);
    phrasebook_replace(&exchange->why);
    exchange->check = check;
    exchange->fields = *parts[2] ? g_strsplit(parts[2], " ", -1) : NULL;
    return true;
}

static bool play_problem(const Lab *lab, Str text, GArray *exchanges, GError **error) {
    g_autoptr(World) world = world_new(NULL, NULL);
    g_autoptr(Player) player = player_new(world, NULL);
    g_autoptr(GString) comments = g_string_new(NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_auto(TranscriptReader) lines = transcript_reader(text);
    g_auto(TranscriptReader) questions = transcript_reader(text);
    for (TranscriptLine line; transcript_next(&lines, &line);) {
        if (line.kind == LINE_COMMENT) transcript_append_echo(comments, &line);
        if (line.kind != LINE_COMMAND) continue;
        g_autoptr(GError) refusal = NULL;
        if (!player_send(player, &line, g_string_truncate(scratch, 0), &refusal))
            return fail_at(error, STATUS_BROKEN, lab->code->source, 0,
                           "in the problem, at '{command}': {cause}", PLACE(command, line.text),
                           PLACE(cause, refusal->message));
        Exchange exchange = {.comments = g_strdup(comments->str),
                             .client = g_strdup(line.client),
                             .command = problem_spell(line.words, line.word_count),
                             .reply = g_strdup(scratch->str)};
        g_string_truncate(comments, 0);
        transcript_next_command(&questions, &line);
        transcript_take_replies(&questions, g_string_truncate(scratch, 0));
        bool read = !scratch->len || read_question(lab, scratch->str, &exchange, error);
        g_array_append_val(exchanges, exchange);
        if (!read) return false;
    }
    return true;
}

/* A check with no question could not fail. */
static bool asks_for_every_check(const Lab *lab, const GArray *exchanges, GError **error) {
    for (size_t check = lab->code->first_declared_check; check < lab->checks->len; check++) {
        guint i = 0;
        while (i < exchanges->len && g_array_index(exchanges, Exchange, i).check != check) i++;
        if (i == exchanges->len)
            return fail_at(error, STATUS_BROKEN, lab->code->source, 0,
                           "the problem has no question for the check '{name}'.",
                           PLACE(name, ((Check *)lab->checks->pdata[check])->name));
    }
    return true;
}

GArray *problem_pose(Lab *lab, uint64_t seed, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) exchanges = g_array_new(FALSE, FALSE, sizeof(Exchange));
    g_array_set_clear_func(exchanges, exchange_clear);
    phrasebook_open(lab->folder);
    bool posed = write_problem(&(Posing){lab, text}, seed, error) &&
                 play_problem(lab, str_of_buffer(text), exchanges, error) &&
                 asks_for_every_check(lab, exchanges, error);
    return posed ? g_steal_pointer(&exchanges) : NULL;
}

/* The reply, with a "?" for the value after each of these names. */
static void append_masked(GString *out, Str reply, char **fields) {
    bool hides = false;
    for (Str line; source_next_line(&reply, &line);) {
        size_t start = strspn(line.data, "0123456789) ");
        Str item = {line.data + start, line.length - start};
        g_string_append_len(out, line.data, (gssize)(hides ? start : line.length));
        g_string_append(out, hides ? "?\n" : "\n");
        g_autofree char *name = item.length > 2 ? g_strndup(item.data + 1, item.length - 2) : NULL;
        hides = !hides && name && g_strv_contains((const char *const *)fields, name);
    }
}

char *problem_worksheet(Lab *lab, uint64_t seed, GError **error) {
    g_autoptr(GArray) exchanges = problem_pose(lab, seed, error);
    if (!exchanges) return NULL;
    GString *out = g_string_new(NULL);
    g_string_printf(out, "# seed: %" G_GUINT64_FORMAT "\n", seed);
    say_to(out, "# Replace each ? with the reply that you expect. Leave the commands alone.\n"
                "# Only the values count: 3 will do for (integer) 3, error for any error,\n"
                "# and the IDs alone, on one line, for the entries of a read.\n\n");
    for (guint i = 0; i < exchanges->len; i++) {
        const Exchange *exchange = &g_array_index(exchanges, Exchange, i);
        translated_append_code(out, exchange->comments, SYNTAX_LINES);
        g_string_append_printf(out, "%s> %s\n", exchange->client, exchange->command);
        if (exchange->fields)
            append_masked(out, str_of(exchange->reply), exchange->fields);
        else
            g_string_append(out, exchange->why ? "?\n" : exchange->reply);
    }
    return g_string_free(out, FALSE);
}

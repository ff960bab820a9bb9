#include "report/command_summary.h"

#include "base/say.h"
#include "base/text.h"
#include "command/reply.h"

enum { WORD_MOST = 32 };

typedef enum { BLOCKS, TIMES_OUT, NOTHING, SOMETHING, WRITES, ANYTHING } ReplyOutcome;

/* The first row that fits is said. {1} is the command's word 1, and so on. {count} is the reply's
 * number or length, and {entries} that many entries. */
static const struct {
    const char *command, *subcommand;
    ReplyOutcome outcome;
    const char *sentence;
} summaries[] = {
    {"XREADGROUP", NULL, BLOCKS, SENTENCE("{actor} waits for an entry.")},
    {"XREADGROUP", NULL, TIMES_OUT, SENTENCE("{actor} stops waiting: no entry came.")},
    {"XREADGROUP", NULL, NOTHING, SENTENCE("{actor} asks for new entries, and there are none.")},
    {"XREADGROUP", NULL, SOMETHING,
     SENTENCE("{actor} asks for its own pending entries, and has no more.")},
    {"XREAD", NULL, BLOCKS, SENTENCE("{actor} waits for an entry.")},
    {"XREAD", NULL, TIMES_OUT, SENTENCE("{actor} stops waiting: no entry came.")},
    {"XREAD", NULL, NOTHING, SENTENCE("{actor} asks for newer entries, and there are none.")},
    {"XRANGE", NULL, ANYTHING, SENTENCE("{actor} looks at a range of {1}, and finds {entries}.")},
    {"XREVRANGE", NULL, ANYTHING,
     SENTENCE("{actor} looks at a range of {1} from its end, and finds {entries}.")},
    {"XLEN", NULL, ANYTHING, SENTENCE("{actor} asks the length of {1}: {entries}.")},
    {"XPENDING", NULL, NOTHING, SENTENCE("{actor} searches the pending list, and finds nothing.")},
    {"XPENDING", NULL, SOMETHING,
     SENTENCE("{actor} searches the pending list, and finds {entries}.")},
    {"XCLAIM", NULL, ANYTHING, SENTENCE("{actor} tries to claim, and gets nothing.")},
    {"XAUTOCLAIM", NULL, ANYTHING,
     SENTENCE("{actor} sweeps a page of the pending list, and can claim nothing.")},
    {"XACK", NULL, NOTHING, SENTENCE("{actor} sends XACK, but the entry is not pending in {2}.")},
    {"XTRIM", NULL, NOTHING, SENTENCE("{actor} trims {1}, but nothing is removed.")},
    {"XGROUP", "CREATE", ANYTHING, SENTENCE("{actor} creates the group {3} on {2}.")},
    {"XGROUP", "SETID", ANYTHING, SENTENCE("{actor} moves the group {3} to {4}.")},
    {"XGROUP", "DESTROY", SOMETHING,
     SENTENCE("{actor} destroys the group {3}, with its pending list.")},
    {"XGROUP", "DELCONSUMER", WRITES, SENTENCE("{actor} removes the consumer {4}.")},
    {"XGROUP", "DELCONSUMER", ANYTHING,
     SENTENCE("{actor} would remove the consumer {4}, but there is none of that name.")},
    {"XINFO", "STREAM", ANYTHING, SENTENCE("{actor} asks about the stream {2}.")},
    {"XINFO", "GROUPS", ANYTHING, SENTENCE("{actor} asks about the groups of {2}.")},
    {"XINFO", "CONSUMERS", ANYTHING, SENTENCE("{actor} asks about the consumers of {3}.")},
    {"CONFIG", "SET", ANYTHING, SENTENCE("{actor} sets {2} to {3}.")},
    {"MULTI", NULL, ANYTHING, SENTENCE("{actor} begins a transaction.")},
    {"EXEC", NULL, NOTHING, SENTENCE("{actor} ends a transaction, and nothing is done.")},
    {"PUBLISH", NULL, ANYTHING,
     SENTENCE("{actor} publishes to {1}; subscribers who hear it: {count}.")},
    {"SIM", "ADVANCE", ANYTHING, SENTENCE("{actor} lets time pass: {2}.")},
};

/* The reply if it is a number, else the length of its list; for XPENDING's summary, the count. */
static int64_t count_of(const Step *step) {
    Str rest = step->reply;
    ReplyItem item = reply_next(&rest);
    if (item.count && str_is(step->words[0], "XPENDING") && step->word_count == 3)
        item = reply_next(&rest);
    return item.type == REPLY_INT ? item.integer : (int64_t)item.count;
}

static char *word_of(const Step *step, size_t index) {
    GString *word = g_string_new(NULL);
    if (index < step->word_count) text_append_short(word, step->words[index], WORD_MOST);
    return g_string_free(word, FALSE);
}

static void append_filled(GString *out, const char *sentence, const Step *step, const char *actor,
                          int64_t count) {
    g_auto(GStrv) words = g_new0(char *, 5);
    for (size_t i = 0; i < 4; i++) words[i] = word_of(step, i + 1);
    g_autofree char *entries =
        say(say_for_count((size_t)count, "{count} entry", "{count} entries"), PLACE(count, count));
    say_to(out, sentence, PLACE(actor, actor), PLACE(count, count), PLACE(entries, entries),
           PLACE(1, words[0]), PLACE(2, words[1]), PLACE(3, words[2]), PLACE(4, words[3]));
}

bool command_summary_append(GString *out, const Step *step, const char *actor) {
    ReplyOutcome outcome = BLOCKS;
    int64_t count = 0;
    if (step->reply.length) {
        Str rest = step->reply;
        ReplyItem first = reply_next(&rest);
        if (first.type == REPLY_ERROR || str_equal(first.text, STR("QUEUED"))) return false;
        count = count_of(step);
        outcome = count ? SOMETHING : step->kind == STEP_REPLY ? TIMES_OUT : NOTHING;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(summaries); i++) {
        const char *subcommand = summaries[i].subcommand;
        ReplyOutcome wanted = summaries[i].outcome;
        if (!str_is(step->words[0], summaries[i].command) ||
            (subcommand && !(step->word_count > 1 && str_is(step->words[1], subcommand))) ||
            !(wanted == outcome || wanted == ANYTHING || (wanted == WRITES && step->wrote)))
            continue;
        append_filled(out, summaries[i].sentence, step, actor, count);
        return true;
    }
    return false;
}

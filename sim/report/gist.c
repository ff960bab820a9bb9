#include "report/gist.h"

#include "base/text.h"
#include "command/reply.h"

typedef enum { BLOCKS, TIMES_OUT, NOTHING, SOMETHING, ANYTHING } Answer;

/* In a gist, %N is the command's word N, %n the reply's number, and %e that many entries. */
static const struct {
    const char *command, *subcommand;
    Answer answer;
    const char *gist;
} gists[] = {
    {"XREADGROUP", NULL, BLOCKS, "waits for an entry"},
    {"XREADGROUP", NULL, TIMES_OUT, "stops waiting: no entry came"},
    {"XREADGROUP", NULL, NOTHING, "asks for new entries, and there are none"},
    {"XREADGROUP", NULL, SOMETHING, "asks for its own pending entries, and has no more"},
    {"XREAD", NULL, BLOCKS, "waits for an entry"},
    {"XREAD", NULL, TIMES_OUT, "stops waiting: no entry came"},
    {"XREAD", NULL, NOTHING, "asks for newer entries, and there are none"},
    {"XRANGE", NULL, ANYTHING, "looks at a range of %1, and finds %e"},
    {"XREVRANGE", NULL, ANYTHING, "looks at a range of %1 from its end, and finds %e"},
    {"XLEN", NULL, ANYTHING, "asks the length of %1: %e"},
    {"XPENDING", NULL, NOTHING, "searches the pending list, and finds nothing"},
    {"XPENDING", NULL, SOMETHING, "searches the pending list, and finds %e"},
    {"XCLAIM", NULL, ANYTHING, "tries to claim, and gets nothing"},
    {"XAUTOCLAIM", NULL, ANYTHING, "sweeps a page of the pending list, and can claim nothing"},
    {"XACK", NULL, NOTHING, "sends XACK, but the entry is not pending"},
    {"XTRIM", NULL, NOTHING, "trims %1, but nothing is removed"},
    {"XGROUP", "CREATE", ANYTHING, "creates the group %3 on %2"},
    {"XGROUP", "SETID", ANYTHING, "moves the group %3 to %4"},
    {"XGROUP", "DESTROY", SOMETHING, "destroys the group %3, with its pending list"},
    {"XGROUP", "DELCONSUMER", ANYTHING, "removes the consumer %4"},
    {"XINFO", "STREAM", ANYTHING, "asks about the stream %2"},
    {"XINFO", "GROUPS", ANYTHING, "asks about the groups of %2"},
    {"XINFO", "CONSUMERS", ANYTHING, "asks about the consumers of %3"},
    {"CONFIG", "SET", ANYTHING, "sets %2 to %3"},
    {"MULTI", NULL, ANYTHING, "begins a transaction"},
    {"EXEC", NULL, NOTHING, "ends a transaction, and nothing is done"},
    {"PUBLISH", NULL, ANYTHING, "publishes to %1; subscribers who hear it: %n"},
    {"SIM", "ADVANCE", ANYTHING, "lets time pass: %2"},
};

/* The reply if it is a number, else the length of its list; for XPENDING's summary, the count. */
static int64_t amount_of(const Step *step) {
    Str rest = step->reply;
    ReplyItem item = reply_next(&rest);
    if (item.count && str_is(step->words[0], "XPENDING") && step->word_count == 3)
        item = reply_next(&rest);
    return item.type == REPLY_INT ? item.integer : (int64_t)item.count;
}

static void append_filled(GString *out, const char *gist, const Step *step, int64_t amount) {
    for (; *gist; gist++) {
        if (*gist != '%') {
            g_string_append_c(out, *gist);
        } else if (g_ascii_isdigit(*++gist)) {
            size_t word = (size_t)(*gist - '0');
            if (word < step->word_count) text_append_short(out, step->words[word], 32);
        } else {
            const char *noun = amount == 1 ? " entry" : " entries";
            g_string_append_printf(out, "%" G_GINT64_FORMAT "%s", amount, *gist == 'e' ? noun : "");
        }
    }
}

bool gist_append(GString *out, const Step *step) {
    Answer answer = BLOCKS;
    int64_t amount = 0;
    if (step->reply.length) {
        Str rest = step->reply;
        ReplyItem first = reply_next(&rest);
        if (first.type == REPLY_ERROR || str_equal(first.text, STR("QUEUED"))) return false;
        amount = amount_of(step);
        answer = amount ? SOMETHING : step->kind == STEP_REPLY ? TIMES_OUT : NOTHING;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(gists); i++) {
        const char *subcommand = gists[i].subcommand;
        if (!str_is(step->words[0], gists[i].command) ||
            (subcommand && !(step->word_count > 1 && str_is(step->words[1], subcommand))) ||
            (gists[i].answer != answer && gists[i].answer != ANYTHING))
            continue;
        append_filled(out, gists[i].gist, step, amount);
        return true;
    }
    return false;
}

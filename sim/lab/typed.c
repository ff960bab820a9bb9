#include "lab/typed.h"

#include "base/limits.h"
#include "base/text.h"
#include "command/table.h"
#include "lab/answer.h"
#include "lua/api.h"
#include "transcript/transcript.h"

/* One pasted prompt turns every line without a prompt into a reply, to be ignored. */
static bool is_stray_command(Str line) {
    g_auto(Words) words = {0};
    return !words_split(&words, line, true) && words.count > 1 && command_find(words.items[0]);
}

/* A "#" alone starts a comment. With text right after it, it would go to Redis as a word. */
static bool has_joined_comment(const TranscriptLine *line) {
    g_autofree char *text = g_strndup(line->text.data, line->text.length);
    return g_regex_match_simple("^[^\"'#]*\\s＃\\S", text, 0, 0);
}

static bool can_be_played(const Source *answer, Run *run) {
    g_auto(TranscriptReader) reader = transcript_reader((Str){answer->text, answer->length});
    size_t bytes = 0;
    for (TranscriptLine line; transcript_next(&reader, &line);) {
        if (line.kind == LINE_REPLY && is_stray_command(line.text))
            return answer_refuse(
                run, answer, line.number,
                "this command has no prompt, and others here have one, so it would "
                "be taken for a recorded reply. Put '> ' before it.");
        if (line.kind != LINE_COMMAND) continue;
        if (has_joined_comment(&line))
            return answer_refuse(
                run, answer, line.number,
                "Redis would get the text from ＃ on as part of the command. If it is a comment, "
                "put a space after the ＃. If it is data, put it in quotes.");
        if ((bytes += line.text.length) > LIMIT_ANSWER_COMMAND_BYTES)
            return answer_refuse(
                run, answer, line.number,
                "the commands of an answer may total {most} KiB, and these pass that.",
                PLACE(most, LIMIT_ANSWER_COMMAND_BYTES / KIB));
        Actor *actor = world_actor(run->world, line.client);
        if (actor->driver->runs_program)
            return answer_refuse(run, answer, line.number,
                                 "the lab has a client named '{name}'. Choose another name.",
                                 PLACE(name, line.client));
        actor->untrusted = true;
    }
    return true;
}

bool typed_play(const Playing *playing) {
    const Stage *stage = playing->stage;
    const Source *answer = playing->target->source;
    for (guint i = 0; i < stage->processes->len; i++)
        actor_end(((Process *)stage->processes->pdata[i])->actor);
    return can_be_played(answer, playing->run) &&
           answer_play(answer, playing->options, playing->run);
}

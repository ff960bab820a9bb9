/* Recorded replies against those that the model gives. */
#include "base/diff.h"
#include "base/limits.h"
#include "base/text.h"
#include "cli/test.h"
#include "lab/withhold.h"
#include "transcript/recorded.h"
#include "transcript/transcript.h"

enum { MOST_REPORTED = 10 };

typedef struct {
    const Source *source;
    GString *report;
    size_t commands, differences, recorded;
    bool has_foreign_ids;
} ReplyComparison;

static void note_difference(ReplyComparison *comparison, const TranscriptLine *line, Str diff) {
    if (++comparison->differences > MOST_REPORTED) return;
    GString *report = comparison->report;
    text_append_safe(report, str_of(comparison->source->name));
    g_string_append_printf(report, ":%d: %s> ", line->number, line->client);
    text_append_short(report, line->text, 160);
    g_string_append_printf(report, "\n%.*s", STR_ARG(diff));
}

/* Plays the part of the source that follows line `after`, on a world of its own. */
static bool compare(ReplyComparison *comparison, Str part, int after, GError **error) {
    g_auto(TranscriptReader) reader = transcript_reader(part);
    reader.number = after;
    g_autoptr(World) world = world_new(NULL, NULL);
    g_autoptr(Player) player = player_new(world, comparison->source);
    g_autoptr(GString) recorded = g_string_new(NULL);
    g_autoptr(GString) given = g_string_new(NULL);
    g_autoptr(GString) diff = g_string_new(NULL);
    for (TranscriptLine line; transcript_next_command(&reader, &line); comparison->commands++) {
        if (!player_send(player, &line, g_string_truncate(given, 0), error)) return false;
        int first_line = transcript_take_replies(&reader, g_string_truncate(recorded, 0));
        comparison->recorded += recorded->len > 0;
        if (recorded_agrees(&line, str_of_buffer(recorded), str_of_buffer(given))) continue;
        diff_append_at(g_string_truncate(diff, 0), str_of_buffer(recorded), str_of_buffer(given),
                       first_line);
        if (!comparison->has_foreign_ids)
            comparison->has_foreign_ids = recorded_explain_foreign_id(
                diff, "", &line, str_of_buffer(recorded), str_of_buffer(given));
        note_difference(comparison, &line, str_of_buffer(diff));
    }
    return true;
}

static void conclude(Tally *tally, const ReplyComparison *comparison, const char *path,
                     const GError *error) {
    if (comparison->differences)
        say_to(tally->report,
               "{differing} of {all} replies differ (- is recorded, + is the model's).\n",
               PLACE(differing, comparison->differences), PLACE(all, comparison->commands));
    if (comparison->differences && !comparison->recorded)
        say_to(tally->report, "No reply is recorded here. 'streamlab run' prints the "
                              "transcript with its replies.\n");
    if (error)
        tally_add_error(tally, error, path);
    else
        tally_add(tally, comparison->differences ? STATUS_WRONG : STATUS_OK, path);
}

void test_transcript(Tally *tally, const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = source_read(path, LIMIT_TRANSCRIPT_BYTES, &error);
    ReplyComparison comparison = {.source = source, .report = tally->report};
    if (source && source_check_commands(source, &error) && withhold_allows(source, &error))
        compare(&comparison, (Str){source->text, source->length}, 0, &error);
    conclude(tally, &comparison, path, error);
}

static bool compare_blocks(ReplyComparison *comparison, GError **error) {
    const Source *source = comparison->source;
    Str rest = {source->text, source->length}, line;
    const char *block = NULL;
    int opened = 0;
    for (int number = 1; source_next_line(&rest, &line); number++) {
        if (!block && str_is(text_trim(line), "```REDIS")) {
            block = rest.data;
            opened = number;
        } else if (block && str_is(text_trim(line), "```")) {
            if (!compare(comparison, (Str){block, (size_t)(line.data - block)}, opened, error))
                return false;
            block = NULL;
        }
    }
    return !block || fail_at(error, STATUS_USAGE, source, opened, "this block never ends.");
}

void test_page(Tally *tally, const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = source_read(path, LIMIT_TRANSCRIPT_BYTES, &error);
    ReplyComparison comparison = {.source = source, .report = tally->report};
    if (source) compare_blocks(&comparison, &error);
    if (error || comparison.commands) conclude(tally, &comparison, path, error);
}

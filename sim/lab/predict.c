/* A predict lab: the answer is the problem's transcript, with the replies that the student
 * expects. */
#include "base/diff.h"
#include "lab/guess.h"
#include "lab/kinds.h"
#include "lab/problem.h"
#include "transcript/transcript.h"

/* What the student wrote below one command. */
typedef struct {
    int line, first_line; /* the command's, and the prediction's */
    GString *text;
    Guess guess;
} Prediction;

typedef struct {
    const Source *answer;
    uint64_t seed;
    const GArray *exchanges;
    Prediction *predictions; /* one for each */
    Run *run;
} Marking;

static bool read_seed(Marking *marking) {
    g_auto(GStrv) parts =
        g_regex_split_simple("^\\h*#\\h*seed\\h*[:：]\\h*(\\S+)", marking->answer->text,
                             G_REGEX_MULTILINE | G_REGEX_CASELESS, 0);
    return (parts[0] && parts[1] &&
            g_ascii_string_to_unsigned(parts[1], 10, 0, INT64_MAX, &marking->seed, NULL)) ||
           answer_refuse(
               marking->run, marking->answer, 0,
               "it must start with the line '# seed: N', which says which problem it "
               "answers.\nFor a new file, move this one away and run 'streamlab start .'");
}

static bool is_the_command(const TranscriptLine *line, const Exchange *exchange) {
    g_autofree char *spelt = line->problem ? NULL : problem_spell(line->words, line->word_count);
    return !g_strcmp0(spelt, exchange->command) && !strcmp(line->client, exchange->client);
}

static bool read_predictions(Marking *marking) {
    const Source *answer = marking->answer;
    g_auto(TranscriptReader) reader = transcript_reader((Str){answer->text, answer->length});
    TranscriptLine line;
    for (guint i = 0; i < marking->exchanges->len; i++) {
        const Exchange *exchange = &g_array_index(marking->exchanges, Exchange, i);
        bool is_there = transcript_next_command(&reader, &line);
        if (!is_there || !is_the_command(&line, exchange))
            return answer_refuse(
                marking->run, answer, is_there ? line.number : 0,
                "a command is edited or missing. The problem of seed %" G_GUINT64_FORMAT
                " goes on with\n    %s> %s\nChange only the ? marks. For a new file, "
                "move this one away and run 'streamlab start .'",
                marking->seed, exchange->client, exchange->command);
        Prediction *prediction = &marking->predictions[i];
        prediction->line = line.number;
        prediction->text = g_string_new(NULL);
        prediction->first_line = transcript_take_replies(&reader, prediction->text);
        if (exchange->why)
            prediction->guess = guess_judge(prediction->text->str, exchange->reply, line.words[0]);
    }
    return !transcript_next_command(&reader, &line) ||
           answer_refuse(marking->run, answer, line.number,
                         "the problem has no more commands. Take this one out.");
}

static size_t step_at_line(const Trace *trace, int line) {
    size_t number = 1;
    while (number < trace_length(trace) && trace_step(trace, number)->line != line) number++;
    return number;
}

static void explain(const Marking *marking, size_t index, GString *message, Failure *failure) {
    const Exchange *exchange = &g_array_index(marking->exchanges, Exchange, index);
    const Prediction *prediction = &marking->predictions[index];
    g_string_append_printf(message, " Line %d, %s> %s, ", prediction->line, exchange->client,
                           exchange->command);
    if (prediction->guess == GUESS_MISSING) {
        g_string_append(message, "has no prediction yet.");
        return;
    }
    if (prediction->guess == GUESS_UNCLEAR) {
        g_string_append(message, "has a prediction that could mean nil or an empty list. These are "
                                 "different replies: write 'nil' or 'empty'.");
        return;
    }
    g_string_append_printf(message, "replies otherwise.\n%s", exchange->why);
    GString *diff = g_string_new("    (- is your prediction, + is the reply)\n");
    g_autofree char *predicted = guess_respell(prediction->text->str, exchange->reply);
    diff_append_at(diff, str_of(predicted), str_of(exchange->reply), prediction->first_line);
    failure->diff = g_string_free(diff, FALSE);
    failure->step = step_at_line(marking->run->trace, prediction->line);
    failure->is_at_step = true;
}

/* One prediction is explained: the first of those with the worst mark. */
static void mark_check(const Marking *marking, size_t check) {
    size_t asked = 0, right = 0, told = 0;
    Guess worst = GUESS_RIGHT;
    for (guint i = 0; i < marking->exchanges->len; i++) {
        if (g_array_index(marking->exchanges, Exchange, i).check != check) continue;
        Guess guess = marking->predictions[i].guess;
        asked++;
        right += guess == GUESS_RIGHT;
        if (guess > worst) told = i;
        worst = MAX(worst, guess);
    }
    if (worst == GUESS_RIGHT) return;
    Failure failure = {.check = check};
    GString *message = g_string_new(NULL);
    g_string_printf(message, "%zu of %zu right.", right, asked);
    explain(marking, told, message, &failure);
    failure.message = g_string_free(message, FALSE);
    g_array_append_val(marking->run->failures, failure);
}

void predict_play(const Target *target, const RunOptions *options, Run *run) {
    Lab *lab = target->lab;
    Marking marking = {.answer = target->source, .run = run};
    if (!read_seed(&marking)) return;
    g_autoptr(GArray) exchanges = problem_pose(lab, marking.seed, &run->error);
    if (!exchanges) return;
    marking.exchanges = exchanges;
    marking.predictions = g_new0(Prediction, exchanges->len);
    if (read_predictions(&marking) && answer_play(target->source, options, run))
        for (size_t check = lab->code->own_checks;
             check < lab->checks->len && !world_is_over(run->world); check++)
            mark_check(&marking, check);
    for (guint i = 0; i < exchanges->len && marking.predictions[i].text; i++)
        g_string_free(marking.predictions[i].text, TRUE);
    g_free(marking.predictions);
}

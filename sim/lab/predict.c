#include "lab/predict.h"

#include "base/diff.h"
#include "base/text.h"
#include "lab/answer.h"
#include "lab/code.h"
#include "lab/prediction.h"
#include "lab/problem.h"
#include "transcript/transcript.h"

/* What the student wrote below one command. */
typedef struct {
    int line, first_line; /* the command's, and the prediction's */
    GString *text;
    PredictionMark mark;
} Prediction;

typedef struct {
    const Source *answer;
    uint64_t seed;
    const GArray *exchanges;
    Prediction *predictions; /* one for each */
    Run *run;
    bool withholds; /* no reply may be shown, nor anything that tells of one */
} Marking;

bool predict_read_seed(const Source *answer, uint64_t *seed) {
    g_auto(GStrv) parts =
        g_regex_split_simple("^\\h*[#＃]\\h*seed\\h*[:：]\\h*(\\S+)", answer->text,
                             G_REGEX_MULTILINE | G_REGEX_CASELESS, 0);
    return parts[0] && parts[1] &&
           g_ascii_string_to_unsigned(parts[1], 10, 0, INT64_MAX, seed, NULL);
}

uint64_t predict_starter_seed(const Source *answer) {
    uint64_t seed;
    return predict_read_seed(answer, &seed) ? seed : 1;
}

static bool read_seed(Marking *marking) {
    return predict_read_seed(marking->answer, &marking->seed) ||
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
                "a command is edited or missing. The problem of seed {seed}"
                " goes on with\n    {client}> {command}\nChange only the ? marks. For a new file, "
                "move this one away and run 'streamlab start .'",
                PLACE(seed, marking->seed), PLACE(client, exchange->client),
                PLACE(command, exchange->command));
        Prediction *prediction = &marking->predictions[i];
        prediction->line = line.number;
        prediction->text = g_string_new(NULL);
        prediction->first_line = transcript_take_replies(&reader, prediction->text);
        if (exchange->why)
            prediction->mark = prediction_mark(prediction->text->str, exchange->reply,
                                               line.words[0], exchange->fields);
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
    static const char *const sentences[] = {
        [PREDICTION_MISSING] = SENTENCE("Line {line}, {client}> {command}, has no prediction yet."),
        [PREDICTION_UNCLEAR] =
            SENTENCE("Line {line}, {client}> {command}, has a prediction that could mean nil or an "
                     "empty list. These are different replies: write 'nil' or 'empty'."),
        [PREDICTION_WRONG] =
            SENTENCE("Line {line}, {client}> {command}, replies otherwise.\n{why}"),
    };
    const char *sentence = sentences[prediction->mark];
    if (marking->withholds && prediction->mark != PREDICTION_MISSING)
        sentence = SENTENCE("Line {line}, {client}> {command}, is not right yet.\nYour teacher's "
                            "edition of this lab does not show the reply. If you ever expect "
                            "nothing, write which: 'nil' or 'empty'.");
    say_to(text_append_space(message), sentence, PLACE(line, prediction->line),
           PLACE(client, exchange->client), PLACE(command, exchange->command),
           PLACE(why, exchange->why));
    failure->line = prediction->line;
    if (prediction->mark != PREDICTION_WRONG || marking->withholds) return;
    GString *diff = g_string_new(NULL);
    say_to(diff, "    (- is your prediction, + is the reply)\n");
    g_autofree char *predicted = prediction_respell(prediction->text->str, exchange->reply);
    diff_append_at(diff, str_of(predicted), str_of(exchange->reply), prediction->first_line);
    failure->diff = g_string_free(diff, FALSE);
    failure->step = step_at_line(marking->run->trace, prediction->line);
    failure->is_at_step = true;
}

/* One prediction is explained: the first of those with the worst mark. */
static void mark_check(const Marking *marking, size_t check) {
    static const int urgency[] = {[PREDICTION_RIGHT] = 0,
                                  [PREDICTION_MISSING] = 1,
                                  [PREDICTION_UNCLEAR] = 2,
                                  [PREDICTION_WRONG] = 3};
    size_t asked = 0, right = 0, told = 0;
    PredictionMark worst = PREDICTION_RIGHT;
    for (guint i = 0; i < marking->exchanges->len; i++) {
        if (g_array_index(marking->exchanges, Exchange, i).check != check) continue;
        PredictionMark mark = marking->predictions[i].mark;
        if (marking->withholds && mark == PREDICTION_UNCLEAR) mark = PREDICTION_WRONG;
        asked++;
        right += mark == PREDICTION_RIGHT;
        if (urgency[mark] <= urgency[worst]) continue;
        told = i;
        worst = mark;
    }
    g_assert(asked > 0); /* problem_pose refuses a check with no question */
    if (worst == PREDICTION_RIGHT) return;
    Failure failure = {.check = check};
    GString *message = g_string_new(NULL);
    say_to(message, "{right} of {asked} right.", PLACE(right, right), PLACE(asked, asked));
    explain(marking, told, message, &failure);
    failure.message = g_string_free(message, FALSE);
    g_array_append_val(marking->run->failures, failure);
}

/* The students' edition plays a worksheet only once it is all right. Until then the run has no
 * steps, so there is nothing for any verb to show. */
static bool play_or_withhold(Marking *marking, const Playing *playing) {
    for (guint i = 0; i < marking->exchanges->len && playing->target->lab->is_packed; i++)
        marking->withholds |= marking->predictions[i].mark != PREDICTION_RIGHT;
    const RunOptions *options = playing->options;
    if (!marking->withholds) return answer_play(marking->answer, options, marking->run);
    g_autofree char *note = say("# Your teacher's edition of this lab shows the replies once every "
                                "prediction is right.\n");
    if (options->output) options->output(options->output_context, str_of(note));
    return true;
}

void predict_mark(const Playing *playing) {
    const Target *target = playing->target;
    Run *run = playing->run;
    Lab *lab = target->lab;
    Marking marking = {.answer = target->source, .run = run};
    if (!read_seed(&marking)) return;
    g_autoptr(GArray) exchanges = problem_pose(lab, marking.seed, &run->error);
    if (!exchanges) return;
    marking.exchanges = exchanges;
    marking.predictions = g_new0(Prediction, exchanges->len);
    if (read_predictions(&marking) && play_or_withhold(&marking, playing))
        for (size_t check = lab->code->first_declared_check;
             check < lab->checks->len && !world_is_over(run->world); check++)
            mark_check(&marking, check);
    for (guint i = 0; i < exchanges->len && marking.predictions[i].text; i++)
        g_string_free(marking.predictions[i].text, TRUE);
    g_free(marking.predictions);
}

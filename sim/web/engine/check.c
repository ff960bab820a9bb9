/* A verdict, and the verbs whose output the page shows as it is. */
#include <stdio.h>

#include "cli/cli.h"
#include "explore/telling.h"
#include "lab/target.h"
#include "report/json.h"
#include "report/story.h"
#include "report/verdict_text.h"
#include "web/engine/request.h"
#include "workspace/solution.h"

extern const Verb verb_run, verb_test;
static const Verb *const verbs[] = {&verb_run, &verb_test};

static json_t *describe_step(const Step *step, const Source *answer) {
    g_autoptr(GString) sentence = g_string_new(NULL), command = g_string_new(NULL);
    story_append_sentence(sentence, step);
    if (step->kind == STEP_COMMAND || step->kind == STEP_REPLY) story_append_command(command, step);
    return json_pack("{sI sI si ss ss sb}", "number", (json_int_t)step->number, "timeMs",
                     (json_int_t)step->time_ms, "line", step->source == answer ? step->line : 0,
                     "sentence", sentence->str, "command", command->str, "isFault",
                     step->kind == STEP_FAULT || step->kind == STEP_ERROR);
}

/* What `check --json` leaves out: the steps as data, and the step and the line to point at. */
static json_t *describe_story(const Verdict *verdict, guint check) {
    const Result *result = &g_array_index(verdict->results, Result, check);
    const Source *answer = verdict->target->source;
    const Run *run = result->run;
    const Failure *failure = run ? run_failure(run, check) : NULL;
    int line = failure ? failure->line : run && run->error_source == answer ? run->error_line : 0;
    json_t *steps = json_array();
    for (guint i = 0; result->story && i < result->story->len; i++)
        json_array_append_new(steps, describe_step(result->story->pdata[i], answer));
    return json_pack("{so si sI}", "steps", steps, "line", line, "failingStep",
                     (json_int_t)(failure ? failure->step : 0));
}

json_t *answer_check(const json_t *request, GError **error) {
    g_autoptr(Target) target =
        target_open_lab(request_text(request, "lab"), request_text(request, "file"), error);
    size_t schedules = (size_t)request_number(request, "schedules");
    g_autoptr(Verdict) verdict = target ? verdict_reach(target, 1, schedules, error) : NULL;
    if (!verdict) return NULL;
    json_t *stories = json_array();
    for (guint i = 0; i < verdict->results->len; i++)
        json_array_append_new(stories, describe_story(verdict, i));
    g_autoptr(GString) remark = g_string_new(NULL);
    verdict_append_why_no_points(remark, verdict);
    const Result *telling = telling_failure(verdict);
    g_autofree char *solution = verdict->passed && solution_exists(target->lab)
                                    ? solution_page(target->lab, target->source->name, NULL)
                                    : NULL;
    return json_pack(
        "{so so sI sb ss ss*}", "verdict", verdict_to_json(verdict), "stories", stories, "telling",
        (json_int_t)(telling ? telling - &g_array_index(verdict->results, Result, 0) : -1),
        "isWithheld", verdict->withheld != WITHHELD_NOT, "remark", g_strstrip(remark->str),
        "solution", solution);
}

/* A verb keeps its options in variables, since natively it runs only once. */
static void forget_options(const Verb *verb) {
    for (const GOptionEntry *option = verb->options; option && option->long_name; option++)
        if (option->arg == G_OPTION_ARG_NONE)
            *(gboolean *)option->arg_data = FALSE;
        else
            g_clear_pointer((char **)option->arg_data, g_free);
}

json_t *answer_verb(const json_t *request, G_GNUC_UNUSED GError **error) {
    const json_t *words = json_object_get(request, "words");
    size_t count = json_array_size(words), verb = 0;
    g_autofree char **argv = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        argv[i] = (char *)json_string_value(json_array_get(words, i));
    while (verb < G_N_ELEMENTS(verbs) && g_strcmp0(verbs[verb]->name, argv[0]) != 0) verb++;
    g_assert(verb < G_N_ELEMENTS(verbs));
    int status = cli_run(verbs[verb], (int)count, argv);
    forget_options(verbs[verb]);
    fflush(NULL);
    return json_pack("{si}", "status", status);
}

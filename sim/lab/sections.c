#include "lab/sections.h"

#include "base/text.h"
#include "base/translation.h"
#include "lab/answer.h"
#include "lab/code.h"
#include "transcript/lookalike.h"
#include "world/plan.h"

enum { LONGEST_HOLD_UP_MS = 60 * 60 * 1000 };

typedef struct {
    size_t check;
    int line;
    Fault fault;
} Written;

typedef struct {
    const Lab *lab;
    const Source *answer;
    Run *run;
    GArray *written;
    size_t check, count; /* of the section being read */
    bool *seen;
    int line;
} SectionReader;

static bool refuse_choice(const SectionReader *reading, const char *sentence, char **choices) {
    g_autofree char *list = g_strjoinv(say_between_items(), choices);
    return answer_refuse(reading->run, reading->answer, reading->line, sentence,
                         PLACE(choices, list));
}

static bool refuse_section(const SectionReader *reading, const char *sentence) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = reading->lab->code->first_declared_check; i < reading->lab->checks->len; i++) {
        g_autofree char *name =
            g_strdup_printf("[%s]", ((Check *)reading->lab->checks->pdata[i])->name);
        g_strv_builder_add(builder, name);
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return refuse_choice(reading, sentence, names);
}

static bool read_heading(SectionReader *reading, const char *text) {
    g_auto(GStrv) parts = g_regex_split_simple("^\\[ ?(.*?) ?\\]( #.*)?$", text, 0, 0);
    reading->check = parts[1] ? lab_own_check(reading->lab, parts[1]) : 0;
    reading->count = 0;
    if (!reading->check)
        return refuse_section(reading, SENTENCE("there is no such section, only {choices}."));
    if (reading->seen[reading->check])
        return answer_refuse(reading->run, reading->answer, reading->line,
                             "this section is here twice. Put its faults together.");
    return reading->seen[reading->check] = true;
}

static bool read_fault(SectionReader *reading, const char *text) {
    const LabCode *code = reading->lab->code;
    Written written = {.check = reading->check, .line = reading->line};
    const char *comment = strstr(text, " # "); /* a colon in it must not start a command */
    g_autoptr(GError) parse_error = NULL;
    if (!fault_parse(comment ? (Str){text, (size_t)(comment - text)} : str_of(text), &written.fault,
                     &parse_error))
        return answer_refuse(reading->run, reading->answer, reading->line, "{cause}",
                             PLACE(cause, parse_error->message));
    if (!reading->check)
        return refuse_section(reading,
                              SENTENCE("a fault belongs below one of the lines {choices}."));
    if (!g_strv_contains((const char *const *)code->lends, fault_kind_name(written.fault.kind)))
        return refuse_choice(reading, SENTENCE("the faults that this lab lends you are {choices}."),
                             code->lends);
    if (*written.fault.actor &&
        !g_strv_contains((const char *const *)code->victims, written.fault.actor))
        return refuse_choice(reading, SENTENCE("a fault here names nobody, or one of {choices}."),
                             code->victims);
    bool holds_up = written.fault.kind == FAULT_PAUSE || written.fault.kind == FAULT_SLOW;
    if (holds_up && written.fault.ms > LONGEST_HOLD_UP_MS)
        return answer_refuse(
            reading->run, reading->answer, reading->line,
            "a run waits for a paused or slow worker, so this may last {most} at most.",
            PLACE_DURATION(most, LONGEST_HOLD_UP_MS));
    if ((reading->count += 1 + (size_t)written.fault.repeats) > (size_t)code->bounds.most_faults)
        return answer_refuse(reading->run, reading->answer, reading->line,
                             "too many faults: a section may have {most}.",
                             PLACE(most, code->bounds.most_faults));
    g_array_append_val(reading->written, written);
    return true;
}

/* An array of Written; NULL, with the run's error set, if a line is wrong. */
static GArray *read_answer(const Target *target, Run *run) {
    g_autoptr(GArray) written = g_array_new(FALSE, FALSE, sizeof(Written));
    g_autofree bool *seen = g_new0(bool, target->lab->checks->len);
    g_autoptr(GString) plain = g_string_new(NULL);
    SectionReader reading = {target->lab, target->source, run, written, .seen = seen};
    Str rest = {target->source->text, target->source->length}, line;
    for (reading.line = 1; source_next_line(&rest, &line); reading.line++) {
        line = lookalike_skip_blanks(line);
        if (!line.length || line.data[0] == '#' || g_str_has_prefix(line.data, "＃") ||
            g_str_has_prefix(line.data, "//"))
            continue;
        const char *problem = lookalike_mend(line, plain);
        bool read = problem ? answer_refuse(run, target->source, reading.line, "{problem}.",
                                            PLACE(problem, translation_of(problem)))
                    : plain->str[0] == '[' ? read_heading(&reading, plain->str)
                                           : read_fault(&reading, plain->str);
        if (!read) return NULL;
    }
    return g_steal_pointer(&written);
}

uint32_t sections_latest(const Target *target) {
    Run unplayed = {0};
    g_autoptr(GArray) written = read_answer(target, &unplayed);
    g_clear_error(&unplayed.error);
    if (!written || written->len == 0) return SETTING_DIRECTED;
    size_t check = g_array_index(written, Written, written->len - 1).check;
    return (uint32_t)(SETTING_DIRECTED + check - target->lab->code->first_declared_check);
}

bool sections_plan(const Playing *playing) {
    const Target *target = playing->target;
    Run *run = playing->run;
    g_autoptr(GArray) written = read_answer(target, run);
    for (guint i = 0; written && i < written->len; i++) {
        const Written *one = &g_array_index(written, Written, i);
        if (one->check == lab_section_check(target->lab, playing->schedule))
            plan_add(run->world, &one->fault);
    }
    return written != NULL;
}

void sections_explain(const Playing *playing) {
    const Target *target = playing->target;
    Run *run = playing->run;
    size_t check = lab_section_check(target->lab, playing->schedule);
    const char *name = ((Check *)target->lab->checks->pdata[check])->name;
    const GArray *planned = run->world->plan->faults;
    if (run->failures->len == 0) return;
    g_assert(run->failures->len == 1); /* only the section's own check is judged */
    Failure *failure = &g_array_index(run->failures, Failure, 0);
    GString *message = g_string_new(failure->message);
    if (planned->len == 0) {
        say_to(g_string_truncate(message, 0), "There is no fault under [{name}] yet.",
               PLACE(name, name));
        failure->step = 0; /* so there is no story to tell */
    }
    for (guint i = 0; i < planned->len; i++) {
        const Planned *one = &g_array_index(planned, Planned, i);
        if (one->struck) continue;
        g_autoptr(GString) fault = g_string_new(NULL);
        fault_append(fault, &one->fault);
        say_to(message, "\nThis fault never fired: {fault}", PLACE(fault, fault->str));
    }
    g_free(failure->message);
    failure->message = g_string_free(message, FALSE);
}

/* One task for each candidate. The results are put in the gradebook only when all are there, so the
 * order in which they finish never shows. */
#include "grade/marks.h"

#include <lauxlib.h>

#include "base/kit.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/translation.h"
#include "explore/verdict.h"
#include "grade/isolate.h"
#include "grade/modules.h"
#include "lab/likeness.h"
#include "lua/guest.h"
#include "report/json.h"
#include "report/result_file.h"

typedef struct {
    const Assignment *assignment;
    const GradedLab *lab;
    const Candidate *candidate;
    Ending ending;
    char *result;
} Task;

static void task_clear(gpointer task) {
    g_free(((Task *)task)->result);
}

typedef struct {
    const Grading *grading;
    GArray *tasks; /* of Task */
    size_t done;
} ClassMarking;

/* Takes the note. */
static Grade *blank_grade(const GradedLab *lab, GradeState state, char *note) {
    Grade *grade = grade_new(lab);
    grade->state = state;
    grade_add_note(grade, note);
    return grade;
}

/* A replay command would name the teacher's folder; a student's workspace knows the lab by name. */
static void forget_private_folder(Lab *lab) {
    g_autofree char *built_in = kit_path("labs/");
    if (g_str_has_prefix(lab->folder, built_in)) return;
    g_free(lab->folder);
    lab->folder = g_strdup(lab->name);
}

static bool compiles(const Source *source) {
    Str code = source_bytes(source);
    size_t skipped = code.data[0] == '#' ? strcspn(code.data, "\n") : 0;
    lua_State *L = luaL_newstate();
    bool compiled =
        luaL_loadbufferx(L, code.data + skipped, code.length - skipped, "=", "t") == LUA_OK;
    lua_close(L);
    return compiled;
}

/* The failed run that refused the answer as it is written, or NULL if the answer was run. */
static const Run *refusal_of(const Verdict *verdict) {
    const Target *target = verdict->target;
    for (guint i = 0; i < verdict->results->len; i++) {
        const Run *run = g_array_index(verdict->results, Result, i).run;
        if (!run || !run->error) continue;
        bool refused = target->guest     ? target->guest->does_not_compile
                       : target->program ? !compiles(target->source)
                                         : run->error_source == target->source;
        return refused ? run : NULL;
    }
    return NULL;
}

/* Whether the refusal may be the doing of an editor, and not of the student. */
static bool may_be_how_it_was_saved(const Target *target, const Run *refusal) {
    const Source *source = target->source;
    if (target->lab->kind->is_program)
        return source->not_utf8 ||
               likeness_has_stray_character(source->text, syntax_of(source->name));
    g_autofree char *line =
        g_strdup_printf("%.*s", STR_ARG(source_line(source, refusal->error_line)));
    g_autofree char *command = likeness_essence(line, SYNTAX_LINES);
    for (const char *at = command; *at; at++)
        if (!g_ascii_isprint(*at) || *at == '`') return true;
    return false;
}

static bool is_a_document(const Source *source) {
    static const char *const starts[] = {"{\\rtf", "%PDF", "<!DOCTYPE", "<html", "<?xml"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_ascii_strncasecmp(source->text, starts[i], strlen(starts[i])) == 0) return true;
    return false;
}

static Grade *grade_of_verdict(const Task *task, const Verdict *verdict) {
    const Source *source = verdict->target->source;
    const Run *refusal = refusal_of(verdict);
    if (refusal && may_be_how_it_was_saved(verdict->target, refusal))
        return blank_grade(
            task->lab, GRADE_UNREADABLE,
            say(source->not_utf8
                    ? SENTENCE("{file} is not UTF-8, and does not run as it is. Name its encoding "
                               "with --encoding, or save it as UTF-8.\n{error}")
                    : SENTENCE("{file} does not run because of stray characters, such as a word "
                               "processor or a chat leaves. Mend a copy of it.\n{error}"),
                PLACE(file, task->candidate->path), PLACE(error, refusal->error->message)));
    if (task->candidate->maybe_prose && (refusal || verdict->score == 0))
        return blank_grade(
            task->lab, GRADE_MISSING,
            say("{file} earns nothing, and may not be meant as the answer. If it is, "
                "name it {name}.",
                PLACE(file, task->candidate->path), PLACE(name, source->name)));
    Grade *grade = grade_new(task->lab);
    json_auto_t *json = verdict_to_json(verdict);
    bool taken = grade_take_verdict(grade, json);
    g_assert(taken);
    if (refusal)
        grade_note(grade, "It cannot be run as it is written.\n{error}",
                   PLACE(error, refusal->error->message));
    g_autofree char *essence = assignment_essence(source);
    grade->same_as = g_strdup(g_hash_table_lookup(task->assignment->solutions, essence));
    return grade;
}

/* The source takes the name it has in a workspace, whatever the student called it: replay commands
 * show that name. */
static Grade *judge(const Task *task, const Grading *grading) {
    Lab *lab = task->assignment->lab;
    g_autofree char *name = g_strconcat(lab->name, task->candidate->suffix, NULL);
    g_autoptr(GError) error = NULL;
    Source *source = source_new(name, str_of_bytes(task->candidate->bytes), &error);
    g_autoptr(Target) target = source ? target_new(TARGET_LAB, lab, source) : NULL;
    if (source && is_a_document(source))
        return blank_grade(
            task->lab, GRADE_UNREADABLE,
            say("{file} is a document (RTF, PDF or a web page), not plain text. Copy "
                "its text into {name}.",
                PLACE(file, task->candidate->path), PLACE(name, name)));
    size_t schedules = grading->schedules;
    Guest *guest = target ? target->guest : NULL;
    if (guest) {
        guest->must_be_confined = true;
        guest->find_file = modules_find;
        guest->find_context = task->candidate->modules;
        if (!schedules) schedules = GUEST_SCHEDULES;
    }
    g_autoptr(Verdict) verdict =
        target ? verdict_reach(target, grading->seed, schedules, &error) : NULL;
    forget_private_folder(lab);
    if (verdict) return grade_of_verdict(task, verdict);
    return blank_grade(task->lab,
                       guest || status_of(error) == STATUS_BROKEN ? GRADE_BROKEN : GRADE_UNREADABLE,
                       g_strdup(error->message));
}

/* In the task's own process. */
static void work(void *context, size_t index, GString *result) {
    const ClassMarking *marking = context;
    Grade *grade = judge(&g_array_index(marking->tasks, Task, index), marking->grading);
    json_auto_t *json = grade_to_json(grade);
    g_autofree char *text = json_dumps(json, JSON_COMPACT);
    g_string_append(result, text);
    grade_free(grade);
}

static unsigned cpu_limit_s(const Grading *grading) {
    return LIMIT_GRADING_CPU_S * (unsigned)MAX((grading->schedules + 999) / 1000, 1);
}

/* The result stays text for now: a fork costs as much as this process holds. */
static void done(void *context, size_t index, Ending ending, Str result) {
    ClassMarking *marking = context;
    Task *task = &g_array_index(marking->tasks, Task, index);
    task->ending = ending;
    task->result = g_strndup(result.data, result.length);
    marking->grading->progress(++marking->done, marking->tasks->len);
}

static Grade *grade_of_ending(const Task *task, const Grading *grading) {
    if (task->ending == ENDED_OVER_CPU)
        return blank_grade(task->lab, GRADE_STOPPED,
                           say("Checking it took more than {seconds} s of CPU.",
                               PLACE(seconds, cpu_limit_s(grading))));
    if (task->ending == ENDED_OVER_MEMORY)
        return blank_grade(task->lab, GRADE_STOPPED,
                           say("Checking it took more than {limit} MiB of memory.",
                               PLACE(limit, LIMIT_GRADING_MEMORY_BYTES / MIB)));
    if (task->ending == ENDED_OTHERWISE)
        return blank_grade(task->lab, GRADE_BROKEN,
                           say("{ending} Grade again.", PLACE(ending, task->result)));
    json_auto_t *json = json_loads(task->result, 0, NULL);
    Grade *grade = grade_from_json(json, task->lab);
    return grade ? grade
                 : blank_grade(task->lab, GRADE_BROKEN,
                               say("The checker's result could not be read."));
}

static Grade *grade_of_task(const Task *task, const Grading *grading) {
    Grade *grade = grade_of_ending(task, grading);
    grade->submitted = g_strdup(task->candidate->path);
    grade->untouched = task->candidate->untouched;
    if (grade->state == GRADE_CHECKED) grade->bytes = g_bytes_ref(task->candidate->bytes);
    if (grade->bytes && task->candidate->modules)
        grade->modules = g_hash_table_ref(task->candidate->modules);
    return grade;
}

/* The grade of an answer whose candidates are these tasks. */
static Grade *grade_of_tasks(const Task *tasks, size_t count, const Grading *grading) {
    g_autoptr(GPtrArray) grades = g_ptr_array_new_with_free_func((GDestroyNotify)grade_free);
    g_autoptr(GString) scores = g_string_new(NULL);
    bool agree = true;
    for (size_t i = 0; i < count; i++) {
        Grade *grade = grade_of_task(&tasks[i], grading);
        if (count == 1 || grade->state == GRADE_BROKEN) return grade;
        g_ptr_array_add(grades, grade);
        agree &= grade->score != SCORE_BLANK && grade->score == ((Grade *)grades->pdata[0])->score;
        g_string_append_printf(scores, "%s%s ", i ? say_between_items() : "", grade->submitted);
        if (grade->score == SCORE_BLANK)
            g_string_append_printf(scores, "(%s)", translation_of(grade_state_names[grade->state]));
        else
            g_string_append_printf(scores, "(%d/%d)", grade->score, grade->lab->max_score);
    }
    if (!agree)
        return blank_grade(tasks->lab, GRADE_DOUBLED,
                           say("More than one file could be the answer, and their scores differ: "
                               "{scores}. Ask which was meant.",
                               PLACE(scores, scores->str)));
    Grade *first = g_ptr_array_steal_index(grades, 0);
    grade_note(first, "More than one file could be the answer, and all score alike: {scores}.",
               PLACE(scores, scores->str));
    return first;
}

static const Answer *answer_at(const Class *class, size_t submission, size_t lab) {
    return &g_array_index(((Submission *)class->submissions->pdata[submission])->answers, Answer,
                          lab);
}

/* A download is often for one assignment only, and then says nothing about the others. */
static bool is_in_download(const Class *class, size_t lab) {
    size_t handed_in = 0;
    for (guint i = 0; i < class->submissions->len; i++)
        handed_in += answer_at(class, i, lab)->state != GRADE_MISSING;
    return class->named_by_teacher || 2 * handed_in >= class->submissions->len;
}

/* A missing answer is a zero only beside the student's answers to the other labs, and nothing else.
 */
static bool skipped_lab(const Class *class, size_t submission, size_t lab, size_t lab_count) {
    const Answer *answer = answer_at(class, submission, lab);
    if (answer->state != GRADE_MISSING || answer->might_be_there) return false;
    for (size_t other = 0; other < lab_count; other++)
        if (answer_at(class, submission, other)->state == GRADE_CHECKED) return true;
    return false;
}

static size_t count_tasks(const Assignment *assignment, const Answer *answer) {
    return assignment->lab && answer->state == GRADE_CHECKED ? answer->candidates->len : 0;
}

/* Takes the tasks in the order in which they were added. Returns the first that is left. */
static const Task *enter_lab(Gradebook *book, const Class *class, const Grading *grading,
                             size_t index, const Task *next) {
    const GPtrArray *graded = grading->assignments->graded;
    const Assignment *assignment = graded->pdata[index];
    int place = gradebook_find_lab(book, assignment->name);
    const GradedLab *lab = book->labs->pdata[place];
    bool in_download = is_in_download(class, index);
    for (guint i = 0; i < class->submissions->len; i++) {
        const Answer *answer = answer_at(class, i, index);
        size_t count = count_tasks(assignment, answer);
        Grade *grade = count ? grade_of_tasks(next, count, grading) : grade_new(lab);
        if (count) next += count;
        if (!count) grade->state = assignment->lab ? answer->state : GRADE_BROKEN;
        if (!assignment->lab)
            grade_add_note(grade, g_strdup(assignment->trouble));
        else if (answer->note->len)
            grade_add_note(grade, g_strdup(answer->note->str));
        if (assignment->lab && in_download && skipped_lab(class, i, index, graded->len))
            grade->score = 0;
        GPtrArray *grades = student_at(book, i)->grades;
        grade_free(grades->pdata[place]);
        grades->pdata[place] = grade;
    }
    return next;
}

bool marks_gather(Gradebook *book, const Class *class, const Grading *grading, GError **error) {
    g_assert(book->students->len == 0);
    const GPtrArray *graded = grading->assignments->graded;
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Task));
    g_array_set_clear_func(list, task_clear);
    for (guint lab = 0; lab < graded->len; lab++) {
        const Assignment *assignment = graded->pdata[lab];
        Task task = {assignment, book->labs->pdata[gradebook_find_lab(book, assignment->name)],
                     NULL, ENDED_OTHERWISE, NULL};
        for (guint i = 0; i < class->submissions->len; i++) {
            const Answer *answer = answer_at(class, i, lab);
            for (size_t c = 0; c < count_tasks(assignment, answer); c++) {
                task.candidate = &g_array_index(answer->candidates, Candidate, c);
                g_array_append_val(list, task);
            }
        }
    }
    ClassMarking marking = {.grading = grading, .tasks = list};
    Tasks tasks = {.count = list->len,
                   .at_once = grading->at_once,
                   .cpu_s = cpu_limit_s(grading),
                   .memory_bytes = LIMIT_GRADING_MEMORY_BYTES,
                   .work = work,
                   .done = done,
                   .context = &marking};
    if (list->len) grading->progress(0, list->len);
    if (!isolate_run(&tasks, error)) return false;

    for (guint i = 0; i < class->submissions->len; i++)
        gradebook_add_student(book, &((Submission *)class->submissions->pdata[i])->sender);
    const Task *next = (Task *)(void *)list->data;
    for (guint lab = 0; lab < graded->len; lab++) next = enter_lab(book, class, grading, lab, next);
    for (guint i = 0; i < class->strays->len; i++)
        gradebook_tell(book, NOTICE_STRAY, "Belongs to no student: {path}",
                       PLACE(path, (char *)class->strays->pdata[i]));
    return true;
}

/* One task for each answer found. Every mark has its place in the gradebook before any task runs,
 * so the order in which they finish never shows. */
#include "grade/marks.h"

#include "base/kit.h"
#include "base/limits.h"
#include "base/text.h"
#include "explore/verdict.h"
#include "grade/isolate.h"
#include "grade/likeness.h"
#include "report/gradebook.h"
#include "report/json.h"

typedef struct {
    const Assignment *assignment;
    const Answer *answer;
    json_t *mark;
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
} Marking;

/* Ends a mark without a verdict. Only the kit's own trouble leaves the score blank. */
G_GNUC_PRINTF(3, 4)
static void set_state(json_t *mark, const char *state, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) note = g_string_new(NULL);
    text_append_safe(note, str_of(cause));
    if (*text_at(mark, "note")) g_string_append_printf(note, " %s", text_at(mark, "note"));
    json_object_set_new(mark, "state", json_string(state));
    json_object_set_new(mark, "note", json_string(note->str));
    if (mark_is(mark, "broken")) json_object_set_new(mark, "score", json_null());
}

/* A replay command would name the teacher's folder; a student's workspace knows the lab by name. */
static void forget_private_folder(Lab *lab) {
    g_autofree char *built_in = kit_path("labs/");
    if (g_str_has_prefix(lab->folder, built_in)) return;
    g_free(lab->folder);
    lab->folder = g_strdup(lab->name);
}

/* The source takes the name it has in a workspace, whatever the student called it: replay commands
 * show that name. */
static void judge(const Task *task, const Grading *grading, GError **error) {
    Lab *lab = task->assignment->lab;
    g_autofree char *name = g_strconcat(lab->name, lab_suffix(lab), NULL);
    Str bytes = {0};
    bytes.data = g_bytes_get_data(task->answer->bytes, &bytes.length);
    Source *source = source_new(name, bytes.length ? bytes : STR(""), error);
    if (!source) return;

    g_autofree char *essence = likeness_essence(source->text, lab->kind == LAB_CODE);
    json_t *solution = json_object_get(task->assignment->solutions, essence);
    if (solution) json_object_set(task->mark, "same_as", solution);

    g_autoptr(Target) target = target_new(TARGET_LAB, lab, source);
    g_autoptr(Verdict) verdict = verdict_reach(target, grading->seed, grading->schedules, error);
    forget_private_folder(lab);
    if (verdict) json_object_update_new(task->mark, verdict_to_json(verdict));
}

/* In the task's own process, on its own copy of the mark. */
static void work(void *context, size_t index, GString *result) {
    const Marking *marking = context;
    const Task *task = &g_array_index(marking->tasks, Task, index);
    g_autoptr(GError) error = NULL;
    judge(task, marking->grading, &error);
    if (error)
        set_state(task->mark, status_of(error) == STATUS_BROKEN ? "broken" : "unreadable", "%s",
                  error->message);
    g_autofree char *text = json_dumps(task->mark, JSON_COMPACT);
    g_string_append(result, text);
}

static unsigned cpu_limit_s(const Grading *grading) {
    return LIMIT_GRADING_CPU_S * (unsigned)MAX((grading->schedules + 999) / 1000, 1);
}

/* The result stays text for now: a fork costs as much as this process holds. */
static void done(void *context, size_t index, Ending ending, Str result) {
    Marking *marking = context;
    Task *task = &g_array_index(marking->tasks, Task, index);
    task->ending = ending;
    task->result = g_strndup(result.data, result.length);
    marking->grading->progress(++marking->done, marking->tasks->len);
}

static void finish_mark(const Task *task, const Grading *grading) {
    json_t *mark = task->mark;
    if (task->ending == ENDED_OVER_CPU)
        set_state(mark, "stopped", "Checking it took more than %u s of CPU.", cpu_limit_s(grading));
    else if (task->ending == ENDED_OVER_MEMORY)
        set_state(mark, "stopped", "Checking it took more than %ld MiB of memory.",
                  LIMIT_GRADING_MEMORY_BYTES / MIB);
    else if (task->ending == ENDED_OTHERWISE)
        set_state(mark, "broken", "The checker ended with %s. Grade again.", task->result);
    else if (json_object_update_new(mark, json_loads(task->result, 0, NULL)) != 0)
        set_state(mark, "broken", "The checker's result could not be read.");
}

static json_t *describe_lab(const Assignment *assignment) {
    const Lab *lab = assignment->lab;
    int points = 0;
    for (guint i = 0; lab && i < lab->checks->len; i++)
        points += ((const Check *)lab->checks->pdata[i])->points;
    return json_pack("{ss ss si}", "lab", assignment->name, "title", lab ? lab->title : "",
                     "max_score", points);
}

static json_t *start_mark(Marking *marking, const Assignment *assignment, const Answer *answer) {
    static const char *const states[] = {[ANSWER_FOUND] = "graded",
                                         [ANSWER_MISSING] = "missing",
                                         [ANSWER_DOUBLED] = "doubled",
                                         [ANSWER_UNREADABLE] = "unreadable"};
    json_t *mark = describe_lab(assignment);
    json_object_update_new(
        mark, json_pack("{ss sb si}", "state", states[answer->state], "passed", false, "score", 0));
    if (!assignment->lab) {
        set_state(mark, "broken", "%s", assignment->trouble);
        return mark;
    }
    const char *note = answer->note->len ? answer->note->str : NULL;
    json_object_update_new(mark, json_pack("{ss* ss*}", "submitted", answer->path, "note", note));
    if (answer->state == ANSWER_FOUND)
        g_array_append_val(marking->tasks,
                           ((Task){.assignment = assignment, .answer = answer, .mark = mark}));
    return mark;
}

static json_t *start_student(Marking *marking, const Student *student) {
    const Grading *grading = marking->grading;
    json_t *marks = json_array();
    for (guint i = 0; i < grading->assignments->len; i++)
        json_array_append_new(marks, start_mark(marking, grading->assignments->pdata[i],
                                                &g_array_index(student->answers, Answer, i)));
    return json_pack("{ss ss* sb ss ss sI sn sn so}", "student", student->label, "id",
                     student->sender.id, "late", student->sender.late, "folder", student->folder,
                     "version", KIT_VERSION, "seed", (json_int_t)grading->seed, "total",
                     "max_total", "labs", marks);
}

/* Sets `total` to the sum of `part` over the object's labs, or to null if one of them is. */
static void add_up(json_t *object, const char *total, const char *part) {
    json_int_t sum = 0;
    bool blank = false;
    FOR_EACH_AT(lab, object, "labs") sum += number_at(lab, part), blank |= blank_at(lab, part);
    json_object_set_new(object, total, blank ? json_null() : json_integer(sum));
}

json_t *marks_gather(const Class *class, const Grading *grading, GError **error) {
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Task));
    g_array_set_clear_func(list, task_clear);
    Marking marking = {.grading = grading, .tasks = list};
    json_t *labs = json_array(), *students = json_array(), *strays = json_array();
    for (guint i = 0; i < grading->assignments->len; i++)
        json_array_append_new(labs, describe_lab(grading->assignments->pdata[i]));
    for (guint i = 0; i < class->students->len; i++)
        json_array_append_new(students, start_student(&marking, class->students->pdata[i]));
    for (guint i = 0; i < class->strays->len; i++)
        json_array_append_new(strays, json_string(class->strays->pdata[i]));
    json_auto_t *gradebook =
        json_pack("{ss sI sn so so so}", "version", KIT_VERSION, "seed", (json_int_t)grading->seed,
                  "max_total", "labs", labs, "students", students, "strays", strays);

    Tasks tasks = {.count = list->len,
                   .at_once = grading->at_once,
                   .cpu_s = cpu_limit_s(grading),
                   .memory_bytes = LIMIT_GRADING_MEMORY_BYTES,
                   .work = work,
                   .done = done,
                   .context = &marking};
    if (list->len) grading->progress(0, list->len);
    if (!isolate_run(&tasks, error)) return NULL;

    for (guint i = 0; i < list->len; i++) finish_mark(&g_array_index(list, Task, i), grading);
    add_up(gradebook, "max_total", "max_score");
    FOR_EACH_AT(student, gradebook, "students") {
        add_up(student, "total", "score");
        add_up(student, "max_total", "max_score");
    }
    return json_incref(gradebook);
}

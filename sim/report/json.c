#include "report/json.h"

#include "base/kit.h"
#include "base/text.h"
#include "lab/target.h"
#include "report/story.h"
#include "report/verdict_text.h"

/* JSON takes only valid UTF-8, and a file's name or an error's text can be anything. */
static json_t *json_text(const char *text) {
    if (!text) return NULL;
    g_autoptr(GString) safe = g_string_new(NULL);
    text_append_safe(safe, str_of(text));
    return json_stringn(safe->str, safe->len);
}

static json_t *story_to_json(const GPtrArray *story) {
    if (!story || story->len == 0) return NULL;
    json_t *rows = json_array();
    g_autoptr(GString) row = g_string_new(NULL);
    StoryColumns columns = story_columns(story);
    for (guint i = 0; i < story->len; i++) {
        story_append_row(g_string_truncate(row, 0), story->pdata[i], columns);
        json_array_append_new(rows, json_stringn(row->str, row->len - 1));
    }
    return rows;
}

static json_t *result_to_json(const Verdict *verdict, const Result *result) {
    const Check *check = result->check;
    g_autofree char *watch =
        result->token ? target_command(verdict->target, "view", result->token) : NULL;
    return json_pack("{ss ss sb sb si si so so* so* so* so* so*}", "name", check->name, "title",
                     check->title, "passed", result->passed, "judged", result->judged, "score",
                     result->points, "max_score", check->points, "message",
                     json_text(result->message ? result->message : check->title), "replay",
                     json_text(result->token), "watch", json_text(watch), "hint",
                     json_text(result->passed || !result->judged ? NULL : check->hint), "diff",
                     json_text(result->diff), "story", story_to_json(result->story));
}

json_t *verdict_to_json(const Verdict *verdict) {
    const Lab *lab = verdict->target->lab;
    json_t *checks = json_array();
    for (guint i = 0; i < verdict->results->len; i++)
        json_array_append_new(checks,
                              result_to_json(verdict, &g_array_index(verdict->results, Result, i)));
    g_autoptr(GString) coverage = g_string_new(NULL);
    verdict_append_coverage(coverage, verdict);
    json_t *score = verdict->is_unscored ? json_null() : json_integer(verdict->score);
    return json_pack("{so ss so sI ss sb so si sI sI ss so}", "lab", json_text(lab->name), "title",
                     lab->title, "file", json_text(verdict->target->source->name), "seed",
                     (json_int_t)verdict->seed, "version", KIT_VERSION, "passed", verdict->passed,
                     "score", score, "max_score", verdict->max_score, "schedules",
                     (json_int_t)verdict->schedules, "commands", (json_int_t)verdict->commands,
                     "coverage", coverage->str, "checks", checks);
}

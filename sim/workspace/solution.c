#include "workspace/solution.h"

#include "base/file.h"
#include "base/text.h"
#include "lab/target.h"
#include "lab/translated.h"

#define ANSWER_LINK "^\\[[^]]*\\]\\((solutions/[^/)]+)(\\.\\w+)\\)\\s*$"

bool solution_exists(const Lab *lab) {
    return file_is_in(lab->folder, SOLUTION_FILE);
}

static bool append_answer(GString *page, const Lab *lab, const GMatchInfo *link,
                          const char *answer_name, GError **error) {
    g_autofree char *stem = g_match_info_fetch(link, 1);
    g_autofree char *linked_suffix = g_match_info_fetch(link, 2);
    const char *suffix = linked_suffix;
    for (const char *const *other = lab->kind->suffixes; *other; other++) {
        g_autofree char *namesake = g_strconcat(stem, *other, NULL);
        if (file_has_suffix(answer_name, *other) && file_is_in(lab->folder, namesake))
            suffix = *other;
    }
    g_autofree char *name = g_strconcat(stem, suffix, NULL);
    g_autoptr(Source) code = lab_read(lab, name, error);
    if (!code) return false;
    g_autofree char *text = translated_solution(lab, code);
    g_string_append_printf(page, "`%s`\n\n```%s\n%.*s\n```\n", name, suffix + 1,
                           STR_ARG(text_trim(str_of(text))));
    return true;
}

char *solution_page(const Lab *lab, const char *answer_name, GError **error) {
    g_autoptr(Source) source = translated_page(lab, SOLUTION_FILE, error);
    if (!source) return NULL;
    g_autoptr(GRegex) regex = g_regex_new(ANSWER_LINK, 0, 0, NULL);
    g_autoptr(GString) page = g_string_new(NULL);
    bool has_answer = false;
    for (Str rest = {source->text, source->length}, line; source_next_line(&rest, &line);) {
        g_autoptr(GMatchInfo) link = NULL;
        if (!g_regex_match_full(regex, line.data, (gssize)line.length, 0, 0, &link, NULL))
            g_string_append_printf(page, "%.*s\n", STR_ARG(line));
        else if (!(has_answer = append_answer(page, lab, link, answer_name, error)))
            return NULL;
    }
    if (!has_answer) {
        fail_at(error, STATUS_BROKEN, source, 0,
                "this page names no model answer. Give it a line that is only a link, such as "
                "[plain.lua](solutions/plain.lua).");
        return NULL;
    }
    g_autofree char *folder = g_build_filename(lab->folder, "solutions", NULL);
    say_to(page, "\nAll of this lab's answers are in `{folder}`.\n", PLACE(folder, folder));
    return g_string_free(g_steal_pointer(&page), FALSE);
}

char *solution_earn(Target *target, GError **error) {
    g_assert(target->kind == TARGET_LAB);
    const Lab *lab = target->lab;
    if (!solution_exists(lab)) {
        fail_with(error, STATUS_USAGE,
                  lab->is_packed
                      ? SENTENCE("Your teacher's edition of {lab} comes without its solution.")
                      : SENTENCE("{lab} has no SOLUTION.md."),
                  PLACE(lab, lab->name));
        return NULL;
    }
    g_autoptr(Verdict) verdict = verdict_reach(target, 1, 0, error);
    if (!verdict) return NULL;
    if (verdict->passed) return solution_page(lab, target->source->name, error);
    g_autofree char *command = target_command(target, "check", NULL);
    fail_with(error, STATUS_WRONG,
              "The solution is shown once your answer passes, and {file} does not yet. To see "
              "why:\n    {command}",
              PLACE(file, target->source->name), PLACE(command, command));
    return NULL;
}

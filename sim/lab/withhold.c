#include "lab/withhold.h"

#include "base/file.h"
#include "base/text.h"
#include "lab/catalog.h"
#include "lab/course.h"
#include "lab/edition.h"
#include "lab/load.h"
#include "lab/predict.h"
#include "lab/problem.h"
#include "transcript/transcript.h"

/* Whether the file has most of the problem's commands, whatever it is called. */
static bool is_worksheet_of(Lab *lab, const Source *transcript) {
    uint64_t seed = 1;
    predict_read_seed(transcript, &seed);
    g_autoptr(GArray) exchanges = problem_pose(lab, seed, NULL);
    if (!exchanges) return false;
    g_autoptr(GHashTable) missing = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < exchanges->len; i++)
        g_hash_table_add(missing, g_array_index(exchanges, Exchange, i).command);
    guint commands = g_hash_table_size(missing);
    g_auto(TranscriptReader) reader =
        transcript_reader((Str){transcript->text, transcript->length});
    for (TranscriptLine line; transcript_next_command(&reader, &line);) {
        g_autofree char *command = line.problem ? NULL : problem_spell(line.words, line.word_count);
        if (command) g_hash_table_remove(missing, command);
    }
    return 2 * g_hash_table_size(missing) < commands;
}

/* `place` is a lab, a workspace or neither. */
static bool allows_in(const char *place, const Source *transcript, GError **error) {
    g_auto(GStrv) folders = file_is_in(place, WORKSPACE_COURSE_FILE) ? workspace_labs(place, NULL)
                            : lab_is_at(place)                       ? lab_list(place)
                                                                     : NULL;
    for (char **folder = folders; folder && *folder; folder++) {
        g_autoptr(Lab) lab = file_is_in(*folder, EDITION_FILE) ? lab_load(*folder, NULL) : NULL;
        if (!lab || !lab->kind->write_worksheet || !is_worksheet_of(lab, transcript)) continue;
        g_autofree char *argument = lab_argument(lab);
        g_autoptr(GString) command = g_string_new("streamlab check");
        text_append_argument(command, argument);
        text_append_argument(command, transcript->piped ? "-" : transcript->name);
        return fail_at(error, STATUS_USAGE, transcript, 0,
                       "this is a worksheet of {lab}, and your teacher's edition of that lab does "
                       "not show its replies. To have it marked:\n    {command}",
                       PLACE(lab, lab->name), PLACE(command, command->str));
    }
    return true;
}

bool withhold_allows(const Source *transcript, GError **error) {
    g_autofree char *folder = g_path_get_dirname(transcript->name);
    return allows_in(".", transcript, error) &&
           (strcmp(folder, ".") == 0 || allows_in(folder, transcript, error));
}

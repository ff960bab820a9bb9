/* streamlab pack: the students' edition of a course. */
#include "workspace/pack.h"

#include "base/text.h"
#include "cli/cli.h"
#include "lab/catalog.h"

static char **lab_names, *out, *hints_text;
static gboolean with_solutions;

/* A name stands for a lab, or for all those in a folder. */
static bool add_folders(GStrvBuilder *folders, char **names, GError **error) {
    for (; names && *names; names++) {
        g_auto(GStrv) course = **names && !lab_is_at(*names) ? lab_list(*names) : NULL;
        if (course && *course) {
            g_strv_builder_addv(folders, (const char **)course);
            continue;
        }
        g_autofree char *folder = lab_find(*names, error);
        if (!folder) return false;
        g_strv_builder_add(folders, folder);
    }
    return true;
}

static Status pack(char **arguments, GError **error) {
    if (!lab_names || !out || !*out) {
        fail_with(error, STATUS_USAGE,
                  "Say which labs, and where to put them:\n"
                  "    streamlab pack --lab 13 my-labs/31-refunds --out course");
        return STATUS_USAGE;
    }
    uint64_t hints = 0;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (!cli_number("--hints", hints_text, 0, 100, &hints, error) ||
        !add_folders(builder, lab_names, error) || !add_folders(builder, arguments, error))
        return STATUS_USAGE;
    g_auto(GStrv) folders = g_strv_builder_end(builder);
    g_autoptr(GString) report = g_string_new(NULL);
    if (!pack_make(folders, out, (PackOptions){hints_text != NULL, (guint)hints, with_solutions},
                   report, error))
        return STATUS_USAGE;

    g_autoptr(GString) command = g_string_new("streamlab start my-work --course");
    text_append_argument(command, out);
    say_to(report,
           "\nGrade with your own copy of the labs. Hand out {folder}; each student then runs:\n\n"
           "    {command}\n",
           PLACE(folder, out), PLACE(command, command->str));
    g_autoptr(GString) safe = g_string_new(NULL);
    text_append_safe(safe, str_of_buffer(report));
    cli_print(safe);
    return STATUS_OK;
}

const Verb verb_pack = {
    .name = "pack",
    .arguments = "--lab LAB... --out DIR",
    .summary =
        SENTENCE("Make the students' edition of a course\n"
                 "It has no solutions, mistakes or hidden schedules, and shows no predict lab's "
                 "replies.\nThe built-in labs' solutions are public all the same."),
    .options =
        (const GOptionEntry[]){
            {"lab", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &lab_names,
             SENTENCE("A built-in lab, a lab's folder, or a folder of labs; more may follow"),
             "LAB"},
            {"out", 0, 0, G_OPTION_ARG_FILENAME, &out,
             SENTENCE("A new folder, for 'start --course'"), "DIR"},
            {"hints", 0, 0, G_OPTION_ARG_STRING, &hints_text,
             SENTENCE("How many hints each lab gives (all but its last)"), "N"},
            {"solutions", 0, 0, G_OPTION_ARG_NONE, &with_solutions,
             SENTENCE(
                 "Keep the solutions, for 'streamlab solution'; any student can then read them"),
             NULL},
            {0}},
    .most = -1,
    .run = pack,
};

/* streamlab view. This program links no graphics library, so it only starts the one beside it. */
#include "cli/view.h"

#include <errno.h>

#include "base/kit.h"
#include "base/os.h"

ViewOptions view_options;

#define TEXT(name) 0, 0, G_OPTION_ARG_FILENAME, &view_options.name
#define HIDDEN(type, name) 0, G_OPTION_FLAG_HIDDEN, type, &view_options.name, NULL, NULL

static const GOptionEntry options[] = {
    {"seed", TEXT(seed), SENTENCE("The seed (default: 1)"), "N"},
    {"replay", TEXT(replay), SENTENCE("Open the run that this token stands for"), "TOKEN"},
    {"step", TEXT(step),
     SENTENCE("Begin at this step; an export's default is the last, or the failure"), "N"},
    {"why", TEXT(why), SENTENCE("Begin with this entry's life open"), "[KEY:]ID"},
    {"export", TEXT(export),
     SENTENCE("Open no window: write the step, or as a GIF the run up to it"), "OUT.png|.svg|.gif"},
    {"size", TEXT(size),
     SENTENCE("The window's or the picture's, in pixels (a picture's default: 1280x800)"), "WxH"},
    {"zoom", TEXT(zoom), SENTENCE("From 50 to 160 (default: 100)"), "PERCENT"},
    {"theme", TEXT(theme), SENTENCE("The colours (default: light)"), "light|dark"},
    {"no-controls", 0, 0, G_OPTION_ARG_NONE, &view_options.no_controls,
     SENTENCE("Leave out the buttons, for a slide"), NULL},
    /* Taken so that any `run` command works as a `view` command. Every step is shown anyway. */
    {"trace", HIDDEN(G_OPTION_ARG_NONE, trace)},
    {"port", HIDDEN(G_OPTION_ARG_FILENAME, port)},
    {"clock", HIDDEN(G_OPTION_ARG_FILENAME, clock)},
    {0},
};

static Status start_viewer(char **arguments, GError **error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, kit_program("streamlab-view"));
    for (const GOptionEntry *option = options; option->long_name; option++)
        if (option->arg == G_OPTION_ARG_FILENAME && *(char **)option->arg_data)
            g_ptr_array_add(
                words, g_strdup_printf("--%s=%s", option->long_name, *(char **)option->arg_data));
    if (view_options.no_controls) g_ptr_array_add(words, g_strdup("--no-controls"));
    g_ptr_array_add(words, g_strdup("--"));
    for (; *arguments; arguments++) g_ptr_array_add(words, g_strdup(*arguments));
    g_ptr_array_add(words, NULL);

    os_become((char **)words->pdata);
    if (errno == ENOENT)
        fail_with(error, STATUS_USAGE,
                  "This streamlab was built without its viewer (HEADLESS=1). Build it again "
                  "without that, or use 'streamlab run ... --trace', which prints every step.");
    else
        fail_with(error, STATUS_BROKEN, "{program}: {cause}",
                  PLACE(program, (char *)words->pdata[0]), PLACE(cause, g_strerror(errno)));
    return status_of(*error);
}

const Verb verb_view = {
    .name = "view",
    .arguments = "[FILE | DEMO | LAB [FILE]]",
    .summary =
        SENTENCE("Step through a run in a window, back and forth, and fork it\n"
                 "DEMO is delivery, crash, xclaim, trim, scripts, failover, outbox, ordering,\n"
                 "backpressure or on-call.\n"
                 "With nothing to play, it is an empty sandbox. In the window, ? lists the keys."),
    .options = options,
    .most = 2,
    .run = start_viewer,
};

/* streamlab serve: the model behind a port, for redis-cli and client libraries. */
#include <stdio.h>

#include "base/os.h"
#include "cli/view.h"
#include "serve/listener.h"

static char *port_option, *clock_option;
static gboolean view_option;

_Static_assert(LISTENER_DEFAULT_PORT == 6379, "--help names the port");

static const GOptionEntry options[] = {
    {"port", 0, 0, G_OPTION_ARG_STRING, &port_option,
     SENTENCE("The port (default: 6379); 0 picks a free one"), "N"},
    {"clock", 0, 0, G_OPTION_ARG_STRING, &clock_option,
     SENTENCE("Follow the machine's clock (the default), or move only by SIM ADVANCE"),
     "real|manual"},
    {"view", 0, 0, G_OPTION_ARG_NONE, &view_option,
     SENTENCE("Show in a window what the clients do"), NULL},
    {0},
};

static gboolean quit(gpointer loop) {
    g_main_loop_quit(loop);
    return G_SOURCE_CONTINUE;
}

void serve_announce(const Listener *listener) {
    printf("Listening on " LISTENER_HOST ":%u\n", listener_port(listener));
    fflush(stdout);
}

static Status serve(char **arguments, GError **error) {
    uint64_t port = LISTENER_DEFAULT_PORT;
    if (!cli_number("--port", port_option, 0, UINT16_MAX, &port, error)) return STATUS_USAGE;
    bool real_clock = !clock_option || strcmp(clock_option, "real") == 0;
    if (!real_clock && strcmp(clock_option, "manual") != 0) {
        fail_with(error, STATUS_USAGE, "--clock takes real or manual, not '{clock}'.",
                  PLACE(clock, clock_option));
        return STATUS_USAGE;
    }

    if (view_option) {
        view_options.port = port_option ? port_option : G_STRINGIFY(LISTENER_DEFAULT_PORT);
        view_options.clock = clock_option;
        return verb_view.run(arguments, error);
    }

    g_autoptr(World) world = world_new(NULL, NULL);
    g_autoptr(Listener) listener = listener_new(world, (uint16_t)port, real_clock, error);
    if (!listener) return STATUS_USAGE;
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
    os_on_stop_request(quit, loop);

    serve_announce(listener);
    g_autofree char *connect =
        say("Connect with: redis-cli -p {port}", PLACE(port, listener_port(listener)));
    g_autofree char *how =
        real_clock
            ? say("The clock is real. Ctrl-C stops the server; nothing is kept.")
            : say("Time passes only by SIM ADVANCE. Ctrl-C stops the server; nothing is kept.");
    fprintf(stderr, "%s\n%s\n", connect, how);
    g_main_loop_run(loop);
    return STATUS_OK;
}

const Verb verb_serve = {
    .name = "serve",
    .arguments = "",
    .summary = SENTENCE("Answer redis-cli and client libraries on this machine"),
    .options = options,
    .run = serve,
};

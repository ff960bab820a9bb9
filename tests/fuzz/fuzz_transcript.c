/* Fuzzes the transcript reader and player, and through them the commands. Beyond not crashing, it
 * holds `run` to its promise: what it prints is a transcript that prints itself again. */
#include "transcript/transcript.h"

static void collect(void *printed, Str text) {
    g_string_append_len(printed, text.data, (gssize)text.length);
}

/* False if the text was refused. Steps are traced, as they are for a story or the viewer. */
static bool play(Str text, GString *printed) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = source_new("input.redis", text, &error);
    if (!source) return false;
    Trace *trace = trace_new(true, (Watcher){0});
    World *world = world_new(NULL, trace);
    int error_line;
    bool played = transcript_play(source, world, collect, printed, &error_line, &error);
    world_free(world);
    trace_free(trace);
    return played;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GString) first = g_string_new(NULL);
    g_autoptr(GString) second = g_string_new(NULL);
    if (!play((Str){(const char *)data, size}, first)) return 0;
    g_assert_true(play(str_of_buffer(first), second));
    g_assert_cmpstr(first->str, ==, second->str);
    return 0;
}

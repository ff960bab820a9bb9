/* GLib's table of interned strings leaks on purpose as it grows, which a fuzzer's many names would
 * have ASan report. This one takes its place in the harnesses. */
#include <glib.h>

const char *g_intern_string(const char *string) {
    static GStringChunk *strings;
    if (!strings) strings = g_string_chunk_new(4096);
    return string ? g_string_chunk_insert_const(strings, string) : NULL;
}

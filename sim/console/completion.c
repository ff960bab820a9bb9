#include "console/completion.h"

#include "console/help.h"

enum { MOST_CHOICES = 60 };

/* The longest start that all the choices share, in whole characters. */
static char *shared_start(char **choices) {
    size_t length = strlen(choices[0]);
    for (char **choice = choices; *choice; choice++)
        while (g_ascii_strncasecmp(*choice, choices[0], length) != 0) length--;
    while ((choices[0][length] & 0xc0) == 0x80) length--;
    return g_strndup(choices[0], length);
}

static void append_choices(GString *out, char **choices) {
    for (size_t i = 0; choices[i] && i <= MOST_CHOICES; i++)
        g_string_append_printf(out, "%s%s", i < MOST_CHOICES ? choices[i] : "...",
                               choices[i + 1] && i < MOST_CHOICES ? "  " : "\n");
}

Completion completion_find(const Session *session, Str typed, GString *out) {
    size_t start = typed.length;
    while (start > 0 && !strchr(" >", typed.data[start - 1])) start--;
    Str prefix = {typed.data + start, typed.length - start};
    g_auto(TranscriptReader) reader = transcript_reader((Str){typed.data, start});
    TranscriptLine line = {0};
    if (transcript_next(&reader, &line) && line.problem) return (Completion){0};

    g_auto(GStrv) choices =
        help_complete(line.words, line.word_count, prefix, str_of_buffer(session->transcript));
    g_autofree char *shared = choices[0] ? shared_start(choices) : NULL;
    if (shared && (!choices[1] || strlen(shared) > prefix.length))
        return (Completion){prefix.length, g_strconcat(shared, choices[1] ? "" : " ", NULL)};
    append_choices(out, choices);
    if (line.word_count) help_append_usage(out, line.words, line.word_count);
    return (Completion){0};
}

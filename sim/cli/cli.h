/* The verbs, and what they share. */
#pragma once

#include "base/status.h"
#include "base/str.h"

typedef struct {
    const char *name;
    const char *arguments;       /* for --help: "LAB [FILE]" */
    const char *summary;         /* a SENTENCE, as is the description of each option */
    const GOptionEntry *options; /* or NULL */
    int least, most;             /* how many arguments; -1 for any number */
    /* Returns the exit status. If it sets *error, that is printed and decides the status. */
    Status (*run)(char **arguments, GError **error);
} Verb;

/* Parses the options (argv[0] is skipped), answers --help, runs the verb and reports its error. */
int cli_run(const Verb *verb, int argc, char **argv);

/* Reports the error, if any, or else output that was lost. Returns the exit status. */
int cli_finish(Status status, const GError *error);

/* Prints the error on the standard error, as safe text. */
void cli_report(const GError *error);

/* cli_tell(stream, sentence, places...) writes the sentence as safe text, and ends the line. */
#define cli_tell(stream, ...) cli_tell_sentence(stream, SENTENCE_AND_PLACES(__VA_ARGS__))
void cli_tell_sentence(void *stream, const char *sentence, const Place *places);

/* The value of a numeric option, given as text. `value` is left alone when `text` is NULL. */
bool cli_number(const char *option, const char *text, uint64_t least, uint64_t most,
                uint64_t *value, GError **error);

/* Whether the standard output is a terminal and NO_COLOR is unset. */
bool cli_colour(void);

/* Appends the text in green or in red, if there is colour. */
void cli_append_mark(GString *out, bool good, const char *text);

/* Writes to the standard output, or to the FILE * that is `stream`. */
void cli_print(const GString *text);
void cli_write(void *stream, Str text);

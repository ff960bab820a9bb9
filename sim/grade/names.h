/* Reading names: what a platform calls a student's file, and what people call a lab. */
#pragma once

#include "report/gradebook.h"

/* False if `path` does not start as that platform's paths do. */
bool sender_parse(Sender *sender, Platform platform, const char *path);
/* Canvas hides the name and the id when grading is anonymous. */
bool sender_is_anonymous(const Sender *sender);

/* The words and numbers of `text`, without case, punctuation or leading zeros, each between blanks:
 * "Lab08_Delivery" gives " lab 8 delivery ". */
char *name_words(const char *text);
/* The same without the blanks. Canvas writes "Zhang, Wei" so: "zhangwei". */
char *name_letters(const char *text);
/* Whether each word of `words` is one of `among`. Both are as name_words gives them. */
bool name_words_among(const char *words, const char *among);

typedef enum {
    FIT_NONE,
    FIT_SHORT, /* by its number or its word: "13", "xclaim - Copy", "Lab 13 (final)" */
    FIT_WHOLE, /* "13-xclaim", "13_XCLAIM (2)", "alice_13-xclaim" */
} Fit;

/* How `text` names the lab. */
Fit name_fit(const char *text, const char *lab_name);

/* Whether `text` names the lab and says nothing else: "Lab 13", but not "Lab 13 Quiz". It may
 * repeat words of the lab's title. */
bool name_is_only_lab(const char *text, const char *lab_name, const char *title);

/* Without the "-1" or " (2)" that a second upload or download gets. The caller frees it. */
char *name_without_copy_number(const char *stem);

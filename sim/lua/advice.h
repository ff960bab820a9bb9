/* The usual mistakes of people who are new to Lua or to Redis, and what to tell them. A hint is
 * true or it is not given. advice_table.c lists the mistakes, and advice.c looks one up. */
#pragma once

#include "base/source.h"

/* An error of our own, raised with raise_with_advice, carries its advice with it. These stand for
 * causes that the table knows more about, so that nothing depends on the words of our messages. */
extern const char advice_undeclared[], advice_nil_word[], advice_false_word[], advice_rejected[];

typedef struct {
    const char *message;
    const char *advice; /* what it was raised with, or NULL */
    const Source *source;
    int line;
} Mishap;

/* A sentence, or NULL. */
const char *advice_for(Mishap mishap);

/* A row of the table. The patterns are regular expressions, and NULL matches anything. In the code
 * that they see, comments are gone, and so is the text of any string that is not one word. NAME is
 * the first name that the message has in quotes. */
typedef struct {
    const char *message; /* Lua's or Redis's, or one of the CAUSE_ words below */
    const char *line;    /* the code that the error is at */
    const char *advice;
    const char *earlier; /* the code up to the end of that line */
} Mistake;

/* In the code, this marks a long string that ends in the middle of an index. */
#define CUT_STRING "@cut"

#define CAUSE_UNDECLARED "@undeclared"
#define CAUSE_NIL_WORD "@nil"
#define CAUSE_FALSE_WORD "@false"
#define CAUSE_REJECTED "@rejected"

/* The first row that matches wins. The last has no advice. */
extern const Mistake advice_table[];

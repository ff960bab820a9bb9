/* What each key means. The help, the buttons' tips and the window all read this one table. */
#pragma once

#include "view/viewer.h"

typedef struct {
    const char *key; /* the character typed, or SDL's name for a key that types none */
    const char *cap; /* as it is written in the help; NULL leaves it out */
    Intent intent;
    const char *help; /* NULL shares the line above */
} Binding;

typedef struct {
    const char *title;
    const Binding *bindings; /* ends in one with no key */
} Chapter;

enum { KEYS_CHAPTERS = 3 };
extern const Chapter keys_chapters[KEYS_CHAPTERS];

/* NULL if the key means nothing. */
const Binding *keys_find(const char *key);

/* A key that types nothing, and text that was typed or pasted. The prompt has the first claim. */
void keys_press(Viewer *viewer, const char *key);
void keys_type(Viewer *viewer, const char *text);

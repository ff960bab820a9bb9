/* What each key means. The help, the buttons' tips and the window all read this one table. */
#pragma once

#include "view/control/viewer.h"

typedef struct {
    const char *key; /* the character typed, or SDL's name for a key that types none */
    const char *cap; /* as it is written in the help; NULL leaves it out */
    Intent intent;
    const char *help; /* NULL shares the line above */
} Binding;

typedef struct {
    const char *title;
    const Binding *bindings; /* ends in one with no key */
} BindingGroup;

enum { BINDING_GROUPS = 3 };
extern const BindingGroup binding_groups[BINDING_GROUPS];

/* NULL if the key means nothing. */
const Binding *binding_find(const char *key);

/* A key that types nothing, and text that was typed or pasted. The prompt has the first claim. */
void keyboard_press(Viewer *viewer, const char *key);
void keyboard_type(Viewer *viewer, const char *text);

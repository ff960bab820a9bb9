#include "view/control/keyboard.h"

#include "base/limits.h"

#define DO(name, number)                                                                           \
    { .kind = INTENT_##name, .amount = (number) }

static const Binding moving[] = {
    {"Left", "←", DO(STEP, -1), SENTENCE("Step back, step forward")},
    {"Right", "→", DO(STEP, 1), NULL},
    {"PageUp", NULL, DO(STEP, -1), NULL}, /* a presenter's clicker sends these two */
    {"PageDown", NULL, DO(STEP, 1), NULL},
    {"Up", "↑", DO(STEP, -10), SENTENCE("Ten steps back, ten forward")},
    {"Down", "↓", DO(STEP, 10), NULL},
    {"Home", "Home", DO(GO, 0), SENTENCE("To the start, to the end")},
    {"End", "End", DO(GO, INT64_MAX), NULL},
    {" ", "Space", DO(PLAY, 0), SENTENCE("Play or stop")},
    {",", ",", DO(SPEED, -1), SENTENCE("Slower, faster")},
    {".", ".", DO(SPEED, 1), NULL},
    {"n", "N", DO(NEXT_FAULT, 0), SENTENCE("To the next fault")},
    {"f", "F", DO(FAILURE, 0), SENTENCE("To the failed check or the error")},
    {0},
};

static const Binding looking[] = {
    {"[", "[", DO(NEXT_ENTRY, -1), SENTENCE("Inspect an entry: earlier, later")},
    {"]", "]", DO(NEXT_ENTRY, 1), NULL},
    {"k", "K", DO(NEXT_KEY, 0), SENTENCE("Keep the next key in view")},
    {"-", "-", DO(ZOOM, -1), SENTENCE("Zoom out, in, back")},
    {"+", "+", DO(ZOOM, 1), NULL},
    {"=", NULL, DO(ZOOM, 1), NULL},
    {"0", "0", DO(ZOOM, 0), NULL},
    {"t", "T", DO(THEME, 0), SENTENCE("Light or dark")},
    {"F11", "F11", DO(FULL_SCREEN, 0), SENTENCE("Full screen")},
    {"?", "?", DO(HELP, 0), SENTENCE("These keys")},
    {"Escape", "Esc", DO(CLOSE, 0), SENTENCE("Close, or select nothing")},
    {"q", "Q", DO(QUIT, 0), SENTENCE("Quit")},
    {0},
};

static const Binding forking[] = {
    {"Tab", "Tab", DO(ACTOR, 0), SENTENCE("Pick the next actor")},
    {"c", "C", DO(CRASH, -1), SENTENCE("Crash it for good")},
    {"r", "R", DO(CRASH, 1000), SENTENCE("Crash it; restart after 1 s")},
    {"p", "P", DO(PAUSE, 10000), SENTENCE("Pause it for 10 s")},
    {"a", "A", DO(ADVANCE, 1000), SENTENCE("Advance the clock: 1 s, 1 min")},
    {"m", "M", DO(ADVANCE, 60000), NULL},
    {"Return", "Enter", DO(PROMPT, 0), SENTENCE("Type a command")},
    {":", NULL, DO(PROMPT, 0), NULL},
    {"u", "U", DO(UNDO, 0), SENTENCE("Take the last fork back")},
    {"y", "Y", DO(COPY, 0), SENTENCE("Copy the replay command")},
    {"s", "S", DO(SAVE, 0), SENTENCE("Save it as a script")},
    {0},
};

const BindingGroup binding_groups[BINDING_GROUPS] = {{SENTENCE("Move in time"), moving},
                                                     {SENTENCE("Look"), looking},
                                                     {SENTENCE("Fork the run here"), forking}};

const Binding *binding_find(const char *key) {
    for (int i = 0; i < BINDING_GROUPS; i++)
        for (const Binding *binding = binding_groups[i].bindings; binding->key; binding++)
            if (!g_ascii_strcasecmp(binding->key, key)) return binding;
    return NULL;
}

static void obey(Viewer *viewer, const char *key) {
    const Binding *binding = binding_find(key);
    if (binding) viewer_do(viewer, binding->intent);
}

void keyboard_press(Viewer *viewer, const char *key) {
    GString *prompt = viewer->prompt;
    if (prompt && !strcmp(key, "Return")) {
        viewer_submit(viewer);
    } else if (prompt && !strcmp(key, "Backspace")) {
        const char *last = g_utf8_find_prev_char(prompt->str, prompt->str + prompt->len);
        if (last) g_string_truncate(prompt, (size_t)(last - prompt->str));
    } else if (prompt && !strcmp(key, "Up")) {
        if (viewer->last_typed) g_string_assign(prompt, viewer->last_typed);
    } else {
        obey(viewer, key);
    }
}

void keyboard_type(Viewer *viewer, const char *text) {
    if (!viewer->prompt) {
        obey(viewer, text);
        return;
    }
    g_autofree char *line = g_utf8_make_valid(text, (gssize)strcspn(text, "\r\n"));
    if (viewer->prompt->len + strlen(line) <= LIMIT_TYPED_BYTES)
        g_string_append(viewer->prompt, line);
}

/* What the page can ask. A request is a JSON object whose "kind" names one of these functions, and
 * worker/protocol.ts has the fields of each. One that fails returns NULL and sets the error. */
#pragma once

#include <jansson.h>

#include "base/status.h"

typedef json_t *Answer(const json_t *request, GError **error);

Answer answer_catalog, answer_lab_files, answer_starter, answer_decode; /* course.c */
Answer answer_check, answer_verb;                                       /* check.c */
Answer answer_console_open, answer_console_type, answer_complete;       /* console.c */
Answer answer_view_open, answer_view_frame, answer_view_replay;         /* view.c */

/* A field: NULL, 0 or false if it is not there. */
const char *request_text(const json_t *request, const char *name);
double request_number(const json_t *request, const char *name);
bool request_flag(const json_t *request, const char *name);

/* Safe text as a JSON string, and a list of them. NULL gives NULL. */
json_t *json_safe(const char *text);
json_t *json_safe_list(char **texts);

/* pulse.c: there is no timer, so the clock is read as work is counted. */
void pulse_set_tick(void (*tick)(void));
void pulse_begin_request(void);

/* canvas.c: the fonts, inks and icons that a scene names by number. */
json_t *canvas_describe(void);

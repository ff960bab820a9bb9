/* Writing HTML and XML in which users' text stays text. */
#pragma once

#include "base/status.h"

/* As printf, but every argument is escaped. */
void markup_add(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* assets/report.html with its stylesheet inside, so that a page needs no other file. */
char *markup_load_template(GError **error);

/* The template around a title, which is text, and a body, which is HTML. */
void markup_add_page(GString *out, const char *template, const char *title, const char *body);

/* Writing HTML and XML in which users' text stays text. */
#pragma once

#include "base/status.h"

/* As printf, but every argument is escaped. */
void markup_add(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* markup_say(out, element, sentence, places...) puts the sentence in an element, which is given as
 * its opening tag without the brackets: "p class=\"quiet\"". */
#define markup_say(out, element, ...) markup_add_element(out, element, say(__VA_ARGS__))
void markup_add_element(GString *out, const char *element, char *taken);

/* assets/report.html with its stylesheet inside, so that a page needs no other file. */
char *markup_load_template(GError **error);

/* The template around a title, which is text, and a body, which is HTML. */
void markup_add_page(GString *out, const char *template, const char *title, const char *body);

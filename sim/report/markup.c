/* Escaping, and the template that the report's pages share. */
#include "report/markup.h"

#include "base/kit.h"
#include "base/limits.h"
#include "base/source.h"
#include "base/translation.h"

void markup_add(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    /* U+FFFE and U+FFFF are well-formed UTF-8, but XML forbids them: they become U+FFFD. */
    for (char *at = text; (at = strstr(at, "\xef\xbf")); at += 2)
        if (at[2] == '\xbe' || at[2] == '\xbf') at[2] = '\xbd';
    g_string_append(out, text);
}

void markup_add_element(GString *out, const char *element, char *taken) {
    g_string_append_printf(out, "<%s>", element);
    markup_add(out, "%s", taken);
    g_string_append_printf(out, "</%.*s>", (int)strcspn(element, " "), element);
    g_free(taken);
}

static Source *read_asset(const char *relative, GError **error) {
    g_autofree char *path = kit_path(relative);
    g_autoptr(GError) cause = NULL;
    Source *source = source_read(path, LIMIT_SCRIPT_BYTES, &cause);
    if (!source)
        fail_with(error, STATUS_BROKEN, "{cause}. Install streamlab again.",
                  PLACE(cause, cause->message));
    return source;
}

char *markup_load_template(GError **error) {
    g_autoptr(Source) page = read_asset("assets/report.html", error);
    g_autoptr(Source) style = page ? read_asset("assets/report.css", error) : NULL;
    if (!style) return NULL;
    GString *template = g_string_new(page->text);
    g_string_replace(template, "{{style}}", style->text, 1);
    return g_string_free(template, FALSE);
}

void markup_add_page(GString *out, const char *template, const char *title, const char *body) {
    /* One pass over the template, so that a "{{body}}" in someone's name is never expanded. */
    for (const char *at = template; *at;) {
        if (g_str_has_prefix(at, "{{language}}")) {
            g_autofree char *tag = g_strdup(translation_language() ? translation_language() : "en");
            markup_add(out, "%s", g_strdelimit(tag, "_", '-'));
            at += strlen("{{language}}");
        }
        bool is_title = g_str_has_prefix(at, "{{title}}"),
             is_body = g_str_has_prefix(at, "{{body}}");
        if (is_title) markup_add(out, "%s", title);
        if (is_body) g_string_append(out, body);
        const char *next = is_title || is_body ? strstr(at, "}}") + 2 : strchrnul(at + 1, '{');
        if (!is_title && !is_body) g_string_append_len(out, at, next - at);
        at = next;
    }
}

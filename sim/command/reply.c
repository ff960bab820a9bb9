#include "command/reply.h"

#include "base/text.h"

void reply_retext(GString *out, size_t at, Str text) {
    Str rest = {out->str + at, out->len - at};
    size_t old_length = reply_next(&rest).text.length;
    g_string_erase(out, (gssize)(at + REPLY_HEAD), (gssize)old_length);
    g_string_insert_len(out, (gssize)(at + REPLY_HEAD), text.data, (gssize)text.length);
    reply_recount(out, at, text.length);
}

void reply_ok(GString *out) {
    reply_text(out, REPLY_STATUS, STR("OK"));
}

void reply_id(GString *out, StreamId id) {
    size_t start = out->len;
    size_t length = id_to_text(id, reply_put(out, REPLY_BULK, 0, ID_TEXT_MAX));
    reply_recount(out, start, length);
    out->len = start + REPLY_HEAD + length;
}

void reply_error(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    reply_text(out, REPLY_ERROR, str_of(g_strdelimit(message, "\r\n", ' ')));
}

Str reply_take(Str *rest) {
    const char *start = rest->data;
    for (size_t owed = 1; owed > 0; owed--) owed += reply_next(rest).count;
    return (Str){start, (size_t)(rest->data - start)};
}

static void show_item(GString *out, Str *rest, size_t indent);

static void pad(GString *out, size_t spaces) {
    memset(buffer_extend(out, spaces), ' ', spaces);
}

static void show_items(GString *out, Str *rest, size_t count, size_t indent) {
    char number[INT_TEXT_MAX];
    size_t width = uint_to_text(count, number);
    for (size_t i = 1; i <= count; i++) {
        size_t digits = uint_to_text(i, number);
        pad(out, (i > 1 ? indent : 0) + width - digits);
        buffer_add(out, number, digits);
        buffer_add(out, ") ", 2);
        show_item(out, rest, indent + width + 2);
    }
}

static void show_item(GString *out, Str *rest, size_t indent) {
    ReplyItem item = reply_next(rest);
    char number[INT_TEXT_MAX];
    if (item.count) {
        show_items(out, rest, item.count, indent);
        return;
    }
    switch (item.type) {
    case REPLY_NIL:
    case REPLY_NIL_ARRAY: g_string_append(out, "(nil)"); break;
    case REPLY_INT:
        g_string_append(out, "(integer) ");
        buffer_add(out, number, int_to_text(item.integer, number));
        break;
    case REPLY_ERROR:
        text_append_safe(g_string_append(out, "(error) "), text_trim(item.text));
        break;
    case REPLY_STATUS: text_append_safe(out, item.text); break;
    case REPLY_BULK:
    case REPLY_DOUBLE:
    case REPLY_VERBATIM: text_append_quoted(out, item.text); break;
    default: g_string_append(out, "(empty array)");
    }
    g_string_append_c(out, '\n');
}

void reply_show(GString *out, Str reply) {
    show_item(out, &reply, 0);
}

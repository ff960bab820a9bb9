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

void reply_pin(GString *out, size_t at, size_t end, bool resp3) {
    for (Str rest = {out->str + at, end - at}; rest.length; reply_next(&rest))
        out->str[rest.data - out->str] |= resp3 ? REPLY_PINNED_TO_RESP3 : REPLY_PINNED_TO_RESP2;
}

static void show_item(GString *out, Str *rest, size_t indent, bool resp3);

static void pad(GString *out, size_t spaces) {
    memset(buffer_extend(out, spaces), ' ', spaces);
}

static bool takes_several_lines(Str rest) {
    ReplyItem item = reply_next(&rest);
    if (item.type == REPLY_MAP && item.count == 2) {
        reply_take(&rest);
        return takes_several_lines(rest);
    }
    return item.count > 1 || (item.count == 1 && takes_several_lines(rest));
}

/* A name and its value: "a" => "b". */
static void show_pair(GString *out, Str *rest, size_t indent) {
    show_item(out, rest, indent, true);
    g_string_append(g_string_truncate(out, out->len - 1), " =>");
    bool is_below = takes_several_lines(*rest);
    g_string_append_c(out, is_below ? '\n' : ' ');
    if (is_below) pad(out, indent);
    show_item(out, rest, indent, true);
}

static void show_items(GString *out, Str *rest, const ReplyItem *list, size_t indent, bool resp3) {
    bool is_map = resp3 && list->type == REPLY_MAP;
    const char *mark = is_map ? "# " : resp3 && list->type == REPLY_SET ? "~ " : ") ";
    char number[INT_TEXT_MAX];
    size_t count = is_map ? list->count / 2 : list->count, width = uint_to_text(count, number);
    for (size_t i = 1; i <= count; i++) {
        size_t digits = uint_to_text(i, number);
        pad(out, (i > 1 ? indent : 0) + width - digits);
        buffer_add(out, number, digits);
        buffer_add(out, mark, 2);
        if (is_map)
            show_pair(out, rest, indent + width + 2);
        else
            show_item(out, rest, indent + width + 2, resp3);
    }
}

static void show_item(GString *out, Str *rest, size_t indent, bool resp3) {
    ReplyItem item = reply_next(rest);
    resp3 = reply_is_in_resp3(&item, resp3);
    char number[INT_TEXT_MAX];
    if (item.count) {
        show_items(out, rest, &item, indent, resp3);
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
    case REPLY_DOUBLE:
        if (resp3)
            text_append_safe(g_string_append(out, "(double) "), item.text);
        else
            text_append_quoted(out, item.text);
        break;
    case REPLY_BULK:
    case REPLY_VERBATIM: text_append_quoted(out, item.text); break;
    case REPLY_MAP: g_string_append(out, resp3 ? "(empty hash)" : "(empty array)"); break;
    case REPLY_SET: g_string_append(out, resp3 ? "(empty set)" : "(empty array)"); break;
    default: g_string_append(out, "(empty array)");
    }
    g_string_append_c(out, '\n');
}

void reply_show(GString *out, Str reply) {
    show_item(out, &reply, 0, false);
}

void reply_show_resp3(GString *out, Str reply) {
    show_item(out, &reply, 0, true);
}

#include "lab/token.h"

#include "base/draw.h"
#include "base/limits.h"
#include "base/varint.h"
#include "lab/catalog.h"
#include "lab/code.h"

/* Format 2 is written only for a schedule that format 1 cannot hold. docs/faults.md has both. */
enum { FORMAT_PLAIN = 1, FORMAT_WITH_VALUES, PREFIX_BYTES = 2, CHECKSUM_BYTES = 3 };

/* Never 0, which stands for no lab. */
static uint64_t mark_of(const char *lab_name) {
    return 1 + draw_mix(str_hash(str_of(lab_name))) % 0x1fffff;
}

static void put_number(GString *bytes, uint64_t number) {
    uint8_t room[VARINT_MAX_BYTES];
    g_string_append_len(bytes, (char *)room, varint_put(room, number) - room);
}

static void put_text(GString *bytes, const char *text) {
    g_string_append_len(bytes, text, (gssize)strlen(text) + 1);
}

char *token_seal(int format, Str content) {
    g_autoptr(GString) bytes = g_string_new_len(content.data, (gssize)content.length);
    uint64_t checksum = draw_mix(str_hash(content) + (uint64_t)(format - FORMAT_PLAIN));
    for (int i = 0; i < CHECKSUM_BYTES; i++) g_string_append_c(bytes, (char)(checksum >> 8 * i));
    g_autofree char *text = g_base64_encode((const guchar *)bytes->str, bytes->len);
    text[strcspn(text, "=")] = '\0';
    return g_strdup_printf("r%d%s", format, g_strdelimit(g_strdelimit(text, "+", '-'), "/", '_'));
}

/* Tokens store a kind's number, and the plain format knows only those up to this one. */
enum { LAST_PLAIN_FAULT = FAULT_POISON };

static int format_for(const Schedule *schedule) {
    for (guint i = 0; i < schedule->faults->len; i++) {
        const Fault *fault = &g_array_index(schedule->faults, Fault, i);
        if (fault->repeats || (int)fault->kind > LAST_PLAIN_FAULT) return FORMAT_WITH_VALUES;
    }
    return json_object_size(schedule->values) ? FORMAT_WITH_VALUES : FORMAT_PLAIN;
}

static void put_values(GString *bytes, const json_t *values) {
    char *text =
        json_object_size(values) ? json_dumps(values, JSON_COMPACT | JSON_SORT_KEYS) : NULL;
    put_text(bytes, text ? text : "");
    free(text);
}

char *token_write(const Schedule *schedule, const Lab *lab) {
    g_autoptr(GString) bytes = g_string_new(NULL);
    const uint64_t head[] = {lab ? mark_of(lab->name) : 0, lab ? lab->version : 0, schedule->seed,
                             schedule->setting, schedule->jobs};
    for (size_t i = 0; i < G_N_ELEMENTS(head); i++) put_number(bytes, head[i]);
    int format = format_for(schedule);
    if (format == FORMAT_WITH_VALUES) put_values(bytes, schedule->values);
    for (guint i = 0; i < schedule->faults->len; i++) {
        const Fault *fault = &g_array_index(schedule->faults, Fault, i);
        G_STATIC_ASSERT(ANCHOR_KINDS <= 1 << 3);
        g_assert(fault->kind < FAULT_KINDS && fault->anchor < ANCHOR_KINDS);
        put_number(bytes, (uint64_t)fault->kind << 3 | fault->anchor);
        put_number(bytes, (uint64_t)fault->nth);
        put_number(bytes, (uint64_t)ABS(fault->ms) << 1 | (fault->ms < 0));
        put_text(bytes, fault->actor ? fault->actor : "");
        put_text(bytes, fault->action ? fault->action : "");
        if (fault_has_command(fault->kind)) put_text(bytes, fault->command);
        if (format == FORMAT_WITH_VALUES) put_number(bytes, (uint64_t)fault->repeats);
    }
    return token_seal(format, str_of_buffer(bytes));
}

typedef struct {
    int format;
    const uint8_t *at, *end;
    bool is_damaged;
} TokenReader;

static uint64_t take_number(TokenReader *reader) {
    reader->is_damaged =
        reader->is_damaged || !varint_is_whole(reader->at, (size_t)(reader->end - reader->at));
    return reader->is_damaged ? 0 : varint_take(&reader->at);
}

static const char *take_text(TokenReader *reader) {
    const char *text = (const char *)reader->at;
    const uint8_t *end =
        reader->is_damaged ? NULL : memchr(text, '\0', (size_t)(reader->end - reader->at));
    reader->is_damaged = !end || !g_utf8_validate(text, -1, NULL);
    if (reader->is_damaged) return "";
    reader->at = end + 1;
    return g_intern_string(text);
}

static json_t *take_values(TokenReader *reader) {
    const char *text = reader->format == FORMAT_WITH_VALUES ? take_text(reader) : "";
    json_t *values = *text ? json_loads(text, 0, NULL) : NULL;
    reader->is_damaged |= *text && !json_is_object(values);
    return values;
}

static bool take_faults(TokenReader *reader, GArray *faults) {
    while (reader->at < reader->end && !reader->is_damaged && faults->len < LIMIT_FAULTS) {
        uint64_t kind = take_number(reader), nth = take_number(reader), ms = take_number(reader);
        Fault fault = {.kind = (FaultKind)MIN(kind >> 3, FAULT_KINDS),
                       .anchor = (Anchor)(kind & 7),
                       .nth = (int64_t)nth,
                       .ms = (int64_t)(ms >> 1) * (ms & 1 ? -1 : 1)};
        fault.actor = take_text(reader);
        fault.action = take_text(reader);
        fault.command =
            fault.kind < FAULT_KINDS && fault_has_command(fault.kind) ? take_text(reader) : "";
        if (reader->format == FORMAT_WITH_VALUES) fault.repeats = (int64_t)take_number(reader);
        if (fault_problem(&fault)) return false;
        g_array_append_val(faults, fault);
    }
    return reader->at == reader->end && !reader->is_damaged;
}

/* The content, if sealing it again gives the very same token. */
static GString *unseal(const char *token, int *format) {
    *format = token[0] == 'r' ? g_ascii_digit_value(token[1]) : 0;
    if (*format != FORMAT_PLAIN && *format != FORMAT_WITH_VALUES) return NULL;
    g_autofree char *text = g_strconcat(token + PREFIX_BYTES, "==", NULL);
    gsize length = 0;
    g_autofree guchar *bytes =
        g_base64_decode(g_strdelimit(g_strdelimit(text, "-", '+'), "_", '/'), &length);
    if (length <= CHECKSUM_BYTES) return NULL;
    Str content = {(const char *)bytes, length - CHECKSUM_BYTES};
    g_autofree char *again = token_seal(*format, content);
    return strcmp(again, token) == 0 ? g_string_new_len(content.data, (gssize)content.length)
                                     : NULL;
}

static bool refuse_as_foreign(uint64_t mark, const Lab *lab, GError **error) {
    if (mark == 0)
        return fail_with(error, STATUS_USAGE,
                         "This replay token is not for a lab but for a script or a transcript.");
    g_auto(GStrv) folders = lab_list(NULL);
    g_autofree char *owner = NULL;
    for (char **folder = folders; *folder && !owner; folder++) {
        owner = g_path_get_basename(*folder);
        if (mark_of(owner) != mark) g_clear_pointer(&owner, g_free);
    }
    static const char *const sentences[2][2] = {
        {SENTENCE("This replay token is from another lab, not from this file."),
         SENTENCE("This replay token is from another lab, not from {lab}.")},
        {SENTENCE("This replay token is from another lab ({owner}), not from this file."),
         SENTENCE("This replay token is from another lab ({owner}), not from {lab}.")},
    };
    return fail_with(error, STATUS_USAGE, sentences[owner != NULL][lab != NULL],
                     PLACE(owner, owner ? owner : ""), PLACE(lab, lab ? lab->name : ""));
}

Schedule *token_read(const char *token, const Lab *lab, GError **error) {
    TokenReader reader = {0};
    g_autoptr(GString) content = unseal(token, &reader.format);
    reader.is_damaged = !content;
    if (content) {
        reader.at = (const uint8_t *)content->str;
        reader.end = reader.at + content->len;
    }
    uint64_t mark = take_number(&reader), version = take_number(&reader);
    g_autoptr(Schedule) schedule = schedule_new(take_number(&reader));
    uint64_t setting = take_number(&reader), jobs = take_number(&reader);
    schedule->setting = (uint32_t)setting;
    schedule->jobs = (uint32_t)jobs;
    schedule->values = take_values(&reader);

    if (!take_faults(&reader, schedule->faults) || jobs > LIMIT_LAB_JOBS)
        fail_with(error, STATUS_USAGE,
                  "This replay token is damaged: a character is wrong or missing. Copy it "
                  "again, whole, or run 'streamlab check' for a new one.");
    else if (mark != (lab ? mark_of(lab->name) : 0))
        refuse_as_foreign(mark, lab, error);
    else if (lab && (version != lab->version || setting >= lab->code->settings->len ||
                     bounds_exceeded(&lab->code->bounds, schedule->values)))
        fail_with(error, STATUS_USAGE,
                  "This replay token is from another version of {lab}, whose schedules were "
                  "different. Run 'streamlab check' for a new one.",
                  PLACE(lab, lab->name));
    else
        return g_steal_pointer(&schedule);
    return NULL;
}

#include "lab/token.h"

#include "base/draw.h"
#include "base/limits.h"
#include "base/varint.h"
#include "lab/code.h"

#define PREFIX "r1"
enum { CHECKSUM_BYTES = 3 };

/* Never 0, which stands for no lab. */
static uint64_t mark_of(const char *lab_name) {
    return 1 + draw_mix(str_hash(str_of(lab_name))) % 0x1fffff;
}

static void put_number(GString *bytes, uint64_t number) {
    uint8_t varint[VARINT_MAX_BYTES];
    buffer_add(bytes, varint, (size_t)(varint_put(varint, number) - varint));
}

static void put_text(GString *bytes, const char *text) {
    g_string_append_len(bytes, text, (gssize)strlen(text) + 1);
}

static char *seal(Str content) {
    g_autoptr(GString) bytes = g_string_new_len(content.data, (gssize)content.length);
    uint64_t checksum = draw_mix(str_hash(content));
    for (int i = 0; i < CHECKSUM_BYTES; i++) g_string_append_c(bytes, (char)(checksum >> 8 * i));
    g_autofree char *text = g_base64_encode((const guchar *)bytes->str, bytes->len);
    text[strcspn(text, "=")] = '\0';
    return g_strconcat(PREFIX, g_strdelimit(g_strdelimit(text, "+", '-'), "/", '_'), NULL);
}

char *token_write(const Schedule *schedule, const Lab *lab) {
    g_autoptr(GString) bytes = g_string_new(NULL);
    const uint64_t head[] = {lab ? mark_of(lab->name) : 0, lab ? lab->version : 0, schedule->seed,
                             schedule->setting, schedule->jobs};
    for (size_t i = 0; i < G_N_ELEMENTS(head); i++) put_number(bytes, head[i]);
    for (guint i = 0; i < schedule->faults->len; i++) {
        const Fault *fault = &g_array_index(schedule->faults, Fault, i);
        put_number(bytes, (uint64_t)fault->kind << 3 | fault->anchor);
        put_number(bytes, (uint64_t)fault->nth);
        put_number(bytes, (uint64_t)ABS(fault->ms) << 1 | (fault->ms < 0));
        put_text(bytes, fault->actor ? fault->actor : "");
        put_text(bytes, fault->action ? fault->action : "");
        if (fault->kind == FAULT_DO) put_text(bytes, fault->command);
    }
    return seal(str_of_buffer(bytes));
}

typedef struct {
    const char *at, *end;
    bool is_short;
} Reader;

static uint64_t take_number(Reader *reader) {
    const uint8_t *at = (const uint8_t *)reader->at;
    reader->is_short |= !varint_is_whole(at, (size_t)(reader->end - reader->at));
    if (reader->is_short) return 0;
    uint64_t number = varint_take(&at);
    reader->at = (const char *)at;
    return number;
}

static const char *take_text(Reader *reader) {
    const char *text = reader->at, *end = memchr(text, '\0', (size_t)(reader->end - text));
    reader->is_short |= !end || !g_utf8_validate(text, -1, NULL);
    if (reader->is_short) return "";
    reader->at = end + 1;
    return g_intern_string(text);
}

static bool take_faults(Reader *reader, GArray *faults) {
    while (reader->at < reader->end && !reader->is_short && faults->len < LIMIT_FAULTS) {
        uint64_t kind = take_number(reader), nth = take_number(reader), ms = take_number(reader);
        Fault fault = {.kind = (FaultKind)MIN(kind >> 3, FAULT_KINDS),
                       .anchor = (Anchor)(kind & 7),
                       .nth = (int64_t)nth,
                       .ms = (int64_t)(ms >> 1) * (ms & 1 ? -1 : 1)};
        fault.actor = take_text(reader);
        fault.action = take_text(reader);
        fault.command = fault.kind == FAULT_DO ? take_text(reader) : "";
        if (fault_problem(&fault)) return false;
        g_array_append_val(faults, fault);
    }
    return reader->at == reader->end && !reader->is_short;
}

/* The content, if sealing it again gives the very same token. */
static GString *unseal(const char *token) {
    if (!g_str_has_prefix(token, PREFIX)) return NULL;
    g_autofree char *text = g_strconcat(token + strlen(PREFIX), "==", NULL);
    gsize length = 0;
    g_autofree guchar *bytes =
        g_base64_decode(g_strdelimit(g_strdelimit(text, "-", '+'), "_", '/'), &length);
    if (length <= CHECKSUM_BYTES) return NULL;
    Str content = {(const char *)bytes, length - CHECKSUM_BYTES};
    g_autofree char *again = seal(content);
    return strcmp(again, token) == 0 ? g_string_new_len(content.data, (gssize)content.length)
                                     : NULL;
}

static bool refuse_stranger(uint64_t mark, const Lab *lab, GError **error) {
    if (mark == 0)
        return status_fail(error, STATUS_USAGE,
                           "This replay token is not for a lab but for a script or a transcript.");
    g_auto(GStrv) folders = lab_list(NULL);
    g_autofree char *owner = NULL;
    for (char **folder = folders; *folder && !owner; folder++) {
        const char *name = strrchr(*folder, '/') + 1;
        if (mark_of(name) == mark) owner = g_strdup_printf(" (%s)", name);
    }
    return status_fail(error, STATUS_USAGE, "This replay token is from another lab%s, not from %s.",
                       owner ? owner : "", lab ? lab->name : "this file");
}

Schedule *token_read(const char *token, const Lab *lab, GError **error) {
    g_autoptr(GString) content = unseal(token);
    Reader reader = {.is_short = !content};
    if (content) reader = (Reader){content->str, content->str + content->len, false};
    uint64_t mark = take_number(&reader), version = take_number(&reader);
    g_autoptr(Schedule) schedule = schedule_new(take_number(&reader));
    uint64_t setting = take_number(&reader), jobs = take_number(&reader);
    schedule->setting = (uint32_t)setting;
    schedule->jobs = (uint32_t)jobs;

    if (!take_faults(&reader, schedule->faults) || jobs > LIMIT_LAB_JOBS)
        status_fail(error, STATUS_USAGE,
                    "This replay token is damaged: a character is wrong or missing. Copy it "
                    "again, whole, or run 'streamlab check' for a new one.");
    else if (mark != (lab ? mark_of(lab->name) : 0))
        refuse_stranger(mark, lab, error);
    else if (lab && (version != lab->version || setting >= lab->code->settings->len))
        status_fail(error, STATUS_USAGE,
                    "This replay token is from another version of %s, whose schedules were "
                    "different. Run 'streamlab check' for a new one.",
                    lab->name);
    else
        return g_steal_pointer(&schedule);
    return NULL;
}

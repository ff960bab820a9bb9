/* COMMAND: the table of commands as clients read it. redis-cli builds its help, its completion and
 * the grey hints at its prompt from COMMAND DOCS. */
#include "command/call.h"

static size_t count_rows(const Command *rows) {
    size_t count = 0;
    while (rows && rows[count].name) count++;
    return count;
}

static size_t count_commands(void) {
    return g_strv_length((char **)command_list());
}

static void reply_name(GString *out, const Command *command) {
    g_autofree char *name = command_redis_name(command);
    reply_bulk(out, str_of(name));
}

/* As COMMAND spells it: "xadd" or "xgroup|create". */
static const Command *find_spelled(Str name) {
    const char *bar = name.length ? memchr(name.data, '|', name.length) : NULL;
    if (!bar) return command_find(name);
    size_t length = (size_t)(bar - name.data);
    const Command *command = command_find((Str){name.data, length});
    if (!command || !command->subcommands) return NULL;
    return command_find_sub(command, (Str){bar + 1, name.length - length - 1});
}

/* The first and last place of a key, and the step between keys, as the syntax shows them. They are
 * all 0 if there is no key or, as in XREAD, its place depends on the options. */
static void reply_key_places(GString *out, const Command *command) {
    const char *syntax = command->syntax;
    bool two = g_str_has_prefix(syntax, "source destination") || strcmp(syntax, "key new-key") == 0;
    bool keyed = two || g_str_has_prefix(syntax, "key ") || strcmp(syntax, "key") == 0;
    int first = !keyed ? 0 : strchr(command->name, ' ') ? 2 : 1, last = first + two;
    if (g_str_has_prefix(syntax, "key [key ...]")) last = g_str_has_suffix(syntax, "]") ? -1 : -2;
    reply_int(out, first);
    reply_int(out, last);
    reply_int(out, keyed);
}

static void reply_info(GString *out, const Command *command) {
    static const struct {
        unsigned flag;
        const char *name;
    } flags[] = {{COMMAND_WRITE, "write"},
                 {COMMAND_GROWS, "denyoom"},
                 {COMMAND_ADMIN, "admin"},
                 {COMMAND_NO_SCRIPT, "noscript"},
                 {COMMAND_BLOCKING, "blocking"}};

    reply_array(out, 10);
    reply_name(out, command);
    reply_int(out, command->arity);
    size_t opened = reply_open(out, REPLY_SET, 0), count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        if (!(command->flags & flags[i].flag)) continue;
        reply_text(out, REPLY_STATUS, str_of(flags[i].name));
        reply_recount(out, opened, ++count);
    }
    reply_key_places(out, command);
    /* No access categories, cluster tips or key specifications. */
    for (int i = 0; i < 3; i++) reply_open(out, REPLY_SET, 0);
    size_t subcommands = count_rows(command->subcommands);
    reply_open(out, subcommands ? REPLY_ARRAY : REPLY_SET, subcommands);
    for (size_t i = 0; i < subcommands; i++) reply_info(out, &command->subcommands[i]);
}

static void reply_pair(GString *out, const char *name, Str value) {
    reply_bulk(out, str_of(name));
    reply_bulk(out, value);
}

/* A syntax line is a sequence of KEYWORDS, placeholders and [optional parts], and such a part may
 * have alternatives, divided by |. The next two functions turn a piece of one into Redis's tree of
 * arguments, and move *at past it. */
static void reply_optional(GString *out, const char **at);

/* `ends` is what ends a word. Outside brackets a choice such as LEFT|RIGHT counts as one. */
static void reply_sequence(GString *out, const char **at, const char *ends) {
    size_t opened = reply_array(out, 0), count = 0;
    for (*at += strspn(*at, " "); !strchr(ends, **at); *at += strspn(*at, " ")) {
        reply_recount(out, opened, ++count);
        if (**at == '[') {
            reply_optional(out, at);
            continue;
        }
        Str word = {*at, strcspn(*at, ends)};
        bool keyword = strspn(*at, G_CSET_A_2_Z "-=~") == word.length;
        reply_open(out, REPLY_MAP, keyword ? 6 : 4);
        reply_pair(out, "name", word);
        reply_pair(out, "type", keyword ? STR("pure-token") : STR("string"));
        if (keyword) reply_pair(out, "token", word);
        *at += word.length;
    }
}

static void reply_optional(GString *out, const char **at) {
    reply_open(out, REPLY_MAP, 8);
    reply_pair(out, "name", STR("option"));
    reply_pair(out, "type", STR("oneof"));
    reply_bulk(out, STR("flags"));
    reply_open(out, REPLY_SET, 1);
    reply_text(out, REPLY_STATUS, STR("optional"));
    reply_bulk(out, STR("arguments"));
    size_t opened = reply_array(out, 0), count = 0;
    do {
        ++*at;
        reply_recount(out, opened, ++count);
        reply_open(out, REPLY_MAP, 6);
        reply_pair(out, "name", STR("alternative"));
        reply_pair(out, "type", STR("block"));
        reply_bulk(out, STR("arguments"));
        reply_sequence(out, at, " |]");
    } while (**at == '|');
    g_assert(**at == ']');
    ++*at;
}

static void reply_docs(GString *out, const Command *command) {
    reply_name(out, command);
    reply_open(out, REPLY_MAP, 6);
    reply_pair(out, "summary", str_of(command->summary));
    reply_pair(out, "group", command->name[0] == 'X' ? STR("stream") : STR("generic"));
    size_t subcommands = count_rows(command->subcommands);
    reply_bulk(out, subcommands ? STR("subcommands") : STR("arguments"));
    if (subcommands)
        reply_open(out, REPLY_MAP, 2 * subcommands);
    else
        reply_sequence(out, &(const char *){command->syntax}, " ");
    for (size_t i = 0; i < subcommands; i++) reply_docs(out, &command->subcommands[i]);
}

/* How many commands the call asks about: those it names, or else all. */
static size_t count_asked(const Call *call) {
    return call->count > 2 ? call->count - 2 : count_commands();
}

static const Command *asked(const Call *call, size_t index) {
    return call->count > 2 ? find_spelled(call->words[2 + index]) : command_list()[index];
}

static void info(Call *call) {
    size_t count = count_asked(call);
    reply_array(call->out, count);
    for (size_t i = 0; i < count; i++) {
        if (asked(call, i))
            reply_info(call->out, asked(call, i));
        else
            reply_nil(call->out);
    }
}

static void docs(Call *call) {
    size_t count = count_asked(call), opened = reply_open(call->out, REPLY_MAP, 0), found = 0;
    for (size_t i = 0; i < count; i++) {
        if (!asked(call, i)) continue;
        reply_docs(call->out, asked(call, i));
        reply_recount(call->out, opened, 2 * ++found);
    }
}

static void count(Call *call) {
    reply_int(call->out, (int64_t)count_commands());
}

static void list(Call *call) {
    if (call->count > 2) {
        call_fail(call, ERROR_SYNTAX);
        return;
    }
    size_t opened = reply_array(call->out, 0), found = 0;
    for (const Command *const *command = command_list(); *command; command++) {
        size_t subcommands = count_rows((*command)->subcommands);
        reply_name(call->out, *command);
        for (size_t i = 0; i < subcommands; i++) reply_name(call->out, &(*command)->subcommands[i]);
        found += 1 + subcommands;
    }
    reply_recount(call->out, opened, found);
}

static const Command subcommands[] = {
    {"COMMAND COUNT", count, 2, 0, "", "Count the commands.", NULL},
    {"COMMAND DOCS", docs, -2, 0, "[name ...]", "Read commands' summaries and syntax.", NULL},
    {"COMMAND HELP", command_help, 2, 0, "", "List these subcommands.", NULL},
    {"COMMAND INFO", info, -2, 0, "[name ...]", "Read commands' arities, flags and keys.", NULL},
    {"COMMAND LIST", list, -2, 0, "", "Name every command and subcommand.", NULL},
    {0},
};

const Command command_info_commands[] = {
    {"COMMAND", info, -1, 0, "[subcommand]", "Describe the commands.", subcommands},
    {0},
};

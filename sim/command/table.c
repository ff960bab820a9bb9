#include "command/table.h"

#include "command/reply.h"

static const Command *const families[] = {
    stream_add_commands,     stream_entry_commands, stream_read_commands,  stream_group_commands,
    stream_pending_commands, stream_info_commands,  key_commands,          transaction_commands,
    admin_commands,          string_commands,       hash_commands,         set_commands,
    list_commands,           zset_commands,         pubsub_commands,       greeting_commands,
    client_commands,         info_commands,         command_info_commands, replication_commands,
    script_commands,         scan_commands,         monitor_commands,
};

/* Every command is looked up, so the table has an index that needs no copy in capitals. */
enum { INDEX_SLOTS = 512 };

static struct {
    struct {
        const Command *command;
        Str name;
    } slots[INDEX_SLOTS];
    const Command *sorted[INDEX_SLOTS / 2];
} table;

static size_t first_slot(Str name) {
    if (name.length < 3) return 0;
    size_t first = name.data[0] & 0x1f, third = name.data[2] & 0x1f;
    return (first * 131 + third * 17 + (name.data[name.length - 1] & 0x1f) + name.length * 53) %
           INDEX_SLOTS;
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(const Command *const *)a)->name, (*(const Command *const *)b)->name);
}

__attribute__((constructor)) static void index_commands(void) {
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        for (const Command *command = families[i]; command->name; command++) {
            g_assert(count + 1 < G_N_ELEMENTS(table.sorted));
            table.sorted[count++] = command;
            size_t slot = first_slot(str_of(command->name));
            while (table.slots[slot].command) slot = (slot + 1) % INDEX_SLOTS;
            table.slots[slot].command = command;
            table.slots[slot].name = str_of(command->name);
        }
    }
    qsort(table.sorted, count, sizeof table.sorted[0], compare_names);
}

const Command *const *command_list(void) {
    return table.sorted;
}

const Command *command_find(Str name) {
    for (size_t i = first_slot(name); table.slots[i].command; i = (i + 1) % INDEX_SLOTS)
        if (str_is_keyword(name, table.slots[i].name)) return table.slots[i].command;
    return NULL;
}

static const char *own_name(const Command *sub) {
    return strchr(sub->name, ' ') + 1;
}

const Command *command_find_sub(const Command *command, Str name) {
    for (const Command *sub = command->subcommands; sub && sub->name; sub++)
        if (str_is(name, own_name(sub))) return sub;
    return NULL;
}

const Command *command_of_words(const Str *words, size_t count) {
    const Command *command = command_find(words[0]);
    return command && command->subcommands && count > 1 ? command_find_sub(command, words[1])
                                                        : command;
}

char *command_redis_name(const Command *command) {
    return g_strdelimit(g_ascii_strdown(command->name, -1), " ", '|');
}

char *command_arity_error(const Command *command) {
    g_autofree char *name = command_redis_name(command);
    return g_strdup_printf("ERR wrong number of arguments for '%s' command", name);
}

void command_help(Call *call) {
    size_t opened = reply_array(call->out, 0), lines = 0;
    for (const Command *sub = command_find(call->words[0])->subcommands; sub->name; sub++) {
        g_autofree char *usage = g_strchomp(g_strjoin(" ", sub->name, sub->syntax, NULL));
        g_autofree char *summary = g_strconcat("    ", sub->summary, NULL);
        reply_text(call->out, REPLY_STATUS, str_of(usage));
        reply_text(call->out, REPLY_STATUS, str_of(summary));
        lines += 2;
    }
    reply_recount(call->out, opened, lines);
}

#include "lab/entry_name.h"

bool entry_name_parse(Str text, EntryName *name) {
    size_t id_at = text.length;
    while (id_at > 0 && text.data[id_at - 1] != ':') id_at--;
    name->key = id_at ? (Str){text.data, id_at - 1} : (Str){0};
    return id_parse((Str){text.data + id_at, text.length - id_at}, 0, &name->id);
}

static bool fits(const Change *change, EntryName name) {
    return name.key.data ? change_is_to(change, name) : id_equal(change->id, name.id);
}

GArray *entries_named(const Trace *trace, EntryName name) {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(EntryName));
    g_autoptr(GHashTable) keys = g_hash_table_new(str_key_hash, str_key_equal);
    for (size_t number = 1; number <= trace_length(trace); number++) {
        const Step *step = trace_skim(trace, number);
        for (size_t i = 0; i < step->change_count; i++) {
            const Change *change = &step->changes[i];
            if (!fits(change, name) || !g_hash_table_add(keys, (void *)&change->key)) continue;
            EntryName entry = {change->key, change->id};
            g_array_append_val(entries, entry);
        }
    }
    return entries;
}

bool entry_find(const Trace *trace, EntryName *name) {
    for (size_t number = 1, last = trace_length(trace); number <= last; number++) {
        const Step *step = trace_skim(trace, number);
        for (size_t i = 0; i < step->change_count; i++) {
            if (!fits(&step->changes[i], *name)) continue;
            name->key = step->changes[i].key;
            return true;
        }
    }
    return false;
}

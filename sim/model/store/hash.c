#include "model/hash.h"

#define FIELD_OVERHEAD_BYTES 128

typedef struct {
    Str *name, *value;
    GList link;
} HashField;

struct Hash {
    GHashTable *by_name; /* of HashField */
    GQueue order;
    size_t bytes;
};

static void field_free(gpointer data) {
    HashField *field = data;
    g_free(field->name);
    g_free(field->value);
    g_free(field);
}

Hash *hash_new(void) {
    Hash *hash = g_new0(Hash, 1);
    hash->by_name = g_hash_table_new_full(str_key_hash, str_key_equal, NULL, field_free);
    return hash;
}

static void set_copy(void *copy, Str name, Str value) {
    hash_set(copy, name, value);
}

Hash *hash_copy(const Hash *hash) {
    Hash *copy = hash_new();
    hash_each(hash, set_copy, copy);
    return copy;
}

void hash_free(Hash *hash) {
    g_hash_table_unref(hash->by_name);
    g_free(hash);
}

size_t hash_length(const Hash *hash) {
    return hash->order.length;
}

size_t hash_bytes(const Hash *hash) {
    return hash->bytes;
}

const Str *hash_get(const Hash *hash, Str name) {
    const HashField *field = g_hash_table_lookup(hash->by_name, &name);
    return field ? field->value : NULL;
}

Str hash_first(const Hash *hash) {
    return *((const HashField *)hash->order.head->data)->name;
}

void hash_each(const Hash *hash, void (*visit)(void *context, Str name, Str value), void *context) {
    for (const GList *link = hash->order.head; link; link = link->next) {
        const HashField *field = link->data;
        visit(context, *field->name, *field->value);
    }
}

bool hash_set(Hash *hash, Str name, Str value) {
    HashField *field = g_hash_table_lookup(hash->by_name, &name);
    hash->bytes += value.length;
    if (field) {
        g_autofree Str *former = field->value;
        field->value = str_new(value);
        hash->bytes -= former->length;
        return false;
    }
    field = g_new(HashField, 1);
    *field = (HashField){str_new(name), str_new(value), {.data = field}};
    g_hash_table_insert(hash->by_name, field->name, field);
    g_queue_push_tail_link(&hash->order, &field->link);
    hash->bytes += FIELD_OVERHEAD_BYTES + name.length;
    return true;
}

bool hash_remove(Hash *hash, Str name) {
    HashField *field = g_hash_table_lookup(hash->by_name, &name);
    if (!field) return false;
    hash->bytes -= FIELD_OVERHEAD_BYTES + name.length + field->value->length;
    g_queue_unlink(&hash->order, &field->link);
    return g_hash_table_remove(hash->by_name, &name);
}

static gint compare_fields(gconstpointer a, gconstpointer b, gpointer compare) {
    return (*(int (**)(Str, Str))compare)(*((HashField *)a)->name, *((HashField *)b)->name);
}

void hash_sort(Hash *hash, int (*compare)(Str a, Str b)) {
    g_queue_sort(&hash->order, compare_fields, &compare);
}

#include "model/keyspace.h"

#define KEY_OVERHEAD_BYTES 48

struct Keyspace {
    GHashTable *values; /* a key (Str *) -> its Value */
    GTree *expiring;    /* the Values that expire, soonest first; NULL until there is one */
    Value *recent;      /* most commands name the same key as the one before */
    ChangeListener listener;
    size_t counted_bytes;
};

const char *value_type_name(ValueType type) {
    static const char *const names[] = {"string", "list", "set", "zset", "hash", "stream"};
    return names[type];
}

static size_t object_bytes(const Value *value) {
    switch (value->type) {
    case TYPE_STRING: return value->string->length;
    case TYPE_LIST: return list_bytes(value->list);
    case TYPE_SET: return hash_bytes(value->set->members);
    case TYPE_ZSET: return zset_bytes(value->zset);
    case TYPE_HASH: return hash_bytes(value->hash);
    case TYPE_STREAM: return stream_bytes(value->stream);
    }
    g_assert_not_reached();
}

size_t value_bytes(const Value *value) {
    return KEY_OVERHEAD_BYTES + value->key.length + object_bytes(value);
}

static void *object_copy(const Value *value) {
    switch (value->type) {
    case TYPE_STRING: return str_new(*value->string);
    case TYPE_LIST: return list_copy(value->list);
    case TYPE_SET: return set_copy(value->set);
    case TYPE_ZSET: return zset_copy(value->zset);
    case TYPE_HASH: return hash_copy(value->hash);
    case TYPE_STREAM: return stream_copy(value->stream);
    }
    g_assert_not_reached();
}

static void value_free(gpointer data) {
    Value *value = data;
    switch (value->type) {
    case TYPE_STRING: g_free(value->string); break;
    case TYPE_LIST: list_free(value->list); break;
    case TYPE_SET: set_free(value->set); break;
    case TYPE_ZSET: zset_free(value->zset); break;
    case TYPE_HASH: hash_free(value->hash); break;
    case TYPE_STREAM: stream_free(value->stream); break;
    }
    g_free(value);
}

Keyspace *keyspace_new(void) {
    Keyspace *keyspace = g_new0(Keyspace, 1);
    keyspace->values = g_hash_table_new_full(str_key_hash, str_key_equal, NULL, value_free);
    return keyspace;
}

static void set_listener(G_GNUC_UNUSED gpointer key, gpointer data, gpointer listener) {
    const Value *value = data;
    if (value->type == TYPE_STREAM) value->stream->listener = *(ChangeListener *)listener;
}

void keyspace_listen(Keyspace *keyspace, ChangeListener listener) {
    keyspace->listener = listener;
    g_hash_table_foreach(keyspace->values, set_listener, &listener);
}

static void add_bytes(G_GNUC_UNUSED gpointer key, gpointer value, gpointer bytes) {
    *(size_t *)bytes += value_bytes(value);
}

size_t keyspace_bytes(const Keyspace *keyspace) {
    size_t bytes = 0;
    g_hash_table_foreach(keyspace->values, add_bytes, &bytes);
    return bytes;
}

size_t keyspace_counted_bytes(const Keyspace *keyspace) {
    return keyspace->counted_bytes;
}

static void count_value(G_GNUC_UNUSED gpointer key, gpointer data, gpointer context) {
    Keyspace *keyspace = context;
    Value *value = data;
    keyspace->counted_bytes -= value->counted_bytes;
    keyspace->counted_bytes += value->counted_bytes = value_bytes(value);
}

void keyspace_count(Keyspace *keyspace, Str key) {
    Value *value = keyspace_find(keyspace, key);
    if (value) count_value(NULL, value, keyspace);
}

void keyspace_count_all(Keyspace *keyspace) {
    g_hash_table_foreach(keyspace->values, count_value, keyspace);
}

static Value *add_like(Keyspace *keyspace, Str key, const Value *model, void *object) {
    Value *value = keyspace_add(keyspace, key, model->type, object);
    if (model->expires) keyspace_expire(keyspace, value, model->expires_ms);
    return value;
}

static void add_copy(G_GNUC_UNUSED gpointer key, gpointer data, gpointer copy) {
    const Value *value = data;
    add_like(copy, value->key, value, object_copy(value));
}

Keyspace *keyspace_copy(const Keyspace *keyspace) {
    Keyspace *copy = keyspace_new();
    g_hash_table_foreach(keyspace->values, add_copy, copy);
    return copy;
}

void keyspace_free(Keyspace *keyspace) {
    if (keyspace->expiring) g_tree_unref(keyspace->expiring);
    g_hash_table_unref(keyspace->values);
    g_free(keyspace);
}

size_t keyspace_length(const Keyspace *keyspace) {
    return g_hash_table_size(keyspace->values);
}

size_t keyspace_expiring(const Keyspace *keyspace) {
    return keyspace->expiring ? (size_t)g_tree_nnodes(keyspace->expiring) : 0;
}

Value *keyspace_find(Keyspace *keyspace, Str key) {
    if (keyspace->recent && str_equal(keyspace->recent->key, key)) return keyspace->recent;
    return keyspace->recent = g_hash_table_lookup(keyspace->values, &key);
}

Stream *keyspace_stream(Keyspace *keyspace, Str key) {
    Value *value = keyspace_find(keyspace, key);
    return value && value->type == TYPE_STREAM ? value->stream : NULL;
}

static void add_to_array(G_GNUC_UNUSED gpointer key, gpointer value, gpointer array) {
    g_ptr_array_add(array, value);
}

static gint compare_keys(gconstpointer a, gconstpointer b) {
    return str_compare((*(Value *const *)a)->key, (*(Value *const *)b)->key);
}

GPtrArray *keyspace_list(const Keyspace *keyspace) {
    GPtrArray *values = g_ptr_array_sized_new(g_hash_table_size(keyspace->values));
    g_hash_table_foreach(keyspace->values, add_to_array, values);
    g_ptr_array_sort(values, compare_keys);
    return values;
}

Value *keyspace_add(Keyspace *keyspace, Str key, ValueType type, void *object) {
    Value *value = g_malloc(sizeof *value + key.length);
    *value = (Value){.key = str_place(value + 1, key), .type = type, .object = object};
    if (type == TYPE_STREAM) {
        value->stream->key = value->key;
        value->stream->listener = keyspace->listener;
    }
    bool was_free = g_hash_table_insert(keyspace->values, &value->key, value);
    g_assert(was_free);
    return value;
}

static void detach(Keyspace *keyspace, Value *value) {
    keyspace_persist(keyspace, value);
    keyspace->recent = NULL;
    keyspace->counted_bytes -= value->counted_bytes;
    g_hash_table_steal(keyspace->values, &value->key);
}

void keyspace_remove(Keyspace *keyspace, Value *value) {
    detach(keyspace, value);
    value_free(value);
}

Value *keyspace_rename(Keyspace *keyspace, Value *value, Str key) {
    Value *renamed = add_like(keyspace, key, value, value->object);
    detach(keyspace, value);
    g_free(value);
    return renamed;
}

static gint compare_expiries(gconstpointer first, gconstpointer second) {
    const Value *a = first, *b = second;
    if (a->expires_ms != b->expires_ms) return a->expires_ms < b->expires_ms ? -1 : 1;
    return str_compare(a->key, b->key);
}

void keyspace_expire(Keyspace *keyspace, Value *value, int64_t expires_ms) {
    if (!keyspace->expiring) keyspace->expiring = g_tree_new(compare_expiries);
    keyspace_persist(keyspace, value);
    value->expires = true;
    value->expires_ms = expires_ms;
    g_tree_insert(keyspace->expiring, value, value);
}

void keyspace_persist(Keyspace *keyspace, Value *value) {
    if (value->expires) g_tree_remove(keyspace->expiring, value);
    value->expires = false;
}

Value *keyspace_next_to_expire(const Keyspace *keyspace) {
    GTreeNode *first = keyspace->expiring ? g_tree_node_first(keyspace->expiring) : NULL;
    return first ? g_tree_node_value(first) : NULL;
}

#include "model/keyspace.h"

#define KEY_OVERHEAD_BYTES 48

struct Keyspace {
    GHashTable *values; /* a key (Str *) -> its Value */
    GTree *expiring;    /* the Values that expire, soonest first; NULL until there is one */
    Value *recent;      /* most commands name the same key as the one before */
    ChangeListener listener;
    size_t counted_bytes;
    GTree *by_cursor; /* a key's Cursor -> its Value; NULL until the first SCAN */
    Keyspace *next;   /* the next database, or NULL */
};

typedef struct {
    uint64_t number;
    Str key;
} Cursor;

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

void keyspace_open_databases(Keyspace *keyspace) {
    if (keyspace->next) return;
    for (int i = 1; i < DATABASES; i++) keyspace = keyspace->next = keyspace_new();
}

bool keyspace_has_databases(const Keyspace *keyspace) {
    return keyspace->next != NULL;
}

Keyspace *keyspace_database(Keyspace *keyspace, unsigned number) {
    while (number-- > 0) keyspace = keyspace->next;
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
    for (; keyspace; keyspace = keyspace->next)
        g_hash_table_foreach(keyspace->values, add_bytes, &bytes);
    return bytes;
}

size_t keyspace_counted_bytes(const Keyspace *keyspace) {
    size_t bytes = 0;
    for (; keyspace; keyspace = keyspace->next) bytes += keyspace->counted_bytes;
    return bytes;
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
    for (; keyspace; keyspace = keyspace->next)
        g_hash_table_foreach(keyspace->values, count_value, keyspace);
}

static Value *add_like(Keyspace *keyspace, Str key, const Value *model, void *object) {
    Value *value = keyspace_add(keyspace, key, model->type, object);
    if (model->expires) keyspace_expire(keyspace, value, model->expires_ms);
    return value;
}

Value *keyspace_add_copy(Keyspace *keyspace, Str key, const Value *value) {
    return add_like(keyspace, key, value, object_copy(value));
}

static void add_copy(G_GNUC_UNUSED gpointer key, gpointer data, gpointer copy) {
    const Value *value = data;
    keyspace_add_copy(copy, value->key, value);
}

Keyspace *keyspace_copy(const Keyspace *keyspace) {
    Keyspace *copy = keyspace_new();
    g_hash_table_foreach(keyspace->values, add_copy, copy);
    if (keyspace->next) copy->next = keyspace_copy(keyspace->next);
    return copy;
}

void keyspace_free(Keyspace *keyspace) {
    if (keyspace->next) keyspace_free(keyspace->next);
    if (keyspace->by_cursor) g_tree_unref(keyspace->by_cursor);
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

/* Never 0, and small enough for a client that keeps it in a double. */
static Cursor cursor_of(Str key) {
    return (Cursor){(str_hash(key) >> 24) + 1, key};
}

static gint compare_cursors(gconstpointer first, gconstpointer second,
                            G_GNUC_UNUSED gpointer data) {
    const Cursor *a = first, *b = second;
    if (a->number != b->number) return a->number < b->number ? -1 : 1;
    return str_compare(a->key, b->key);
}

static void add_cursor(G_GNUC_UNUSED gpointer key, gpointer value, gpointer tree) {
    Cursor cursor = cursor_of(((Value *)value)->key);
    g_tree_insert(tree, g_memdup2(&cursor, sizeof cursor), value);
}

GPtrArray *keyspace_scan(Keyspace *keyspace, uint64_t *cursor, uint64_t count) {
    if (!keyspace->by_cursor) {
        keyspace->by_cursor = g_tree_new_full(compare_cursors, NULL, g_free, NULL);
        g_hash_table_foreach(keyspace->values, add_cursor, keyspace->by_cursor);
    }
    GPtrArray *values = g_ptr_array_new();
    GTreeNode *node = g_tree_lower_bound(keyspace->by_cursor, &(Cursor){*cursor, STR("")});
    for (; node; node = g_tree_node_next(node)) {
        uint64_t previous = *cursor;
        *cursor = ((const Cursor *)g_tree_node_key(node))->number;
        if (values->len >= count && *cursor != previous) break;
        g_ptr_array_add(values, g_tree_node_value(node));
    }
    if (!node) *cursor = 0;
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
    if (keyspace->by_cursor) add_cursor(NULL, value, keyspace->by_cursor);
    return value;
}

static void detach(Keyspace *keyspace, Value *value) {
    keyspace_persist(keyspace, value);
    keyspace->recent = NULL;
    if (keyspace->by_cursor) {
        Cursor cursor = cursor_of(value->key);
        g_tree_remove(keyspace->by_cursor, &cursor);
    }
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

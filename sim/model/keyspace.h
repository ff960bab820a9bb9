/* Every key, with its value and the time at which it expires. */
#pragma once

#include "model/hash.h"
#include "model/list.h"
#include "model/set.h"
#include "model/stream.h"
#include "model/zset.h"

typedef enum { TYPE_STRING, TYPE_LIST, TYPE_SET, TYPE_ZSET, TYPE_HASH, TYPE_STREAM } ValueType;

#define NEVER INT64_MAX

typedef struct {
    Str key;
    ValueType type;
    union {
        void *object;
        Str *string; /* from str_new */
        List *list;
        Set *set;
        Zset *zset;
        Hash *hash;
        Stream *stream;
    };
    bool expires;
    int64_t expires_ms;   /* the last millisecond in which the key exists */
    size_t counted_bytes; /* see keyspace_count */
} Value;

typedef struct Keyspace Keyspace;

/* A keyspace is database 0. Once the others are open they go with it: into its copies, its sums of
 * bytes and its end. */
enum { DATABASES = 16 };
void keyspace_open_databases(Keyspace *keyspace);
bool keyspace_has_databases(const Keyspace *keyspace);
Keyspace *keyspace_database(Keyspace *keyspace, unsigned number);

Keyspace *keyspace_new(void);
Keyspace *keyspace_copy(const Keyspace *keyspace);
void keyspace_free(Keyspace *keyspace);
/* From now on the listener hears what happens to the entries of every stream. */
void keyspace_listen(Keyspace *keyspace, ChangeListener listener);

size_t keyspace_length(const Keyspace *keyspace);
size_t keyspace_expiring(const Keyspace *keyspace);
/* NULL if there is no such key. */
Value *keyspace_find(Keyspace *keyspace, Str key);
/* NULL unless the key holds a stream. */
Stream *keyspace_stream(Keyspace *keyspace, Str key);
/* Every Value, in byte order of the keys. The caller frees the array. */
GPtrArray *keyspace_list(const Keyspace *keyspace);
/* The same for about `count` of them from the cursor on, which it moves: to 0 at the end. The
 * cursor is a hash of the next key, so it stays good whatever is added or removed. */
GPtrArray *keyspace_scan(Keyspace *keyspace, uint64_t *cursor, uint64_t count);

/* Takes over the object. The key must be free. */
Value *keyspace_add(Keyspace *keyspace, Str key, ValueType type, void *object);
void keyspace_remove(Keyspace *keyspace, Value *value);
/* The key must be free. The value may be of another keyspace; its expiry is copied too. */
Value *keyspace_add_copy(Keyspace *keyspace, Str key, const Value *value);
/* The new key must be free. The expiry moves along. */
Value *keyspace_rename(Keyspace *keyspace, Value *value, Str key);

void keyspace_expire(Keyspace *keyspace, Value *value, int64_t expires_ms);
void keyspace_persist(Keyspace *keyspace, Value *value);
/* The value that expires first, or NULL. */
Value *keyspace_next_to_expire(const Keyspace *keyspace);

/* As TYPE answers. */
const char *value_type_name(ValueType type);
/* Roughly the memory that it takes. */
size_t value_bytes(const Value *value);
size_t keyspace_bytes(const Keyspace *keyspace);
/* The same sum, kept up key by key for a caller who needs it often: each value counts as it was
 * when it was last counted. The key need not exist. */
size_t keyspace_counted_bytes(const Keyspace *keyspace);
void keyspace_count(Keyspace *keyspace, Str key);
void keyspace_count_all(Keyspace *keyspace);

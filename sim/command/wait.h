/* What a blocked command waits for. */
#pragma once

#include "command/command.h"
#include "model/keyspace.h"

typedef struct {
    const Str *keys; /* with none, it is tried at each server_confirm */
    size_t key_count;
    ValueType type;     /* it is tried only while the changed key holds this type */
    int64_t timeout_ms; /* 0 for none; now + timeout must not overflow */

    /* The rest is optional. */
    void (*give_up)(Client *client); /* replies when the time is up, in place of a nil array */
    const Str *words;                /* to run in place of the call's own, and as many */
    bool needs_key; /* it is tried when the key goes or changes type too, so that it can fail */
    /* What it asks of the keys, beyond its command's name. If a try gets nothing for one waiter, it
     * must get nothing for any other with the same command, keys and request. */
    Str request[2];
    /* Does all that a try at call->now_ms would do if it got nothing. */
    void (*try_in_vain)(Call *call);
} Wait;

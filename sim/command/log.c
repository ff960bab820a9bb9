#include "command/log.h"

void call_log(Call *call, const Str *words, size_t count) {
    const Storage *storage = &call->server->storage;
    if (call_is_logged(call)) storage->append(storage->disk, words, count, AT_RESTART);
}

void call_log_as_sent(Call *call) {
    const Storage *storage = &call->server->storage;
    if (call_is_logged(call))
        storage->append(storage->disk, call->words, call->count, call->now_ms);
}

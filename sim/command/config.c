#include "command/config.h"

const Config config_defaults = {
    .node = {.max_entries = 100, .max_bytes = 4096},
    .idempotence = {.duration_s = 100, .max_size = 100},
};

/* The settings that CONFIG GET and CONFIG SET reach. */
#pragma once

#include "model/stream.h"

typedef enum { FSYNC_EVERYSEC, FSYNC_ALWAYS, FSYNC_NO } FsyncPolicy;

/* Save when this long has passed since the last save, with at least this many changes. */
typedef struct {
    int64_t seconds, changes;
} SavePoint;

enum { SAVE_POINTS_MAX = 16 };

typedef struct {
    NodeLimits node;
    IdempotenceLimits idempotence;
    SavePoint save_points[SAVE_POINTS_MAX];
    size_t save_point_count;
    bool append_only;
    FsyncPolicy fsync;
    uint64_t max_memory; /* 0 for no limit */
} Config;

extern const Config config_defaults;

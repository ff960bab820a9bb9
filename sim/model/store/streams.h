/* A stream as a whole: making, copying, measuring and freeing it. */
#pragma once

#include "model/data.h"

Stream *stream_new(IdempotenceLimits limits);
Stream *stream_copy(const Stream *stream);
void stream_free(Stream *stream);
/* Roughly the memory that it takes, groups included. */
size_t stream_bytes(const Stream *stream);

/* For the rule of XSETID. No live entry may be above the ID. */
void store_set_last_id(Stream *stream, StreamId last_id);

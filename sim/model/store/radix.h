/* XINFO STREAM's radix-tree-nodes. There is no such tree here; this works out what Redis's holds.
 */
#pragma once

#include "model/data.h"

size_t stream_radix_nodes(const Stream *stream);

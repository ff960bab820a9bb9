/* What going back to an earlier copy of the data does to each entry. A failover to a replica that
 * is behind is such a step back. */
#pragma once

#include "model/keyspace.h"

/* Tells the listener of each entry that `earlier` has otherwise than `present`, by one of the
 * changes from CHANGE_LOST on. It changes neither. Keys that have expired by now do not count. */
void rollback_report(Keyspace *present, Keyspace *earlier, int64_t now_ms, ChangeListener listener);

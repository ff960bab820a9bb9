/* The students' edition of a predict lab withholds its replies. Its worksheet is a transcript,
 * though, so it must not be played as one, nor as the answer to another lab. */
#pragma once

#include "base/source.h"

/* False, with an error that says what to do instead, if the file is such a worksheet: of a lab in
 * whose folder or workspace it lies, or of the current workspace. */
bool withhold_allows(const Source *transcript, GError **error);

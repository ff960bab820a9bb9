/* A student's program in another language than Lua. The lab stays in Lua, and starts it on the
 * stage like any answer. lab/languages.c has the table of such languages. */
#pragma once

#include <jansson.h>

#include "base/source.h"

typedef struct Stage Stage;
typedef struct Guest Guest;

typedef struct {
    const char *name;   /* as in --language */
    const char *suffix; /* of its files */

    /* Cheap, and cannot fail: whatever is wrong is the error of every run. */
    Guest *(*open)(void);
    void (*close)(Guest *guest);
    /* Adds an actor that runs the program. The arguments are as serialise_data wrote them. */
    void (*spawn)(Guest *guest, Stage *stage, const char *name, Str arguments);
    /* The stage is about to be freed. */
    void (*leave)(Guest *guest);
} Language;

/* A language's own struct begins with this. Whoever opens it fills this in. */
struct Guest {
    const Language *language;
    const Source *source;
    char **services; /* the names of those that it may call, or NULL */
    json_t *brought; /* for a worker that knows nothing of streamlab, its description */

    /* The file at that path from the program's folder, for the caller to free, or NULL. Without
     * this function the files are those on the disk. */
    Source *(*find_file)(void *context, const char *path);
    void *find_context;

    bool must_be_confined; /* whatever the user has allowed */
    bool plays_afresh;     /* it runs again what it remembers, to see whether it does the same */
    bool does_not_compile; /* a run has found that out */
};

/* What the console does with a typed line. It knows nothing of terminals. */
#pragma once

#include "console/origin.h"
#include "transcript/transcript.h"

typedef struct {
    Origin *origin; /* NULL if it began with an empty world */
    World *world;
    Player *player;
    char *client;        /* who sends a line that has no prompt */
    GString *transcript; /* all that was sent and answered */
    GArray *starts;      /* of size_t: where each command begins in the transcript */
    GHashTable *saved;   /* path -> what this session last wrote there */
    bool interactive;    /* a person sees the line already, and is helped by advice */
    bool over;
} Session;

/* Takes the origin, which may be NULL. The transcript begins with its description. */
Session *session_new(Origin *origin, bool interactive);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* Each appends what to show. The console's own remarks start with "#", so that the output is a
 * transcript too. After a failure the session goes on. */
bool session_type(Session *session, Str typed, GString *out, GError **error);
bool session_load(Session *session, const Source *source, GString *out, GError **error);

/* "> ", "bob> " or "bob(TX)> ". The caller frees it. */
char *session_prompt(const Session *session);

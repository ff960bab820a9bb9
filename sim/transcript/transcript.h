/* Playing a transcript: its commands go to a world, and the replies come back as redis-cli shows
 * them. */
#pragma once

#include "transcript/transcript_reader.h"
#include "world/world.h"

/* Plays the whole source, or until the world is over. `output`, which may be NULL, takes the
 * transcript with its replies. A line that cannot be sent ends it with STATUS_USAGE. */
bool transcript_play(const Source *source, World *world, void (*output)(void *context, Str text),
                     void *context, int *error_line, GError **error);

/* For playing one command at a time. Free it before its world. */
typedef struct Player Player;

/* `source` is where the lines come from, or NULL if they are being typed. */
Player *player_new(World *world, const Source *source);
void player_free(Player *player);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Player, player_free)

/* Sends a LINE_COMMAND, and appends its reply or "(blocked)", then "NAME<" and each thing that a
 * client received meanwhile. `out` may be NULL. When it fails, nothing has been sent. */
bool player_send(Player *player, const TranscriptLine *line, GString *out, GError **error);

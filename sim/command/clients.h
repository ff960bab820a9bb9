/* CLIENT: naming one's own connection, and listing, unblocking and closing those of others. As in
 * call.h, a helper that returns false has already replied with the error. */
#pragma once

#include "command/call.h"

/* A label is a word that CLIENT LIST shows. `what` is for the error: "Client names". */
bool clients_check_label(Call *call, Str what, Str label);
/* An empty label is stored as NULL. */
void clients_set_label(char **slot, Str label);

/* Has server_poll return the client, for its owner to free: see client_is_closing. */
void clients_close(Client *client);

/* A run that can be looked at step by step. A recorded film is played once for its steps and its
 * history, and again up to wherever a moment is wanted. A live one cannot be played again, so it
 * keeps the moments of its last steps. */
#pragma once

#include "lab/run.h"
#include "serve/listener.h"
#include "view/moment.h"

typedef struct {
    History *history;
    GPtrArray *moments;  /* of consecutive steps */
    size_t moment_bytes; /* their sum, in a live film */
    Lens lens;           /* that they were taken through */

    /* A recorded film's. */
    char *what, *file, *token; /* these four as film_open was given them */
    uint64_t seed;
    Target *target;
    Schedule *schedule;
    GPtrArray *undone; /* of Schedule: what it was before each fork */
    Run *run;
    bool is_cut; /* the run goes on past what the viewer can keep of it */

    /* A live film's. */
    World *world;
    Listener *listener;
    bool real_clock;
} Film;

/* The arguments are those of target_open and target_schedule. */
Film *film_open(const char *what, const char *file, uint64_t seed, const char *token,
                GError **error);
/* The arguments are those of listener_new. */
Film *film_live(uint16_t port, bool real_clock, GError **error);
void film_free(Film *film);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Film, film_free)

/* The steps that can be shown. Step 0 is the start, when nothing has happened. */
size_t film_first(const Film *film);
size_t film_last(const Film *film);
/* NULL for step 0. */
const Step *film_step(const Film *film, size_t number);
/* The caller releases it. */
Moment *film_moment(Film *film, size_t step, Lens lens);

/* The check that fails at that step, or NULL. */
const Failure *film_failure(const Film *film, size_t step);
/* The first step from `from` on at which a check fails or an error ends the run; or NO_TROUBLE. */
size_t film_trouble(const Film *film, size_t from);
#define NO_TROUBLE SIZE_MAX

/* A fault that the run went to its end without meeting, or NULL. */
const Fault *film_unfired(const Film *film);

/* Lets a fault strike just after that step, in place of any that were to strike from there on. In
 * a live film it strikes now. False, with nothing changed, if it has nothing to strike. */
bool film_fork(Film *film, size_t step, Fault fault);
/* False if there is no fork to take back. */
bool film_undo(Film *film);
/* The command that opens this film again, forks and all. */
char *film_command(const Film *film);

/* Reads the file, as it is by now, and plays it. If it cannot be read, the film stays as it was. */
bool film_load(Film *film, GError **error);
/* Brings a live film's clock up to date. */
void film_catch_up(Film *film);

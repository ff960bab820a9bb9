/* A Lua file, ready to be started any number of times. Each start gets a Vm: a Lua state of its
 * own, booted once and afterwards only put back as it was then. */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "base/source.h"
#include "lua/arena.h"

typedef struct Stage Stage;
typedef struct Program Program;

typedef enum {
    ROLE_STUDENT,  /* redis, sim's own-process half, and the lab's services */
    ROLE_SCENARIO, /* also starts actors and injects faults */
    ROLE_LAB,      /* also what `prepare` adds; its errors mean that the lab is broken */
} Role;

struct Program {
    const Source *source;
    Role role;
    char **services; /* the names of those it may call, or NULL; not its own to free */
    /* Runs once per state, with the compiled file on the stack, and leaves there what to start. */
    lua_CFunction prepare;
    GHashTable *modules;    /* chunk name -> the Source of a file that it has loaded */
    GHashTable *neighbours; /* file name -> the Program of a file that it has spawned */
    GPtrArray *idle;        /* of Vm */
};

typedef struct {
    Program *program;
    Arena *arena;
    lua_State *state;
    lua_State *thread; /* holds what to start; NULL until the boot has succeeded */
    Stage *stage;      /* where it is in use */
    Usage *usage;      /* the arena's */
} Vm;

/* The source stays the caller's. */
Program *program_new(const Source *source, Role role);
void program_free(Program *program);

/* Pushes the file NAME.lua from the program's own folder or else from `library`, compiled. */
void program_load_module(lua_State *L, const char *name, const char *library);
/* The program in the file of that name, in this program's folder. Raises a Lua error if none. */
Program *program_neighbour(lua_State *L, const char *file);
/* The file behind the chunk name that Lua reports, or NULL. */
const Source *program_source_of(const Program *program, const char *chunk);

/* A fresh state, which the stage gives back when it is freed. A syntax error stops the stage. */
Vm *program_take(Program *program, Stage *stage);
void vm_give_back(Vm *vm);

static inline Vm *vm_of(lua_State *L) {
    return *(Vm **)lua_getextraspace(L);
}

/* A Lua file, ready to be started any number of times, with the files that it loads and spawns. */
#pragma once

#include "base/source.h"
#include "lua/stack.h"

typedef enum {
    ROLE_STUDENT,  /* redis, sim's own-process half, and the lab's services */
    ROLE_SCENARIO, /* also starts actors and injects faults */
    ROLE_LAB,      /* also what `prepare` adds; its errors mean that the lab is broken */
    ROLE_COUNT
} Role;

struct Program {
    const Source *source;
    Role role;
    char **services; /* the names of those it may call, or NULL; not its own to free */
    void (*open_libraries)(lua_State *L);
    /* Runs once per state, with the compiled file on the stack, and leaves there what to start. */
    lua_CFunction prepare;
    GHashTable *modules;          /* chunk name -> the Source of a file that it has loaded */
    GHashTable *neighbours;       /* file name -> the Program of a file that it has spawned */
    GHashTable *assigned_globals; /* what globals.c has found out so far */
    GPtrArray *idle;              /* of Vm */
};

/* The source stays the caller's. */
Program *program_new(const Source *source, Role role, void (*open_libraries)(lua_State *L));
void program_free(Program *program);

/* What Lua compiles of a file: all but a first line that starts with #. */
Str program_code(const Source *source);
/* Pushes the program's own file, compiled. */
void program_load(lua_State *L);
/* Pushes the file NAME.lua from the program's own folder or else from `library`, compiled. */
void program_load_module(lua_State *L, const char *name, const char *library);
/* The same from `library` alone. Lua reports it as lib/NAME.lua, apart from any namesake. */
void program_load_from_library(lua_State *L, const char *name, const char *library);
/* The program in the file of that name, in this program's folder. Raises a Lua error if none. */
Program *program_neighbour(lua_State *L, const char *file);
/* The file behind the chunk name that Lua reports, or NULL. */
const Source *program_source_of(const Program *program, const char *chunk);

/* A stage has done with a state that program_take gave it. */
void vm_give_back(Vm *vm);

/* Reading the fields of the tables that lab.lua returns. Each function reads the table on top of
 * the stack, and raises a Lua error, at the field's own line, if a field is not what it should be.
 */
#pragma once

#include "lua/api.h"

/* refuse_field(L, name, sentence, places...) blames a field, or the table if it has no such field.
 */
#define refuse_field(L, name, ...) fields_refuse(L, name, SENTENCE_AND_PLACES(__VA_ARGS__))
G_GNUC_NORETURN void fields_refuse(lua_State *L, const char *name, const char *sentence,
                                   const Place *places);
/* The same for the item that fields_each has put on top. */
#define refuse_item(L, ...) fields_refuse(L, NULL, SENTENCE_AND_PLACES(__VA_ARGS__))

/* Pushes the field, if it is there. */
bool fields_push(lua_State *L, const char *name, int type, bool required);
void fields_require_function(lua_State *L, const char *name);
/* The caller frees it. NULL if it is not there. */
char *fields_text(lua_State *L, const char *name, bool required);
/* A whole number from `least` to LIMIT_LAB_JOBS. */
int fields_count(lua_State *L, const char *name, int least, int otherwise);
bool fields_flag(lua_State *L, const char *name);

/* Refuses a name that is not among `names`: a misspelt one would be a rule that is never checked.
 */
void fields_allow(lua_State *L, const char *const *names, bool allows_items);

/* Calls `read` with each item of the list on top. The item's index and the list lie below it. */
typedef void ItemReader(lua_State *L, void *into);
void fields_each(lua_State *L, ItemReader *read, void *into);
/* The same for the list `name`, if it is there, whose items must have this type. LUA_TNONE is any.
 */
void fields_list(lua_State *L, const char *name, int type, ItemReader *read, void *into);

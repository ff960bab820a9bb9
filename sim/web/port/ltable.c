/* Lua's tables, which here hash an object by its place in its arena, as they do on Linux. */
#define ltable_c
#define LUA_CORE
#include <lprefix.h>

#include <llimits.h>
#include <stdint.h>

uint32_t os_region_place(const void *address);

#undef point2uint
#define point2uint(address) os_region_place((const void *)(address))

#include <ltable.c>

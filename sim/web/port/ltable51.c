/* Lua 5.1's tables, which here hash an object by its place in its arena, as they do on Linux. */
#define LUA_CORE
#include <llimits.h>
#include <stdint.h>

uint32_t os_region_place(const void *address);

#undef IntPoint
#define IntPoint(address) os_region_place((const void *)(address))

#include <ltable.c>

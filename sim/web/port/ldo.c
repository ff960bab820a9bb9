/* Lua's calls and coroutines, which tell lvm.c how deep lua_resume is. */
extern unsigned calls_in_resume;

#define luai_userstateresume(L, arguments) (calls_in_resume = (L)->nCcalls)

#include <ldo.c>

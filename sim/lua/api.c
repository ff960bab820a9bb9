#include "lua/api.h"

#include "lua/api_entries.h"
#include "lua/api_process.h"
#include "lua/sandbox.h"

static void open_libraries(lua_State *L) {
    const Program *program = vm_of(L)->program;
    sandbox_open(L);
    api_open_redis(L);
    api_open_entries(L);
    api_open_process(L);
    if (program->role == ROLE_STUDENT)
        api_open_services(L, program->services);
    else
        api_open_scenario(L);
}

Program *api_new_program(const Source *source, Role role) {
    return program_new(source, role, open_libraries);
}

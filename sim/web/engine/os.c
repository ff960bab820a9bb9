/* base/os.h in a browser: one process on one core, with files in memory. What only Python and
 * the verbs of a terminal need is not here. */
#include "base/os.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/limits.h"
#include "web/engine/host.h"
#include "web/engine/request.h"

char *os_program_path(void) {
    return g_strdup("/kit/bin/streamlab");
}

uint64_t os_program_stamp(void) {
    return 0;
}

bool os_file_describe(const char *path, OsFile *file) {
    struct stat facts;
    if (stat(path, &facts) != 0) return false;
    *file = (OsFile){.kind = S_ISDIR(facts.st_mode) ? OS_FILE_FOLDER : OS_FILE_ORDINARY,
                     .size_bytes = (uint64_t)facts.st_size,
                     .written_us =
                         (uint64_t)(facts.st_mtim.tv_sec * MILLION + facts.st_mtim.tv_nsec / 1000),
                     .inode = facts.st_ino};
    return true;
}

/* No link is ever made here. */
bool os_file_describe_link(const char *path, OsFile *file) {
    return os_file_describe(path, file);
}

char *os_real_path(const char *path) {
    return realpath(path, NULL);
}

uint64_t os_file_stamp(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 ? (uint64_t)g_get_monotonic_time() : 0;
}

FILE *os_file_create_unique(char *path) {
    int descriptor = g_mkstemp_full(path, O_WRONLY, 0666);
    return descriptor < 0 ? NULL : fdopen(descriptor, "wb");
}

bool os_link(G_GNUC_UNUSED const char *file, G_GNUC_UNUSED const char *name) {
    return false;
}

bool os_input_is_terminal(void) {
    return false;
}

bool os_output_is_terminal(void) {
    return false;
}

size_t os_terminal_columns(void) {
    return 0;
}

/* WebAssembly has 4 GiB of addresses in all and cannot remap them, so a region gets all the room
 * that it will have when it is made. Rooms are whole pages, and each page knows its region. */
enum { PAGE_BYTES = 1 << 16, PAGES = 1 << 16 };

typedef struct {
    char *start;
    size_t bytes, most_bytes;
} Room;

static Room *room_at_page[PAGES];

static Room **page_of(const void *address) {
    return &room_at_page[(uintptr_t)address / PAGE_BYTES % PAGES];
}

static void mark_pages(const Room *room, Room *mark) {
    for (size_t at = 0; at < room->bytes; at += PAGE_BYTES) *page_of(room->start + at) = mark;
}

void *os_region_new(size_t bytes, size_t most_bytes) {
    size_t room_bytes = MAX(bytes, (size_t)host_room((double)most_bytes));
    room_bytes = (room_bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    char *start = aligned_alloc(PAGE_BYTES, room_bytes);
    if (!start) return NULL;
    Room *room = g_new(Room, 1);
    *room = (Room){start, room_bytes, most_bytes};
    mark_pages(room, room);
    return memset(start, 0, bytes);
}

uint32_t os_region_place(const void *address) {
    const Room *room = *page_of(address);
    return (uint32_t)((uintptr_t)address - (room ? (uintptr_t)room->start : 0));
}

bool os_region_resize(void *region, size_t old_bytes, size_t new_bytes) {
    const Room *room = *page_of(region);
    if (new_bytes > room->bytes) host_outgrown((double)room->most_bytes, (double)new_bytes);
    if (new_bytes > old_bytes) memset(room->start + old_bytes, 0, new_bytes - old_bytes);
    return true;
}

void os_region_free(void *region, G_GNUC_UNUSED size_t bytes) {
    Room *room = *page_of(region);
    mark_pages(room, NULL);
    free(region);
    g_free(room);
}

void *os_shared_new(size_t bytes) {
    return g_malloc0(bytes);
}

void os_shared_free(void *memory, G_GNUC_UNUSED size_t bytes) {
    g_free(memory);
}

size_t os_cores(void) {
    return 1;
}

int os_child_start(G_GNUC_UNUSED void (*work)(void *context), G_GNUC_UNUSED void *context) {
    return 0;
}

void os_child_wait(G_GNUC_UNUSED int child) {}

void os_exit_now(G_GNUC_UNUSED int status, const char *text) {
    host_exit(text);
}

void os_tick_on_cpu_time(void (*tick)(void)) {
    pulse_set_tick(tick);
}

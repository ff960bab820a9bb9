#include "python/confinement.h"

#include "base/os.h"

static const char *const system_files[] = {
    "/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache", "/usr/share/zoneinfo", NULL};

static const char anyone_calls[] =
    "read write readv pread64 close lseek getdents64 fstat newfstatat stat lstat statx readlink "
    "readlinkat access faccessat faccessat2 getcwd brk mmap munmap mremap mprotect madvise futex "
    "set_robust_list rseq sched_yield rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack "
    "restart_syscall getpid gettid getuid geteuid getgid getegid getrandom clock_gettime "
    "clock_getres gettimeofday exit exit_group";
static const char host_only_calls[] = "wait4 kill recvmsg recvfrom prctl prlimit64 dup2 dup3";

/* Whatever is not named here is forbidden, and so is every way of writing to a file. */
static const OsCallRule host_rules[] = {
    {"openat", OS_CALL_ALLOWED, OS_IF_OPENING_TO_READ},
    {"fcntl", OS_CALL_ALLOWED, OS_IF_ABOUT_FLAGS}, /* its F_SETOWN would send signals */
    {anyone_calls, OS_CALL_ALLOWED, OS_ALWAYS},
    {host_only_calls, OS_CALL_ALLOWED, OS_ALWAYS},
    {"clone", OS_CALL_ALLOWED, OS_ALWAYS},
    /* A filter cannot see clone3's flags. Told that there is no such call, libc uses clone. */
    {"clone3", OS_CALL_UNKNOWN, OS_ALWAYS},
    {"ioctl", OS_CALL_NOT_A_TERMINAL, OS_ALWAYS},
    {0},
};

/* A life is under both filters, so this one need only take away. */
static const OsCallRule life_rules[] = {
    {host_only_calls, OS_CALL_FORBIDDEN, OS_ALWAYS},
    {"clone", OS_CALL_FORBIDDEN, OS_IF_NOT_A_THREAD},
    {0},
};

static int make_ruleset(char **readable) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)system_files);
    g_strv_builder_addv(builder, (const char **)readable);
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    return os_file_ruleset_new((const char *const *)paths);
}

const char *confinement_make(Confinement *confinement, char **readable) {
    *confinement = (Confinement){make_ruleset(readable), g_string_new(NULL), g_string_new(NULL)};
    if (confinement->files < 0) return "Landlock";
    if (os_call_filter_compile(host_rules, OS_CALL_FORBIDDEN, confinement->host_calls) &&
        os_call_filter_compile(life_rules, OS_CALL_ALLOWED, confinement->life_calls))
        return NULL;
    os_close(confinement->files);
    confinement->files = -1;
    confinement->host_calls->len = confinement->life_calls->len = 0;
    return "seccomp";
}

void confinement_clear(Confinement *confinement) {
    if (!confinement->host_calls) return;
    os_close(confinement->files);
    g_string_free(confinement->host_calls, TRUE);
    g_string_free(confinement->life_calls, TRUE);
}

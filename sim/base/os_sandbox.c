#include "base/os_sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Files. */

static void allow_reading(int ruleset, const char *path) {
    struct landlock_path_beneath_attr rule = {.allowed_access = LANDLOCK_ACCESS_FS_READ_FILE,
                                              .parent_fd = open(path, O_PATH | O_CLOEXEC)};
    if (rule.parent_fd < 0) return;
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) rule.allowed_access |= LANDLOCK_ACCESS_FS_READ_DIR;
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

/* The rights of Landlock's first version are enough, since seccomp refuses every way of writing. */
static int make_ruleset(char **readable) {
    static const char *const shared[] = {"/usr/lib", "/usr/lib64",       "/lib",
                                         "/lib64",   "/etc/ld.so.cache", "/usr/share/zoneinfo"};
    struct landlock_ruleset_attr handled = {.handled_access_fs =
                                                (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1};
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (ruleset < 0) return -1;
    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++) allow_reading(ruleset, shared[i]);
    for (; *readable; readable++) allow_reading(ruleset, *readable);
    return ruleset;
}

/* System calls. Whatever is not named here fails with EPERM. */

static const char anyone_calls[] =
    "read write readv pread64 close lseek getdents64 fstat newfstatat stat lstat statx readlink "
    "readlinkat access faccessat faccessat2 getcwd brk mmap munmap mremap mprotect madvise futex "
    "set_robust_list rseq sched_yield rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack "
    "restart_syscall getpid gettid getuid geteuid getgid getegid getrandom clock_gettime "
    "clock_getres gettimeofday exit exit_group";
static const char host_only_calls[] = "wait4 kill recvmsg recvfrom prctl prlimit64 dup2 dup3";

static bool add_calls(scmp_filter_ctx filter, uint32_t action, const char *list) {
    g_auto(GStrv) names = g_strsplit(list, " ", -1);
    bool added = true;
    for (char **name = names; *name; name++) {
        int call = seccomp_syscall_resolve_name(*name); /* below 0 if this machine has none such */
        added &= call < 0 || seccomp_rule_add(filter, action, call, 0) == 0;
    }
    return added;
}

static bool add_host_rules(scmp_filter_ctx filter) {
    const uint32_t allow = SCMP_ACT_ALLOW;
    const scmp_datum_t writes = O_ACCMODE | O_CREAT | O_TRUNC;
    static const int harmless[] = {F_GETFD, F_SETFD, F_GETFL}; /* F_SETOWN would send signals */
    int failed = seccomp_rule_add(filter, allow, SCMP_SYS(openat), 1,
                                  SCMP_A2(SCMP_CMP_MASKED_EQ, writes, O_RDONLY));
    for (size_t i = 0; i < G_N_ELEMENTS(harmless); i++)
        failed |= seccomp_rule_add(filter, allow, SCMP_SYS(fcntl), 1,
                                   SCMP_A1(SCMP_CMP_EQ, (scmp_datum_t)harmless[i], 0));
    /* A filter cannot see clone3's flags. Told that there is no such call, libc uses clone. */
    return !failed && add_calls(filter, allow, anyone_calls) &&
           add_calls(filter, allow, host_only_calls) && add_calls(filter, allow, "clone") &&
           add_calls(filter, SCMP_ACT_ERRNO(ENOSYS), "clone3") &&
           add_calls(filter, SCMP_ACT_ERRNO(ENOTTY), "ioctl");
}

static bool add_life_rules(scmp_filter_ctx filter) {
    return add_calls(filter, SCMP_ACT_ERRNO(EPERM), host_only_calls) &&
           seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(clone), 1,
                            SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, 0)) == 0;
}

static bool compile(uint32_t otherwise, bool (*add_rules)(scmp_filter_ctx), GString *program) {
    scmp_filter_ctx filter = seccomp_init(otherwise);
    int file = memfd_create("filter", MFD_CLOEXEC);
    bool made = filter && file >= 0 && add_rules(filter) && seccomp_export_bpf(filter, file) == 0;
    size_t length = made ? (size_t)lseek(file, 0, SEEK_END) : 0;
    made = made && pread(file, buffer_extend(program, length), length, 0) == (ssize_t)length;
    if (file >= 0) close(file);
    seccomp_release(filter);
    return made;
}

const char *os_sandbox_make(OsSandbox *sandbox, char **readable) {
    *sandbox = (OsSandbox){make_ruleset(readable), g_string_new(NULL), g_string_new(NULL)};
    if (sandbox->files < 0) return "Landlock";
    /* A kernel that has filters complains of the missing program, and any other of the mode. */
    bool has_filters = prctl(PR_SET_SECCOMP, 2, NULL, 0, 0) < 0 && errno == EFAULT;
    if (has_filters && compile(SCMP_ACT_ERRNO(EPERM), add_host_rules, sandbox->host_calls) &&
        compile(SCMP_ACT_ALLOW, add_life_rules, sandbox->life_calls))
        return NULL;
    close(sandbox->files);
    sandbox->files = -1;
    sandbox->host_calls->len = sandbox->life_calls->len = 0;
    return "seccomp";
}

void os_sandbox_clear(OsSandbox *sandbox) {
    if (!sandbox->host_calls) return;
    if (sandbox->files >= 0) close(sandbox->files);
    g_string_free(sandbox->host_calls, TRUE);
    g_string_free(sandbox->life_calls, TRUE);
}

/* A report is replaced whole or not at all: the process is killed before each change to a name. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "grade/publish.h"

static int changes_left = -1;
static bool has_exchange = true;

static void count_change(void) {
    if (changes_left >= 0 && changes_left-- == 0) raise(SIGKILL);
}

/* These take the place of the C library's. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags) {
    count_change();
    if (flags && !has_exchange) return errno = EINVAL, -1;
    return (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
}

int rename(const char *from, const char *to) {
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int symlink(const char *target, const char *path) {
    count_change();
    return symlinkat(target, AT_FDCWD, path);
}

int remove(const char *path) {
    count_change();
    return unlink(path) == 0 ? 0 : rmdir(path);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static const char *const paths[] = {"both.csv", "students/a/page", "old.csv", "new.csv",
                                    "students/a/remark"};
#define OLD "old old old - teacher's "
#define NEW "new new - new teacher's "

static void publish(const char *folder, const char *age, const char *own_path) {
    g_autoptr(Publication) publication = publication_new(folder, NULL);
    g_autoptr(GString) notices = g_string_new(NULL);
    publication_add(publication, paths[0], str_of(age));
    publication_add(publication, paths[1], str_of(age));
    publication_add(publication, own_path, str_of(age));
    assert_true(publication_commit(publication, notices, NULL));
    assert_string_equal(notices->str, "");
}

static char *what_is_seen(const char *folder) {
    GString *seen = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autofree char *path = g_build_filename(folder, paths[i], NULL);
        g_autofree char *text = NULL;
        g_string_append_printf(seen, "%s ",
                               g_file_get_contents(path, &text, NULL, NULL) ? text : "-");
    }
    return g_string_free(seen, FALSE);
}

/* Returns whether the process was killed. */
static bool publish_until(const char *folder, int changes) {
    pid_t child = fork();
    if (child == 0) {
        changes_left = changes;
        publish(folder, "new", "new.csv");
        _exit(0);
    }
    int status;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status);
}

static void kill_at_every_change(void) {
    bool killed = true;
    int olds = 0, news = 0;
    for (int changes = 0; killed; changes++) {
        g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
        g_autofree char *remark = g_build_filename(folder, paths[4], NULL);
        publish(folder, "old", "old.csv");
        assert_true(file_create(remark, STR("teacher's"), NULL));
        killed = publish_until(folder, changes);

        g_autofree char *seen = what_is_seen(folder);
        assert_false(strstr(seen, "old") && strstr(seen, "new"));
        publication_free(publication_new(folder, NULL));
        g_autofree char *settled = what_is_seen(folder);
        if (has_exchange) assert_string_equal(seen, settled);
        assert_string_equal(settled, *settled == 'o' ? OLD : NEW);
        olds += *settled == 'o', news += *settled == 'n';
        publish(folder, "last", "last.csv");
        g_auto(GStrv) left = file_list(folder);
        assert_int_equal(g_strv_length(left), 3);
        assert_false(file_is_in(folder, ".streamlab-swap"));
        assert_true(g_spawn_sync(NULL, (char *[]){"rm", "-r", folder, NULL}, NULL,
                                 G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
    }
    assert_true(olds > 3 && news > 3);
}

static void a_kill_leaves_the_old_report_or_the_new(G_GNUC_UNUSED void **state) {
    kill_at_every_change();
}

static void without_exchange_the_next_run_makes_it_whole(G_GNUC_UNUSED void **state) {
    has_exchange = false;
    kill_at_every_change();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kill_leaves_the_old_report_or_the_new),
        cmocka_unit_test(without_exchange_the_next_run_makes_it_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

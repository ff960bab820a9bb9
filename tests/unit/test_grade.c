/* The parts of grading that need no lab: names, likeness, sheets, escaping, isolation. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <signal.h>
#include <sys/mman.h>

#include "base/limits.h"
#include "grade/isolate.h"
#include "grade/names.h"
#include "grade/sheet.h"
#include "lab/likeness.h"
#include "report/grade_files.h"
#include "report/markup.h"

static void senders_are_read_from_paths(G_GNUC_UNUSED void **state) {
    static const struct {
        Platform platform;
        const char *path, *expected; /* name|id|late|upload|the student's own part */
    } cases[] = {
        {PLATFORM_CANVAS, "zhangwei_1001_52_13-xclaim.lua", "zhangwei|1001|0|52|13-xclaim.lua"},
        {PLATFORM_CANVAS, "张伟_LATE_1001_52_a.lua", "张伟|1001|1|52|a.lua"},
        {PLATFORM_CANVAS, "eve_5_6_bob_LATE_7_8_a.lua", "eve|5|0|6|bob_LATE_7_8_a.lua"},
        {PLATFORM_CANVAS, "ann_5_6_13_xclaim.lua", "ann|5|0|6|13_xclaim.lua"},
        {PLATFORM_CANVAS, "LATE_anon_Xy3_52_a.lua", "anon|Xy3|1|52|a.lua"},
        {PLATFORM_CANVAS, "ann_5_text.html", "ann|5|0|0|text.html"},
        {PLATFORM_CANVAS, "ann_2027_01_notes/a.lua", NULL},
        {PLATFORM_CANVAS, "ann_13_xclaim.lua", NULL},
        {PLATFORM_MOODLE, "Wei Zhang_31_assignsubmission_file/a.lua", "Wei Zhang|31|0|0|a.lua"},
        {PLATFORM_MOODLE, "Wei Zhang_31_assignsubmission_file_/a.lua", "Wei Zhang|31|0|0|a.lua"},
        {PLATFORM_MOODLE, "cs_7_张伟_31_assignsubmission_file_a.lua", "cs_7_张伟|31|0|0|a.lua"},
        {PLATFORM_MOODLE, "Eve_5_assignsubmission_file_Bob_7_assignsubmission_file_a.lua",
         "Eve|5|0|0|Bob_7_assignsubmission_file_a.lua"},
        {PLATFORM_MOODLE, "Default group_assignsubmission_file_a.lua", "Default group||0|0|a.lua"},
        {PLATFORM_MOODLE, "eve/Bob_7_assignsubmission_file/a.lua", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Sender sender = {0};
        assert_int_equal(sender_parse(&sender, cases[i].platform, cases[i].path),
                         cases[i].expected != NULL);
        if (!cases[i].expected) continue;
        g_autofree char *read =
            g_strdup_printf("%s|%s|%d|%d|%s", sender.name, sender.id ? sender.id : "", sender.late,
                            (int)sender.upload, cases[i].path + strlen(sender.prefix));
        assert_string_equal(read, cases[i].expected);
        sender_clear(&sender);
    }
}

static void names_fit_labs(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *text;
        Fit fit;
        bool only_the_lab;
    } cases[] = {
        {"08-delivery", FIT_WHOLE, true},
        {"8_Delivery", FIT_WHOLE, true},
        {"０８－delivery", FIT_WHOLE, true},
        {"08-delivery (11)", FIT_WHOLE, false},
        {"ann_08-delivery", FIT_WHOLE, false},
        {"lab8", FIT_SHORT, true},
        {"实验8", FIT_SHORT, true},
        {"Lab 8: Two groups", FIT_SHORT, true},
        {"Lab 8 Quiz", FIT_SHORT, false},
        {"delivery", FIT_SHORT, true},
        {"delivery - 副本", FIT_SHORT, false},
        {"08", FIT_SHORT, true},
        {"8-1", FIT_SHORT, false},
        {"Copy of 8", FIT_SHORT, false},
        {"108", FIT_NONE, false},
        {"Quiz 8", FIT_NONE, false},
        {"lab 80", FIT_NONE, false},
        {"", FIT_NONE, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (name_fit(cases[i].text, "08-delivery") != cases[i].fit ||
            name_is_only_lab(cases[i].text, "08-delivery", "Two groups") != cases[i].only_the_lab)
            fail_msg("%s", cases[i].text);
}

static void assert_essence(const char *text, Syntax syntax, const char *expected) {
    g_autofree char *essence = likeness_essence(text, syntax);
    assert_string_equal(essence, expected);
}

static void essence_drops_only_comments_and_spacing(G_GNUC_UNUSED void **state) {
    assert_essence("x = 1 -- it's one\n\ty=#t", SYNTAX_LUA, "x=1 y=#t");
    assert_essence("a --[==[ ]] \n ]==] b --[ c\nd", SYNTAX_LUA, "a b d");
    assert_essence("f('-- a', \"\\\" b\", [[ -- ]], t[i])", SYNTAX_LUA,
                   "f('-- a',\"\\\" b\",[[ -- ]],t[i])");
    assert_essence("a --[[ never closed", SYNTAX_LUA, "a");
    assert_essence("'never closed\\", SYNTAX_LUA, "'never closed\\");
    assert_essence("# it's\n// x\nXADD  a#b \"c #\" # d\n\n PING\n", SYNTAX_LINES,
                   "XADD a#b \"c #\"\nPING");
    assert_essence("if a:# it's\n    b = c // 2\n  # d\n\n    f(1,\n  2)\ng()\n", SYNTAX_PYTHON,
                   "if a:\n b=c//2\n f(1,2)\ng()");
    assert_essence("s = '''a'\n # b''' # c", SYNTAX_PYTHON, "s='''a'\n # b'''");
}

static void assert_cell(const char *text, const char *expected) {
    g_autoptr(GString) cell = g_string_new(NULL);
    csv_append_text(cell, text);
    assert_string_equal(cell->str, expected);
}

static void cells_are_never_formulas(G_GNUC_UNUSED void **state) {
    assert_cell("Wei Zhang", "Wei Zhang");
    assert_cell("=1+1", "\"'=1+1\"");
    assert_cell(" @SUM(A1)", "\"' @SUM(A1)\"");
    assert_cell("a;=1+1", "\"a;=1+1\"");
    assert_cell("say \"hi\"", "\"say \"\"hi\"\"\"");
}

static void pages_expand_only_the_template(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) page = g_string_new(NULL);
    markup_add_page(page, "a{b}{{title}}|{{body}}{", "<{{body}}\xef\xbf\xbf>", "<p>{{title}}");
    assert_string_equal(page->str, "a{b}&lt;{{body}}\xef\xbf\xbd&gt;|<p>{{title}}{");
}

/* Builds a file twice, with and without one cell changed, from pieces chosen at random. */
static void setting_a_cell_changes_nothing_else(G_GNUC_UNUSED void **state) {
    static const char *const cells[] = {"", "a", " b ", "\"c;d\"", "\"e\r\n\"\"f\"\"\"", "张"};
    static const char *const ends[] = {"\n", "\r\n", "\r\n\r\n", "\r"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        const char *mark = round % 2 ? "\xef\xbb\xbf" : "";
        g_autoptr(GString) before = g_string_new(mark);
        g_autoptr(GString) after = g_string_new(mark);
        int target = g_rand_int_range(random, 0, 9);
        for (int i = 0; i < 9; i++) {
            const char *cell = cells[g_rand_int_range(random, 0, G_N_ELEMENTS(cells))];
            const char *end = i % 3 < 2 ? ";" : ends[g_rand_int_range(random, 0, 4)];
            if (i == 8 && g_rand_boolean(random)) end = "";
            g_string_append_printf(before, "%s%s", cell, end);
            g_string_append_printf(after, "%s%s", i == target ? "7" : cell, end);
        }
        g_autoptr(Sheet) sheet = sheet_parse(str_of_buffer(before), ';', NULL);
        sheet_set(sheet, (size_t)target / 3, (size_t)target % 3, "7");
        g_autoptr(GString) written = g_string_new(NULL);
        sheet_append(written, sheet);
        assert_string_equal(written->str, after->str);
    }
}

enum { POLITE, SPINS, HOARDS, DIES, RESERVES, TASK_KINDS };

static void misbehave(G_GNUC_UNUSED void *context, size_t task, GString *result) {
    volatile bool forever = task == SPINS || task == HOARDS;
    if (task == HOARDS || task == RESERVES) {
        char *block = mmap(NULL, 20 * (256 * MIB), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        memset(block, 1, task == HOARDS ? 96 * MIB : MIB);
    }
    if (task == DIES) raise(SIGKILL);
    while (forever)
        if (task == HOARDS) g_usleep(1000);
    for (int i = 0; i < 100000; i++) g_string_append(result, "more than a pipe holds");
}

static void record(void *context, size_t task, Ending ending, Str result) {
    ((Ending *)context)[task] = ending;
    if (ending == ENDED_NORMALLY) assert_int_equal(result.length, 2200000);
}

static void a_task_harms_only_itself(G_GNUC_UNUSED void **state) {
    Ending endings[TASK_KINDS];
    memset(endings, 0xff, sizeof endings);
    Tasks tasks = {TASK_KINDS, 2, 1, 64 * MIB, misbehave, record, endings};
    assert_true(isolate_run(&tasks, NULL));
    assert_int_equal(endings[POLITE], ENDED_NORMALLY);
    assert_int_equal(endings[SPINS], ENDED_OVER_CPU);
    assert_int_equal(endings[HOARDS], ENDED_OVER_MEMORY);
    assert_int_equal(endings[DIES], ENDED_OTHERWISE);
    assert_int_equal(endings[RESERVES], ENDED_NORMALLY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(senders_are_read_from_paths),
        cmocka_unit_test(names_fit_labs),
        cmocka_unit_test(essence_drops_only_comments_and_spacing),
        cmocka_unit_test(cells_are_never_formulas),
        cmocka_unit_test(pages_expand_only_the_template),
        cmocka_unit_test(setting_a_cell_changes_nothing_else),
        cmocka_unit_test(a_task_harms_only_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Transcripts as people type and paste them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/text.h"
#include "transcript/transcript_reader.h"

/* Each command as "client> words", then its recorded replies; or what is wrong with it. */
static char *understand(const char *text) {
    g_auto(TranscriptReader) reader = transcript_reader(str_of(text));
    GString *out = g_string_new(NULL);
    for (TranscriptLine line; transcript_next_command(&reader, &line);) {
        g_string_append_printf(out, "%s> %s", line.client, line.problem ? line.problem : "");
        if (!line.problem) text_append_words(out, line.words, line.word_count);
        transcript_take_replies(&reader, g_string_append_c(out, '\n'));
    }
    return g_string_free(out, FALSE);
}

static void assert_reads(const char *text, const char *meaning) {
    g_autofree char *understood = understand(text);
    assert_string_equal(understood, meaning);
}

static void assert_refused(const char *text, const char *cause) {
    g_autofree char *understood = understand(text);
    assert_non_null(strstr(understood, cause));
}

static void pasted_prompts_are_the_default_client(G_GNUC_UNUSED void **state) {
    const char *prompts[] = {">",
                             "redis> ",
                             "127.0.0.1:6379> ",
                             "127.0.0.1:6379(TX)> ",
                             "127.0.0.1:6379[1]> ",
                             "127.0.0.1:6379[12](TX)> ",
                             "127.0.0.1:6379(subscribed mode)> ",
                             "redis 127.0.0.1:6379> ",
                             "redis /tmp/redis.sock> ",
                             "localhost:6380> ",
                             "[::1]:6379> ",
                             "\t  >\t",
                             "＞\u3000"};
    for (size_t i = 0; i < G_N_ELEMENTS(prompts); i++) {
        g_autofree char *text = g_strconcat(prompts[i], "PING\nPONG\n", NULL);
        assert_reads(text, "> PING\nPONG\n");
    }
}

static void other_prompts_name_clients(G_GNUC_UNUSED void **state) {
    assert_reads("bob> PING\nworker:1> PING\n小明>PING\nbob(TX)> EXEC",
                 "bob> PING\nworker:1> PING\n小明> PING\nbob> EXEC\n");
}

static void without_prompts_every_line_is_a_command(G_GNUC_UNUSED void **state) {
    assert_reads("# a> b\n  XREADGROUP GROUP g c STREAMS s >  # why\n\n// c\nSET a>b #1",
                 "> XREADGROUP GROUP g c STREAMS s >\n> SET a>b #1\n");
    assert_reads("> # nothing\nPONG\n>\n", "");
}

static void recorded_replies_lose_their_margin_and_escapes(G_GNUC_UNUSED void **state) {
    assert_reads("    > X\n     9) \"a> b\"\n# c\n\n    10) 1) \"\\xe4\\xbd\\xa0\"  \n\t2) OK\n",
                 "> X\n 9) \"a> b\"\n10) 1) \"你\"\n    2) OK\n");
}

static void wide_spaces_part_words_except_in_quotes(G_GNUC_UNUSED void **state) {
    assert_reads("\u00a0>\u00a0SET\u3000k\u200b\u00a0v\u00a0#\u00a0it's", "> SET k v\n");
    assert_reads("SET '张\u3000三' \"\\\"\u00a0“＊”\"", "> SET 张\u3000三 \"\\\"\u00a0“＊”\"\n");
    assert_reads("SET 他说“好” 你好，世界", "> SET 他说“好” 你好，世界\n");
}

static void what_is_ambiguous_is_refused_with_its_cause(G_GNUC_UNUSED void **state) {
    assert_refused("SET k “a b”", "curly");
    assert_refused("SET k 张\u3000三", "full-width space");
    assert_refused("XADD s ＊ a b", "full-width character");
    assert_refused("ＰＩＮＧ", "full-width character");
    assert_refused("XRANGE s – +", "long dash");
    assert_refused("> PING\n\033[1mbob> PING\033[0m", "colour code");
    assert_refused("SET k \"v", "unbalanced quote");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pasted_prompts_are_the_default_client),
        cmocka_unit_test(other_prompts_name_clients),
        cmocka_unit_test(without_prompts_every_line_is_a_command),
        cmocka_unit_test(recorded_replies_lose_their_margin_and_escapes),
        cmocka_unit_test(wide_spaces_part_words_except_in_quotes),
        cmocka_unit_test(what_is_ambiguous_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

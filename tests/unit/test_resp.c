/* The wire protocol: requests to words, and replies to bytes. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/draw.h"
#include "base/limits.h"
#include "base/text.h"
#include "command/reply.h"
#include "command/resp.h"

/* What the parser makes of the bytes, a line for each request, when they arrive `step` at a time
 * into a buffer that moves each time. */
static char *tell(Str bytes, size_t step) {
    g_auto(RespParser) parser = {0};
    GString *told = g_string_new(NULL);
    RespOutcome outcome = RESP_INCOMPLETE;
    for (size_t taken = 0, arrived = 0; arrived < bytes.length && outcome == RESP_INCOMPLETE;) {
        arrived += MIN(step, bytes.length - arrived);
        g_autofree char *buffer = g_memdup2(bytes.data + taken, arrived - taken);
        Str rest = {buffer, arrived - taken};
        while ((outcome = resp_parse(&parser, &rest)) == RESP_REQUEST) {
            text_append_words(told, parser.words.items, parser.words.count);
            g_string_append_c(told, '\n');
        }
        taken = arrived - rest.length;
    }
    if (outcome == RESP_MALFORMED) g_string_append(told, parser.problem);
    if (outcome == RESP_HTTP) g_string_append(told, "HTTP");
    return g_string_free(told, FALSE);
}

static void expect(const char *bytes, const char *expected) {
    for (size_t step = 1; step <= strlen(bytes); step++) {
        g_autofree char *told = tell(str_of(bytes), step);
        assert_string_equal(told, expected);
    }
}

static void requests_are_read_however_they_are_cut(G_GNUC_UNUSED void **state) {
    expect("*2\r\n$4\r\nXLEN\r\n$4\r\njobs\r\n*1\r\n$4\r\nPING\r\n", "XLEN jobs\nPING\n");
    expect("*2\r\n$4\r\nECHO\r\n$4\r\n\r\n*$\r\n", "ECHO \"\\r\\n*$\"\n");
    expect("*2\r\n$4\r\nECHO\r\n$0\r\n\r\n", "ECHO \"\"\n");
    expect("SET k 'a b'\r\nGET k\n*1\r\n$4\r\nPING\r\n", "SET k \"a b\"\nGET k\nPING\n");
    expect("*0\r\n*-1\r\n\r\nPING\n", "\n\n\nPING\n");
    expect("PING\r\n*2\r\n$4\r\nECHO\r\n$2\r\na", "PING\n");
}

static void malformed_requests_are_named(G_GNUC_UNUSED void **state) {
    expect("PING\n*x\r\nPING\n", "PING\ninvalid multibulk length");
    expect("*01\r\n", "invalid multibulk length");
    expect("*1\n$4\nPING\n", "invalid multibulk length");
    expect("*1\rx", "invalid multibulk length");
    expect("*111111111111111111111111", "invalid multibulk length");
    expect("*2147483647\r\n", "invalid multibulk length");
    expect("*1\r\n+PING\r\n", "expected '$', got '+'");
    expect("*1\r\n\r\n", "expected '$', got ' '");
    expect("*1\r\n$-1\r\n", "invalid bulk length");
    expect("*1\r\n$9223372036854775807\r\n", "invalid bulk length");
    expect("*1\r\n$3\r\nPING\r\n", "a bulk string must end in CRLF");
    expect("ECHO \"a\r\n", "unbalanced quotes in request");
}

static void browsers_are_recognised(G_GNUC_UNUSED void **state) {
    expect("POST / HTTP/1.1\r\nFLUSHALL\r\n", "HTTP");
    expect("PUT /x HTTP/1.0\r\n\r\nFLUSHALL\r\n", "HTTP");
    expect("PING\r\nhost: localhost\r\n", "PING\nHTTP");
    expect("SET version HTTP/1.1\r\n", "SET version HTTP/1.1\n");
}

static void a_line_has_a_limit(G_GNUC_UNUSED void **state) {
    g_autofree char *line = g_strnfill(LIMIT_INLINE_REQUEST_BYTES, 'a');
    g_autofree char *refused = tell(str_of(line), 1000);
    assert_string_equal(refused, "too big inline request");
    line[LIMIT_INLINE_REQUEST_BYTES - 1] = '\n';
    g_autofree char *accepted = tell(str_of(line), 1000);
    assert_string_equal(accepted, line);
}

static void an_encoded_array_of_any_words_parses_back(G_GNUC_UNUSED void **state) {
    static const char awkward[] = "\r\n*$-1 \"\0\xff";
    for (uint64_t seed = 0; seed < 500; seed++) {
        g_autoptr(GString) reply = g_string_new(NULL);
        g_autoptr(GString) wire = g_string_new(NULL);
        g_autoptr(GString) expected = g_string_new(NULL);
        Str words[8];
        size_t count = 1 + draw(seed, 0, 0) % G_N_ELEMENTS(words);
        reply_array(reply, count);
        for (size_t i = 0; i < count; i++) {
            size_t start = draw(seed, 1, i) % sizeof awkward;
            words[i] = (Str){awkward + start, draw(seed, 2, i) % (sizeof awkward - start)};
            reply_bulk(reply, words[i]);
        }
        resp_encode(wire, str_of_buffer(reply), false);
        text_append_words(expected, words, count);
        g_autofree char *told = tell(str_of_buffer(wire), 1 + seed % 20);
        assert_string_equal(told, g_string_append_c(expected, '\n')->str);
    }
}

static void expect_encoding(const GString *reply, bool resp3, const char *expected) {
    g_autoptr(GString) wire = g_string_new(NULL);
    resp_encode(wire, str_of_buffer(reply), resp3);
    assert_string_equal(g_string_append_c(wire, '\0')->str, expected);
}

static void each_type_has_its_form_in_both_protocols(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) reply = g_string_new(NULL);
    reply_open(reply, REPLY_PUSH, 3);
    reply_open(reply, REPLY_MAP, 2);
    reply_nil(reply);
    reply_nil_array(reply);
    reply_open(reply, REPLY_SET, 1);
    reply_text(reply, REPLY_DOUBLE, STR("1.5"));
    reply_text(reply, REPLY_VERBATIM, STR("hi"));
    reply_int(reply, INT64_MIN);
    reply_ok(reply);
    reply_error(reply, "ERR no\r\n+OK");
    expect_encoding(reply, false,
                    "*3\r\n*2\r\n$-1\r\n*-1\r\n*1\r\n$3\r\n1.5\r\n$2\r\nhi\r\n"
                    ":-9223372036854775808\r\n+OK\r\n-ERR no  +OK\r\n");
    expect_encoding(reply, true,
                    ">3\r\n%1\r\n_\r\n_\r\n~1\r\n,1.5\r\n=6\r\ntxt:hi\r\n"
                    ":-9223372036854775808\r\n+OK\r\n-ERR no  +OK\r\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_are_read_however_they_are_cut),
        cmocka_unit_test(malformed_requests_are_named),
        cmocka_unit_test(browsers_are_recognised),
        cmocka_unit_test(a_line_has_a_limit),
        cmocka_unit_test(an_encoded_array_of_any_words_parses_back),
        cmocka_unit_test(each_type_has_its_form_in_both_protocols),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

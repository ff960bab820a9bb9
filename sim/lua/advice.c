#include "lua/advice.h"

#include "base/say.h"

#define SYNTAX " near "

/* The first row whose two patterns both match wins. */
static const struct {
    const char *message, *line, *advice;
} mistakes[] = {
    {SYNTAX, "!=", SENTENCE("In Lua, 'not equal' is written ~=, not !=.")},
    {SYNTAX, "&&|\\|\\|", SENTENCE("Lua writes 'and' and 'or', not && and ||.")},
    {"near '!'", "", SENTENCE("Lua writes 'not x', not !x.")},
    {SYNTAX, "[-+*/.]=|\\+\\+", SENTENCE("Lua has no += or ++. Write x = x + 1.")},
    {SYNTAX, "^\\s*(//|#|/\\*)", SENTENCE("A comment in Lua starts with --.")},
    {SYNTAX, "^\\s*```", SENTENCE("This line is Markdown, not Lua. Delete it.")},
    {SYNTAX, "^\\s*(\\S*> |X[A-Z]+ )",
     SENTENCE("In Lua a command is written redis.call(\"XLEN\", \"jobs\").")},
    {SYNTAX, "\\belif\\b", SENTENCE("Lua writes 'elseif', as one word.")},
    {SYNTAX, "^\\s*def ", SENTENCE("A function is written: local function name(a, b) ... end")},
    {"near '<\\\\\\d+>'", "",
     SENTENCE(
         "This line has a character that Lua does not know, such as a curly quote or full-width "
         "punctuation. Type it again with an English keyboard layout.")},
    {"'then' expected near '='", "", SENTENCE("To compare, write ==. A single = assigns.")},
    {"'(then|do)' expected", "",
     SENTENCE("Lua writes: if ... then ... end, and while ... do ... end.")},
    {"'end' expected", "",
     SENTENCE(
         "Every if, for, while and function needs its 'end'. 'else if' needs one more; 'elseif' "
         "does not.")},
    {"syntax error near", "^\\s*end\\b",
     SENTENCE(
         "Look at the line above. Lua has no 'continue': put the rest of the loop inside an if.")},
    {"nil value \\(global 'unpack'\\)", "", SENTENCE("In Lua 5.4 it is table.unpack.")},
    {"nil value \\(global '(os|io)'\\)", "",
     SENTENCE(
         "An actor has no files and no real clock. Use sim.now(), sim.sleep(ms) and print(...).")},
    {"nil value \\(global "
     "'(require|load\\w*|dofile|debug|package|coroutine|collectgarbage|warn)'\\)",
     "", SENTENCE("This part of Lua is not available to an actor, whose code is one file.")},
    {"(index|length of) a boolean value|table expected, got boolean", "",
     SENTENCE("When Redis has nothing to give, as after a BLOCK that times out, the reply is "
              "false. Loop "
              "over redis.entries(reply), which is then an empty list.")},
    {"nil value \\(field 'fields'\\)", "",
     SENTENCE(
         "An entry has no fields when it was trimmed or deleted while pending, or with JUSTID. The "
         "items of a raw reply have none either: pass it through redis.entries.")},
    {"index a nil value", "\\[0\\]", SENTENCE("Lists in Lua start at 1, not 0.")},
    {"index a nil value \\(field '\\?'\\)", "",
     SENTENCE(
         "The list is shorter than this line expects, perhaps empty. Loop over it with ipairs.")},
    {"call a nil value \\((field|method)", "\\b(redis|sim)[.:]",
     SENTENCE("There is no such function. A command is sent with redis.call(\"XADD\", ...).")},
    {"attempt to compare (string with number|number with string)", "",
     SENTENCE("Field values arrive as strings. Convert with tonumber(...).")},
    {"attempt to (add|perform arithmetic on) a '?string", "",
     SENTENCE("Strings are joined with .., not +.")},
    {"attempt to concatenate", "",
     SENTENCE("Only strings and numbers can be joined. Try tostring(...).")},
    {"stack overflow", "",
     SENTENCE("A function calls itself without end. To repeat something, use a loop.")},
    {"timeout is not an integer", "",
     SENTENCE("BLOCK takes whole milliseconds: half a second is 500.")},
    {"unknown command '[^' ]+ ", "",
     SENTENCE("Pass each word by itself: redis.call(\"XLEN\", \"jobs\").")},
    {"unknown command", "",
     SENTENCE("streamlab has every stream command, but of Redis's others only the common ones. "
              "'help' in "
              "'streamlab console' lists them.")},
    {"^BUSYGROUP", "",
     SENTENCE("The group is there already. Create it with redis.pcall, and go on.")},
    {"^(CONNECTION|UNAVAILABLE)", "",
     SENTENCE("This can happen to any program. Catch it with pcall or redis.pcall, and decide what "
              "to do.")},
};

const char *advice_for_error(const char *message, Str line) {
    g_autofree char *code = g_strndup(line.data, MIN(line.length, 1000));
    g_autofree char *valid_code = g_utf8_make_valid(code, -1);
    g_autofree char *valid_message = g_utf8_make_valid(message, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
        if (g_regex_match_simple(mistakes[i].message, valid_message, 0, 0) &&
            g_regex_match_simple(mistakes[i].line, valid_code, 0, 0))
            return mistakes[i].advice;
    return NULL;
}

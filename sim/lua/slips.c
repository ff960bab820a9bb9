#include "lua/slips.h"

#define SYNTAX " near "
#define NIL_REPLY                                                                                  \
    "When Redis has nothing to give, as after a BLOCK that times out, the reply is false. Loop "   \
    "over redis.entries(reply), which is then an empty list."

/* The first row whose two patterns both match wins. */
static const struct {
    const char *message, *line, *advice;
} slips[] = {
    {SYNTAX, "!=", "In Lua, 'not equal' is written ~=, not !=."},
    {SYNTAX, "&&|\\|\\|", "Lua writes 'and' and 'or', not && and ||."},
    {"near '!'", "", "Lua writes 'not x', not !x."},
    {SYNTAX, "[-+*/.]=|\\+\\+", "Lua has no += or ++. Write x = x + 1."},
    {SYNTAX, "^\\s*(//|#|/\\*)", "A comment in Lua starts with --."},
    {SYNTAX, "^\\s*```", "This line is Markdown, not Lua. Delete it."},
    {SYNTAX, "^\\s*(\\S*> |X[A-Z]+ )",
     "In Lua a command is written redis.call(\"XLEN\", \"jobs\")."},
    {SYNTAX, "\\belif\\b", "Lua writes 'elseif', as one word."},
    {SYNTAX, "^\\s*def ", "A function is written: local function name(a, b) ... end"},
    {"near '<\\\\\\d+>'", "",
     "This line has a character that Lua does not know, such as a curly quote or full-width "
     "punctuation. Type it again with an English keyboard layout."},
    {"'then' expected near '='", "", "To compare, write ==. A single = assigns."},
    {"'(then|do)' expected", "", "Lua writes: if ... then ... end, and while ... do ... end."},
    {"'end' expected", "",
     "Every if, for, while and function needs its 'end'. 'else if' needs one more; 'elseif' "
     "does not."},
    {"syntax error near", "^\\s*end\\b",
     "Look at the line above. Lua has no 'continue': put the rest of the loop inside an if."},
    {"'(null|None|True|False)' is not declared", "", "Lua writes nil, true and false."},
    {"nil value \\(global 'unpack'\\)", "", "In Lua 5.4 it is table.unpack."},
    {"is not declared", "",
     "Check the spelling. A variable is declared with 'local', above the lines that use it, and "
     "ends with its block. Text needs quotes."},
    {"nil value \\(global '(os|io)'\\)", "",
     "An actor has no files and no real clock. Use sim.now(), sim.sleep(ms) and print(...)."},
    {"nil value \\(global "
     "'(require|load\\w*|dofile|debug|package|coroutine|collectgarbage|warn)'\\)",
     "", "This part of Lua is not available to an actor, whose code is one file."},
    {"(index|length of) a boolean value|table expected, got boolean", "", NIL_REPLY},
    {"nil value \\(field 'fields'\\)", "",
     "An entry has no fields when it was trimmed or deleted while pending, or with JUSTID. The "
     "items of a raw reply have none either: pass it through redis.entries."},
    {"index a nil value", "\\[0\\]", "Lists in Lua start at 1, not 0."},
    {"index a nil value \\(field '\\?'\\)", "",
     "The list is shorter than this line expects, perhaps empty. Loop over it with ipairs."},
    {"call a nil value \\((field|method)", "\\b(redis|sim)[.:]",
     "There is no such function. A command is sent with redis.call(\"XADD\", ...)."},
    {"word 1 of the command is a table", "", "Write redis.call, with a dot, and no braces."},
    {"of the command is a table", "", "To send a table of fields, use redis.flatten(fields)."},
    {"of the command is nil", "",
     "A variable or a field here has no value. An entry from redis.entries has .id and .fields."},
    {"attempt to compare (string with number|number with string)", "",
     "Field values arrive as strings. Convert with tonumber(...)."},
    {"attempt to (add|perform arithmetic on) a '?string", "", "Strings are joined with .., not +."},
    {"attempt to concatenate", "", "Only strings and numbers can be joined. Try tostring(...)."},
    {"stack overflow", "", "A function calls itself without end. To repeat something, use a loop."},
    {"timeout is not an integer", "", "BLOCK takes whole milliseconds: half a second is 500."},
    {"unknown command '[^' ]+ ", "", "Pass each word by itself: redis.call(\"XLEN\", \"jobs\")."},
    {"unknown command", "",
     "streamlab has every stream command, but of Redis's others only the common ones. 'help' in "
     "'streamlab console' lists them."},
    {"^BUSYGROUP", "", "The group is there already. Create it with redis.pcall, and go on."},
    {"^(CONNECTION|UNAVAILABLE)", "",
     "This can happen to any program. Catch it with pcall or redis.pcall, and decide what to do."},
};

const char *slips_advice(const char *message, Str line) {
    g_autofree char *code = g_strndup(line.data, MIN(line.length, 1000));
    g_autofree char *valid_code = g_utf8_make_valid(code, -1);
    g_autofree char *valid_message = g_utf8_make_valid(message, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++)
        if (g_regex_match_simple(slips[i].message, valid_message, 0, 0) &&
            g_regex_match_simple(slips[i].line, valid_code, 0, 0))
            return slips[i].advice;
    return NULL;
}

/* The mistakes that advice.c knows. tests/e2e/test_advice.py has an example of each, and of code
 * that only looks like one. */
#include "lua/advice.h"

/* Messages. */
#define SYNTAX " near "
#define NIL "a nil value|got nil|with nil|nil with|" CAUSE_NIL_WORD "|" CAUSE_REJECTED
#define FALSE_VALUE "a boolean value|got boolean|boolean with|with boolean|" CAUSE_FALSE_WORD

/* Code. Lua often finds a syntax error only at the first word of the next line. */
#define LINE_START "(?m:^)[ \\t]*"
#define HERE_OR_ABOVE "(\\n\\s*[^\\n]*)?\\z"
#define CALL_IN_PCALL "(?<![.\\w])pcall\\s*\\(\\s*(?!function\\b)[\\w.]+\\s*\\("

/* Advice that several rows give. */
#define COMMENT SENTENCE("A comment in Lua starts with --.")
#define BLOCKS SENTENCE("Lua writes: if ... then ... end, and while ... do ... end.")
#define FOR_LOOPS                                                                                  \
    SENTENCE("Lua writes: for i = 1, 10 do ... end, and for i, item in ipairs(list) do ... end.")
#define LENGTH SENTENCE("A list has no .length or .size. Its length is #list.")
#define FIRST_VARIABLE                                                                             \
    SENTENCE("A loop's first variable is the position, and its second the item: for _, entry in "  \
             "ipairs(list) do ... end")
#define PCALL SENTENCE("pcall(f(x)) calls f before pcall can protect it. Write pcall(f, x).")

const Mistake advice_table[] = {
    /* Code that does not compile. */
    {.message = SYNTAX,
     .earlier = CUT_STRING,
     .advice = SENTENCE("A string in [[ ]] ends at the first ]], even that of t[ARGV[1]]. Put it "
                        "in [=[ ]=] instead.")},
    {.message = SYNTAX,
     .line = "^\\s*```",
     .advice = SENTENCE("This line is Markdown, not Lua. Delete it.")},
    {.message = SYNTAX, .line = "^\\s*(//|#|/\\*)", .advice = COMMENT},
    {.message = "near '(//|#|/)'", .line = "(^|\\s)(//|#\\s|/\\*)", .advice = COMMENT},
    {.message = SYNTAX,
     .earlier = "(//|\\s#)[ \\t]*[A-Za-z]+[ "
                "\\t]+(?!(?:then|do|end|and|or)\\b)[A-Za-z][^\\n]*" HERE_OR_ABOVE,
     .advice = COMMENT},
    {.message = SYNTAX,
     .line = "!=",
     .advice = SENTENCE("In Lua, 'not equal' is written ~=, not !=.")},
    {.message = SYNTAX,
     .line = "===",
     .advice = SENTENCE("In Lua, 'equal' is written ==, not ===.")},
    {.message = SYNTAX,
     .line = "&&|\\|\\|",
     .advice = SENTENCE("Lua writes 'and' and 'or', not && and ||.")},
    {.message = "near '!'", .advice = SENTENCE("Lua writes 'not x', not !x.")},
    {.message = SYNTAX,
     .line = "[-+*/.]=|\\+\\+",
     .advice = SENTENCE("Lua has no += or ++. Write x = x + 1.")},
    {.message = SYNTAX,
     .line = "^\\s*(\\S*> |X[A-Z]+ )",
     .advice = SENTENCE("In Lua a command is written redis.call(\"XLEN\", \"jobs\").")},
    {.message = "near '<\\\\\\d+>'",
     .advice =
         SENTENCE("This line has a character that Lua does not know, such as a curly quote or "
                  "full-width punctuation. Type it again with an English keyboard layout.")},
    {.message = SYNTAX "|" CAUSE_UNDECLARED " (try|catch)$",
     .earlier = "(?:" LINE_START
                "|\\}\\s*)(try|except|catch|finally)\\b(?!\\s*[=.,])[^\\n]*" HERE_OR_ABOVE,
     .advice = SENTENCE("Lua has no try. Write: local ok, problem = pcall(f, x)")},
    {.message = SYNTAX,
     .earlier = "(?<!goto )(?<!::)\\bcontinue\\b(?!\\s*[=.,(])[^\\n]*" HERE_OR_ABOVE,
     .advice = SENTENCE("Lua has no 'continue': put the rest of the loop inside an if.")},
    {.message = SYNTAX,
     .earlier = LINE_START "(import|from) \\w[^\\n]*" HERE_OR_ABOVE,
     .advice = SENTENCE(
         "There is nothing to import: redis, sim, string, table and math are always there.")},
    {.message = SYNTAX,
     .line = "\\belif\\b",
     .advice = SENTENCE("Lua writes 'elseif', as one word.")},
    {.message = SYNTAX,
     .line = "^\\s*def ",
     .advice = SENTENCE("A function is written: local function name(a, b) ... end")},
    {.message = SYNTAX,
     .line = "^\\s*(let|var|const|int) \\w",
     .advice = SENTENCE("A variable is declared with 'local': local count = 0")},
    {.message = SYNTAX,
     .line = "^\\s*(raise|throw) \\w",
     .advice = SENTENCE("An error is raised with error(\"what went wrong\").")},
    {.message = SYNTAX,
     .line = "\\bis (not )?(None|nil)\\b",
     .advice = SENTENCE("Lua writes x == nil, and x ~= nil.")},
    {.message = "near '\\['",
     .line = "([=(,]|\\breturn)\\s*\\[",
     .advice = SENTENCE("A list in Lua is written with braces: {} or {\"a\", \"b\"}.")},
    {.message = SYNTAX,
     .line = "\\{\\s*\"\\w*\"\\s*:",
     .advice =
         SENTENCE("A table is written {job = \"m01\"}, with = and no quotes around the name.")},
    {.message = SYNTAX,
     .line = "\\[[\\w\\s#-]*:[\\w\\s#-]*\\]",
     .advice = SENTENCE("Lua has no slices. Loop with: for i = first, last do ... end")},
    {.message = SYNTAX, .line = "\\bfor\\s*\\(", .advice = FOR_LOOPS},
    {.message = SYNTAX,
     .earlier = LINE_START "(if|elseif|else|while|for)\\b[^\\n]*[:{][ \\t]*" HERE_OR_ABOVE,
     .advice = BLOCKS},
    {.message = "'then' expected near '='",
     .advice = SENTENCE("To compare, write ==. A single = assigns.")},
    {.message = "'(then|do)' expected", .advice = BLOCKS},
    {.message = "'end' expected",
     .advice = SENTENCE("Every if, for, while and function needs its 'end'. 'else if' needs one "
                        "more; 'elseif' does not.")},

    /* Names from other languages, and from outside the sandbox. */
    {.message = CAUSE_UNDECLARED " (null|None|True|False|undefined|NULL)$",
     .advice = SENTENCE("Lua writes nil, true and false.")},
    {.message = CAUSE_UNDECLARED " len$",
     .line = "\\blen\\s*\\(",
     .advice = SENTENCE("Lua has no len(x). The length of a list or a string is #x.")},
    {.message = CAUSE_UNDECLARED " (time|sleep|asyncio|setTimeout|Thread)$",
     .line = "\\b(sleep|setTimeout)\\s*\\(",
     .advice = SENTENCE("To wait, call sim.sleep(ms). It takes milliseconds: one second is 1000.")},
    {.message = CAUSE_UNDECLARED " (time|datetime|Date)$",
     .line = "\\bNAME\\s*[.(]",
     .advice = SENTENCE("The time is sim.now(), in milliseconds.")},
    {.message = CAUSE_UNDECLARED " (range|enumerate)$",
     .line = "\\bNAME\\s*\\(",
     .advice = FOR_LOOPS},
    {.message = CAUSE_UNDECLARED " (str|int|float|String|Number|parseInt)$",
     .line = "\\bNAME\\s*\\(",
     .advice = SENTENCE("Lua converts with tostring(x) and tonumber(x).")},
    {.message = CAUSE_UNDECLARED " (min|max|abs|floor|ceil|random)$",
     .line = "\\bNAME\\s*\\(",
     .advice = SENTENCE("In Lua this function is in math, as in math.min(a, b).")},
    {.message = CAUSE_UNDECLARED " (console|System|printf|println)$",
     .line = "\\bNAME\\s*[.(]",
     .advice = SENTENCE("To write a line, call print(...).")},
    {.message = CAUSE_UNDECLARED " ",
     .earlier = "//[ \\t]*NAME\\b[^\\n]*" HERE_OR_ABOVE,
     .advice = SENTENCE("If this is a comment: in Lua it starts with --, and // divides. If not, "
                        "check the spelling.")},
    {.message = CAUSE_UNDECLARED " ",
     .advice = SENTENCE("Check the spelling. A variable is declared with 'local', above the lines "
                        "that use it, and ends with its block. Text needs quotes.")},
    {.message = "nil value \\(global 'unpack'\\)",
     .advice = SENTENCE("In Lua 5.4 it is table.unpack.")},
    {.message = "nil value \\(global '(os|io)'\\)",
     .advice = SENTENCE(
         "An actor has no files and no real clock. Use sim.now(), sim.sleep(ms) and print(...).")},
    {.message = "nil value \\(global "
                "'(require|load\\w*|dofile|debug|package|coroutine|collectgarbage|warn)'\\)",
     .advice = SENTENCE("This part of Lua is not available to an actor, whose code is one file.")},

    /* Lists and loops. */
    {.message = "call a nil value \\((field|method)",
     .line = "\\b(redis|sim)[.:]NAME\\b",
     .advice =
         SENTENCE("There is no such function. A command is sent with redis.call(\"XADD\", ...).")},
    {.message = "call a nil value \\((field|method) '(append|push|insert)'",
     .advice = SENTENCE("A list has no methods. To add to it, write list[#list + 1] = x, or "
                        "table.insert(list, x).")},
    {.message = "call a nil value \\((field|method) '(items|keys|values)'",
     .advice = SENTENCE(
         "A table has no methods. Loop over it with: for key, value in pairs(t) do ... end")},
    {.message = "call a nil value \\((field|method) 'get'",
     .advice =
         SENTENCE("A table has no methods. Write t[key], which is nil if the key is missing.")},
    {.message = "call a nil value \\((field|method) 'starts[wW]ith'",
     .advice = SENTENCE("To test how a string starts, write text:find(\"^BUSYGROUP\").")},
    {.message = "nil value \\((field|method) '(length|size|len)'", .advice = LENGTH},
    {.message =
         "compare (nil with number|number with nil)|'for' \\w+ .*(number|nil)|" CAUSE_NIL_WORD,
     .line = "\\.(length|size|len)\\b",
     .advice = LENGTH},
    {.message = "call a table value|for iterator '",
     .line = "\\bfor\\b[\\w\\s,]+\\bin\\b(?!\\s*i?pairs\\b)",
     .advice =
         SENTENCE("A loop over a list needs ipairs: for _, entry in ipairs(list) do ... end")},
    {.message = "index a number value \\((local|upvalue)",
     .earlier = "\\bfor\\s+NAME\\s+in\\s+i?pairs\\b",
     .advice = FIRST_VARIABLE},
    {.message = CAUSE_REJECTED "|expected, got number",
     .line = "\\(\\s*\\w+\\s*\\)",
     .earlier = "(?s)\\bfor\\s+(\\w+)\\s+in\\s+ipairs\\b.*\\(\\s*\\1\\s*\\)[^\\n]*\\z",
     .advice = FIRST_VARIABLE},
    {.message = NIL,
     .line = "\\[\\s*-\\s*\\d+\\s*\\]",
     .advice = SENTENCE(
         "Lua does not count from the end: list[-1] is nil. The last item is list[#list].")},
    {.message = NIL, .line = "\\[0\\]", .advice = SENTENCE("Lists in Lua start at 1, not 0.")},

    {.message = NIL,
     .earlier = "(?s)\\b(\\w+)\\s*=\\s*redis\\.(entries|pending)\\b.*\\b\\1\\.(length|size|len)\\b",
     .advice = LENGTH},

    /* Replies. */
    {.message = FALSE_VALUE,
     .earlier = "\\blocal\\s+NAME\\s*=\\s*pcall\\b",
     .advice = SENTENCE(
         "pcall gives true or false first, and then the result: local ok, reply = pcall(...)")},
    {.message = FALSE_VALUE,
     .earlier =
         "(?s)\\b(\\w+)\\s*=\\s*redis\\.p?call\\b.*\\b\\1\\s*[=~]=\\s*nil\\b.*\\b\\1\\b[^\\n]*\\z",
     .advice = SENTENCE("A nil reply from Redis is false in Lua, which is not equal to nil. Test "
                        "it with 'if not reply then'.")},
    {.message = "(index|length of) a boolean value|table expected, got boolean",
     .earlier = "\\bredis\\.p?call\\b",
     .advice =
         SENTENCE("When Redis has nothing to give, as after a BLOCK that times out, the reply is "
                  "false. Loop over redis.entries(reply), which is then an empty list.")},
    {.message = FALSE_VALUE,
     .earlier = "\\bredis\\.p?call\\b",
     .advice = SENTENCE("When Redis has nothing to give, as for a missing key, the reply is false. "
                        "Supply a default with: reply or \"0\"")},
    {.message = "nil value \\(field 'fields'\\)|" CAUSE_REJECTED,
     .line = "\\.fields\\b",
     .earlier = "(?i)[\"']JUSTID[\"']",
     .advice = SENTENCE("A claim with JUSTID gives only IDs, so its entries have no .fields. Leave "
                        "JUSTID out where you need them.")},
    {.message = "nil value \\(field 'fields'\\)",
     .advice = SENTENCE(
         "An entry has no fields when it was trimmed or deleted while pending, or with JUSTID. The "
         "items of a raw reply have none either: pass it through redis.entries.")},
    {.message = "index a nil value \\(field '(\\?|integer index)'\\)",
     .line = "\\[\\s*(\\d+|#\\w+)\\s*\\]",
     .advice = SENTENCE(
         "The list is shorter than this line expects, perhaps empty. Loop over it with ipairs.")},
    {.message = CAUSE_NIL_WORD,
     .advice = SENTENCE("A variable or a field here has no value. An entry from redis.entries has "
                        ".id and .fields.")},

    /* Other errors of Lua. */
    {.message = "^(CONNECTION|UNAVAILABLE|BUSYGROUP|NOGROUP|WRONGTYPE)|to 'pcall'",
     .line = CALL_IN_PCALL,
     .advice = PCALL},
    {.message = "attempt to compare (string with number|number with string)",
     .advice = SENTENCE("Field values arrive as strings. Convert with tonumber(...).")},
    {.message = "attempt to (add|perform arithmetic on) a '?string",
     .line = "\\+",
     .advice = SENTENCE("Strings are joined with .., not +.")},
    {.message = "attempt to (mod|perform arithmetic on) a .?string",
     .line = "\"\\s*%",
     .advice = SENTENCE("Values are put into a string with string.format(\"%s\", x), not with %.")},
    {.message = "attempt to concatenate a table",
     .advice = SENTENCE("Only strings and numbers can be joined. To see a table, give it to print "
                        "by itself: print(\"got\", t).")},
    {.message = "attempt to concatenate",
     .advice = SENTENCE("Only strings and numbers can be joined. Try tostring(...).")},
    {.message = "stack overflow",
     .advice = SENTENCE("A function calls itself without end. To repeat something, use a loop.")},

    /* Errors of Redis and of services. */
    {.message = "timeout is not an integer",
     .advice = SENTENCE("BLOCK takes whole milliseconds: half a second is 500.")},
    {.message = "wrong number of arguments",
     .line = "\\bunpack\\b",
     .advice = SENTENCE("An empty list unpacks to no words at all, and table.unpack gives only its "
                        "first item unless it is the last argument.")},
    {.message = "unknown command '[^' ]+ ",
     .advice = SENTENCE("Pass each word by itself: redis.call(\"XLEN\", \"jobs\").")},
    {.message = "unknown command",
     .advice = SENTENCE("streamlab has every stream command, but of Redis's others only the common "
                        "ones. 'help' in 'streamlab console' lists them.")},
    {.message = "^BUSYGROUP",
     .advice = SENTENCE("The group is there already. Create it with redis.pcall, and go on.")},
    {.message = "^(CONNECTION|UNAVAILABLE)",
     .advice = SENTENCE("This can happen to any program. Catch it with pcall or redis.pcall, and "
                        "decide what to do.")},
    {.message = "^[^@]", .line = CALL_IN_PCALL, .advice = PCALL},
    {0},
};

"""Scripts under `streamlab run`: replies, actors, faults, and what errors look like."""
import textwrap

import pytest
from kit import streamlab, write


@pytest.fixture
def lua(tmp_path):
    def run(code, *options, status=0):
        write(tmp_path / "a.lua", textwrap.dedent(code).lstrip("\n"))
        return streamlab("run", "a.lua", *options, status=status, cwd=tmp_path)
    return run


def test_replies_convert_as_in_redis_scripting(lua):
    assert lua("""
        print(redis.call("SET", "k", 5000 / 2).ok, redis.call("GET", "k"), redis.call("GET", "no"))
        redis.call("SET", "k", 0.1)
        print(redis.call("GET", "k"), math.type(redis.call("XLEN", "s")))
        print(redis.pcall("XLEN", "k").err)
        print(pcall(redis.call, "XLEN"))
        redis.call("MULTI") redis.call("INCR", "k") redis.call("PING")
        local replies = redis.call("EXEC")
        print(replies[1].err, replies[2].ok)
    """).stdout.splitlines() == [
        "OK\t2500\tfalse", "0.1\tinteger",
        "WRONGTYPE Operation against a key holding the wrong kind of value",
        "false\tERR wrong number of arguments for 'xlen' command",
        "ERR value is not an integer or out of range\tPONG"]


def test_entries_reads_every_shape_of_reply(lua):
    assert lua("""
        local function show(reply)
          local parts = {}
          for i, e in ipairs(redis.entries(reply)) do
            parts[i] = e.id .. ":" .. (e.fields and e.fields.n or "-") .. (e.stream or "")
              .. (e.deliveries or "")
          end
          print(table.concat(parts, " "))
        end
        redis.call("XGROUP", "CREATE", "s", "g", 0, "MKSTREAM")
        redis.call("XADD", "s", 1, "n", "a") redis.call("XADD", "s", 2, "n", "b")
        redis.call("XADD", "t", 3, redis.flatten { z = 1, n = "c", a = 2 })
        print(table.concat(redis.call("XRANGE", "t", "-", "+")[1][2], " "))
        show(redis.call("XRANGE", "s", "-", "+"))
        show(redis.call("XREAD", "STREAMS", "s", "t", 1, 0))
        show(redis.call("XREAD", "STREAMS", "s", "$"))
        show(redis.call("XREADGROUP", "GROUP", "g", "c", "STREAMS", "s", 0))
        show(redis.call("XREADGROUP", "GROUP", "g", "c", "CLAIM", 5, "STREAMS", "s", ">"))
        show(redis.call("XCLAIM", "s", "g", "d", 0, 1, 2, "JUSTID"))
        show(redis.call("XAUTOCLAIM", "s", "g", "c", 0, 0))
        redis.call("XDEL", "s", 1)
        show(redis.call("XREADGROUP", "GROUP", "g", "c", "STREAMS", "s", 0))
        local p = redis.pending(redis.call("XPENDING", "s", "g", "-", "+", 9))[2]
        print(p.id, p.consumer, p.idle, p.deliveries)
        print(redis.map(redis.call("XINFO", "GROUPS", "s"))[1].pending,
              redis.map(redis.call("XINFO", "STREAM", "s")).length, redis.compare("9-0", "10-0"))
    """).stdout.splitlines() == [
        "a 2 n c z 1", "1-0:a 2-0:b", "2-0:bs 3-0:ct", "", "", "1-0:as0 2-0:bs0", "1-0:- 2-0:-",
        "1-0:a 2-0:b", "1-0:-s 2-0:bs", "2-0\tc\t0\t3", "2\t1\t-1"]


def test_blocking_and_sleeping_take_virtual_time(lua):
    assert lua("""
        local start = sim.now()
        print(start, redis.call("XREAD", "BLOCK", 3600000, "STREAMS", "s", "$"), sim.now() - start)
        sim.spawn("writer", function() sim.sleep(250) redis.call("XADD", "s", "*", "a", 1) end)
        print(redis.entries(redis.call("XREAD", "BLOCK", 0, "STREAMS", "s", "$"))[1].id)
        redis.call("SIM", "ADVANCE", "1s")
        print(sim.now() - start)
    """).stdout == "1700000000000\tfalse\t3600001\n1700003600251-0\n3601251\n"


def test_a_crash_runs_no_clean_up_and_a_restart_remembers_nothing(lua):
    assert lua("""
        local count = 0
        local function bump() count = count + 1 end
        sim.spawn("alice", function(greeting)
          local guard <close> = setmetatable({}, { __close = function() print("cleaned") end })
          bump()
          seen = (seen or 0) + 1
          print(greeting, sim.name(), count, seen)
          sim.sleep(1000)
          print("finished", guard ~= nil)
        end, "hello")
        sim.sleep(10) sim.crash("alice") print(sim.state("alice"))
        sim.sleep(5000) sim.restart("alice") sim.sleep(5000)
        print(count, sim.state("alice"))
    """).stdout.splitlines() == ["hello\talice\t1\t1", "crashed", "hello\talice\t1\t1",
                                 "finished\ttrue", "cleaned", "0\tfinished"]


def test_only_a_neighbouring_lua_file_can_be_spawned(lua, tmp_path):
    write(tmp_path / "w.lua", "print(sim.name(), ...)\nerror('oops')")
    done = lua("sim.spawn('w', 'w.lua', 7) sim.sleep(1)", status=1)
    assert done.stdout == "w\t7\n" and "w.lua:2: oops" in done.stderr
    assert "in this file's folder" in lua("sim.spawn('w', '../w.lua')", status=1).stderr


WRITER = """
    sim.spawn("w", function()
      for n = 1, 3 do
        local reply = redis.pcall("XADD", "s", "*", "n", n)
        print(sim.now() % 100000, reply.err and reply.err:sub(1, 10) or reply, sim.stopping())
        sim.sleep(100)
      end
    end)
    sim.fault("FAULT")
    sim.sleep(20000)
    print(redis.call("XLEN", "s"))
"""


@pytest.mark.parametrize("fault, second, length", [
    ("crash w before XADD 2", "1", 1),
    ("crash w after xadd 2", "2", 2),
    ("crash after command 2 restart 1s", "1100\t1700000001100-0\tfalse", 5),
    ("pause w before XADD 2 for 2s", "2100\t1700000002100-0\tfalse", 3),
    ("pause w after XADD 2 for 2s", "2100\t1700000000100-0\tfalse", 3),
    ("slow w during XADD 2 for 50ms", "150\t1700000000150-0\tfalse", 3),
    ("lose-request w during XADD 2", "100\tCONNECTION\tfalse", 2),
    ("lose-reply w during XADD 2", "100\tCONNECTION\tfalse", 3),
    ("clock at 50ms by -5s", "100\t1700000000000-1\tfalse", 3),
    ("stop w at 50ms", "100\t1700000000100-0\ttrue", 3),
    ("kill at 50ms", "100\tCONNECTION\tfalse", 1),
    ("powercut w after XADD 2", "100\t1700000000100-0\tfalse", 0),
    ("do w after XADD 2: XTRIM s MAXLEN 0", "100\t1700000000100-0\tfalse", 1),
    ("freeze at 50ms for 1s", "1050\t1700000001050-0\tfalse", 3),
])
def test_each_fault(lua, fault, second, length):
    lines = lua(WRITER.replace("FAULT", fault)).stdout.splitlines()
    assert (lines[1], lines[-1]) == (second, str(length))


def test_a_server_restart_fails_a_blocked_read(lua):
    assert lua("""
        sim.fault("kill at 1s")
        print(redis.pcall("XREAD", "BLOCK", 0, "STREAMS", "s", "$").err:match("^%u+"))
        print(redis.call("PING").ok)
    """).stdout == "CONNECTION\nPONG\n"


@pytest.mark.parametrize("code, told", [
    ("if 1 != 2 then end", "~="),
    ("local n = 0 n += 1", "x = x + 1"),
    ("print(“hi”)", "curly quote"),
    ("local stream = 's' redis.call('XLEN', strem)", "'strem' is not declared"),
    ("print(redis.call('XREAD', 'STREAMS', 's', 0)[1])", "the reply is false"),
    ("redis.call('XREAD', 'BLOCK', 0.5, 'STREAMS', 's', 0)", "whole milliseconds"),
    ("redis.call('XADD', 's', '*', {a = 1})", "redis.flatten"),
    ("print(os.time())", "sim.now()"),
    ("redis.call('XREAD', 'BLOCK', 0, 'STREAMS', 's', '$')", "blocked for ever"),
    ("table.sort({1, 2}, function() return redis.call('PING') end)", "comparator"),
    ("error(redis.pcall('GEOADD', 'k'))", "only the common ones"),
    ("redis.call('XLEN jobs')", "each word by itself"),
    ("sim.fault('crash at noon')", "is not a fault"),
])
def test_an_error_shows_file_line_source_and_advice(lua, code, told):
    error = lua("-- first\n" + code + "\n", status=1).stderr
    assert error.startswith("a.lua:2: ") and f"     2 | {code}" in error and told in error


def test_a_global_that_the_file_assigns_may_be_read_first(lua):
    assert lua("count = (count or 0) + 1\nx, y = x, y\nprint(count, x)").stdout == "1\tnil\n"


def test_files_as_people_save_them(tmp_path):
    saved = write(tmp_path / "张三.lua", "\ufeff#!/usr/bin/lua\r\nprint('邮件')\r\n")
    assert streamlab("run", saved).stdout == "邮件\n"
    write(saved, "print(#'邮件')\n-- 邮件".encode("gbk"))
    assert streamlab("run", saved).stdout == "4\n"


def test_printed_bytes_cannot_drive_the_terminal(lua):
    assert lua(r'print("\27[2J\255 é")').stdout == "\\x1b[2J\\xff é\n"


def test_every_process_prints_the_same_bytes(lua):
    code = """
        local keyed, rows = {}, {}
        for i = 1, 300 do
          keyed["k" .. i], keyed[{}], keyed[function() return i end] = i, i, i
          rows[i] = { tie = i % 3, n = i }
        end
        keyed[print], keyed[string.rep], keyed[redis.call] = -1, -2, -3
        for _, value in pairs(keyed) do print(value) end
        table.sort(rows, function(a, b) return a.tie < b.tie end)
        print(rows[1].n, rows[100].n, rows[101].n, rows[300].n)
        print({}, print, (ipairs {}), ("%p"):format("x"), math.random(1000000), math.random())
    """
    first = lua(code).stdout
    assert [lua(code).stdout for _ in range(3)] == [first] * 3
    assert first.splitlines()[-2] == "3\t300\t1\t299"
    assert lua(code, "--seed", 2).stdout.splitlines()[-1] != first.splitlines()[-1]


def test_trace_and_why():
    rows = streamlab("run", "labs/demos/xclaim.lua", "--trace").stdout
    assert "took 1700000001200-0 from alice" in rows and "added 1700000000400-0" in rows
    life = streamlab("run", "labs/demos/xclaim.lua", "--why", "1700000001200-0").stdout.splitlines()
    assert len(life) == 5
    for row, word in zip(life, ["added", "got", "crashes", "took", "acknowledged"]):
        assert word in row
    assert "No entry" in streamlab("run", "labs/demos/xclaim.lua", "--why", "5-5", status=2).stderr


@pytest.mark.parametrize("code, told", [
    ("while true do pcall(function() while true do end end) end", "200 million instructions"),
    ("while true do redis.call('PING') end", "10 million commands at one instant"),
    ("while true do sim.sleep(1000) end", "nothing changed"),
])
def test_an_endless_script_ends_with_its_line(lua, code, told):
    error = lua("\n-- first\n" + code, status=1).stderr
    assert error.startswith("a.lua:2: ") and told in error


def test_the_unpack_of_lua_5_1_can_be_tested_for(lua):
    assert lua("local unpack = unpack or table.unpack print(unpack {1, 2})").stdout == "1\t2\n"
    assert "it is table.unpack" in lua("print(unpack {1, 2})", status=1).stderr


@pytest.mark.parametrize("fault", ["RESTART", "POWERCUT"])
def test_a_restart_surprises_every_actor_but_the_one_who_asked(lua, fault):
    assert lua(f"""
        sim.spawn("bob", function()
          redis.call("PING") sim.sleep(2) print(redis.pcall("PING").err:match("%u+"))
        end)
        redis.call("XADD", "s", "*", "n", 1) sim.sleep(1)
        redis.call("SIM", "{fault}")
        print(redis.call("XLEN", "s")) sim.sleep(5)
    """).stdout == "0\nCONNECTION\n"


@pytest.mark.parametrize("code", [
    "local is_local = true if is_local then n = (n or 0) + 1 end print(n)",
    "local wait_for = 0 n = (n or 0) + 1 print(n)",
    "n -- the count\n= (n or 0) + 1 print(n)",
    "local t = {} n, t.x = (n or 0) + 1, 2 print(n)",
    "if not n then function n() return 1 end end print(n())",
    "#!/usr/bin/lua\nlocal function bump() n = (n or 0) + 1 end bump() print(n)",
])
def test_any_assignment_declares_a_global(lua, code):
    assert lua(code).stdout == "1\n"


@pytest.mark.parametrize("code", [
    "print(n) -- n = 1",
    "print(n, 'n = 1')",
    "print({ n = 1 }, n)",
    "do local n\nn = 1 end print(n)",
    "local function f(n) n = 1 end print(f, n)",
])
def test_text_that_only_looks_like_an_assignment_declares_nothing(lua, code):
    assert "'n' is not declared" in lua(code, status=1).stderr


@pytest.mark.parametrize("value, told", [
    ("setmetatable({}, { __tostring = function() return 'no' .. ' mail' end })", "no mail"),
    ("setmetatable({ err = 'x' }, { __tostring = function(e) return e.err:rep(3) end })", "xxx"),
    ("setmetatable({}, { __tostring = function() while true do end end })", "endless loop"),
    ("setmetatable({}, { __tostring = function() return {} end })", "error() was called with"),
    ("setmetatable({}, { __tostring = function() sim.sleep(1) end })", "sim.sleep cannot be"),
    ("nil", "error() was called with"),
])
def test_an_error_that_is_an_object_is_told_by_its_tostring(lua, value, told):
    assert lua(f"-- first\nerror({value})", status=1).stderr.startswith(f"a.lua:2: {told}")


def test_every_function_within_reach_has_an_address_that_repeats(lua):
    code = """
        local seen = {}
        local function visit(value)
          if seen[value] or (type(value) ~= "table" and type(value) ~= "function") then return end
          seen[value] = true
          visit(getmetatable(value))
          for _, inner in next, type(value) == "table" and value or {} do visit(inner) end
        end
        visit { _G, getmetatable(""), (pairs {}), (ipairs {}), (utf8.codes ""),
                (utf8.codes("", true)), (string.gmatch("", "")) }
        for value in pairs(seen) do print(value) end
        print(pairs {} == next, ipairs {} == ipairs {})
    """
    first = lua(code).stdout
    assert [lua(code).stdout for _ in range(5)] == [first] * 5
    assert len(set(first.splitlines())) == len(first.splitlines()) > 100
    assert first.endswith("true\ttrue\n")


def test_counted_library_functions_do_what_they_always_did(lua):
    assert lua("""
        print(("a.b"):find(".", 1, true), ("k=v"):match("(%w+)=(%w+)"))
        print(("abc"):gsub("%w", { a = 1 }), ("abc"):find("b", -9), ("abc"):find("", 9))
        for word, at in ("one two"):gmatch("(%a+)()", 2) do print(word, at) end
        print(("ab"):rep(2, "-"), ("abc"):byte(-2, -1), tonumber("z", 36), utf8.len("邮件"))
        print(select(2, pcall(string.find, "a", "[a")), select(2, pcall(string.rep)))
        for k in pairs(setmetatable({}, { __pairs = function() sim.sleep(1) return next, {7} end }))
        do print(k) end
    """).stdout.splitlines() == [
        "2\tk\tv", "1bc\t2\tnil", "ne\t4", "two\t8", "ab-ab\t98\t35\t2",
        "malformed pattern (missing ']')\t"
        "bad argument #1 to 'string.rep' (string expected, got no value)", "1"]

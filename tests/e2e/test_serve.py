"""streamlab serve, as redis-py and raw sockets see it."""
import contextlib
import resource
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from kit import ROOT, streamlab
from served import Served, request

MIB = 1 << 20


@pytest.fixture
def server():
    with Served("--clock", "manual") as served:
        yield served


def test_it_says_where_it_listens_and_that_is_loopback_only(server):
    assert server.announcement == f"Listening on 127.0.0.1:{server.port}\n"
    with open("/proc/net/tcp") as table:
        listening = [row.split()[1] for row in table if row.split()[3] == "0A"]
    assert f"0100007F:{server.port:04X}" in listening
    assert f"00000000:{server.port:04X}" not in listening


def test_bad_options_and_a_taken_port_are_explained(server):
    assert "--port 0" in streamlab("serve", "--port", server.port, status=2).stderr
    assert "0 to 65535" in streamlab("serve", "--port", 65536, status=2).stderr
    assert "real or manual" in streamlab("serve", "--port", 0, "--clock", "x", status=2).stderr


def test_redis_py_recovers_a_crashed_workers_job(server):
    client = server.client(client_name="bob")
    client.xgroup_create("jobs", "mail", mkstream=True)
    entry = client.xadd("jobs", {"to": "小明"})
    assert entry == "1700000000000-0"
    assert client.xreadgroup("mail", "alice", {"jobs": ">"}) == [["jobs", [(entry, {"to": "小明"})]]]
    assert client.xclaim("jobs", "mail", "bob", 5000, [entry]) == []
    server.sim("ADVANCE", "5s")
    assert client.xclaim("jobs", "mail", "bob", 5000, [entry], justid=True) == [entry]
    assert client.xack("jobs", "mail", entry) == 1
    assert client.client_getname() == "bob"


def test_redis_py_transactions(server):
    with server.client().pipeline() as pipe:
        assert pipe.incr("n").rpush("l", "a").execute() == [1, 1]
        pipe.watch("n")
        server.redis.incr("n")
        pipe.multi()
        with pytest.raises(redis.WatchError):
            pipe.set("n", 0).execute()
    assert server.redis.get("n") == "2"


def test_redis_py_blocks_until_an_entry_comes(server):
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(server.client().xread, {"s": "$"}, block=0)
        server.await_clients(blocked_clients=1)
        entry = server.redis.xadd("s", {"n": 1})
        assert reading.result() == [["s", [(entry, {"n": "1"})]]]


def test_redis_py_subscribes(server):
    subscriber = server.client().pubsub()
    subscriber.subscribe("news")
    assert subscriber.get_message(timeout=120)["type"] == "subscribe"
    assert server.redis.publish("news", "hello") == 1
    assert subscriber.get_message(timeout=120)["data"] == "hello"


def test_what_test_harnesses_send(server):
    client = server.redis
    client.set("k", "v", ex=10)
    assert client.info()["db0"]["expires"] == 1
    assert client.flushall() and client.execute_command("FUNCTION", "FLUSH")
    assert client.config_set("stream-node-max-entries", 5)
    assert client.config_get("*")["stream-node-max-entries"] == "5"
    assert client.info()["blocked_clients"] == 0
    assert client.info()["redis_version"] == "8.8.0"
    assert client.command()["xadd"]["arity"] == -5
    assert client.config_get("databases") == {"databases": "16"}
    assert client.client_info()["id"] == client.client_id()


def test_the_table_of_commands_as_clients_read_it(server):
    def spell(arguments):
        words = []
        for flat in arguments:
            argument = dict(zip(flat[::2], flat[1::2]))
            choices = [spell(block[-1]) for block in argument.get("arguments", [])]
            words.append("[%s]" % "|".join(choices) if choices else argument["name"])
        return " ".join(words)

    server.redis.set_response_callback("COMMAND", lambda reply: reply)
    names, details = (server.redis.execute_command("COMMAND", "DOCS")[i::2] for i in (0, 1))
    assert len(names) == server.redis.command_count()
    syntax = dict(zip(names, (detail[-1] for detail in details)))
    assert spell(syntax["lmove"]) == "source destination LEFT|RIGHT LEFT|RIGHT"
    assert spell(syntax["xpending"]) == "key group [[IDLE min-idle-ms] start end count [consumer]]"
    assert spell(syntax["zadd"]).startswith("key [NX|XX] [GT|LT]")
    asked = ["get", "del", "blpop", "rename", "xgroup|create", "ping"]
    key_places = [info[3:6] for info in server.redis.execute_command("COMMAND", "INFO", *asked)]
    assert key_places == [[1, 1, 1], [1, -1, 1], [1, -2, 1], [1, 2, 1], [2, 2, 1], [0, 0, 0]]


def test_the_real_clock_is_followed_and_ends_a_block():
    with Served() as server:
        assert server.redis.time()[0] > 1_700_000_000
        assert server.redis.xread({"s": "$"}, block=20) == []
        before = server.redis.time()[0]
        server.sim("ADVANCE", "1000h")
        assert server.redis.time()[0] >= before + 3_600_000


def test_requests_behind_a_blocked_one_wait_their_turn(server):
    client = server.raw().send(b"PING\r\nBLPOP q 1\r\nINCR n\r\n").expect(b"+PONG\r\n")
    server.sim("ADVANCE", 1000)
    assert server.redis.get("n") is None
    server.sim("ADVANCE", 1)
    client.expect(b"*-1\r\n:1\r\n")


def test_a_client_that_left_is_not_served(server):
    server.raw().send(b"PING\r\nBLPOP q 0\r\n").expect(b"+PONG\r\n").close()
    server.await_clients(blocked_clients=0)
    server.redis.rpush("q", "job")
    assert server.redis.llen("q") == 1


def test_hello_switches_protocol_in_mid_pipeline(server):
    client = server.raw().send(b"GET k\r\nHELLO 3\r\n").expect(b"$-1\r\n%7\r\n")
    assert b"$5\r\nproto\r\n:3\r\n" in client.read_until(b"modules\r\n*0\r\n")
    for command, reply in [
        (b"GET k", b"_\r\n"),
        (b"ZADD z INCR 1.5 a", b",1.5\r\n"),
        (b"ZRANGE z 0 0 WITHSCORES", b"*1\r\n*2\r\n$1\r\na\r\n,1.5\r\n"),
        (b"ZPOPMIN z", b"*2\r\n$1\r\na\r\n,1.5\r\n"),
        (b"HGETALL h", b"%0\r\n"),
        (b"SMEMBERS s", b"~0\r\n"),
        (b"SUBSCRIBE c", b">3\r\n$9\r\nsubscribe\r\n$1\r\nc\r\n:1\r\n"),
        (b"PUBLISH c m", b":1\r\n>3\r\n$7\r\nmessage\r\n$1\r\nc\r\n$1\r\nm\r\n"),
        (b"RESET\r\nGET k", b"+RESET\r\n$-1\r\n"),
    ]:
        client.send(command + b"\r\n").expect(reply)


def test_each_reply_of_a_transaction_is_in_the_protocol_of_its_moment(server):
    reads = b"GET k\r\nXREAD STREAMS s 0\r\nHGETALL h\r\n"
    replies = {2: b"$-1\r\n*-1\r\n*0\r\n", 3: b"_\r\n_\r\n%0\r\n"}
    greeting = {2: b"*14\r\n", 3: b"%7\r\n"}
    for first, *later in [(2, 3), (3, 2), (2, 3, 2), (3, 2, 3)]:
        client = server.raw().send(b"HELLO %d\r\n" % first)
        client.read_until(b"modules\r\n*0\r\n")
        client.send(b"MULTI\r\n" + reads + b"".join(b"HELLO %d\r\n" % v + reads for v in later))
        count = 3 + 4 * len(later)
        client.send(b"EXEC\r\n").expect(b"+OK\r\n" + b"+QUEUED\r\n" * count + b"*%d\r\n" % count)
        client.expect(replies[first])
        for version in later:
            client.expect(greeting[version]).read_until(b"modules\r\n*0\r\n")
            client.expect(replies[version])


def test_quit_and_half_close_get_their_replies(server):
    assert server.raw().send(b"PING\r\nQUIT\r\nSET k v\r\n").rest() == b"+PONG\r\n+OK\r\n"
    assert server.redis.get("k") is None
    client = server.raw().send(request("ECHO", b"x" * 20 * MIB))
    client.socket.shutdown(socket.SHUT_WR)
    assert len(client.rest()) == len(b"$20971520\r\n\r\n") + 20 * MIB


def test_sim_crash_closes_that_connection_only(server):
    bob = server.raw().send(b"CLIENT SETNAME bob\r\nBLPOP q 0\r\nSET k v\r\n").expect(b"+OK\r\n")
    other = server.raw().send(b"PING\r\n").expect(b"+PONG\r\n")
    server.sim("CRASH", "bob")
    assert bob.rest() == b""
    other.send(b"GET k\r\n").expect(b"$-1\r\n")


def test_sim_restart_closes_every_connection(server):
    silent = server.raw()
    server.await_clients(connected_clients=2)
    assert server.raw().send(b"SET k v\r\nSIM RESTART\r\nSET j v\r\n").rest() == b"+OK\r\n+OK\r\n"
    assert silent.rest() == b""
    server.raw().send(b"DBSIZE\r\n").expect(b":0\r\n")


def test_client_unblock_and_kill(server):
    bob = server.raw().send(b"CLIENT SETNAME bob\r\nBLPOP q 0\r\nBLPOP q 0\r\n").expect(b"+OK\r\n")
    (listed,) = [client for client in server.redis.client_list() if client["name"] == "bob"]
    assert (listed["flags"], listed["cmd"]) == ("b", "blpop")
    assert listed["addr"] == "%s:%d" % bob.socket.getsockname()
    assert server.redis.client_unblock(listed["id"])
    bob.expect(b"*-1\r\n")
    assert server.redis.client_unblock(listed["id"], error=True)
    bob.expect(b"-UNBLOCKED client unblocked via CLIENT UNBLOCK\r\n")
    assert server.redis.client_kill_filter(_id=listed["id"]) == 1
    assert bob.rest() == b""


@pytest.mark.parametrize("bad, reply", [
    (b"*1\r\n$x\r\n", b"-ERR Protocol error: invalid bulk length\r\n"),
    (b"*2\r\n$4\r\nECHO\r\n$600000000\r\n", b"-ERR Protocol error: invalid bulk length\r\n"),
    (b"*2000000000\r\n", b"-ERR Protocol error: invalid multibulk length\r\n"),
    (b"ECHO 'a\r\n", b"-ERR Protocol error: unbalanced quotes in request\r\n"),
    (b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/plain\r\n\r\n", b""),
])
def test_a_bad_request_closes_its_connection_and_nothing_after_it_runs(server, bad, reply):
    server.redis.ping()
    assert server.raw().send(b"INCR n\r\n" + bad + b"INCR n\r\n").rest() == b":1\r\n" + reply
    assert server.redis.get("n") == "1"


def test_a_client_that_never_reads_is_closed(server):
    server.redis.set("big", b"x" * MIB)
    greedy = server.raw().send(b"PING\r\n").expect(b"+PONG\r\n")
    greedy.send(b"GET big\r\n" * 1000 + b"SET late 1\r\n")
    server.await_clients(connected_clients=1)
    assert server.redis.get("late") is None


def test_a_subscriber_that_never_reads_is_closed(server):
    deaf = server.raw().send(b"SUBSCRIBE c\r\n")
    deaf.read_until(b":1\r\n")
    heard = [server.redis.publish("c", b"x" * 8 * MIB) for _ in range(40)]
    assert heard[0] == 1 and heard[-1] == 0


def test_a_flood_behind_a_blocked_command_is_closed(server):
    flood = server.raw().send(b"PING\r\nBLPOP q 0\r\n").expect(b"+PONG\r\n")
    with pytest.raises(ConnectionError):
        for _ in range(100):
            flood.send(b"PING\r\n" * MIB)
    assert server.redis.ping()


def test_a_long_pipeline_may_be_written_before_any_of_it_is_read(server):
    count, word = 100_000, b"x" * 200
    server.raw().send(request("ECHO", word) * count).expect(b"$200\r\n%s\r\n" % word * count)


def test_many_blocked_clients_are_served_in_order(server):
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(contextlib.closing(server.raw())) for _ in range(500)]
        for client in clients:
            client.send(b"PING\r\nBLMOVE q done LEFT RIGHT 0\r\n").expect(b"+PONG\r\n")
        server.redis.rpush("q", *range(100, 600))
        for n, client in enumerate(clients, 100):
            client.expect(b"$3\r\n%d\r\n" % n)


def test_a_connection_too_many_is_told_so():
    with Served(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (80, 80))) as server:
        clients = [server.raw().send(b"PING\r\n").expect(b"+PONG\r\n") for _ in range(40)]
        assert server.raw().rest() == b"-ERR max number of clients reached\r\n"
        clients[0].send(b"PING\r\n").expect(b"+PONG\r\n")


def test_the_load_client_checks_the_replies(server):
    command = [sys.executable, "-B", ROOT / "scripts/bench/wire.py", str(server.port), "2000"]
    assert "cycles a second" in subprocess.check_output(command, text=True)
    server.redis.set("bench:jobs", "mine")
    assert "the server answered" in subprocess.run(command, capture_output=True, text=True).stderr
    assert server.redis.get("bench:jobs") == "mine"

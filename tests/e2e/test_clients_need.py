"""What redis-py's helpers and a GUI ask of `streamlab serve`."""
import pytest
import redis
from served import Served


@pytest.fixture
def server():
    with Served("--clock", "manual") as served:
        yield served


def test_decr_setex_and_lock(server):
    client = server.client()
    assert client.decr("n", 2) == -2
    assert client.setex("seen", 60, 1) and client.ttl("seen") == 60
    with client.lock("lock", timeout=5) as lock:
        assert not client.lock("lock").acquire(blocking=False)
        assert lock.extend(5) and client.ttl("lock") == 10
    assert not client.exists("lock")


def test_a_registered_script_is_loaded_again_after_a_flush(server):
    client = server.client()
    script = client.register_script(
        "return redis.call('INCRBY', KEYS[1], cmsgpack.unpack(ARGV[1]))")
    assert script(["n"], [b"\xcd\x01\x00"]) == 256
    client.script_flush()
    assert script(["n"], [b"\xff"]) == 255


def test_scan_lists_each_key_that_stays_while_others_come_and_go(server):
    client = server.client(db=3)
    keys = {f"key:{i}" for i in range(100)}
    client.mset(dict.fromkeys(keys, 1))
    seen = []
    for key in client.scan_iter("key:*"):
        seen.append(key)
        client.rename(key, "done:" + key)
    assert sorted(seen) == sorted(keys)
    assert client.info("keyspace").keys() == {"db3"}


def test_monitor_shows_a_script_and_then_its_commands(server):
    client = server.client()
    client.ping()  # Newer redis-py introduces itself on connecting, which MONITOR would show.
    with server.client().monitor() as monitor:
        client.eval("redis.call('SET', 'a', 1)", 0)
        assert monitor.next_command()["command"].startswith("EVAL")
        inner = monitor.next_command()
    assert (inner["client_type"], inner["command"]) == ("lua", "SET a 1")


def test_info_counts_commands_errors_and_changes(server):
    client = server.client()
    client.config_resetstat()
    client.set("a", "x")
    with pytest.raises(redis.ResponseError):
        client.incr("a")
    info = client.info("all")
    assert (info["cmdstat_set"]["calls"], info["cmdstat_incrby"]["failed_calls"]) == (1, 1)
    assert (info["total_error_replies"], info["rdb_changes_since_last_save"]) == (1, 1)


@pytest.mark.parametrize("reason, failed", [("TIMEOUT", 0), ("ERROR", 1)])
def test_an_unblocked_command_is_counted(server, reason, failed):
    blocked = server.raw().send(b"CLIENT ID\r\nBLPOP l 0\r\n")
    number = int(blocked.read_until(b"\r\n")[1:])
    server.await_clients(total_blocking_keys=1)
    assert "cmdstat_blpop" not in server.redis.info("commandstats")
    server.redis.execute_command("CLIENT UNBLOCK", number, reason)
    info = server.redis.info("all")
    assert (info["cmdstat_blpop"]["calls"], info["cmdstat_blpop"]["failed_calls"]) == (1, failed)
    assert info["total_error_replies"] == failed
    blocked.close()


def test_a_save_point_counts_entries_and_not_commands(server):
    client = server.client()
    client.config_set("save", "1 3")
    client.rpush("l", "a", "b", "c")
    server.sim("ADVANCE", "3s")
    assert client.info("persistence")["rdb_changes_since_last_save"] == 0

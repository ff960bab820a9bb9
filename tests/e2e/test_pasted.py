"""Transcripts as tutorials, bug reports and the versions of redis-cli show them."""
import pytest

from kit import streamlab

P = "127.0.0.1:6379> "
ADD = f'{P}XADD s 1-0 n 4\n"1-0"\n'
ENTRY = '1) 1) "1-0"\n   2) 1) "n"\n      2) "4"\n'
READ3 = '1# "s" => \n   1) 1) "1-0"\n      2) 1) "n"\n         2) "4"\n'

AGREEING = {
    "timed out": f"{P}XREAD BLOCK 1000 STREAMS s $\n(nil)\n(1.02s)\n"
                 f'{P}XADD s * n 1\n"1700000001001-0"\n',
    "slow reply": f"{P}XLEN s\n(integer) 0\n(0.51s)\n",
    "interrupted": f"{P}BLPOP q 0\n^C\n$ redis-cli\n{P}RPUSH q a\n(integer) 1\n{P}LLEN q\n"
                   "(integer) 1\n",
    "left waiting": f"{P}XREAD BLOCK 0 STREAMS s $\n",
    "subscribed": f'{P}SUBSCRIBE c\nReading messages... (press Ctrl-C to quit)\n1) "subscribe"\n'
                  f'2) "c"\n3) (integer) 1\n^C\n{P}PUBLISH c x\n(integer) 0\n',
    "shell": "$ redis-server --daemonize yes\nStarted\n$ redis-cli -p 6380 XADD s 1-0 n 4\n"
             '"1-0"\n$ redis-cli XLEN s\n(integer) 1\n$\n',
    "shell quoting": "ann@pc:~/x$ redis-cli XADD s \\* \\\n  'a b' \"it's\"\n\"1700000000000-0\"\n"
                     "% ./src/redis-cli --raw XRANGE s - +\n1700000000000-0\na b\nit's\n",
    "other prompts": "[root@db ~]# redis-cli PING\nPONG\nC:\\Redis> redis-cli.exe INCR n\n"
                     "(integer) 1\n$ sudo docker exec -it db redis-cli INCR n\n2\n"
                     "redis-cli -a secret GET no\nWarning: Using a password with '-a' ...\n\n",
    "one connection each": "$ redis-cli MULTI\nOK\n$ redis-cli PING\nPONG\n",
    "not a shell": '> SET k redis-cli\nOK\n> ECHO redis-cli\n"redis-cli"\n',
    "session": f"```\n$ redis-cli\n{ADD}{P}clear\n{P}exit\n$ redis-cli\n{P}quit\n```\n",
    "resp3 unasked": f"{ADD}{P}XREAD STREAMS s 0\n{READ3}",
    "resp3 session": f"$ redis-cli -3\n{P}HGETALL h\n(empty hash)\n{P}SADD x a\n(integer) 1\n"
                     f'{P}SMEMBERS x\n1~ "a"\n$ redis-cli\n{P}SMEMBERS x\n1) "a"\n',
    "resp3 once": "$ redis-cli -3 ZADD z 1.5 a\n(integer) 1\n$ redis-cli -3 ZSCORE z a\n"
                  '(double) 1.5\n$ redis-cli ZSCORE z a\n"1.5"\n',
    "hello": f'{ADD}{P}HELLO 3\n1# "server" => "redis"\n...\n{P}XREAD STREAMS s 0\n{READ3}',
    "hello in multi": "> HSET h a b\n(integer) 1\n> MULTI\nOK\n> HGETALL h\nQUEUED\n> HELLO 3\n"
                      'QUEUED\n> HGETALL h\nQUEUED\n> EXEC\n1) 1) "a"\n   2) "b"\n'
                      '2) 1# "server" => "redis"\n...\n3) 1# "a" => "b"\n',
    "hello 2 in multi": "$ redis-cli -3\n> HSET h a b\n(integer) 1\n> MULTI\nOK\n> HGETALL h\n"
                        "QUEUED\n> HELLO 2\nQUEUED\n> HGETALL h\nQUEUED\n> EXEC\n"
                        '1) 1# "a" => "b"\n...\n3) 1) "a"\n   2) "b"\n',
    "old wording": "redis 127.0.0.1:6379> XRANGE s - +\n(empty list or set)\n"
                   "> XADD s 1-0 n 4\n1-0\n",
    "lost indentation": f'{ADD}{P}XRANGE s - +\n1) 1) 1-0\n2) 1) n\n2) "4"\n',
    "notes": "> XLEN s ＃ 长度\n(integer) 0   <- nothing yet\n> ＃ 注释\n> PING\nPONG # alive\n",
}
DIFFERING = {
    "not a timeout": f"{ADD}{P}XREAD BLOCK 10 STREAMS s 0\n(nil)\n(1.02s)\n",
    "never times out": f"{P}XREAD BLOCK 0 STREAMS s $\n(nil)\n",
    "other value": "$ redis-cli INCR n\n2\n",
    "other type": f'{P}INCR n\n"1"\n',
    "longer value": "> INCR n\n(integer) 12\n",
    "empty is not nil": f"{P}GET k\n(empty list or set)\n",
    "wrong after the dots": f'{ADD}{P}XRANGE s - +\n...\n      2) "5"\n',
    "our own prompt is exact": '> XADD s 1-0 n 4\n"1-0"\n> XRANGE s - +\n'
                               + ENTRY.replace("   ", ""),
    "reply left out": f"{P}XLEN s\n",
}


@pytest.mark.parametrize("name", AGREEING)
def test_it_agrees_and_so_does_what_run_makes_of_it(name):
    streamlab("test", "-", stdin=AGREEING[name])
    streamlab("test", "-", stdin=streamlab("run", "-", stdin=AGREEING[name]).stdout)


@pytest.mark.parametrize("name", DIFFERING)
def test_a_real_difference_is_still_one(name):
    streamlab("test", "-", stdin=DIFFERING[name], status=1)


def test_ids_from_another_server_are_explained_once():
    text = f'{P}XADD s * n 4\n"1741000000123-0"\n{P}XADD s * n 5\n"1741000000999-0"\n'
    for told in streamlab("test", "-", stdin=text, status=1), streamlab("run", "-", stdin=text):
        assert told.stdout.count("clock of the author's server") == 1
        assert "    XADD s 1741000000123-0 n 4\n" in told.stdout


@pytest.mark.parametrize("line, cause", [
    ("$ redis-cli --scan", "this option of redis-cli"),
    ("$ redis-cli XLEN s | cat", "the shell does more"),
    ("$ redis-cli \u200b", "there is no command"),
    ("$ redis-cli ECHO 'a", "unbalanced quote"),
])
def test_a_shell_line_that_cannot_be_played_is_refused(line, cause):
    assert f":1: {cause}" in streamlab("run", "-", stdin=line, status=2).stderr

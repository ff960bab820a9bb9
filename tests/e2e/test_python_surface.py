"""A Python answer is an ordinary program, and all of it runs on virtual time."""
import subprocess

import pytest

from kit import without_echo, write
from pythons import each_python, error_of, play, printed

SURFACE = {
    "who it is": ("""
        import os, socket
        print(streamlab.name(), streamlab.stopping(), sys.argv[1:], __name__, socket.gethostname())
    """, ["alice False ['first', '2'] __main__ alice"]),
    "services": ("""
        print(streamlab.echo({b"to": b"ann", "n": [1, 2.5, "\u4e2d"]}), streamlab.echo(1, key="k"))
        print(streamlab.echo(), streamlab.echo(None, False))
        try:
            streamlab.refuse()
        except streamlab.ServiceError as error:
            print(error)
    """, ["{'n': [1, 2.5, '\u4e2d'], 'to': 'ann'} (1, 'k')", "None (None, False)", "NO not today"]),
    "time": ("""
        from datetime import date, datetime, timezone
        began = time.monotonic()
        time.sleep(1.5)
        streamlab.work(500)
        print(time.time(), time.monotonic() - began, r.time()[0], time.strftime("%X"))
        print(datetime.now(timezone.utc), datetime.utcnow(), date.today(), datetime.today().year)
    """, ["1700000002.0 2.0 1700000002 22:13:22",
          "2023-11-14 22:13:22.001000+00:00 2023-11-14 22:13:22.001000 2023-11-14 2023"]),
    "any address": ("""
        for url in ("redis://user:secret@db.invalid:7000/3", "rediss://:pw@cache.invalid",
                    "unix:///no/such/socket"):
            print(redis.from_url(url, client_name="w", health_check_interval=1).incr("n"))
    """, ["1", "2", "3"]),
    "pipelines": ("""
        print(r.pipeline().incr("n").incr("n").execute())
        print(r.pipeline(transaction=False).incr("n").blpop("none", 1).get("n").execute())
        with r.pipeline() as pipe:
            pipe.watch("n")
            r.incr("n")
            pipe.multi()
            try:
                pipe.incr("n").execute()
            except redis.WatchError:
                print("changed")
        r.set("big", "x" * 3000000)
        print(len(r.get("big")))
    """, ["[1, 2]", "[3, None, '3']", "changed", "3000000"]),
    "a socket timeout": ("""
        hasty = redis.from_url("redis://x.invalid", socket_timeout=2)
        try:
            hasty.blpop("list", 0)
        except redis.TimeoutError:
            print(round(time.time() % 100))
        r.rpush("list", "a")
        print(r.llen("list"))
    """, ["2", "1"]),
    "pub/sub": ("""
        listener = r.pubsub(ignore_subscribe_messages=True)
        listener.subscribe("news")
        listener.get_message(timeout=1)
        r.publish("news", "hello")
        print(listener.get_message(timeout=1)["data"], listener.get_message(timeout=1))
    """, ["hello None"]),
    "a heartbeat": ("""
        import threading
        done = threading.Event()
        def beat():
            while not done.wait(1):
                r.incr("beats")
        thread = threading.Thread(target=beat)
        thread.start()
        streamlab.work(3500)
        done.set()
        thread.join()
        print(r.get("beats"), thread.is_alive())
        threading.Timer(5, lambda: print("late", threading.current_thread().name)).start()
    """, ["3 False", "late Thread-2"]),
    "a pool of threads": ("""
        import queue
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(streamlab.work, [1000] * 6))
        try:
            queue.Queue().get(timeout=3)
        except queue.Empty:
            print(time.time() % 100)
    """, ["5.0"]),
    "asyncio": ("""
        import asyncio, redis.asyncio
        async def main():
            a = redis.asyncio.from_url("rediss://cache.invalid", socket_timeout=30)
            async def push():
                await asyncio.sleep(2)
                await a.rpush("list", "x")
            print((await asyncio.gather(a.blpop("list", 0), push(), streamlab.aio.work(3000)))[0])
            try:
                await asyncio.wait_for(streamlab.aio.work(5000), 1)
            except asyncio.TimeoutError:
                await asyncio.to_thread(time.sleep, 1)
            print(time.time() % 100, await a.pipeline().incr("n").execute())
            waiting = asyncio.create_task(streamlab.aio.echo("spun"))
            sleeping = asyncio.create_task(asyncio.sleep(0.01))
            while not sleeping.done():
                await asyncio.sleep(0)
            print(await waiting)
        asyncio.run(main())
    """, ["(b'list', b'x')", "5.0 [1]", "spun"]),
    "logging": ("""
        import atexit, logging
        logging.basicConfig(level=logging.INFO, format="%(asctime)s %(lineno)d %(message)s")
        atexit.register(print, "bye", end="")
        time.sleep(1)
        logging.info("a\\x1b[2Jb")
    """, ["2023-11-14 22:13:21,000 6 a\\x1b[2Jb", "bye"]),
    "select": ("""
        import select
        print(select.select([], [], [], 4), select.poll().poll(1000), time.time() % 100)
    """, ["([], [], []) [] 5.0"]),
}


@each_python
@pytest.mark.parametrize("name", SURFACE)
def test_the_surface(tmp_path, python, name):
    code, expected = SURFACE[name]
    assert printed(tmp_path, code, python=python) == expected


@each_python
def test_chance_repeats_and_differs_between_lives(tmp_path, python):
    code = """
        import os, random, secrets, uuid
        print(random.random(), uuid.uuid4(), uuid.uuid1(), secrets.token_hex(), os.getpid(),
              random.Random().random())
        random.seed(7)
        print(random.random())
        r.ping()
    """
    lines = printed(tmp_path, code, python=python, faults=["crash before PING restart 1s"])
    assert lines == printed(tmp_path, code, python=python, faults=["crash before PING restart 1s"])
    assert all(a != b for a, b in zip(lines[0].split(), lines[2].split(), strict=True))
    assert lines[1] == lines[3] == "0.32383276483316237"


@each_python
def test_the_hash_of_a_text_repeats_and_differs_between_lives(tmp_path, python):
    code = """
        import dataclasses
        @dataclasses.dataclass(frozen=True)
        class Account:
            name: str
        class Name(str):
            def __hash__(self):
                return hash(str(self))
        print(hash("ann"), hash(b"ann"), hash((1, ("ann",))), hash(Account("ann")))
        print(hash(7), hash(""), hash((1, 2)) == (1, 2).__hash__(), {"ann": 5}[Name("ann")])
        r.ping()
    """
    lines = printed(tmp_path, code, python=python, faults=["crash before PING restart 1s"])
    assert lines == printed(tmp_path, code, python=python, faults=["crash before PING restart 1s"])
    assert all(a != b for a, b in zip(lines[0].split(), lines[2].split(), strict=True))
    assert lines[1] == lines[3] == "7 0 True 5"


def test_a_crash_runs_no_clean_up_and_a_restart_remembers_nothing(tmp_path):
    assert printed(tmp_path, """
        print(hasattr(redis, "seen"))
        redis.seen = True
        try:
            streamlab.work(100)
        finally:
            print("finally")
    """, faults=["crash during work restart 1s"]) == ["False", "False", "finally"]


STOPPING = {
    "asking": ("""
        while not streamlab.stopping():
            time.sleep(2)
        print(time.time() % 100)
    """, "4.0"),
    "a handler that leaves": ("""
        import signal
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        try:
            r.blpop("list", 0)
        finally:
            print(time.time() % 100)
    """, "3.0"),
    "a handler that sets an event": ("""
        import signal, threading
        stop = threading.Event()
        signal.signal(signal.SIGTERM, lambda *_: stop.set())
        stop.wait(50)
        print(time.time() % 100)
    """, "3.0"),
    "a handler does not cut a call short": ("""
        import signal
        signal.signal(signal.SIGTERM, lambda *_: r.set("told", time.time() % 100))
        streamlab.work(5000)
        print(r.get("told"), int(time.time() % 100))
    """, "3.0 5"),
    "asyncio": ("""
        import asyncio, signal
        async def main():
            stop = asyncio.Event()
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
            await stop.wait()
            print(time.time() % 100)
        asyncio.run(main())
    """, "3.0"),
}


@each_python
@pytest.mark.parametrize("name", STOPPING)
def test_being_asked_to_stop(tmp_path, python, name):
    code, expected = STOPPING[name]
    assert printed(tmp_path, code, python=python, faults=["stop alice at 3s"]) == [expected]


ADD_TWICE = """
    try:
        client.xadd("orders", {"n": 1})
    except redis.ConnectionError:
        print("told")
    print(r.xlen("orders"))
"""


@each_python
def test_a_lost_reply_does_what_it_does_to_that_client(tmp_path, python):
    def after(making):
        return printed(tmp_path, f"    {making}{ADD_TWICE}", python=python,
                       faults=["lose-reply during XADD"])
    assert after("client = redis.from_url('redis://x.invalid')") == ["told", "1"]
    assert after("from redis.retry import Retry; from redis.backoff import NoBackoff; "
                 "client = redis.Redis(retry=Retry(NoBackoff(), 1), "
                 "retry_on_error=[redis.ConnectionError])") == ["2"]
    version = subprocess.check_output([python, "-c", "import redis; print(redis.VERSION[0])"])
    assert after("client = redis.Redis()") == (["2"] if int(version) >= 6 else ["told", "1"])


@each_python
def test_a_command_that_timed_out_still_arrives(tmp_path, python):
    assert printed(tmp_path, """
        hasty = redis.from_url("redis://x.invalid", socket_timeout=1)
        for call in (lambda: hasty.incr("n"), lambda: hasty.blpop("list", 0)):
            try:
                call()
            except redis.TimeoutError:
                time.sleep(5)
        r.rpush("list", "a")
        print(r.get("n"), r.llen("list"))
    """, python=python, faults=["slow during INCRBY for 3s", "slow during BLPOP for 3s"]) == ["1 1"]


@pytest.mark.parametrize("when", ["before", "during", "after"])
def test_a_pause_is_no_socket_timeout(tmp_path, when):
    assert printed(tmp_path, "print(redis.Redis(socket_timeout=2).blpop('list', 1))",
                   faults=[f"pause {when} BLPOP for 9s"]) == ["None"]


@each_python
def test_a_handshake_is_no_command(tmp_path, python):
    trace = play(tmp_path, "redis.Redis(db=1, password='x').ping()\nr.ping()", "--trace",
                 python=python, faults=["crash before command 2"]).stdout
    assert trace.count("PING") == 1 and "line 2" in trace and "crashes" in trace
    assert "CLIENT" not in trace and "SELECT" not in trace


@each_python
def test_modules_beside_the_file(tmp_path, python):
    write(tmp_path / "work/services.py", "from shop import mail\nNAME = mail.name()\n")
    write(tmp_path / "work/shop/__init__.py", "")
    write(tmp_path / "work/shop/mail.py", "from .words import HI\ndef name():\n    return HI\n")
    write(tmp_path / "work/shop/words.py", "\ufeffHI = '\u4f60\u597d'\r\n")
    assert printed(tmp_path, "import services\nprint(services.NAME)",
                   python=python) == ["\u4f60\u597d"]


@each_python
def test_an_exception_shows_only_the_students_frames(tmp_path, python):
    write(tmp_path / "work/helper.py", "def add(r):\n    r.incr('word')\n")
    assert error_of(tmp_path, """
        import helper
        def main():
            r.set("word", "a")
            helper.add(r)
        main()
    """, python=python).splitlines()[:5] == [
        "w.py:5: redis.exceptions.ResponseError: value is not an integer or out of range",
        "     5 | helper.add(r)", "  helper.py:2, in add", "  w.py:5, in main",
        "  w.py:6, in <module>"]


ERRORS = [
    ("x = (1,\ny = 2 +\n", "w.py:2: SyntaxError"),
    ("\nimport threading\nthreading.Thread(target=lambda: 1 / 0).start()\ntime.sleep(1)",
     "w.py:3: ZeroDivisionError"),
    ("import asyncio\nasync def job():\n    1 / 0\nasync def main():\n"
     "    asyncio.create_task(job())\n    await asyncio.sleep(9)\nasyncio.run(main())",
     "w.py:4: ZeroDivisionError"),
    ("def f(): f()\nf()", "w.py:2: RecursionError"),
    ("sys.exit(3)", "w.py:2: the worker exited with status 3"),
    ("streamlab.send_mial(1)", "has no 'send_mial'. This lab's services are: echo"),
    ("try:\n    streamlab.picky()\nexcept BaseException:\n    pass",
     "w.py:3: bad argument to picky: it takes nothing"),
    ("streamlab.echo(r)", "w.py:2: TypeError: a service takes"),
    ("streamlab.echo(2 ** 80)", "w.py:2: a service cannot take this"),
    ("import os\nos.environ['REDIS_HOST']", "gets none of your environment variables"),
    ("input()", "w.py:2: input cannot be used"),
    ("import signal\nsignal.alarm(1)", "w.py:3: signal.alarm cannot be used"),
    ("import select\nselect.select([0], [], [])", "w.py:3: select can only wait for sockets"),
    ("import subprocess\nsubprocess.run(['true'])", "w.py:3: subprocess cannot be used"),
    ("import socket\nsocket.create_connection(('x.invalid', 80)).sendall(b'POST / HTTP/1.1\\r\\n')"
     "\ntime.sleep(1)", "w.py:3: this is not a Redis command"),
    ("kept = [redis.Redis() for _ in range(999)]\nfor each in kept:\n    each.ping()",
     "w.py:4: a worker may have 256 connections"),
    ("while True:\n    print('x' * 1000)", "w.py:"),
]


@pytest.mark.parametrize("code, told", ERRORS)
def test_errors_name_their_line(tmp_path, code, told):
    assert told in without_echo(error_of(tmp_path, code))


@each_python
@pytest.mark.parametrize("code, line", [
    ("n = 0\nwhile True:\n    try:\n        n += 1\n    except BaseException:\n        pass", 3),
    ("end = time.time() + 1\nwhile time.time() < end:\n    pass", 3),
    ("import itertools\nany(n < 0 for n in itertools.count())", 3),
    ("def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(99)", 2),
])
def test_an_endless_loop_ends_at_its_line(tmp_path, python, code, line):
    assert error_of(tmp_path, code, python=python).startswith(f"w.py:{line}: endless loop?")


@each_python
def test_a_worker_that_is_not_repeatable_gets_no_verdict(tmp_path, python):
    done = play(tmp_path, """
        class Job:
            def __init__(self, n):
                self.n = n
        r.ping()
        for job in {Job(n) for n in range(40)}:
            r.rpush("order", job.n)
    """, verb="check", python=python, status=3)
    assert done.stderr.startswith("w.py:7: no verdict: this worker is not repeatable")
    assert done.stderr.count("It sends RPUSH order") == 2 and "--replay" not in done.stdout


def test_printing_an_address_is_harmless(tmp_path):
    assert "PASS" in play(tmp_path, "print([object() for _ in range(9)], r.ping())",
                          "--schedules", 9, verb="check").stdout


def test_a_loop_in_c_gets_no_verdict(tmp_path):
    assert "no verdict: Python was stopped after 3 s" in error_of(
        tmp_path, "import itertools\nsum(itertools.repeat(0))", status=3)

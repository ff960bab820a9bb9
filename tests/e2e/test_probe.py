"""streamlab probe, on the workers in tests/workers. Each one's real effect would end the run."""
import json
import re
import shlex

import pytest

from kit import HEADLESS, ROOT, streamlab, write
from pythons import PYTHONS, each_python

WORKERS = ROOT / "tests" / "workers"
ENTRY = '{"order_id": "17", "to": "ann@example.com"}'
BACKLOG = ["--effect", "payments.publish", "--entry", '{"body": {"order": {"id": 5, "sum": 9.5}}}',
           "--env", "CONSUMER=c-{worker}", "--returns", '{"id": "r1"}', "--idempotent"]
QUEUE = ["--", "--queue", "orders"]


def probe(file, *options, status, python=PYTHONS[0]):
    return streamlab("probe", file, "--stream", "orders", "--group", "billing", "--entry", ENTRY,
                     "--effect", "charge", "--schedules", 20, *options, status=status, cwd=WORKERS,
                     env={"STREAMLAB_PYTHON": python})


def failures(file, *options, status=1, **more):
    verdict = json.loads(probe(file, "--json", *options, status=status, **more).stdout)
    return {each["name"]: each for each in verdict["checks"]
            if each["judged"] and not each["passed"]}


def edited(folder, file, *pairs):
    text = (WORKERS / file).read_text()
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return write(folder / file, text)


@each_python
@pytest.mark.parametrize("file, options, check, words", [
    ("acks_first.py", [], "nothing-lost", "acknowledged it all the same"),
    ("marks_first.py", ["--effect", "urllib.request.urlopen"], "nothing-lost", "m01 is lost"),
    ("own_backlog.py", BACKLOG + QUEUE, "nothing-stuck", "add --stable-names"),
    ("threads.py", ["--workers", 1], "nothing-stuck", "is stuck: after 600 s"),
    ("hasty_async.py", [], "no-needless-repeat", "from a worker that was not held up"),
    ("retries_whole.py", [], "no-needless-repeat", "did it both times"),
    ("claims.py", [], "no-repeat", "No worker can avoid"),
])
def test_a_failure_is_found_and_its_command_replays_it(python, file, options, check, words):
    failure = failures(file, *options, python=python)[check]
    assert words in failure["message"]
    command = shlex.split(failure["watch"])[1:]
    command.remove("--view")
    replay = streamlab(*command, status=1, cwd=WORKERS, env={"STREAMLAB_PYTHON": python})
    assert failure["message"] in replay.stdout and "never fired" not in replay.stderr


@each_python
@pytest.mark.parametrize("file, options", [
    ("claims.py", ["--at-least-once", "--schedules", 60]),
    ("claims.py", ["--idempotent", "--effect", "claims:Billing.charge"]),
    ("own_backlog.py", [*BACKLOG, "--stable-names", *QUEUE]),
    ("retries_whole.py", ["--idempotent"]),
])
def test_a_right_worker_passes(python, file, options):
    assert failures(file, *options, status=0, python=python) == {}


def test_idempotence_excuses_no_loss():
    assert "nothing-lost" in failures("acks_first.py", "--idempotent")


def test_a_slow_effect_outlasts_the_min_idle_time():
    assert set(failures("claims.py", "--at-least-once", "--takes", 20000)) == {"no-needless-repeat"}


def test_two_copies_with_one_name(tmp_path):
    file = edited(tmp_path, "claims.py", ('f"{socket.gethostname()}-{os.getpid()}"', '"me"'),
                  ('xautoclaim("orders", "billing", self.name, 30000)[1]',
                   'xreadgroup("billing", self.name, {"orders": "0"})[0][1]'))
    assert "both call themselves me" in failures(file)["no-needless-repeat"]["message"]
    assert failures(file, "--workers", 1, "--at-least-once", status=0) == {}


def test_a_dead_letter_is_not_lost(tmp_path):
    claim = 'self.handle(self.redis.xautoclaim("orders", "billing", self.name, 30000)[1])'
    drop = ('for i, f in self.redis.xautoclaim("orders", "billing", self.name, 30000)[1]: '
            '{}; self.redis.xack("orders", "billing", i)')
    parks = edited(tmp_path, "claims.py", (claim, drop.format('self.redis.xadd("dead", f)')))
    assert failures(parks, "--idempotent", status=0) == {}
    drops = edited(tmp_path, "claims.py", (claim, drop.format("pass")))
    assert set(failures(drops, "--idempotent")) == {"nothing-lost"}


def test_an_error_after_a_restart_is_a_failure(tmp_path):
    file = edited(tmp_path, "claims.py", ("self.history = []", (
        "self.history = []; assert self.redis.set(socket.gethostname(), 1, nx=True), 'locked'")))
    assert "AssertionError: locked" in failures(file)["runs"]["message"]


@pytest.mark.parametrize("sample, entry", [
    ('{"order_id": 7, "tries": 0, "at": 1700000000}', "order_id 731001 tries 0 at 1700000000"),
    ('{"order_id": "{n}", "cents": "1999"}', "order_id 731001 cents 1999"),
    ('{"order_id": "17", "ref": "ord-17", "v": "v2", "名": "张\\"三"}',
     'order_id 731001 ref ord-731001 v v2 名 张"三'),
    ('{"order_id": "17", "b": {"u": "123e4567-e89b-12d3-a456-426614174000", "x": 10.25, "n": 12}}',
     'order_id 731001 b {"u": "123e4567-e89b-12d3-a456-aaaaaa731001", "x": 10.25, "n": 731001}'),
])
def test_jobs_are_made_from_the_sample(sample, entry):
    assert f"m01 ({entry}): done\n" in probe("acks_first.py", "--entry", sample, "--trace",
                                             status=0).stdout


@pytest.mark.parametrize("file, options, words", [
    ("claims.py", ["--effect", "chrge"], "These are defined: claims.Billing.__init__, "),
    ("claims.py", ["--effect", "handle"], "handle also calls xack"),
    ("claims.py", ["--stream", "other"], "read nothing from the stream other"),
    ("shop/payments.py", ["--effect", "publish"], "the worker sent no XREADGROUP"),
    ("acks_first.py", ["--entry", '{"order_id": 1, "x": "{n}"}'], "from its arguments: (1, 500)"),
    ("own_backlog.py", ["--effect", "publish", *QUEUE], "as --env NAME=VALUE"),
    ("own_backlog.py", BACKLOG, "exited with status 2"),
    ("claims.py", ["--entry", "order_id=17"], "--entry takes an entry's fields"),
    ("claims.py", ["--effect", "charge()"], "--effect takes a function's name"),
    ("claims.py", ["--returns", "ok"], "--returns takes JSON"),
    ("claims.py", ["--env", "NAME"], "--env takes NAME=VALUE"),
    ("claims.py", ["--setup", "SET 'a"], "--setup takes a command"),
    ("claims.py", ["--setup", "SET a"], "Redis refused this --setup command: SET a"),
    ("claims.py", ["--workers", 9], "from 1 to 4"),
    ("worker.lua", [], "takes a Python file"),
    ("missing.py", [], "missing.py"),
])
def test_a_wrong_description_gets_no_verdict(file, options, words):
    done = probe(file, *options, status=2)
    assert words in done.stderr and not done.stdout


def test_two_functions_of_one_name(tmp_path):
    file = edited(tmp_path, "claims.py", ("class Billing:", "def charge(): pass\nclass Billing:"))
    assert "claims.charge, claims.Billing.charge" in probe(file, status=2).stderr


def test_a_call_that_names_two_jobs(tmp_path):
    file = edited(tmp_path, "acks_first.py", ("cents=500", "cents=731001"))
    assert "names different ones" in probe(file, "--workers", 1, status=2).stderr


def test_setup_comes_before_the_worker(tmp_path):
    file = edited(tmp_path, "acks_first.py", ("cents=500", 'cents=r.get("a price").decode()'))
    assert "AttributeError" in probe(file, "--trace", status=1).stderr
    assert ": done\n" in probe(file, "--setup", "SET 'a price' 5", "--trace", status=0).stdout


def test_the_worker_is_in_the_sandbox(tmp_path):
    secret = write(tmp_path / "secret", "x")
    file = write(tmp_path / "w.py", f"def charge(job): pass\nopen({str(secret)!r})\n")
    assert "PermissionError" in probe(file, status=2).stderr


@pytest.mark.skipif(HEADLESS, reason="needs the viewer")
def test_the_viewer_shows_the_failure(tmp_path):
    command = shlex.split(failures("acks_first.py")["nothing-lost"]["watch"])[1:]
    streamlab(*command, "--export", tmp_path / "run.png", cwd=WORKERS)
    assert (tmp_path / "run.png").read_bytes().startswith(b"\x89PNG")


def test_the_example_in_the_docs(tmp_path):
    page = (ROOT / "docs" / "your-worker.md").read_text()
    worker, command, story = re.findall(r"```\w+\n(.*?)```", page, re.S)
    write(tmp_path / "worker.py", worker)
    assert story in streamlab(*shlex.split(command)[1:], status=1, cwd=tmp_path).stdout


def test_a_function_that_is_never_called(tmp_path):
    file = edited(tmp_path, "claims.py", ("if self.charge(order):", "if order:"))
    assert "never called, though the worker read the entry" in probe(file, status=2).stderr

"""streamlab view: pictures with no display, what it refuses, and the live window."""
import os
import re
import shutil
import struct
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest

from kit import HEADLESS, PROGRAM, ROOT, streamlab, write
from served import Served, request

DEMO = "labs/demos/xclaim.lua"
NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "XDG_RUNTIME_DIR": "/nonexistent"}
drawn = pytest.mark.skipif(HEADLESS, reason="this build has no viewer")


def export(path, *args, **options):
    streamlab("view", *args, "--export", path, env=NO_DISPLAY, **options)
    return path.read_bytes()


def gif_frames(data):
    """Walks the whole file, and counts its images."""
    assert data[:6] == b"GIF89a"
    at, frames = 13 + 3 * 256, 0
    while data[at] != 0x3B:
        frames += data[at] == 0x2C
        at += 11 if data[at] == 0x2C else 2
        while data[at]:
            at += data[at] + 1
        at += 1
    return frames


@drawn
def test_a_png_is_of_its_step_and_the_same_every_time(tmp_path):
    first, again, other = (export(tmp_path / "图.png", DEMO, "--step", n) for n in (9, 9, 10))
    assert first[:4] == b"\x89PNG" and struct.unpack(">II", first[16:24]) == (1280, 800)
    assert first == again != other


@drawn
@pytest.mark.parametrize("option", ["--theme=dark", "--zoom=150", "--no-controls",
                                    "--why=1700000000400-0"])
def test_an_option_changes_the_picture(tmp_path, option):
    assert export(tmp_path / "a.png", DEMO) != export(tmp_path / "b.png", DEMO, option)


@drawn
def test_an_svg_is_well_formed_whatever_the_entries_hold(tmp_path):
    svg = export(tmp_path / "a.SVG", "tests/scenes/awkward.redis", "--step=9", "--size=1920x1080")
    assert ElementTree.fromstring(svg).get("viewBox") == "0 0 1920 1080"


@drawn
def test_a_gif_has_a_frame_for_each_step_and_more_where_entries_move(tmp_path):
    still = export(tmp_path / "a.gif", "-", "--size=640x360", stdin="PING\nPING\nPING\n")
    moving = export(tmp_path / "b.gif", "-", "--size=640x360", stdin="PING\nXADD s * n 1\nPING\n")
    assert gif_frames(still) == 3
    assert gif_frames(moving) > 10


@drawn
def test_a_gif_is_the_same_on_one_core_as_on_all(tmp_path):
    words = [ROOT / DEMO, "--size=640x360", "--step=8"]
    subprocess.run([PROGRAM, "view", *words, "--export", tmp_path / "one.gif"], check=True,
                   preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
    assert export(tmp_path / "all.gif", *words) == (tmp_path / "one.gif").read_bytes()


@drawn
def test_the_command_that_a_failure_prints_opens_it(tmp_path):
    told = streamlab("check", "13", "labs/13-xclaim/mistakes/min-idle-5.lua", status=1).stdout
    words = re.findall(r"Watch it: streamlab view (.*--replay.*)", told)[-1].split()
    assert export(tmp_path / "a.png", *words) != export(tmp_path / "b.png", *words, "--step=0")


@drawn
def test_a_script_with_an_error_is_still_drawn(tmp_path):
    script = write(tmp_path / "slip.lua", "if 1 != 2 then end\n")
    assert "slip.lua:1:" in streamlab("view", script, "--export", tmp_path / "a.png").stderr
    assert (tmp_path / "a.png").exists()


@drawn
@pytest.mark.parametrize("args, cause", [
    (["--export=a.jpg"], ".png, .svg or .gif"),
    (["--export=missing/a.png"], "missing/a.png"),
    (["--export=a.png", "--step=9999"], "--step takes a whole number from 0 to"),
    (["--export=a.png", "--size=99999x99999"], "--size takes"),
    (["--export=a.png", "--theme=blue"], "light or dark"),
    (["--export=a.png", "--why=1-1"], "no entry"),
    (["--export=a.png", "--replay=nonsense"], "token"),
    ([], "No window can be opened"),
])
def test_what_cannot_be_done_is_refused_with_its_cause(tmp_path, args, cause):
    done = streamlab("view", ROOT / DEMO, *args, status=2, cwd=tmp_path,
                     env={**NO_DISPLAY, "SDL_VIDEODRIVER": "x11"})
    assert cause in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["xclaim", "xclaim.lua", "demos/xclaim", DEMO, "./" + DEMO])
def test_a_demo_opens_by_name_from_any_folder(tmp_path, name):
    assert streamlab("run", name, "--trace", cwd=tmp_path).stdout == streamlab(
        "run", DEMO, "--trace").stdout
    assert re.search(r"^ok +\S*xclaim.lua$", streamlab("test", name, cwd=tmp_path).stdout, re.M)
    if not HEADLESS:
        assert export(tmp_path / "a.png", name, cwd=tmp_path) == export(tmp_path / "b.png", DEMO)


def test_the_demos_folder_is_tested_from_any_folder(tmp_path):
    assert streamlab("test", "labs/demos", cwd=tmp_path).stdout.endswith("10 passed, 0 failed\n")


def test_what_is_in_the_folder_comes_before_a_demo(tmp_path):
    write(tmp_path / "xclaim.lua", "print('mine')\n")
    assert streamlab("run", "xclaim.lua", cwd=tmp_path).stdout == "mine\n"
    streamlab("start", "course", cwd=tmp_path)
    lab, named = (streamlab("run", name, cwd=tmp_path / "course") for name in ("13", "xclaim"))
    assert named.stdout == lab.stdout


def test_without_the_viewer_beside_it_streamlab_says_so(tmp_path):
    alone = shutil.copy(PROGRAM, tmp_path)
    done = subprocess.run([alone, "view"], capture_output=True, text=True)
    assert done.returncode == 2 and "built without its viewer" in done.stderr


@drawn
def test_a_live_window_serves_clients_and_ends_on_a_signal():
    with Served("--view", "--clock", "manual",
                env={**os.environ, "SDL_VIDEODRIVER": "dummy"}) as server:
        server.redis.xgroup_create("jobs", "mail", mkstream=True)
        pipeline = server.redis.pipeline(transaction=False)
        for n in range(1500):
            pipeline.xadd("jobs", {"n": n})
        pipeline.execute()
        server.redis.xreadgroup("mail", "alice", {"jobs": ">"}, count=1)
        server.sim("ADVANCE", "5s")
        [pending] = server.redis.xpending_range("jobs", "mail", "-", "+", 10)
        assert pending["time_since_delivered"] == 5000


@drawn
@pytest.mark.parametrize("words", [["XRANGE", "jobs", "-", "+"], ["XREAD", "STREAMS", "jobs", 0]])
def test_a_live_window_keeps_little_of_what_clients_read(words):
    with Served("--view", env={**os.environ, "SDL_VIDEODRIVER": "dummy"}) as server:
        pipeline = server.redis.pipeline(transaction=False)
        for n in range(1000):
            pipeline.xadd("jobs", {"n": n, "text": "x" * 100})
        pipeline.execute()
        waiter = server.raw().send(request("BLPOP", "queue", 0))
        reader = server.raw().send(request(*words) + request("ECHO", "end"))
        size = len(reader.read_until(b"$3\r\nend\r\n")) - len(b"$3\r\nend\r\n")
        for _ in range(300):  # 500 MB of replies
            assert len(reader.send(request(*words) * 10).reader.read(10 * size)) == 10 * size
        server.redis.rpush("queue", "late")
        waiter.expect(request("queue", "late"))
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        peak_mib = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024
        assert peak_mib < 250 or os.environ.get("SANITIZE")


@drawn
def test_a_picture_that_cannot_be_written_is_named(tmp_path):
    done = streamlab("view", "--export", "no/a.svg", status=2, cwd=tmp_path)
    assert done.stderr == "no/a.svg: cannot write it: No such file or directory\n"

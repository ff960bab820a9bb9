"""docs/lab-library.md has all of labs/lib, and its examples run."""
import re

import pytest

from kit import LABS, ROOT, streamlab, write

PAGE = (ROOT / "docs/lab-library.md").read_text()
PROSE = re.sub(r"```.*?```", "", PAGE, flags=re.S)
LIBRARY = {path.stem: path.read_text() for path in (LABS / "lib").glob("*.lua")}
# By heading: the example, and then its answer if it has its own.
SECTIONS = {part.split("\n")[0]: re.findall(r"```\w+\n(.*?)```", part, re.S)
            for part in PAGE.split("\n## ")[1:]}
WHOLE, ANSWER = SECTIONS["A whole lab"]
EXAMPLES = "".join(blocks[0] for blocks in SECTIONS.values())


def test_every_module_and_function_has_words_and_an_example():
    names = [f"{module}.{name}" for module, text in LIBRARY.items()
             for name in re.findall(rf"^(?:function )?{module}\.(\w+)", text, re.M)]
    assert "ledger.service" in names and "check.last" in names
    assert [module for module in LIBRARY if f"`{module}`" not in PROSE] == []
    assert [name for name in names if not re.search(rf"`{name}\b", PROSE)] == []
    assert [name for name in names if not re.search(rf"\b{name}\b", EXAMPLES)] == []


def test_every_option_has_words_and_an_example():
    text = "".join(LIBRARY.values())
    listed = " ".join(re.findall(r'insist\.on_only (?:"|\[\[)([\w\s]+)', text)).split()
    read = re.findall(r"\b(?:options|policy|reader|ending|run)\.(\w+)", text)
    options = sorted({*listed, *read} - {"story"})  # that one is set by streamlab
    assert {"within", "settle", "unique", "silence"} <= set(options)
    assert [name for name in options if not re.search(rf"`(run\.)?{name}\b", PROSE)] == []
    assert [name for name in options if not re.search(rf"\b{name}(, [\w.]+)? =", EXAMPLES)] == []


def make_lab(folder, heading):
    """Returns the lab and its answer."""
    example, answer = [*SECTIONS[heading], ANSWER][:2]
    text = WHOLE if example == WHOLE else WHOLE.replace("return lab\n", example + "return lab\n")
    lab = write(folder / "lab/lab.lua", text).parent
    answer = write(folder / ("answer.redis" if answer[0] == "#" else "answer.lua"), answer)
    write(lab / "expected.txt", streamlab("run", lab, answer).stdout)
    return lab, answer


@pytest.mark.parametrize("heading", SECTIONS)
def test_an_example_passes_its_answer_and_fails_an_empty_one(tmp_path, heading):
    lab, answer = make_lab(tmp_path, heading)
    streamlab("check", lab, answer, "--schedules", 200)
    streamlab("check", lab, write(answer, ""), "--schedules", 10, status=1)


ACK = 'redis.call("XACK", stream, group, entry.id)'
SHIP = 'if stream == "parcels" then ship(entry.fields) end'


@pytest.mark.parametrize("edits, told", [
    ({'redis.call("MULTI")': "", 'redis.call("EXEC")': ""},
     r"m0\d was shipped twice. It was forwarded to parcels twice, as \d+-\d and \d+-\d"),
    ({'local from = "0"': 'local from = stream == "orders" and "0" or ">"'},
     r"alice forwarded it to parcels, as \d+-\d. It is still pending for bob"),
    ({'"XADD", "parcels"': '"XADD", "parcel"'},
     r"alice forwarded it to parcel, as \d+-\d. No worker read it there"),
    ({'"XADD", "parcels"': '"XADD", "parcels", "MAXLEN", 0'},
     "alice removed that entry from parcels before anyone had read it"),
    ({ACK: ACK + ' if stream == "parcels" then redis.call("XDEL", stream, entry.id) end'},
     "The entry of m01 was removed from parcels"),
    ({SHIP: 'if stream == "orders" then ship(entry.fields) end'},
     "alice worked on m01, which the group depot had not handed out"),
    # A crash excuses a repeat only until the forwarded entry is acknowledged.
    ({ACK: ACK + ' if stream == "parcels" then redis.call("SET", "acked", 1) end',
      "while true do": 'if stream == "parcels" and redis.call("GET", "acked") then '
      'redis.call("XGROUP", "SETID", stream, group, 0) end while true do'},
     "m01 was shipped twice. bob did it, and acknowledged it before crashing"),
])
def test_the_ledger_follows_a_forwarded_job(tmp_path, edits, told):
    lab, answer = make_lab(tmp_path, "A job that is forwarded")
    text = answer.read_text()
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    verdict = streamlab("check", lab, write(answer, text), "--json", status=1).stdout
    assert re.search(told, verdict)

"""The course in another language: what changes, and what must not."""
import io
import json
import re
import shutil
import subprocess
import sys
import tokenize

import pytest

from kit import LABS, RELEASED, ROOT, streamlab, write

ZH = {"STREAMLAB_LANG": "zh_CN"}
UNSET = dict.fromkeys(["STREAMLAB_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"], "")
PO = '''\ufeffmsgid "Claim a dead worker's jobs"
msgstr "认领"

#, fuzzy
msgid "every mail is sent"
msgstr "过时的"

msgid "{job} was not {what} within the {allowed} s allowed."
msgstr "{job} 在 {allowed} 秒内"
"未{*what}。"

msgid "It is still pending for {owner}, who is dead."
msgstr "{owner} 死了。"

msgid "sent"
msgstr "寄出"

msgid "a live worker keeps its job"
msgstr "多了 {place}"
'''


def update(*arguments):
    script = ROOT / "scripts" / "translate" / "update.py"
    command = [sys.executable, "-B", script, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def verdict(*arguments, env=None):
    return json.loads(
        streamlab("check", *arguments, "--json", "--schedules", "12", status=1, env=env).stdout)


def test_everything_is_translated():
    for language in (ROOT / "assets" / "po").iterdir():
        result = update(language.name, "--check")
        assert (result.returncode, result.stdout + result.stderr) == (0, "")


@pytest.mark.parametrize("variables, is_chinese", [
    ({"LANG": "zh_CN.UTF-8"}, True),
    ({"LANG": "zh_CN.GBK", "LC_MESSAGES": "en_US.UTF-8"}, False),
    ({"LC_MESSAGES": "zh_CN", "LC_ALL": "C"}, False),
    ({"LC_ALL": "en_US", "LANGUAGE": "fr:zh"}, True),
    ({"LANGUAGE": "en:zh_CN"}, False),
    ({"LANGUAGE": "en", "STREAMLAB_LANG": "zh-cn"}, True),
    ({"LANGUAGE": "zh_CN", "STREAMLAB_LANG": "en"}, False),
    ({"LANG": "zh_TW.UTF-8"}, False),
    ({"STREAMLAB_LANG": "../po/zh_CN"}, False),
])
def test_the_environment_chooses(variables, is_chinese):
    help_text = streamlab("check", "--help", env=UNSET | variables).stdout
    assert help_text.startswith("用法：" if is_chinese else "Usage:")


def test_a_verdict_differs_only_in_its_words():
    def facts(told):
        return [told["score"], *([check.get(key) for key in ("name", "passed", "score", "replay")]
                                 for check in told["checks"])]
    english, chinese = verdict("13"), verdict("13", env=ZH)
    assert english != chinese and english.keys() == chinese.keys()
    assert facts(english) == facts(chinese)


def test_a_private_lab_brings_its_own_translation(tmp_path):
    lab = shutil.copytree(RELEASED, tmp_path / "13-xclaim")
    assert verdict(lab, env=ZH)["title"] == "Claim a dead worker's jobs"
    (lab / "zh_CN.po").write_text(PO, newline="\r\n")
    told = verdict(lab, env=ZH)
    checks = {check["name"]: check for check in told["checks"]}
    assert told["title"] == "认领"
    assert "秒内未寄出。" in checks["nothing-lost"]["message"]
    assert checks["nothing-lost"]["message"].endswith(" 死了。")
    assert checks["nothing-lost"]["title"] == "every mail is sent"
    assert checks["no-effect-twice"]["title"] == "a live worker keeps its job"

    listed = update("zh_CN", lab, "--check").stdout
    assert "stale: 'every mail is sent'" in listed
    assert "has other places: 'a live worker keeps its job'" in listed
    assert "missing: 'in what unit" in listed
    assert "README.zh_CN.md: missing" in listed
    (lab / "README.zh_CN.md").write_text("# 认领\n\n<!-- from sha256:000000000000 -->\n")
    assert "README.zh_CN.md: stale" in update("zh_CN", lab, "--check").stdout
    assert streamlab("show", lab, env=ZH).stdout == "# 认领\n"


def test_a_program_catches_english_and_its_author_reads_chinese(tmp_path):
    script = tmp_path / "slip.lua"
    script.write_text('print(select(2, pcall(redis.call, "GET", nil)))\nredis.call("GET", nil)\n')
    result = streamlab("run", script, status=1, env=ZH)
    assert "word 2 of the command is nil" in result.stdout
    assert "命令的第 2 个词是 nil" in result.stderr


def test_an_untouched_starter_is_known_in_any_language(tmp_path):
    streamlab("start", tmp_path, env=ZH)
    assert "把每个 ?" in (tmp_path / "02-ids.redis").read_text()
    assert "## 你的任务" in (tmp_path / "13-xclaim.md").read_text()
    assert "FAIL" not in streamlab(cwd=tmp_path).stdout


def test_an_edited_answer_is_preferred_to_a_later_translated_starter(tmp_path):
    streamlab("start", tmp_path, env=ZH)
    shutil.copy(LABS / "12-crash/solutions/history-first.lua", tmp_path / "12-crash.lua")
    streamlab("start", tmp_path, "--language", "python", env=ZH)
    assert (tmp_path / "12-crash.py").exists()
    streamlab("check", "12", "--schedules", "12", cwd=tmp_path)


@pytest.mark.parametrize("option, english, chinese", [
    ("--sed", "Unknown option --sed.", "没有 --sed 这个选项。"),
    ("--seed", "Missing argument for --seed.", "--seed 后面缺少取值。"),
])
def test_a_wrong_option_is_refused_in_the_readers_language(option, english, chinese):
    assert streamlab("check", option, status=2).stderr.startswith(english)
    assert streamlab("check", option, status=2, env=ZH).stderr.startswith(chinese)


def test_the_console_explains_in_chinese_and_redis_replies_in_english():
    told = streamlab("console", stdin="help XLEN\nCOMMAND DOCS XLEN\n", env=ZH).stdout
    assert "# 统计条目数" in told and '"Count the entries, read or not."' in told


def test_a_grades_state_is_translated_for_people_only(tmp_path):
    (tmp_path / "in" / "ann").mkdir(parents=True)
    (tmp_path / "in" / "ann" / "13-xclaim.lua").write_bytes(b"\0\1\2")
    out = tmp_path / "out"
    told = streamlab("grade", tmp_path / "in", "--lab", "13", "--out", out, env=ZH).stdout
    for text in told, (out / "index.html").read_text():
        assert "无法读取" in text and "unreadable" not in text
    assert ",unreadable," in (out / "notes.csv").read_text()


def test_sentences_are_joined_with_chinese_punctuation():
    trace = streamlab("run", "failover", "--trace", env=ZH).stdout
    assert "次写入：" in trace
    assert "。 " not in verdict("02", env=ZH)["checks"][1]["message"]


def test_a_new_lab_is_in_its_authors_language(tmp_path):
    streamlab("new", tmp_path / "31-ship", env=ZH)
    for starter in "starter.lua", "starter.py":
        assert "31-ship：alice 和 bob" in (tmp_path / "31-ship" / starter).read_text()
    told = verdict(tmp_path / "31-ship", env=ZH)
    assert told["title"] == "发出每一个订单"
    assert "每个任务都已发货" in [check["title"] for check in told["checks"]]
    streamlab("new", tmp_path / "32-ship")
    assert not list((tmp_path / "32-ship").glob("*zh_CN*"))


def test_a_translated_handout_is_held_to_its_lab(tmp_path):
    lab = shutil.copytree(LABS / "13-xclaim", tmp_path / "13-xclaim",
                          ignore=shutil.ignore_patterns("solutions", "mistakes", "*.py"))
    page = lab / "README.zh_CN.md"
    page.write_text(page.read_text().replace("10 分钟", "11分钟").replace('"alice"', '"ann"'))
    report = streamlab("test", lab, status=3).stdout
    assert "declares no 660000" in report and "replies differ" in report


def model_answers():
    for page in sorted(LABS.glob("*/SOLUTION.md")):
        for stem in re.findall(r"\]\((solutions/.*)\.\w+\)", page.read_text()):
            yield from sorted(page.parent.glob(f"{stem}.*"))


def shown(lab, answer):
    page = streamlab("solution", lab, answer, env=ZH).stdout
    return re.search(rf"(?s)`solutions/[^`]*`\n\n```{answer.suffix[1:]}\n(.*?\n)```\n", page)[1]


def code_and_comments(text, suffix):
    """By other means than the program's. Lines that are only a comment are left out of the code."""
    if suffix == ".py":
        tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
        return ([token.string for token in tokens
                 if token.type not in (tokenize.COMMENT, tokenize.NL)],
                [token.string for token in tokens if token.type == tokenize.COMMENT])
    marker = "--" if suffix == ".lua" else "#"
    pieces = re.findall(rf"""{marker}.*|"(?:\\.|[^"])*"|'[^'\n]*'|\[\[(?s:.*?)\]\]|\w+|\S""", text)
    return ([piece for piece in pieces if not piece.startswith(marker)],
            [piece for piece in pieces if piece.startswith(marker)])


@pytest.fixture
def lenient(tmp_path):
    """Makes a copy of a lab that any program passes at once: a real search takes seconds."""
    def copy(lab):
        folder = shutil.copytree(lab, tmp_path / lab.name)
        if (folder / "starter.lua").exists():
            write(folder / "lab.lua", """return { title = "t", kind = "code", story = {},
              play = function() end, outcome = function() return { "done" } end,
              checks = { { name = "n", title = "t", progress = true,
                           judge = function() end } } }""")
            write(folder / "expected.txt", "done\n")
        return folder
    return copy


@pytest.mark.parametrize("answer", model_answers(),
                         ids=lambda path: path.parts[-3] + path.suffix)
def test_a_model_answer_has_the_same_code_and_no_english_comment(lenient, answer):
    text = shown(lenient(answer.parents[1]), answer)
    code, comments = code_and_comments(text, answer.suffix)
    assert code == code_and_comments(answer.read_text(), answer.suffix)[0]
    assert not [line for line in comments if line.isascii() and line != "# seed: 1"]
    assert not re.search(r'(?m)^ *"""\w|^[^"\n]* -- [ -~]*$', text), "prose in a string"


TRAPS = {
    ".lua": """-- hello
local a, b = "x -- hello", 'it\\'s -- hello' -- hello
local c = [==[ ]]
-- hello
]==]
--[[ it's -- hello
-- hello
]]
local d = #a --it's -- hello
-- hello
""",
    ".py": """# hello
a, b = "x # hello", 'it\\'s # hello'  # hello
c = \'\'\' ' \\\'\'\'
# hello
\'\'\'
d = 1 // 2  #it's # hello
# hello
"""}


@pytest.mark.parametrize("suffix", TRAPS)
def test_what_looks_like_a_comment_in_a_string_stays(lenient, suffix):
    lab = lenient(LABS / "15-idempotent")
    answer = write(lab / f"solutions/key{suffix}", TRAPS[suffix])
    write(lab / "zh_CN.po", 'msgid "hello"\nmsgstr "你好"\n')
    lines = TRAPS[suffix].splitlines(True)
    for real in 0, 1, -1:
        lines[real] = lines[real].removesuffix("hello\n") + "你好\n"
    assert shown(lab, answer) == "".join(lines)

    write(answer, "".join(lines).replace("你好", "a remark").replace("hello", "no remark"))
    listed = update("zh_CN", lab, "--check").stdout
    assert "missing: 'a remark'" in listed and "no remark" not in listed


@pytest.mark.parametrize("names_origins", [True, False])
def test_a_packs_catalogue_does_not_give_away_the_solution(tmp_path, names_origins):
    lab = shutil.copytree(LABS / "11-ack", tmp_path / "11-ack")
    answer, catalogue = lab / "solutions/one-by-one.lua", lab / "zh_CN.po"
    text = catalogue.read_text()
    write(catalogue, (text if names_origins else re.sub(r"(?m)^#: .*\n", "", text)) + """
#: solutions/older.lua
msgid "SECRET"
msgstr "秘密"

#, fuzzy
#| msgid "SECRET"
msgid "other"
msgstr "秘密"

#~ msgid "SECRET"
#~ msgstr "秘密"
""")
    streamlab("pack", "--lab", lab, "--out", tmp_path / "bare")
    streamlab("pack", "--lab", lab, "--out", tmp_path / "full", "--solutions")
    streamlab("pack", "--lab", tmp_path / "full", "--out", tmp_path / "again", "--solutions")
    for pack in "bare", "full", "again":  # a site takes no more than these files of any pack
        for file in filter(lambda path: path.is_file(), (tmp_path / pack / lab.name).iterdir()):
            if not file.name.startswith("SOLUTION"):
                assert not re.search("SECRET|秘密|Acknowledge each mail as|一发出就确认，没",
                                     file.read_text()), file
    assert "一发出就确认，没" in shown(tmp_path / "again" / lab.name, answer)
    packed, whole = verdict(tmp_path / "bare" / lab.name, env=ZH), verdict(lab, env=ZH)
    assert packed["checks"][1]["message"] == whole["checks"][1]["message"]
    streamlab("start", tmp_path / "work", "--course", tmp_path / "bare", env=ZH)
    assert not (tmp_path / "work/11-ack.lua").read_text().isascii()

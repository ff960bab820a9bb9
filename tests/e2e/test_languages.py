"""The course in another language: what changes, and what must not."""
import json
import shutil
import subprocess
import sys

import pytest

from kit import LABS, RELEASED, ROOT, streamlab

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


def test_a_translated_handout_is_held_to_its_lab(tmp_path):
    lab = shutil.copytree(LABS / "13-xclaim", tmp_path / "13-xclaim",
                          ignore=shutil.ignore_patterns("solutions", "mistakes", "*.py"))
    page = lab / "README.zh_CN.md"
    page.write_text(page.read_text().replace("10 分钟", "11分钟").replace('"alice"', '"ann"'))
    report = streamlab("test", lab, status=3).stdout
    assert "declares no 660000" in report and "replies differ" in report

"""grade: finding each student's answer in what teachers really download."""
import os
import shutil
import stat
import zipfile

import pytest

from classroom import FILE, LAB, NOTHING, RIGHT, STARTER, Graded, folder, zipped
from kit import LABS, streamlab, write

MIB = 1 << 20


@pytest.fixture(params=["folder", "zip", "wrapped zip", "zip in a folder"])
def grade(request, tmp_path):
    """Grades {path: content}, packed in one of the ways that a download arrives."""
    def packed(files):
        if request.param == "folder":
            return folder(tmp_path / "in", files)
        if request.param == "zip in a folder":
            return folder(tmp_path / "in", {"download.zip": zipped(files)})
        prefix = "term/week 3/" if request.param == "wrapped zip" else ""
        return write(tmp_path / "in.zip", zipped({prefix + k: v for k, v in files.items()}))
    return lambda files, **options: Graded(packed(files), tmp_path / "out", **options)


def test_a_folder_for_each_student(grade):
    graded = grade({
        f"ann/{FILE}": RIGHT, "ann/helper.lua": NOTHING, f"ann/._{FILE}": b"\0\5",
        f"__MACOSX/ann/._{FILE}": b"\0\5", ".DS_Store": b"\0",
        "张伟/作业/main.lua": "\ufeff" + RIGHT.replace("\n", "\r\n"),
        "deep/work.zip": zipped({"a/b.ZIP": zipped({"c\\13_XCLAIM.LUA.txt": RIGHT})}),
        "zipped.zip": zipped({FILE: RIGHT}),
        "loose.lua": NOTHING,
        f"again/{FILE}": NOTHING, f"again/{LAB} (2).lua": NOTHING, f"again/{LAB}-10.lua": RIGHT,
        f"copied/{FILE}": RIGHT, f"copied/backup/{FILE}": RIGHT,
        f"torn/a/{FILE}": RIGHT, f"torn/b/{FILE}": NOTHING,
        "two/a.lua": RIGHT, "two/b.lua": NOTHING,
        "essay/essay.docx": "words",
        f"utf16/{FILE}": RIGHT.encode("utf-16"),
        f"empty/{FILE}": "",
        "rar/work.rar": "Rar!", "cut/work.zip": zipped({FILE: RIGHT})[:100],
        "readme.txt": "for the assistant",
    })
    assert graded.outcomes() == {
        "ann": "passed", "张伟": "passed", "deep": "passed", "zipped": "passed", "loose": "failed",
        "again": "doubled", "copied": "passed", "torn": "doubled", "two": "doubled",
        "essay": "missing", "utf16": "passed", "empty": "unreadable", "rar": "unreadable",
        "cut": "unreadable"}
    for student, cause in {"again": f"{LAB}-10.lua (10/10)", "essay": "essay.docx",
                           "torn": f"a/{FILE} (10/10), b/{FILE} (0/10)", "rar": "only zips",
                           "cut": "cannot be opened as a zip"}.items():
        assert graded.scores()[student] == ""
        for text in graded.mark(student)["note"], graded.stdout, graded.index:
            assert cause in text
    assert "note" not in graded.mark("ann")
    assert "readme.txt" in graded.stdout and "readme.txt" in graded.index


def test_canvas(grade):
    graded = grade({
        f"zhangwei_11_500_{FILE}": RIGHT, f"zhangwei_12_501_{FILE}": NOTHING,
        f"李娜_LATE_13_502_{LAB}-2.lua": RIGHT,
        f"ann_14_503_{LAB}-1.lua": NOTHING, f"ann_14_1004_{FILE}": RIGHT,
        "bob_15_505_work.zip": zipped({f"work/{FILE}": RIGHT}),
        "cat_16_text.html": "<p>sorry",
        "LATE_anon_Xy3_506_a.lua": RIGHT, f"_18_508_{FILE}": RIGHT,
        "eve_17_507_x_11_assignsubmission_file_a.lua": NOTHING,
    })
    assert graded.outcomes() == {
        "zhangwei (11)": "passed", "zhangwei (12)": "failed", "李娜": "passed", "ann": "passed",
        "bob": "passed", "cat": "missing", "anon (Xy3)": "passed", "eve": "failed",
        "(18)": "passed"}
    assert {name for name, it in graded.students.items() if it["late"]} == {"李娜", "anon (Xy3)"}


def test_moodle(grade):
    graded = grade({
        f"Wei Zhang_31_assignsubmission_file/{FILE}": RIGHT,
        "Wei Zhang_31_assignsubmission_onlinetext/onlinetext.html": "hello",
        f"Wei Zhang_32_assignsubmission_file_/{FILE}": NOTHING,
        f"cs_101_2027_李娜_33_assignsubmission_file_{FILE}": RIGHT,
        "Tom_34_assignsubmission_onlinetext_onlinetext.html": "hello",
    })
    assert graded.outcomes() == {"Wei Zhang (31)": "passed", "Wei Zhang (32)": "failed",
                                 "cs_101_2027_李娜": "passed", "Tom": "missing"}


def test_several_labs_go_by_the_files_names(grade, tmp_path):
    course = shutil.copytree(LABS / LAB, tmp_path / "course/90-mine").parent
    graded = grade({f"ann/{FILE}": RIGHT, "ann/lab90.lua": RIGHT, "bob/main.lua": RIGHT},
                   labs=(course, "xclaim", "13"))
    first, second = (graded.mark("ann", lab)["max_score"] for lab in (0, 1))
    assert graded.rows == [["student", "90-mine", LAB, "total"],
                           ["ann", str(first), str(second), str(first + second)],
                           ["bob", "", "", ""]]


@pytest.mark.parametrize("files", [
    {f"ann/{FILE}": RIGHT}, {f"ann/project/src/{FILE}": RIGHT}, {"ann.zip": zipped({FILE: RIGHT})},
    {f"ann/{FILE}": RIGHT, "ann/a/x.txt": "", "ann/b/y.txt": ""},
    {f"submissions/ann/{FILE}": RIGHT}])
def test_a_class_of_one(tmp_path, files):
    assert Graded(folder(tmp_path / "in", files), tmp_path / "out").outcomes() == {"ann": "passed"}


def test_namesakes_stay_apart(tmp_path):
    files = {f"ann/{FILE}": RIGHT, f"Ann/{FILE}": NOTHING, "ann.zip": zipped({"x.txt": ""})}
    graded = Graded(write(tmp_path / "in.zip", zipped(files)), tmp_path / "out")
    assert graded.outcomes() == {"ann": "passed", "Ann": "failed", "ann (ann.zip)": "missing"}
    assert len({it["folder"].lower() for it in graded.students.values()}) == 3


def test_names_in_gbk(tmp_path):
    plain = zipped({f"WWWW/{FILE}": RIGHT, f"XXXX/{FILE}": NOTHING})
    gbk = plain.replace(b"WWWW", "张伟".encode("gbk")).replace(b"XXXX", "王淺".encode("gbk"))
    assert "淺".encode("gbk").endswith(b"\\")
    graded = Graded(write(tmp_path / "in.zip", gbk), tmp_path / "out")
    assert graded.outcomes() == {"张伟": "passed", "王淺": "failed"}


def test_links_and_pipes_are_not_read(tmp_path):
    link = zipfile.ZipInfo(FILE)
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    top = folder(tmp_path / "in", {f"ann/{FILE}": RIGHT, "zip/a.zip": zipped({link: "../x"})})
    for name in "link", "pipe", "nothing":
        (top / name).mkdir()
    (top / "link" / FILE).symlink_to(top / "ann" / FILE)
    (top / "loop").symlink_to(top)
    os.mkfifo(top / "pipe" / FILE)
    assert Graded(top, tmp_path / "out").outcomes() == {
        "ann": "passed", "zip": "unreadable", "link": "unreadable", "loop": "unreadable",
        "pipe": "unreadable", "nothing": "missing"}


def test_paths_cannot_leave_the_output(tmp_path):
    files = {f"ann/{FILE}": RIGHT, "../../escape.lua": NOTHING, f"{tmp_path}/root.lua": NOTHING,
             f"eve/../ann/{FILE}": NOTHING, ".._1_2_a.lua": NOTHING}
    graded = Graded(write(tmp_path / "in.zip", zipped(files)), tmp_path / "a/b/out")
    assert graded.outcomes() == {"ann": "passed", "eve": "failed"}
    assert "Belongs to no student: ../../escape.lua" in graded.stdout
    outside = [p for p in tmp_path.rglob("*") if p.is_file() and graded.out not in p.parents]
    assert outside == [tmp_path / "in.zip"]


def test_a_bomb_costs_only_its_sender(tmp_path):
    nested = zipped({FILE: RIGHT})
    for _ in range(5):
        nested = zipped({"again.zip": nested})
    size = len(RIGHT.encode()).to_bytes(4, "little")
    graded = Graded(write(tmp_path / "in.zip", zipped({
        f"ann/{FILE}": RIGHT,
        f"long/{FILE}": bytes(2 * MIB),
        "wide/a.zip": zipped({"b.zip": bytes(129 * MIB)}),
        "deep/a.zip": nested,
        "liar/a.zip": zipped({FILE: RIGHT}).replace(size, b"\1\0\0\0"),
    })), tmp_path / "out")
    assert graded.mark("ann")["passed"]
    for student, cause in {"long": "limit of 1 MiB", "wide": "limit of 128 MiB",
                           "deep": "inside 4 other zips", "liar": "damaged"}.items():
        assert graded.mark(student)["score"] is None and cause in graded.mark(student)["note"]


def test_downloads_that_are_refused(tmp_path):
    os.truncate(write(tmp_path / "huge.zip", b"PK"), 4097 * MIB)
    write(tmp_path / "text.zip", "not a zip")
    write(tmp_path / "one" / FILE, RIGHT)
    for name, cause in {"huge.zip": "limit of 4096 MiB", "text.zip": "cannot be opened as a zip",
                        "absent": "No such file", "one": "--student"}.items():
        done = streamlab("grade", tmp_path / name, "--lab", 13, "--out", tmp_path / "out", status=2)
        assert cause in done.stderr
    assert not (tmp_path / "out").exists()
    graded = Graded(tmp_path / "one", tmp_path / "out", "--student", "me")
    assert graded.outcomes() == {"me": "passed"}


OTHER_STARTER = (LABS / "12-crash/starter.lua").read_text()
OTHER_RIGHT = min((LABS / "12-crash/solutions").glob("*.lua")).read_text()


def test_an_untouched_starter_never_hides_the_answer(tmp_path):
    names = [f"{FILE}.txt", f"{LAB} - 副本.lua", f"{LAB}-final.lua", f"{LAB} 2.lua", f"old/{FILE}",
             f"{LAB}.txt", LAB, "main.lua", "answer.txt", "lab13-1.lua", f"{FILE} (1).txt"]
    files = {f"later/{FILE}": RIGHT, f"later/{LAB} (1).lua": STARTER}
    for i, name in enumerate(names):
        files |= {f"s{i}/{FILE}": STARTER.replace("\n", "\r\n"), f"s{i}/{name}": RIGHT,
                  f"s{i}/12-crash.lua": OTHER_RIGHT, f"s{i}/{LAB}.md": "the handout"}
    graded = Graded(folder(tmp_path / "in", files), tmp_path / "out")
    assert set(graded.scores().values()) == {"10"} and len(graded.students) == len(names) + 1


def test_suffixes_work_with_every_name_among_several_labs(tmp_path):
    names = ["13-1.lua", "13 (2).lua", "xclaim - Copy.lua", "Copy of 13.lua", "xclaim-1.lua.txt",
             "Lab13 2.lua", f"{FILE}.1", f"{FILE}-1.txt", "实验13 - 副本.lua", "lab 13/main.lua"]
    files = {"header/mine.lua": STARTER.splitlines()[0] + "\n" + RIGHT}
    files |= {f"s{i}/{name}": RIGHT for i, name in enumerate(names)}
    graded = Graded(folder(tmp_path / "in", files), tmp_path / "out", labs=(12, 13))
    assert set(graded.scores().values()) == {",10"}


def test_what_we_are_unsure_of_is_blank_and_comes_first(tmp_path):
    unsure = {
        "other": ({"12-crash.lua": OTHER_RIGHT}, "other labs: 12-crash.lua"),
        "renamed": ({"answer.lua": OTHER_RIGHT}, "other labs: answer.lua"),
        "misnamed": ({FILE: OTHER_STARTER}, f"other labs: {FILE}"),
        "word": ({FILE: STARTER, f"{LAB}.docx": b"PK\0"}, f"may be in {LAB}.docx"),
        "sorry": ({"note.txt": "I was ill."}, "may not be meant as the answer"),
        "rtf": ({FILE: "{\\rtf1\\ansi " + RIGHT + "}"}, "not plain text"),
        "curly": ({FILE: RIGHT.replace('"jobs"', "“jobs”")}, "stray characters"),
        "fenced": ({FILE: f"```lua\n{RIGHT}```\n"}, "stray characters"),
        "sjis": ({FILE: f'local s = "表"\n{RIGHT}'.encode("shift_jis")}, "--encoding"),
        "unmarked": ({FILE: RIGHT.encode("utf-16-le")}, "no byte-order mark"),
        "failed": ({FILE: "", f"old/{FILE}": STARTER}, "failed upload"),
        "archive": ({"helper.lua": NOTHING, "work.7z": "7z"}, "only zips"),
    }
    files = {f"{who}/{name}": text
             for who, (own, _) in unsure.items() for name, text in own.items()}
    files |= {f"idle/{FILE}": STARTER, f"typo/{FILE}": "if 1 != 2 then end -- 不等于",
              f"alike/{FILE}": RIGHT, f"alike/{LAB}-final.lua": "local mine\n" + RIGHT}
    graded = Graded(folder(tmp_path / "in", files), tmp_path / "out")
    assert graded.scores() == {"idle": "0", "typo": "0", "alike": "10", **dict.fromkeys(unsure, "")}
    first_screen = graded.index[:graded.index.index("Score distribution")]
    for who, (_, cause) in unsure.items():
        for text in graded.mark(who)["note"], graded.stdout, first_screen:
            assert cause in text
    assert "cannot be run as it is written" in first_screen
    assert "12 grades are blank" in first_screen
    assert Graded(tmp_path / "in", tmp_path / "out", "--encoding", "CP932").scores()["sjis"] == "10"


def test_a_missing_lab_is_a_zero_only_beside_the_other_answers(tmp_path):
    both = {"12-crash.lua": OTHER_RIGHT, FILE: RIGHT}
    files = {f"{who}/{name}": text for who in ("ann", "bo") for name, text in both.items()}
    files |= {f"cy/{FILE}": RIGHT, f"di/{FILE}": RIGHT, "di/work.pdf": "%PDF"}
    graded = Graded(folder(tmp_path / "in", files), tmp_path / "out", labs=(12, 13))
    assert graded.scores() == {"ann": "10,10", "bo": "10,10", "cy": "0,10", "di": ",10"}


def test_the_download_of_another_lab_is_refused(tmp_path):
    top = folder(tmp_path / "in", {"ann_1_5_12-crash.lua": OTHER_RIGHT, "bo_2_text.html": "sorry"})
    done = streamlab("grade", top, "--lab", 13, "--out", tmp_path / "out", status=2)
    assert "holds answers to 12-crash" in done.stderr and not (tmp_path / "out").exists()


def test_loose_files_with_a_name_and_a_lab_are_one_students(tmp_path):
    files = {f"ann_{FILE}": RIGHT, "ann_12-crash.lua": OTHER_RIGHT, f"{LAB}-bo.lua": RIGHT,
             "lab13.lua": RIGHT}
    graded = Graded(folder(tmp_path / "in", files), tmp_path / "out", labs=(12, 13))
    assert graded.scores() == {"ann": "10,10", "bo": "0,10"} and "student: lab13" in graded.stdout


def test_our_own_reports_are_neither_students_nor_answers(tmp_path):
    top = folder(tmp_path / "in", {f"ann/{FILE}": NOTHING, f"bo/{FILE}": NOTHING})
    report = Graded(top, top / "monday").out
    write(report / "my notes.txt", "")
    shutil.copytree(report, top / "ann/report", ignore=shutil.ignore_patterns(".*"))
    shutil.copytree(report / "students/bo", top / "bo/feedback")
    folder(top, {f"ann/{FILE}": RIGHT, f"bo/{FILE}": RIGHT})
    graded = Graded(top, tmp_path / "out")
    assert graded.scores() == {"ann": "10", "bo": "10"} and "note" not in graded.mark("ann")

"""grade: finding each student's answer in what teachers really download."""
import os
import shutil
import stat
import zipfile

import pytest

from classroom import FILE, LAB, NOTHING, RIGHT, Graded, folder, zipped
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
        "again": "passed", "copied": "passed", "torn": "doubled", "two": "doubled",
        "essay": "missing", "utf16": "passed", "empty": "failed", "rar": "unreadable",
        "cut": "unreadable"}
    for student, cause in {"again": f"Took {LAB}-10.lua", "torn": f"a/{FILE}, b/{FILE}",
                           "essay": "essay.docx", "rar": "only zip",
                           "cut": "cannot be opened as a zip"}.items():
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
                           ["bob", "0", "0", "0"]]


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
        assert graded.mark(student)["score"] == 0 and cause in graded.mark(student)["note"]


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

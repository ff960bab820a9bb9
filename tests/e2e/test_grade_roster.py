"""grade --roster: the teacher's export comes back with the grades in it, and otherwise the same."""
import shutil

import pytest

from classroom import FILE, LAB, NOTHING, RIGHT, Graded, folder
from kit import LABS, streamlab, write

CANVAS_FILES = {f"zhangwei_11_500_{FILE}": RIGHT, f"zhangwei_12_501_{FILE}": NOTHING,
                f"stranger_99_502_{FILE}": RIGHT}
CANVAS = '''Student,ID,SIS Login ID,Section,Quiz 13 (7),Lab 13: Claiming (8),Lab 13 Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,12.50,(read only)
"Zhang, Wei",11,wz1@example.edu,"A ""1""",4.00,{},80
"Zhang, Wei",12,wz2@example.edu,"two
lines",,{},
=1+1,13,eq@example.edu,A,,7.00,
'''
MOODLE_FILES = {f"Wei Zhang_31_assignsubmission_file/{FILE}": RIGHT,
                f"Wei Zhang_32_assignsubmission_file/{FILE}": NOTHING}
MOODLE = '''{},Name,Nr,Mail,Status,Bewertung,Bestwertung,Änderbar,Geändert,Kommentar
{p}31,"Wei Zhang",1,a@example.edu,Abgegeben,{},"33,50",Ja,"1. Mai, 10:00",
{p}32,"Wei Zhang",1,b@example.edu,Abgegeben,{},"33,50",Ja,-,gut
{p}33,李娜,1,c@example.edu,"Keine Abgabe",,"33,50",Ja,-,
'''
SAVED_AS = {
    "plain": lambda text: text,
    "BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "title and blank rows": lambda text: "Grades 2027,,,\n\n" + text + ",,,\n\n",
    "no last line end": str.rstrip,
}


def fill(tmp_path, files, roster, *options, **more):
    path = write(tmp_path / "roster.csv", roster)
    graded = Graded(folder(tmp_path / "in", files), tmp_path / "out", "--roster", path, *options,
                    **more)
    assert path.read_bytes() == roster.encode()
    return graded, (graded.out / "roster-filled.csv").read_bytes().decode()


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("form", SAVED_AS)
def test_canvas(tmp_path, form, separator):
    def saved(*grades):
        return SAVED_AS[form](CANVAS.format(*grades)).replace(",", separator)
    graded, filled = fill(tmp_path, CANVAS_FILES, saved("", '"3.00"'))
    assert filled == saved("12.5", "0")
    for line in "Not in the roster: stranger", "left as it was: =1+1 (13)", "to its 12.5":
        assert line in graded.stdout and line in graded.index


@pytest.mark.parametrize("heading, word", [("Identifier", "Participant "), ("ID", "Teilnehmer/in"),
                                           ("标识符", "参与者")])
@pytest.mark.parametrize("form", SAVED_AS)
def test_moodle_in_any_language(tmp_path, form, heading, word):
    def saved(*grades):
        return SAVED_AS[form](MOODLE.format(heading, *grades, p=word))
    graded, filled = fill(tmp_path, MOODLE_FILES, saved("", '"2,00"'))
    assert filled == saved('"33,5"', "0")
    assert "left as it was: 李娜 (33)" in graded.stdout


@pytest.mark.parametrize("files, roster, grade", [
    (CANVAS_FILES, "Student,ID,Lab 13\n满分,,\u00a0５０\nWei,11.0,{}\n", 50),
    (CANVAS_FILES, "Student,ID,Lab 13\nPoints Possible,,1.00E+02\nWei,11,{}\nSum,,7\n", 100),
    (MOODLE_FILES, "Identifier,Full name,Grade\nParticipant 31,Wei,{}\n", 10)])
def test_rosters_that_a_spreadsheet_has_touched(tmp_path, files, roster, grade):
    assert fill(tmp_path, files, roster.format(""))[1] == roster.format(grade)


def test_a_lab_that_canvas_lacks_gets_a_new_column(tmp_path):
    roster = "Student,ID,Essay (1)\nPoints Possible,,9\nWei,11,8\nShort,13\n"
    mine = shutil.copytree(LABS / LAB, tmp_path / "90-mine")
    graded, filled = fill(tmp_path, CANVAS_FILES, roster, labs=(mine, "13"))
    full = graded.mark("stranger")["max_score"]
    assert filled == (f"Student,ID,Essay (1),90-mine,{LAB}\nPoints Possible,,9,{full},{full}\n"
                      f"Wei,11,8,0,{full}\nShort,13,,,\n")


def test_column_takes_the_total(tmp_path):
    _, filled = fill(tmp_path, CANVAS_FILES, CANVAS.format("", ""), "--column", "quiz 13")
    assert filled == CANVAS.format("", "").replace("4.00", "5").replace('lines",', 'lines",0')


def test_folders_match_by_name_or_login_but_never_by_guess(tmp_path):
    roster = ('Student,ID,SIS Login ID,{0} (1)\n"Zhang, Wei",1,wz1@x.edu,{1}\n"Zhang, Wei",2,wz2,\n'
              '"Núñez, José",3,jn,{1}\n"Li, Na",4,nl,\n')
    names = "wz1", "Wei Zhang", "jose\u0301_nu\u0301n\u0303ez", "nl", "lina"
    graded, filled = fill(tmp_path, {f"{name}/{FILE}": RIGHT for name in names},
                          roster.format(LAB, ""))
    assert filled == roster.format(LAB, graded.mark("wz1")["max_score"])
    assert "several rows match: Wei Zhang" in graded.stdout
    assert "the same row: lina" in graded.stdout and "the same row: nl" in graded.stdout


@pytest.mark.parametrize("roster, options, cause", [
    ("name,mail\nann,a@x\n", [], "neither a Canvas gradebook"),
    ("", [], "neither a Canvas gradebook"),
    ("Student,ID\n张伟,1\n".encode("gbk"), [], "roster.csv:2: this is not UTF-8"),
    ("Student,ID,Lab 13 (1),Lab 13 redo (2)\n", [], "Choose with --column"),
    ("Student,ID,Lab 13 (1)\n", ["--column", "Essay"], "no column is headed 'Essay'"),
    ('Student,ID,Lab 13 (1)\n"Ann,1,\nBob,2,\n', [], "roster.csv:2: a quote"),
    ("Id,Nom,Note,Barème,Ouvert\nParticipant 1,Ann,,Bien,Oui\n", [], "--column"),
    ("Id,Name,Grade,Maximum Grade\nParticipant 1,Ann,,#REF!\n", [], "out of '#REF!'"),
    (CANVAS, ["--column", "Lab 13 Current Score"], "'(read only)', which is not a number"),
])
def test_a_bad_roster_is_refused_before_grading(tmp_path, roster, options, cause):
    done = streamlab("grade", folder(tmp_path / "in", CANVAS_FILES), "--lab", LAB, "--roster",
                     write(tmp_path / "roster.csv", roster), "--out", tmp_path / "out", *options,
                     status=2)
    assert cause in done.stderr and not (tmp_path / "out").exists()

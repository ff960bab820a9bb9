"""grade --roster: the teacher's export comes back with the grades in it, and otherwise the same."""
import html
import shutil

import pytest

from classroom import FILE, LAB, NOTHING, RIGHT, Graded, folder
from kit import LABS, streamlab, write

CANVAS_FILES = {f"zhangwei_11_500_{FILE}": RIGHT, f"zhangwei_12_501_{FILE}": NOTHING,
                f"stranger_99_502_{FILE}": RIGHT}
CANVAS = '''Student,ID,SIS Login ID,Section,Quiz 13 (7),Lab 13: Claim (8),Lab 13 Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,12.50,(read only)
"Zhang, Wei",11,wz1@example.edu,"A ""1""",4.00,{},80
"Zhang, Wei",12,wz2@example.edu,"two
lines",,{},
=1+1,13,eq@example.edu,A,,7.00,
'''
MOODLE_FILES = {f"Wei Zhang_31_assignsubmission_file/{FILE}": RIGHT,
                f"Wei Zhang_32_assignsubmission_file/{FILE}": NOTHING}
MOODLE = '''{},Name,Nr,Mail,Status,Bewertung,Bestwertung,Änderbar,Geändert,Bewertet,Kommentar
{p}31,"Wei Zhang",1,a@example.edu,Abgegeben,{},"33,50",Ja,"1. Mai, 10:00",-,{}
{p}32,"Wei Zhang",1,b@example.edu,Abgegeben,{},"33,50",Ja,-,-,gut
{p}33,李娜,1,c@example.edu,"Keine Abgabe",,"33,50",Ja,-,-,
'''
SAVED_AS = {
    "plain": lambda text: text,
    "BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "title and blank rows": lambda text: "Grades 2027,,,\n\n" + text + ",,,\n\n",
    "no last line end": str.rstrip,
}


def fill(tmp_path, files, roster, *options, saved_as="utf-8", **more):
    shutil.rmtree(tmp_path / "out", ignore_errors=True)
    path = write(tmp_path / "roster.csv", roster.encode(saved_as))
    graded = Graded(folder(tmp_path / "in", files), tmp_path / "out", "--roster", path, *options,
                    **more)
    assert path.read_bytes() == roster.encode(saved_as)
    return graded, (graded.out / "roster-filled.csv").read_bytes().decode(saved_as)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("form", SAVED_AS)
def test_canvas(tmp_path, form, separator):
    def saved(*grades):
        return SAVED_AS[form](CANVAS.format(*grades)).replace(",", separator)
    graded, filled = fill(tmp_path, CANVAS_FILES, saved("", '"3.00"'), "--replace")
    assert filled == saved("12.5", "0")
    for line in "Not in the roster: stranger", "left as they were: =1+1 (13)", "to its 12.5":
        assert line in graded.stdout and line in graded.index


@pytest.mark.parametrize("heading, word", [("Identifier", "Participant "), ("ID", "Teilnehmer/in"),
                                           ("标识符", "参与者")])
@pytest.mark.parametrize("form", SAVED_AS)
def test_moodle_in_any_language(tmp_path, form, heading, word):
    def saved(*grades):
        return SAVED_AS[form](MOODLE.format(heading, *grades, p=word))
    graded, filled = fill(tmp_path, MOODLE_FILES, saved("", "", '"2,00"'), "--replace")
    assert filled == saved('"33,5"', f"{LAB}: 10 of 10 points.", "0")
    assert "left as they were: 李娜 (33)" in graded.stdout


@pytest.mark.parametrize("files, roster, grade", [
    (CANVAS_FILES, "Student,ID,Lab 13\n满分,,\u00a0５０\nWei,11.0,{}\n", 50),
    (CANVAS_FILES, "Student,ID,Lab 13\nPoints Possible,,1.00E+02\nWei,11,{}\nSum,,7\n", 100),
    (CANVAS_FILES, "Lab 13 (4),SIS User ID,ID,Student\n20,,,Points Possible\n{},s,11,Wei\n", 20),
    (MOODLE_FILES, "Identifier,Full name,Grade\nParticipant 31,Wei,{}\n", 10)])
def test_rosters_that_a_spreadsheet_has_touched(tmp_path, files, roster, grade):
    assert fill(tmp_path, files, roster.format(""))[1] == roster.format(grade)


def test_a_lab_that_canvas_lacks_gets_a_new_column(tmp_path):
    roster = "Student,ID,Essay (1)\nPoints Possible,,9\nWei,11,8\nShort,13\n"
    mine = shutil.copytree(LABS / LAB, tmp_path / "90-mine")
    graded, filled = fill(tmp_path, CANVAS_FILES, roster, labs=(mine, "13"))
    full = graded.mark("stranger")["max_score"]
    assert filled == (f"Student,ID,Essay (1),90-mine,{LAB}\nPoints Possible,,9,{full},{full}\n"
                      f"Wei,11,8,,{full}\nShort,13,,,\n")


def test_column_takes_the_total(tmp_path):
    _, filled = fill(tmp_path, CANVAS_FILES, CANVAS.format("", ""), "--column", "quiz 13",
                     "--replace")
    assert filled == CANVAS.format("", "").replace("4.00", "5").replace('lines",', 'lines",0')


def test_folders_match_by_name_or_login_but_never_by_guess(tmp_path):
    roster = ('Student,ID,SIS Login ID,{0} (1)\n"Zhang, Wei",1,wz1@x.edu,{1}\n"Zhang, Wei",2,wz2,\n'
              '"Núñez, José",3,jn,{1}\n"Li, Na",4,nl,\n')
    names = "wz1", "Wei Zhang", "jose\u0301_nu\u0301n\u0303ez", "nl", "lina"
    graded, filled = fill(tmp_path, {f"{name}/{FILE}": RIGHT for name in names},
                          roster.format(LAB, ""))
    assert filled == roster.format(LAB, graded.mark("wz1")["max_score"])
    assert "several rows match: Wei Zhang" in graded.stdout
    assert "2 submissions match the row of Li, Na (4)" in graded.stdout


@pytest.mark.parametrize("roster, options, cause", [
    ("name\nann\n", [], "no student was found"),
    ("", [], "no student was found"),
    ("Maximum grade,Grade,Full name,Identifier\n100,,Ann,Participant 1\n", [], "not in the order"),
    ("Id,Name,Grade,Maximum grade\nParticipant 1,Ann,,\n", [], "out of ''"),
    ("A,B,C,Test: Lab 13 (Punkte),D\nAnn,Red,1,-,1799000000\n", [], "may or may not be"),
    (b"PK\3\4\0\0", [], "save it as CSV"),
    ("Student,ID,实验13 (5)\n张伟,1,\n".encode("gbk"), [], "--encoding GBK"),
    ("Student,ID,Lab 13 (1),13-xclaim (2)\n", [], "Choose with --column"),
    ("Student,ID,HW4 (1),Lab 13 Quiz (2)\n", [], "'Lab 13 Quiz (2)' may or may not be"),
    ("Student,ID,Notes,HW4 (1)\nPoints Possible,,,5\n", ["--column", "Notes"], "not a column for"),
    ('Id,Nom,Statut,Note,Barème,Ouvert\nParticipant 1,Ann,x,,"Mal\nBien",Oui\n',
     ["--column", "Note"], "graded on a scale"),
    ("Identifier,Name,Status,Grade,Maximum grade\nParticipant 1,Ann,x,,5\n", ["--column", "Status"],
     "Leave out --column"),
    ("First name,Surname,ID number,Assignment: Lab 13 (Letter)\nA,B,1,-\n", [],
     "no column of points"),
    ("Student,ID,Lab 13 (1)\n", ["--column", "Essay"], "no column is headed 'Essay'"),
    ('Student,ID,Lab 13 (1)\n"Ann,1,\nBob,2,\n', [], "roster.csv:2: a quote"),
    ("Id,Nom,Note,Barème,Ouvert\nParticipant 1,Ann,,Bien,Oui\n", [], "--column"),
    ("Id,Name,Grade,Maximum Grade\nParticipant 1,Ann,,#REF!\n", [], "out of '#REF!'"),
    (CANVAS, ["--column", "Lab 13 Current Score"], "not a column for"),
])
def test_a_bad_roster_is_refused_before_grading(tmp_path, roster, options, cause):
    done = streamlab("grade", folder(tmp_path / "in", CANVAS_FILES), "--lab", LAB, "--roster",
                     write(tmp_path / "roster.csv", roster), "--out", tmp_path / "out", *options,
                     status=2)
    assert cause in done.stderr and not (tmp_path / "out").exists()


def canvas(*rows):
    return ("Student,ID,SIS Login ID,Section,Lab 13 notes,Lab 13 (4711)\nPoints Possible,,,,,20\n"
            + "".join(f'"{name}",{1001 + i},s{i},A,,{cell}\n'
                      for i, (name, cell) in enumerate(rows)))


def test_a_cell_that_holds_anything_is_kept_and_listed(tmp_path):
    names = "Red, Ann", "O'Brien, Siobhán", "Gray, Di", "Blue, Cy", "Tan, Jo"
    logins = "redann", "obriensiobhán", "graydi", "bluecy", "tanjo"
    files = {f"{login}_{1001 + i}_5_{FILE}": RIGHT for i, login in enumerate(logins)}
    roster = canvas(*zip(names, ["EX", "18.00", "N/A", "20.00", "3"]))
    graded, filled = fill(tmp_path, files, roster)
    assert filled == roster and graded.stdout.count("Kept ") == 4 and "team" not in graded.stdout
    for line in "Kept 'EX' for Red, Ann (1001)", "Kept 18.00 for O'Brien, Siobhán (1002)":
        assert line in graded.stdout and line in html.unescape(graded.index)
    page = graded.out / "students/obriensiobhán/feedback.html"
    assert "<h1>O'Brien, Siobhán" in html.unescape(page.read_text())

    for student, options in ("tanjo", ["--replace"]), ("bluecy", []):
        Graded(write(tmp_path / FILE, RIGHT), graded.out, "--student", student, *options)
        assert (graded.out / "roster-filled.csv").read_text() == roster.replace(",3\n", ",20\n")
    assert fill(tmp_path, files, roster, "--replace")[1] == canvas(
        *zip(names, ["EX", "20", "N/A", "20.00", "20"]))


def test_a_canvas_team(tmp_path):
    names = "Red, Ann", "Red, Bo", "Blue, Cy"
    files = {f"teamred_1001_52_{FILE}": RIGHT}
    graded, filled = fill(tmp_path, files, canvas(*zip(names, ["", "", ""])))
    assert filled == canvas(*zip(names, ["20", "", ""]))
    assert "members of a team (see --teams): Red, Bo (1002)" in graded.stdout
    for teams in ("name,canvas_user_id,login_id,group_name,canvas_group_id\n"
                  '"Red, Ann",1001,s0,Team Red,1003\n"Red, Bo",1002,s1,Team Red,1003\n'
                  '"Blue, Cy",1003,s2,,\n', "s0;red\nBo Red;red\n1003;blue\n"):
        _, filled = fill(tmp_path, files, canvas(*zip(names, ["", "", ""])),
                         "--teams", write(tmp_path / "teams.csv", teams))
        assert filled == canvas(*zip(names, ["20", "20", ""]))


@pytest.mark.parametrize("headings, saved_as, options", [
    ("Identifier,Full name,Email address,Status,Group,Grade,Maximum grade", "utf-8", []),
    ("标识符,姓名,邮箱,状态,小组,成绩,最高成绩", "utf-8", []),
    ("标识符,姓名,邮箱,状态,小组,成绩,最高成绩", "gbk", ["--encoding", "GBK"])])
def test_a_moodle_teams_number_is_not_a_participants(tmp_path, headings, saved_as, options):
    groups = "蓝队", "红队", "红队", "Default group", "组 1.1", "组 11"
    roster = headings + "\n" + "".join(f"Participant {7 + i},张{i},{i}@x,ok,{group},{{}},100\n"
                                       for i, group in enumerate(groups))
    files = {f"红队_7_assignsubmission_file/{FILE}": RIGHT,
             f"蓝队_8_assignsubmission_file/{FILE}": NOTHING,
             f"Default group_assignsubmission_file/{FILE}": RIGHT,
             f"组 11_11_assignsubmission_file/{FILE}": RIGHT}
    empty = roster.format(*[""] * 6)
    _, filled = fill(tmp_path, files, empty, *options, saved_as=saved_as)
    assert filled == roster.format(0, 100, 100, 100, "", 100)
    if options:
        graded, filled = fill(tmp_path, files, empty, saved_as=saved_as)
        assert filled == roster.format("", "", "", 100, "", "") and "--encoding" in graded.stdout


def test_a_worksheet_says_who_is_late_and_must_agree_on_names(tmp_path):
    roster = ("Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed\n"
              "Participant 1,Ann Red,Submitted for grading - 2 hours late,{0},10,Yes\n"
              "Participant 2,Bo Red,Abgegeben - 2 Stunden zu spät,{0},10,Yes\n"
              "Participant 3,Cy Red,Submitted for grading,,10,Yes\n"
              "Participant 4,Di Red,Submitted for grading,,10,No\n")
    files = {f"{name}_{i + 1}_assignsubmission_file/{FILE}": RIGHT
             for i, name in enumerate(["Ann Red", "Red Bo", "Team Red", "Di Red"])}
    graded, filled = fill(tmp_path, files, roster.format(""))
    assert filled == roster.format(10)
    assert [name for name, it in graded.students.items() if it["late"]] == ["Ann Red"]
    for line in "2 Stunden zu spät", "which the worksheet gives to Cy Red", "locked":
        assert line in graded.stdout


@pytest.mark.parametrize("yes, no, grade, told", [
    ("是", "否", "", "Moodle has locked that grade"),
    ("Ja", "Nein", "", "Moodle has locked that grade"),
    ("Kyllä", "Ei", 10, "'可以更改' is 'Kyllä' for some students and 'Ei' for others"),
    ("Kyllä", "Kyllä", 10, None)])
def test_a_locked_grade_in_another_language(tmp_path, yes, no, grade, told):
    roster = ("标识符,姓名,状态,成绩,最高成绩,可以更改,提交时间,评分时间\n"
              f"参与者1,Ann Red,已提交,{{}},10,{yes},-,-\n参与者2,Bo Red,已提交,{{}},10,{no},-,-\n")
    files = {f"{name}_{i + 1}_assignsubmission_file/{FILE}": RIGHT
             for i, name in enumerate(["Ann Red", "Bo Red"])}
    graded, filled = fill(tmp_path, files, roster.format("", ""))
    assert filled == roster.format(10, grade)
    assert told in graded.stdout if told else "has locked" not in graded.stdout
    assert ("may have locked" in graded.stdout) == (no == "Ei")


@pytest.mark.parametrize("saved_as", ["gbk", "shift_jis", "utf-16-le", "utf-16-be"])
def test_a_roster_in_any_encoding_comes_back_byte_for_byte(tmp_path, saved_as):
    mark = "\ufeff" if saved_as.startswith("utf") else ""
    roster = mark + 'Student,ID,表 (7),Lab 13 (8)\r\n"表能",11,,{}\r\n王,13,,\r\n'
    _, filled = fill(tmp_path, CANVAS_FILES, roster.format(""), saved_as=saved_as)
    assert filled == roster.format(10)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("top", ["", "序号,学号,姓名,班级{}\n", "2027 秋,点名册\n\nNr,Nummer,Name,Kurs{}\n"])
def test_a_class_list(tmp_path, top, separator):
    roster = top + "1,0023001,张伟,一班{}\n2,0023002,张伟,一班{}\n3,0023003,Ann Red,一班{}\n"
    roster += "4,0023004,李娜,一班{}\n5,0023005,王芳,一班{}\n"
    files = {f"0023001_张伟_lab13/{FILE}": RIGHT, f"23002/{FILE}": NOTHING, f"red-ann/{FILE}": RIGHT,
             f"0023009李娜/{FILE}": RIGHT, f"0023004 王芳/{FILE}": RIGHT}
    graded, filled = fill(tmp_path, files, roster.replace("{}", "").replace(",", separator))
    cells = [f",{LAB}"] * bool(top) + [",10", ",0", ",10", ",", ","]
    assert filled == roster.format(*cells).replace(",", separator)
    assert "<h1>张伟" in (graded.out / "students/23002/feedback.html").read_text()


@pytest.mark.parametrize("headings", [
    'First name,Surname,ID number,Email address,Quiz: Lab 13 (Real),Assignment: Lab 13 (Real),'
    'Course total (Real),Last downloaded from this course',
    "名,姓,学号,邮箱,测验: 期中 (实得分数),作业: 实验13 (实得分数),课程总分 (实得分数),最后下载"])
def test_moodles_gradebook_export(tmp_path, headings):
    roster = headings + "\n" + "".join(f"{name},,{i}@x,-,{{}},-,1799000000\n" for i, name in
                                       enumerate(["Wei,Zhang", "Wei,Zhang", "Ann,Red", "伟,李"]))
    files = {**MOODLE_FILES, f"Ann Red_1_assignsubmission_file/{FILE}": RIGHT,
             f"李伟_2_assignsubmission_file/{FILE}": NOTHING}
    graded, filled = fill(tmp_path, files, roster.format(*"----"))
    assert filled == roster.format("-", "-", 10, 0) and "give --out-of" in graded.stdout
    assert fill(tmp_path, files, roster.format(*"----"), "--out-of", 100)[1] == roster.format(
        "-", "-", 100, 0)


def test_a_column_for_each_lab(tmp_path):
    mine = shutil.copytree(LABS / LAB, tmp_path / "90-mine")
    roster = "Student,ID,HW 1 (1),HW 2 (2)\nPoints Possible,,5,50\nAnn,1,{},{}\n"
    files = {f"ann_1_5_{FILE}": RIGHT, "ann_1_6_90-mine.lua": NOTHING}
    _, filled = fill(tmp_path, files, roster.format("", ""), "--column", "HW 2", "--column", "HW 1",
                     labs=(13, mine))
    assert filled == roster.format(0, 50)


def test_a_list_has_canvass_numbers_unless_a_name_says_otherwise(tmp_path):
    files = {f"张伟_1001_5_{FILE}": RIGHT, f"王芳_1002_6_{FILE}": NOTHING}
    same = "学号,姓名,Lab 13\n1001,张伟,{}\n1002,王芳,{}\n"
    assert fill(tmp_path, files, same.format("", ""), saved_as="gbk")[1] == same.format(10, 0)
    other = "学号,姓名,Lab 13\n1002,张伟,{}\n1001,王芳,{}\n"
    assert fill(tmp_path, files, other.format("", ""))[1] == other.format(10, 0)


def test_a_list_with_teams_serves_as_both_files(tmp_path):
    roster = "No,Name,Team,Lab 13\n1,Ann Red,red,{0}\n2,Bo Tan,red,{0}\n3,Cy Red,blue,{1}\n"
    files = {f"red/{FILE}": RIGHT, f"cy_red/{FILE}": NOTHING}
    _, filled = fill(tmp_path, files, roster.format("", ""), "--teams", tmp_path / "roster.csv")
    assert filled == roster.format(10, 0)

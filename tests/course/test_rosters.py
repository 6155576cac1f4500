"""From an LMS's class list, and back into its gradebook."""

import re

import pytest

from classroom import as_workbook, hand_in, matched, saved
from whatfits.cli import main
from whatfits.course.errors import CourseError
from whatfits.course.grading.gradebook import column_for, gradebook
from whatfits.course.grading.roster import read_roster

CANVAS = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Week 1 (77)", "Current Score"],
    ["", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "", 20, "(read only)"],
    ["Élève, Première", 101, "007", "s1", "A", 3, 15],
    ["Two, Student", 102, "008", "s2", "A", "", ""],
    ["Two, Student", 103, "009", "s3", "B", "", ""],
]
MOODLE = [
    ["First name", "Last name", "ID number", "Email address", "Course total (Real)"],
    ["Student", "O'One", "007", "s1@example.org", "-"],
    ["Student", "Two", "008", "s2@example.org", "-"],
    ["Student", "Two", "009", "s3@example.org", "-"],
    ["四", "学生", "", "s4@example.org", "-"],
]
WORKSHEET = [
    ["Identifier", "Full name", "Status", "Grade", "Maximum Grade", "Last modified (grade)"],
    ["Participant 55", "Student Two", "Submitted", "", "50,00", "-"],
    ["Participant 56", "Student Two", "Submitted", "", "50,00", "-"],
]


def listed(file, known=()):
    return [(each.name, each.lms_id, each.ids) for each in read_roster(file, known).students]


def imported(roster, matching, title):
    data = gradebook(roster, column_for(roster, title, 4), dict.fromkeys(matching.counted, 0.625))
    return data.decode().splitlines()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("top", ["", "sep=;\r\n", "Grades, spring\r\n\r\n"])
def test_a_roster_opens_however_a_spreadsheet_saved_it(tmp_path, encoding, delimiter, top):
    assert listed(saved(tmp_path, [*CANVAS, [""] * 7], encoding, delimiter, top)) == [
        ("Élève, Première", "101", ["007", "s1"]),
        ("Two, Student", "102", ["008", "s2"]),
        ("Two, Student", "103", ["009", "s3"]),
    ]


def test_a_workbook_and_a_chinese_excels_csv_open_like_the_plain_file(tmp_path):
    assert listed(as_workbook(tmp_path / "a.xlsx", CANVAS)) == listed(saved(tmp_path, CANVAS))
    assert listed(saved(tmp_path, MOODLE, "gbk"), ["学生四"]) == listed(saved(tmp_path, MOODLE))


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(
            ("cp1252", each)
            for each in ("José García", "Åse Søren", "Zoë O’Neil", "João Conceição")
        ),
        *(("gbk", each) for each in ("芳 李", "小明 张")),
        ("cp1250", "Jiří Dvořák"),
        ("cp1251", "Анна Петрова"),
        ("cp932", "太郎 山田"),
        ("big5", "志明 林"),
        ("utf-16", "राहुल शर्मा"),
    ],
)
def test_one_name_that_was_handed_in_is_enough_to_tell_the_encoding(tmp_path, encoding, name):
    file = saved(tmp_path, [*MOODLE[:3], [*name.split(), "", "s@example.org"]], encoding)
    roster = read_roster(file, [name])
    assert roster.students[-1].name == name
    assert [f"Check “{name}”" in each for each in roster.doubts] == [True] * (encoding != "utf-16")


@pytest.mark.parametrize(
    ("row", "says"),
    [
        (["Łukasz", "Żak", "1"], ""),
        (["?ukasz", "?ak", "1"], "has lost letters of names, as in “?ukasz ?ak”"),
        (["Jos\ufffd", "Paz", "1"], "has lost letters of names, as in “Jos\ufffd Paz”"),
        (
            ["Ann", "Lee", "2.027E+11"],
            "has IDs that a spreadsheet has rounded, such as “2.027E+11”",
        ),
    ],
)
def test_what_a_spreadsheet_has_spoiled_is_named(tmp_path, row, says):
    doubts = [*read_roster(saved(tmp_path, [*MOODLE, row], "utf-8-sig")).doubts]
    assert [each.startswith(says) for each in doubts] == [True] * bool(says)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1252", "Seán Briain"),
        ("cp1251", "Олег Ким"),
        ("cp932", "さくら 鈴木"),
        ("cp949", "민수 김"),
    ],
)
def test_english_rows_do_not_garble_the_name_of_one_who_handed_in_nothing(tmp_path, encoding, name):
    others = [["Ann", "Smith", f"00{n}", f"u{n}@example.org"] for n in range(30)]
    file = saved(tmp_path, [MOODLE[0], *others, [*name.split(), "", "s@example.org"]], encoding)
    assert read_roster(file, ["Ann Smith"]).students[-1].name == name


def test_a_lecturer_is_told_of_a_guessed_encoding(tmp_path, capsys):
    file = hand_in(tmp_path / "a.json", "Visitor", {})
    command = ["grade", str(file), "--stages", "window", "--out", str(tmp_path / "out.csv")]
    for encoding in ("cp1252", "utf-8"):
        assert main([*command, "--roster", str(saved(tmp_path, CANVAS, encoding))]) == 1
        said = re.search(r"was read as \S+, .*“CSV UTF-8”", capsys.readouterr().err)
        assert bool(said) == (encoding != "utf-8")


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_commas_and_semicolons_in_titles_and_notes_are_not_taken_for_the_delimiter(
    tmp_path, delimiter
):
    rows = [
        ["Notes, if any", "Student", "ID\xa0", "Lab 1, part a; or b"],
        ["", "O'One, A", 101, "1,5"],
        ["By me, today; thanks"],
    ]
    assert listed(saved(tmp_path, rows, delimiter=delimiter)) == [("O'One, A", "101", [])]


@pytest.mark.parametrize(
    ("table", "extra"),
    [
        (CANVAS, ["Total", "", "", "", "", 3, 15]),
        (CANVAS, ["Class average", 102, 8, "", "", 3, 15]),
        (CANVAS, ["Summe", "", "", "", "", 3, 15]),
        (CANVAS, ["Student, Test", 900, "", "s9", "A"]),
        (CANVAS, ["Prueba, Estudiante de", 900, "", "0a" * 20, "A"]),
        (MOODLE, ["Overall average", "", "", "", 7]),
        (WORKSHEET, ["Total", "", "", 7, 100]),
    ],
)
def test_a_row_of_totals_or_canvass_test_student_is_no_student(tmp_path, table, extra):
    assert listed(saved(tmp_path, [*table, extra])) == listed(saved(tmp_path, table))


@pytest.mark.parametrize(
    ("written", "points"),
    [
        *((each, 1000) for each in ("1,000.00", "1.000,00", "1\u202f000,00", "1,000")),
        ("12,5", 12.5),
    ],
)
def test_points_are_read_as_any_locale_writes_them(tmp_path, written, points):
    table = [CANVAS[0], [*CANVAS[2][:5], written], *CANVAS[3:]]
    assert column_for(read_roster(saved(tmp_path, table)), "Week 1", 4).out_of == points


@pytest.mark.parametrize(
    ("rows", "says"),
    [
        ([*CANVAS, ["Four, Student", "1.23457E+12"]], r"roster.csv:7: “1.23457E\+12” is not an ID"),
        ([*CANVAS, CANVAS[3]], "roster.csv:7: .* twice"),
        (CANVAS[:3], "lists no students"),
        ([row[:2] for row in MOODLE], "Email address"),
        ([["Name", "Mark"], ["Student 1", 1]], "headings of a gradebook"),
    ],
)
def test_a_roster_that_cannot_be_trusted_is_refused(tmp_path, rows, says):
    with pytest.raises(CourseError, match=says):
        read_roster(saved(tmp_path, rows))


def test_a_repeated_row_is_one_student_and_a_student_called_mean_is_no_total(tmp_path):
    rows = [*MOODLE[:2], MOODLE[1], ["Mean", "", "", "mean@example.org"]]
    assert [name for name, *_ in listed(saved(tmp_path, rows))] == ["Student O'One", "Mean"]


def test_canvas_gets_its_own_column_and_no_row_for_a_student_without_a_mark(tmp_path):
    files = {"élèvepremière_101_1_a.json": ("", ""), "twostudent_103_2_a.json": ("", "")}
    roster, matching = matched(tmp_path, CANVAS, files)
    assert [each.label for each in matching.missing] == ["Two, Student (008)"]
    assert imported(roster, matching, "week 1") == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (77)",
        "Points Possible,,,,,20",
        '"Élève, Première",101,007,s1,A,12.5',
        '"Two, Student",103,009,s3,B,12.5',
    ]
    assert [line.rsplit(",")[-1] for line in imported(roster, matching, "=Week 2")] == [
        *("'=Week 2", "4", "2.5", "2.5")
    ]


def test_moodles_gradebook_goes_by_the_folders_name_and_never_guesses_between_namesakes(tmp_path):
    files = {
        "Student OOne_54_assignsubmission_file/a.json": ("Someone else", ""),
        "Student Two_55_assignsubmission_file/a.json": ("Student Two", "009"),
        "Student Two_56_assignsubmission_file/a.json": ("Student Two", ""),
    }
    roster, matching = matched(tmp_path, MOODLE, files)
    assert imported(roster, matching, "Week 1") == [
        "First name,Last name,Email address,ID number,Week 1",
        "Student,O'One,s1@example.org,007,2.5",
        "Student,Two,s3@example.org,009,2.5",
    ]
    assert [row.uploader.id for row in matching.unmatched] == ["56"]

    roster, matching = matched(tmp_path, WORKSHEET, files)
    assert imported(roster, matching, "Week 1") == [
        "Identifier,Full name,Last modified (grade),Grade",
        "Participant 55,Student Two,-,31.25",
        "Participant 56,Student Two,-,31.25",
    ]


@pytest.mark.parametrize(("maximum", "said"), [("", "no maximum"), (0, "a maximum of “0”")])
def test_a_column_without_points_is_named(tmp_path, maximum, said):
    table = [CANVAS[0], [*CANVAS[2][:5], maximum], *CANVAS[3:]]
    with pytest.raises(CourseError, match=rf"“Week 1 \(77\)” has {said}\."):
        column_for(read_roster(saved(tmp_path, table)), "Week 1", 4)

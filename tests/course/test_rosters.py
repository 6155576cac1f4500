"""From an LMS's class list, and back into its gradebook."""

import csv
import io

import pytest

from classroom import as_workbook, hand_in, rows_in
from whatfits.course.errors import CourseError
from whatfits.course.grading.gradebook import column_for, gradebook
from whatfits.course.grading.matching import match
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


def saved(folder, rows, encoding="utf-8", delimiter=",", top=""):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    (file := folder / "roster.csv").write_bytes((top + text.getvalue()).encode(encoding))
    return file


def listed(file):
    return [(each.name, each.lms_id, each.ids) for each in read_roster(file).students]


def matched(folder, table, files):
    """`files` gives each file's name, with the name and the ID that are typed in it."""
    for n, (file, (name, typed_id)) in enumerate(files.items()):
        hand_in(folder / "in" / file, name, {}, student_id=typed_id, saved_at=f"2027-01-1{n}")
    roster = read_roster(saved(folder, table))
    return roster, match(rows_in([folder / "in"]), roster)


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
    assert listed(saved(tmp_path, MOODLE, "gbk")) == listed(saved(tmp_path, MOODLE))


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


def test_canvas_goes_by_its_own_file_names_whatever_is_typed(tmp_path):
    files = {
        "eleve_101_1_a.json": ("Student Two", "008"),
        "twostudent_103_2_a.json": ("Student Two", ""),
        "visitor_999_3_a.json": ("Student Two", "008"),
        "mailed.json": ("Premiere Eleve", ""),
    }
    roster, matching = matched(tmp_path, CANVAS, files)
    counted = {student.lms_id: row.file.name for student, row in matching.counted.items()}
    assert counted == {"101": "eleve_101_1_a.json", "103": "twostudent_103_2_a.json"}
    assert [each.lms_id for each in matching.missing] == ["102"]
    assert {row.file.stem: why for row, why in matching.unmatched.items()} == {
        "visitor_999_3_a": "nobody",
        "mailed": "taken",
    }
    assert imported(roster, matching, "week 1") == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (77)",
        "Points Possible,,,,,20",
        '"Élève, Première",101,007,s1,A,12.5',
        '"Two, Student",103,009,s3,B,12.5',
    ]
    assert [line.rsplit(",")[-1] for line in imported(roster, matching, "=Week 2")] == [
        *("'=Week 2", "4", "2.5", "2.5")
    ]


def test_a_loose_file_goes_by_its_id_or_a_name_that_only_one_has(tmp_path):
    files = {
        "a.json": ("Two", "8"),
        "b.json": ("Student Two", ""),
        "c.json": ("学生四", ""),
        "d.json": ("Student O'One", "009"),
    }
    _, matching = matched(tmp_path, MOODLE, files)
    assert [row.file.stem for row in matching.counted.values()] == ["a", "c"]
    assert matching.by_typing == [*matching.counted]
    assert [*matching.unmatched.values()] == ["several", "several"]


def test_moodles_gradebook_goes_by_the_folders_name_and_never_guesses_between_namesakes(tmp_path):
    files = {
        "Student OOne_54_assignsubmission_file/a.json": ("Someone else", "008"),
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

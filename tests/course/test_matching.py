"""Which file is whose. A mark in the wrong row is the worst that `grade` can do."""

import pytest

from classroom import as_zip, lms_class, matched, submission, zip_of
from whatfits.course.grading.matching import match
from whatfits.course.grading.roster import read_roster
from whatfits.course.grading.rows import read_rows
from whatfits.course.grading.uploads import find_uploads

PEOPLE = [
    # A first name, a last name, the LMS's number, a student number and a group.
    ("Ann", "Lee", 101, "S001", "R&D"),
    ("Bob", "Roe", 102, "S002", "R&D"),
    ("Cy", "Poe", 2027, "S003", "Team_2"),
    ("Sam", "Lee", 104, "S004", "Team_2"),
    ("Sam", "Lee", 105, "S005", "Default group"),
    ("राम", "शर्मा", 106, "S006", "Team 3"),
    ("रमा", "शर्मा", 107, "S007", "Team 3"),
    ("芳", "李", 108, "S008", "Team 3"),
    ("Hà", "Lê", 109, "S009", "Team 3"),
    ("Hạ", "Lê", 110, "S010", "Team 3"),
    ("Zoë Marie", "O'Neil", 111, "S011", "Team 3"),
    ("Student", "7", 112, "S012", "Team 3"),
]
CANVAS = [
    ["Student", "ID", "SIS User ID", "SIS Login ID"],
    *([f"{last}, {first}", n, own, f"u{n}"] for first, last, n, own, _ in PEOPLE),
    ["Student, Test", 900, "", "0123456789" * 4],
]
MOODLE = [
    ["First name", "Last name", "ID number", "Email address"],
    *([first, last, own, f"u{n}@example.org"] for first, last, n, own, _ in PEOPLE),
]
WORKSHEET = [
    ["Identifier", "Full name", "ID number", "Grade"],
    *([f"Participant {n}", f"{first} {last}", own, ""] for first, last, n, own, _ in PEOPLE),
]
GROUPS, CANVAS_GROUPS = (
    [[*row, group] for row, group in zip(table, ["Group", *(p[4] for p in PEOPLE)], strict=False)]
    for table in (WORKSHEET, CANVAS)
)
FOLDER = "_assignsubmission_file/a.json"


def outcome(matching):
    """Who got a mark, or else why nobody did and whom the lecturer is told of."""
    if matching.counted:
        return " ".join(each.student_number for each in matching.counted)
    [evidence] = matching.unmatched.values()
    assert {*matching.in_doubt} == evidence.students
    return " ".join([evidence.reason, *(each.student_number for each in matching.in_doubt)])


@pytest.mark.parametrize(
    ("table", "file", "name", "typed_id", "expected"),
    [
        (CANVAS, "leeann_101_9_a.json", "", "", "S001"),
        (CANVAS, "leeann_101_9_a.json", "Annie", "S002", "S001"),
        (CANVAS, "leeann_101_9_a.json", "Ann Lee", "S002", "S001"),
        (CANVAS, "roebob_102_9_a.json", "Bert", "S003", "S002"),
        (CANVAS, "leeann_101_9_a.json", "李安", "S002", "S001"),
        (CANVAS, "leeann_101_9_a.json", "Bobby Roe", "S002", "conflict S001 S002"),
        (CANVAS, "leeann_101_9_a.json", "Fang Li", "S008", "conflict S001 S008"),
        (CANVAS, "roebert_102_9_a.json", "Bert Roe", "", "S002"),
        (CANVAS, "lab_102_9_a.json", "Bert Roe", "", "nobody"),
        (CANVAS, "a.json", "Bébé", "S002", "S002"),
        (CANVAS, "a.json", "王伟", "S008", "conflict S008"),
        (CANVAS, "a.json", "李芳 (Fay)", "S008", "S008"),
        (CANVAS, "a.json", "Ann Lee", "ann99@example.com", "S001"),
        (CANVAS, "a.json", "Ann Lee", "T001", "other_id S001"),
        ([*CANVAS, ["Elm, Di", 113, "004500"]], "a.json", "Di Elm", "s4500", "004500"),
        (CANVAS, "leeann_101_9_roebob_102_7_a.json", "Ann Lee", "", "S001"),
        (CANVAS, "leeann_101_9_roe_bob102_question_1_7_a.json", "", "", "S001"),
        (CANVAS, "leeann_101_9_a.json", "Bob Roe", "S002", "conflict S001 S002"),
        (CANVAS, "leeann_101_9_a.json", "Bob Roe", "", "conflict S001 S002"),
        (CANVAS, "leeann_102_9_a.json", "Ann Lee", "", "conflict S001 S002"),
        (CANVAS, "leeann_999_9_a.json", "Ann Lee", "", "other_number S001"),
        (CANVAS, "leesam_105_9_a.json", "Sam Lee", "", "S005"),
        (CANVAS, "leesam_105_9_a.json", "Sam Lee", "S004", "conflict S004 S005"),
        (CANVAS, "शर्माराम_106_9_a.json", "Ram S", "", "S006"),
        (CANVAS, "teamred_102_9_a.json", "Ann Lee", "", "S001"),
        (CANVAS, "teamred_102_9_a.json", "Ann Lee and Bob Roe", "", "S002"),
        (CANVAS, "ann_2027_01_11.json", "Ann Lee", "S001", "S001"),
        (CANVAS, "ann_2027_11_11_final.json", "Poe", "", "nobody"),
        (CANVAS, "lab_104_3_final.json", "Sam Lee", "", "several S004 S005"),
        (CANVAS, "a.json", "Ann Lee", "S101", "other_id S001"),
        (CANVAS, "lab_101_3_final.json", "Ann Lee", "S999", "other_id S001"),
        (CANVAS, "lab_102_3_final.json", "Visitor", "", "nobody"),
        (CANVAS, "lee_ann101_question_102_9_a.json", "", "", "S001"),
        (CANVAS, "_108_question_102_9_a.json", "", "", "S008"),
        (CANVAS, "7_student112_question_102_9_a.json", "", "", "S012"),
        (CANVAS, "LATE_anon_Pz81a_102_a.json", "Ann Lee", "", "S001"),
        (CANVAS, "anon_02027_102_a.json", "", "", "nobody"),
        (CANVAS, "studenttest_900_9_a.json", "Ann Lee", "S001", "test_student"),
        (CANVAS, "a.json", "LEE ann", "n/a", "S001"),
        (CANVAS, "a.json", "Ann Lee", "001", "S001"),
        (CANVAS, "a.json", "S001", "Ann Lee", "S001"),
        (CANVAS, "a.json", "Kevin", "s-008", "S008"),
        (CANVAS, "a.json", "Fang Li", "Ｓ００８", "S008"),
        (CANVAS, "a.json", "Zoe ONeil", "", "S011"),
        (CANVAS, "a.json", "रमा शर्मा", "", "S007"),
        (CANVAS, "a.json", "Lê Hạ", "", "S010"),
        (CANVAS, "a.json", "Le Ha", "", "several S009 S010"),
        (CANVAS, "a.json", "Sam Lee", "", "several S004 S005"),
        (CANVAS, "a.json", "Ann Lee", "S999", "other_id S001"),
        (CANVAS, "a.json", "Ann Lee", "S002", "conflict S001 S002"),
        (CANVAS, "a.json", "Annie Lee", "S004", "conflict S004"),
        (CANVAS, "a.json", "Wendy Visitor", "S002", "conflict S002"),
        (MOODLE, "Zoë Marie ONeil_7" + FOLDER, "", "", "S011"),
        (MOODLE, "芳 李_7_assignsubmission_file_a.json", "", "", "S008"),
        (MOODLE, "Ann Lee_7" + FOLDER, "Ann Lee", "20270001", "S001"),
        (MOODLE, "Ann Lee_7" + FOLDER, "Ann Lee", "S999", "other_id S001"),
        (MOODLE, "Ann Lee_7" + FOLDER, "Kim", "S999", "other_id S001"),
        (MOODLE, "An Nlee_7" + FOLDER, "", "", "nobody"),
        (MOODLE, "Ann Lee_7" + FOLDER, "Bob Roe", "", "conflict S001 S002"),
        (MOODLE, "Mary Ann Lee_7" + FOLDER, "Mary Ann Lee", "", "nobody"),
        (MOODLE, "Sam Lee_7" + FOLDER, "Sam Lee", "", "several S004 S005"),
        (MOODLE, "Sam Lee_7" + FOLDER, "Sam Lee", "u104@example.org", "S004"),
        (MOODLE, "u105 Sam Lee_7" + FOLDER, "", "", "S005"),
        (MOODLE, "Sam Lee__u105ATexample.org__7_assignsubmission_file_/a.json", "", "", "S005"),
        (MOODLE, "Participant_7" + FOLDER, "Bob Roe", "", "S002"),
        (MOODLE, "Team Red_7" + FOLDER, "Bob Roe", "", "S002"),
        (MOODLE, "Team Red-Ann Lee_7" + FOLDER, "Bob Roe", "S002", "S001"),
        (WORKSHEET, "Participant_104" + FOLDER, "", "", "S004"),
        (WORKSHEET, "slee Sam Lee_105" + FOLDER, "", "", "S005"),
        (WORKSHEET, "Team Red_101" + FOLDER, "Bob Roe", "", "S002"),
        (WORKSHEET, "Team Red_101" + FOLDER, "Team Red", "", "nobody"),
        (GROUPS, "Ramp;D_2027" + FOLDER, "Bob Roe", "", "S001 S002"),
        (GROUPS, "Team 2_101" + FOLDER, "All of us", "", "S003 S004"),
        (GROUPS, "Team 2_101" + FOLDER, "Bob Roe", "", "conflict S002 S003 S004"),
        (GROUPS, "team2_1_2_a.json", "Cy Poe", "", "S003"),
        (CANVAS_GROUPS, "rd_102_9_a.json", "Ann Lee", "", "S001 S002"),
        (CANVAS_GROUPS, "rd_1_2_a.json", "Ann Lee", "", "S001"),
        ([*CANVAS, ["Müller, Jürgen", 113, "S013"]], "a.json", "Juergen Mueller", "S013", "S013"),
        ([*CANVAS, ["کریمی, علی", 113, "13"]], "a.json", "علي كريمي", "١٣", "13"),
        ([*CANVAS, ["Elm, Di", 113, "2.02301E+11"]], "a.json", "Di Elm", "202301000001", ""),
        (GROUPS, "Default group" + FOLDER, "Sam Lee", "", "S005"),
        (GROUPS, "R&D-Ann Lee_101" + FOLDER, "Bob Roe", "S002", "S001"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_file(tmp_path, table, file, name, typed_id, expected):
    assert outcome(matched(tmp_path, table, {file: (name, typed_id)})[1]) == expected


@pytest.mark.parametrize(
    ("table", "files", "counts", "others"),
    [
        (CANVAS, {"a": ("Ann Lee", "S001"), "b": ("Ann Lee", "")}, ["b"], []),
        (CANVAS, {"a": ("Ann Lee", "S001"), "b": ("Ann Lee", "S999")}, ["a"], ["other_id"]),
        (CANVAS, {"a": ("Ann Lee", "S001"), "b": ("Bert", "S001")}, ["a"], ["namesakes"]),
        (
            CANVAS,
            {"leeann_101_9_a": ("", ""), "b": ("Ann Lee", "S001")},
            ["leeann_101_9_a"],
            ["taken"],
        ),
        (
            CANVAS,
            {"anon_aaaaa_1_a": ("Ann Lee", ""), "anon_bbbbb_2_a": ("Ann Lee", "")},
            [],
            ["namesakes"] * 2,
        ),
        (
            MOODLE,
            {"Ann Lee_1_assignsubmission_": ("", "S001"), "Ann Lee_2_assignsubmission_": ("", "")},
            ["Ann Lee_1_assignsubmission_"],
            ["namesakes"],
        ),
        (
            [*CANVAS, ["Lee, Ann Marie", 113, "S013", ""]],
            {"a": ("Ann Lee", ""), "b": ("Ann Lee", "")},
            [],
            ["namesakes"] * 2,
        ),
    ],
)
def test_two_files_that_point_to_one_student(tmp_path, table, files, counts, others):
    _, matching = matched(tmp_path, table, files)
    assert [row.file.name for row in matching.counted.values()] == counts
    assert [each.reason for each in matching.unmatched.values()] == others
    assert all(row.status == "graded" for row in matching.counted.values())


@pytest.mark.parametrize("kind", ["canvas", "moodle", "worksheet", "groups"])
def test_in_many_awkward_classes_no_mark_is_in_the_wrong_row(tmp_path, kind):
    doubtful = settled = 0
    for seed in range(40):
        made = lms_class(tmp_path, kind, 30, seed)
        matching = match(read_rows(made.uploads), read_roster(made.roster))
        counted = {student.student_number: row.file for student, row in matching.counted.items()}
        for number, file in counted.items():
            assert number in made.owners[file], (seed, file)
        # Withholding every mark would be safe too, so a plain case must get its latest file's.
        assert {number: counted.get(number) for number in made.plain} == made.plain, seed
        doubtful += len(matching.unmatched)
        settled += len(made.plain)
    assert doubtful > 40 and settled > 200


@pytest.mark.parametrize(
    ("first", "second", "is_one_student"),
    [
        (("leeann_101_1_a", "Ann Lee", ""), ("leeann_101_2_b", "A. Lee", "x"), True),
        (("leesam_104_1_a", "Sam Lee", ""), ("leesam_105_2_a", "Sam Lee", ""), False),
        (("lab_1_2_ann", "Ann Lee", ""), ("lab_1_2_bob", "Bob Roe", ""), False),
        (("ann_2027_01_11", "Ann Lee", ""), ("bob_2027_01_11", "Bob Roe", ""), False),
        (("ann_2027_01_11", "Ann Lee", ""), ("ann_2026_12_11", "Ann Lee", ""), True),
        (("a", "Ann Lee", "123"), ("b", "Bob Roe", "123"), False),
        (("a", "Ann Lee", "S1"), ("b", "Annie Lee", "s1"), True),
        (("a", "Ann Lee", ""), ("b", "Lee, Ann", ""), True),
        (("a", "Li Wei", ""), ("b", "Wei Li", ""), False),
        (("a", "राम शर्मा", ""), ("b", "रमा शर्मा", ""), False),
    ],
)
def test_without_a_roster_two_files_are_one_students_only_if_they_agree(
    tmp_path, first, second, is_one_student
):
    members = {file: submission(name, student_id=own) for file, name, own in (first, second)}
    rows = read_rows(find_uploads([as_zip(tmp_path / "all.zip", members)]))
    assert any(row.replaced_by for row in rows) == is_one_student


def test_a_students_own_zip_is_opened_and_keeps_the_name_that_the_lms_gave_it(tmp_path):
    project = {"roebob_102_1_a.json": submission("Ann Lee"), "notes.py": "", "__MACOSX/._a": ""}
    members = {
        "leeann_LATE_101_9_work.zip": zip_of(project),
        "poecy_2027_9_twice.zip": zip_of({"in.zip": zip_of({"a.json": submission("Cy Poe")})}),
        "roebob_102_9_code.zip": zip_of({"a.py": "", "b.py": ""}),
        "leesam_104_9_cut.zip": zip_of(project)[:50],
    }
    rows = read_rows(find_uploads([as_zip(tmp_path / "lab_1_2_all.zip", members)]))
    assert [(row.uploader.id, row.uploader.is_late, row.problem[:19]) for row in rows] == [
        ("101", True, ""),
        ("104", False, "This zip is damaged"),
        ("2027", False, ""),
        ("102", False, "This zip lacks the "),
    ]


def test_a_name_in_utf8_is_read_though_the_zip_does_not_say_so(tmp_path):
    data = zip_of({"XXXXXX_108_9_a.json": submission("")}).replace(b"XXXXXX", "李芳".encode())
    (file := tmp_path / "all.zip").write_bytes(data)
    assert [each.uploader.name for each in find_uploads([file])] == ["李芳"]

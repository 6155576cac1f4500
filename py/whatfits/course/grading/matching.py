"""Decide which student on the roster each file belongs to.

There are two kinds of evidence: the file's name, which the LMS may have given it, and the name and
ID that the student typed into it. A mark is written only where they do not point to different
students. `_Matcher.find` weighs one file, and `match` then chooses among each student's files.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from whatfits.course.grading import names
from whatfits.course.grading.roster import MOODLE, WORKSHEET, Roster, Student
from whatfits.course.grading.rows import Row, latest_first
from whatfits.course.grading.uploads import Uploader

BY_UPLOAD, BY_ID, BY_NAME = "upload", "id", "name"
_NOBODY: Set[Student] = frozenset()


class Evidence(NamedTuple):
    """What a file's name and contents say of whose it is."""

    reason: str
    """BY_UPLOAD, BY_ID or BY_NAME, or else a key of `marking.unmatched` in the locales."""
    students: Set[Student] = _NOBODY
    """Who gets its mark, or else whose it might be."""

    @property
    def is_match(self) -> bool:
        return self.reason in (BY_UPLOAD, BY_ID, BY_NAME)


@dataclass
class Matching:
    counted: dict[Student, Row] = field(default_factory=dict)
    """The one file that counts for each student, in the roster's order. A group shares one."""
    by_typing: list[Student] = field(default_factory=list)
    """Those whose file was matched only by what is typed in it."""
    missing: list[Student] = field(default_factory=list)
    in_doubt: list[Student] = field(default_factory=list)
    """Those with no mark, to whom an unmatched file may belong."""
    unreadable: dict[Student, Row] = field(default_factory=dict)
    unmatched: dict[Row, Evidence] = field(default_factory=dict)

    @property
    def without_a_mark(self) -> int:
        return len(self.missing) + len(self.in_doubt) + len(self.unreadable)


class _Index:
    """Students by some keys of theirs, so that no file is compared with the whole roster."""

    def __init__(self, roster: Roster, keys_of: Callable[[Student], Iterable[str]]) -> None:
        self._students = defaultdict[str, set[Student]](set)
        for student in roster.students:
            for key in filter(None, keys_of(student)):
                self._students[key].add(student)

    def __getitem__(self, key: str) -> Set[Student]:
        return self._students.get(key, _NOBODY)

    def with_all(self, keys: Iterable[str]) -> Set[Student]:
        smallest, *others = sorted((self[key] for key in keys), key=len)
        return {each for each in smallest if all(each in other for other in others)}


def _ids_of(student: Student) -> set[str]:
    """The start of an email address is usually a login too."""
    logins = (each.partition("@")[0] for each in student.ids)
    return {*map(names.plain_id, [*student.ids, *logins])} - {""}


def _digits(plain_id: str) -> str:
    return re.sub(r"\D", "", plain_id).lstrip("0")


def _as_folder(name: str) -> str:
    """Moodle drops some punctuation from a folder's name, and leaves "amp;" of an ampersand."""
    return re.sub(r"""amp;|[&<>"`|':\\/]""", "", name).replace("_", " ")


def _group_key(name: str, lms: str) -> str:
    if lms == "canvas":
        return names.joined(name)
    return "".join(_as_folder(name).casefold().split())


def _in_a_quiz(name: str) -> str:
    """What Canvas keeps of a name in a quiz's download."""
    return re.sub("[^a-z0-9]", "", name.lower())


def _has_other_id(student: Student, typed: str, *, is_uploaded: bool) -> bool:
    """Whether an ID that is nobody's on the roster shows the file to be a namesake's."""
    plain, own = names.plain_id(typed), _ids_of(student)
    own_digits = {_digits(each) for each in [*own, student.lms_id]}
    if not plain or plain in own_digits or ("@" not in typed and _digits(plain) in own):
        return False  # They typed none, or "001" for "S001", or "S001" for "001".
    if names.id_pattern(typed) in map(names.id_pattern, student.ids):
        return True
    # The roster may hold another kind of ID than the one that students know. So any other number
    # counts against a file only if no LMS vouches for it, and a private email address never does.
    return bool(_digits(plain) and "@" not in typed and student.student_number and not is_uploaded)


class _Matcher:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._by_number = _Index(roster, lambda s: [s.lms_id])
        self._by_quiz_name = _Index(roster, lambda s: [_in_a_quiz(s.surname_first + s.lms_id)])
        self._by_id = _Index(roster, _ids_of)
        self._by_name = _Index(roster, lambda s: [names.in_any_order(s.name)])
        self._by_joined_name = _Index(roster, lambda s: names.without_spaces(s.name))
        self._by_word = _Index(roster, lambda s: names.words(s.name))
        self._by_word_start = _Index(roster, lambda s: [w[:3] for w in names.words(s.name)])
        self._by_group = _Index(roster, lambda s: [_group_key(s.group, roster.lms)])

    def _called(self, name: str) -> Set[Student]:
        """Those who have this whole name, in any order and with or without spaces."""
        found = self._by_name[names.in_any_order(name)] or self._by_joined_name[names.joined(name)]
        if len(found) > 1 and not name.isascii():  # Accents tell Hà from Hạ, if they were typed.
            spelt = names.with_accents(name)
            return {each for each in found if names.with_accents(each.name) == spelt} or found
        return found

    def with_longer_name(self, name: str) -> Set[Student]:
        """Those who might type this name, by leaving out a middle name or a second surname."""
        words = names.words(name)
        found = self._by_word.with_all(words) if len(words) > 1 else _NOBODY
        return {each for each in found if len(names.words(each.name)) > len(words)}

    def _may_have_typed(self, student: Student, name: str) -> bool:
        """Whether an inexact name could be theirs, and no classmate has more of its words."""
        shared = names.shared_words(name, student.name)
        starts = [word[:3] for word in shared]
        others = {*names.words(name)} - shared
        rivals = (self._by_word_start.with_all([*starts, word[:3]]) - {student} for word in others)
        return names.may_be_one_person(name, student.name) and not any(rivals)

    def _by_typing(self, name: str, typed_id: str) -> Evidence:
        is_an_id = self._by_id[names.plain_id(name)] and not self._called(name)
        if is_an_id and not self._by_id[names.plain_id(typed_id)]:
            name, typed_id = typed_id, name  # They typed their ID in the field for the name.
        called, with_id = self._called(name), self._by_id[names.plain_id(typed_id)]
        if with_id:
            agreed = {s for s in with_id if s in called or names.is_within(name, s.name)}
            if not (agreed or called):
                agreed = {s for s in with_id if self._may_have_typed(s, name)}
            if not agreed:
                return Evidence("conflict", with_id | called)
            return Evidence(BY_ID if len(agreed) == 1 else "several", agreed)
        found = called or self.with_longer_name(name)
        if len(found) != 1:
            return Evidence("several" if found else "nobody", found)
        [student] = found
        is_namesake = _has_other_id(student, typed_id, is_uploaded=False)
        return Evidence("other_id" if is_namesake else BY_NAME, found)

    def _with_number(self, uploader: Uploader) -> Student | None:
        if uploader.lms != self._roster.lms:
            return None
        found = self._by_number[uploader.id]
        if uploader.kind == "canvas quiz":  # Nothing marks the end of a name that ends in a digit.
            found = self._with_name(uploader) or found
        return next(iter(found)) if len(found) == 1 else None

    def _with_name(self, uploader: Uploader) -> Set[Student]:
        """Those whose name is in the file's name."""
        if uploader.kind == "canvas quiz":  # Its name may have lost letters, and needs the number.
            return self._by_quiz_name[_in_a_quiz(uploader.name + uploader.id)]
        if uploader.lms == "canvas":
            name = names.joined(uploader.name)
            return {s for s in self._by_joined_name[name] if names.joined(s.surname_first) == name}
        # Some Moodles put a username before or after the name.
        name, _, login = uploader.name.partition("__")
        first, _, after_first = name.partition(" ")
        before_last, _, last = name.rpartition(" ")
        for rest, extra in ((name, login), (after_first, first), (before_last, last)):
            # Moodle spaces a name as the roster does, if at all: "Lin An" is not Li Nan.
            found, spaced = self._called(rest), names.in_any_order(rest)
            if " " in spaced:
                found = {s for s in found if names.in_any_order(_as_folder(s.name)) == spaced}
            if with_login := found & self._by_id[names.plain_id(extra.replace("AT", "@"))]:
                return with_login
            if found and rest == name:
                return found
        return _NOBODY

    def _unless_disputed(self, owners: Set[Student], row: Row, typed: Evidence) -> Evidence:
        """An upload is its uploader's, unless what is typed in it is wholly another student's."""
        if not typed.students or typed.students & owners:
            return Evidence(BY_UPLOAD, owners)
        name = row.typed_name
        if typed.reason != BY_ID and any(names.is_within(name, each.name) for each in owners):
            return Evidence(BY_UPLOAD, owners)  # Ann Marie Lee may type a classmate's "Ann Lee".
        # A slip in an ID often gives a classmate's, so the name must be that classmate's too.
        is_anothers = self._called(name) or (
            typed.reason != "conflict"
            and any(names.shared_words(name, s.name) for s in typed.students)
        )
        if not is_anothers and any(names.may_be_one_person(name, each.name) for each in owners):
            return Evidence(BY_UPLOAD, owners)
        return Evidence("conflict", owners | typed.students)

    def _group_of(
        self, uploader: Uploader, numbered: Student | None, named: Set[Student]
    ) -> Set[Student]:
        """The members of the group that a file is named for, if the roster has groups."""
        if uploader.lms != self._roster.lms or (named and self._roster.kind != WORKSHEET):
            return _NOBODY
        members = self._by_group[_group_key(uploader.name, uploader.lms)]
        # Canvas gives a member's number. Moodle gives the group's, which a student may share.
        return members if uploader.lms == "moodle" or numbered in members else _NOBODY

    def _as_group_member(self, uploader: Uploader) -> Set[Student]:
        """Before version 4.1, Moodle copied a group's file for each member: "Team Red-Ann Lee"."""
        parts = uploader.name.split("-") if uploader.lms == "moodle" else []
        found = (self._called("-".join(parts[n:])) for n in range(1, len(parts)))
        return next(filter(None, found), _NOBODY)

    def _by_name_alone(self, row: Row, named: Set[Student], typed: Evidence) -> Evidence:
        """For an upload with a name, when the roster has no numbers to check it against."""
        if typed.reason == BY_ID and typed.students <= named:
            return Evidence(BY_UPLOAD, typed.students)
        if len(named) > 1:
            return Evidence("several", named)
        [student] = named
        is_unknown = not self._by_id[names.plain_id(row.typed_id)]
        if is_unknown and _has_other_id(student, row.typed_id, is_uploaded=True):
            return Evidence("other_id", named)
        return self._unless_disputed(named, row, typed)

    def find(self, row: Row) -> Evidence:
        uploader, roster = row.uploader, self._roster
        typed = self._by_typing(row.typed_name, row.typed_id)
        if not uploader:
            return typed
        if uploader.lms == "canvas" and any(uploader.id == s.lms_id for s in roster.test_students):
            return Evidence("test_student")
        numbered, named = self._with_number(uploader), self._with_name(uploader)
        member = _NOBODY if named else self._as_group_member(uploader)

        if group := self._group_of(uploader, numbered, named):
            if len({each.group for each in group}) > 1:
                return typed  # Two groups' names differ only in what the LMS dropped.
            return self._unless_disputed(group, row, typed)

        # A number counts only if the name beside it, or what was typed, agrees with it.
        if numbered:
            if named and numbered not in named:
                return Evidence("conflict", {numbered, *named})
            if numbered in member:  # Another member of their group may have typed the name.
                return Evidence(BY_UPLOAD, {numbered})
            if _name_agrees(uploader, numbered) or numbered in named:
                return self._unless_disputed({numbered}, row, typed)
            is_agreed = _typing_agrees(uploader, row.typed_name, typed, numbered)
            return Evidence(BY_UPLOAD, {numbered}) if is_agreed else typed

        # A student's name beside a number that is nobody's may be a namesake in another section.
        if uploader.lms == roster.lms and roster.kind != MOODLE:
            is_proven = typed.reason == BY_ID and typed.students <= named
            return Evidence("other_number", named) if named and not is_proven else typed

        if member and typed.is_match:
            return Evidence(BY_UPLOAD if len(member) == 1 else "several", member)
        return self._by_name_alone(row, named, typed) if named else typed


def _name_agrees(uploader: Uploader, student: Student) -> bool:
    """Whether the name that stands beside a number is that of the student with the number."""
    if uploader.lms == "canvas":
        return names.joined(uploader.name) in names.without_spaces(student.name)
    return uploader.name == "Participant" or names.is_within(student.name, uploader.name)


def _typing_agrees(uploader: Uploader, name: str, typed: Evidence, student: Student) -> bool:
    """Whether what is typed in a file confirms the number in its name, which may be chance."""
    if typed.reason != "nobody":
        return typed.is_match and student in typed.students
    # William Smith may be Bill Smith both in the file and in its name.
    shared = names.shared_words(name, student.name)
    is_in_both = any(len(word) > 1 and word in names.joined(uploader.name) for word in shared)
    return is_in_both or names.is_within(name, student.name) or names.is_within(student.name, name)


def _from_one_person(student: Student, rows: Collection[Row]) -> bool:
    """Whether the files have one uploader and one typed ID. The student's own IDs count as one."""
    own = _ids_of(student)
    uploads = {row.uploader.id for row in rows if row.uploader}
    typed = {names.plain_id(row.typed_id) for row in rows if not row.uploader} - {""}
    return len(uploads) < 2 and len(typed - own) + bool(typed & own) < 2


def _refused_files(
    student: Student, files: dict[Row, Evidence], has_lookalike: bool
) -> dict[Row, str]:
    """Of the readable files that point to one student, those that cannot count, and why."""
    uploads = [row for row, evidence in files.items() if evidence.reason == BY_UPLOAD]
    # A nickname beside a mistyped ID must not replace the file that has the student's own name.
    named = [row for row in files if names.shared_words(row.typed_name, student.name)]
    rows = uploads or named or [*files]
    refused = {row: "taken" if uploads else "namesakes" for row in files if row not in rows}
    if not _from_one_person(student, rows) or (has_lookalike and len(rows) > 1):
        proven = [row for row in rows if names.plain_id(row.typed_id) in _ids_of(student)]
        if not _from_one_person(student, proven):
            proven = []
        refused |= {row: "namesakes" for row in rows if row not in proven}
    return refused


def match(rows: Sequence[Row], roster: Roster) -> Matching:
    """Also sets each row's `replaced_by`, now that the roster tells who is who."""
    matcher, matching = _Matcher(roster), Matching()
    files = defaultdict[Student, dict[Row, Evidence]](dict)
    for row in rows:
        if (evidence := matcher.find(row)).is_match:
            for student in evidence.students:
                files[student][row] = evidence
        else:
            matching.unmatched[row] = evidence

    doubted, replaced = set[Student](), dict[Row, Row]()
    for student in filter(files.__contains__, roster.students):
        readable = {row: files[student][row] for row in latest_first(files[student])}
        if not readable:
            matching.unreadable[student] = next(iter(files[student]))
            continue
        # Two files from "Ann Lee" may be from two people, if Ann Marie Lee has none.
        by_name = [row for row, evidence in readable.items() if evidence.reason == BY_NAME]
        has_lookalike = len(by_name) == len(readable) > 1 and any(
            each not in files for each in matcher.with_longer_name(student.name)
        )
        refused = _refused_files(student, readable, has_lookalike)
        matching.unmatched |= {row: Evidence(why, {student}) for row, why in refused.items()}
        if not (own := [row for row in readable if row not in refused]):
            doubted.add(student)
            continue
        matching.counted[student] = own[0]
        replaced |= dict.fromkeys(own[1:], own[0])
        if readable[own[0]].reason != BY_UPLOAD:
            matching.by_typing.append(student)

    for row in matching.counted.values():  # It may have been refused for others in its group.
        matching.unmatched.pop(row, None)
        replaced.pop(row, None)
    for row in rows:
        # The roster says nothing of two unmatched files, so one may still replace the other.
        if not (row in matching.unmatched and row.replaced_by in matching.unmatched):
            row.replaced_by = replaced.get(row)
    doubted.update(*(evidence.students for evidence in matching.unmatched.values()))
    for student in roster.students:
        if student not in matching.counted and student not in matching.unreadable:
            (matching.in_doubt if student in doubted else matching.missing).append(student)
    return matching

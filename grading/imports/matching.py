"""Whose each script of an upload is, as far as its name or its row says. The teacher settles the rest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import PurePosixPath

from grading.files import archives
from grading.files.archives import Origin
from grading.files.columns import fold
from grading.files.people import Match, Person, Roster, guess_people
from grading.files.scripts import Script
from grading.imports.plans import roster_of
from grading.models import Assignment, Student


@dataclass(frozen=True)
class Owner:
    match: Match
    person: Person
    """How the student would be listed, if they were added to the roster."""
    platform_id: str = ""

    @property
    def identity(self) -> str:
        """The same for two files of one student who is not on the roster."""
        return self.platform_id or fold(self.person.number) or fold(self.person.name) or self.person.label


def owners(scripts: Sequence[Script], students: Mapping[int, Student], assignment: Assignment) -> list[Owner]:
    roster = roster_of(students)
    if people := [script.person for script in scripts if script.person]:
        return [Owner(roster.find(person), person) for person in people]
    paths = [script.id for script in scripts]
    names, origins = _own_parts(paths), archives.origins(paths)
    known = {id_: pk for pk, student in students.items() for id_ in platform_ids(student, assignment)}
    # Under a platform's blind marking, everyone has the same name.
    blind = len({each.name for each in origins if each}) == 1 < len({each.platform_id for each in origins if each})
    return [
        _on_platform(origin, roster, known, blind) if origin else Owner(roster.find_in(name), guess)
        for name, origin, guess in zip(names, origins, guess_people(names), strict=True)
    ]


def platform_ids(student: Student, assignment: Assignment) -> tuple[str, ...]:
    keys = (_key(platform, assignment) for platform in ("moodle", "canvas"))
    return tuple(student.lms_ids[key] for key in keys if key in student.lms_ids)


def remember(by_id: Mapping[str, Student], students: Iterable[Student], assignment: Assignment) -> None:
    """Record the platform's ids, so that its sheet can be filled in. An id that was given to another student moves."""
    changed = {student.pk: student for student in by_id.values()}
    for student in students:
        if moved := [key for key, id_ in student.lms_ids.items() if by_id.get(id_, student) != student]:
            changed[student.pk] = student
            student.lms_ids = {key: id_ for key, id_ in student.lms_ids.items() if key not in moved}
    for id_, student in by_id.items():
        student.lms_ids[_key(id_.partition(":")[0], assignment)] = id_
    Student.objects.bulk_update(changed.values(), ["lms_ids"], batch_size=200)


def _key(platform: str, assignment: Assignment) -> str:
    """Canvas has one id for a student. Moodle gives them another in each assignment."""
    return f"moodle-{assignment.pk}" if platform == "moodle" else platform


def _on_platform(origin: Origin, roster: Roster, known: Mapping[str, int], blind: bool) -> Owner:
    person = Person(name=origin.name)
    if blind:
        person = replace(person, name=f"{origin.name} {origin.platform_id.partition(':')[2]}")
    match = Match(known[origin.platform_id]) if origin.platform_id in known else roster.find(person)
    if match.student is None:
        by_file = roster.find_in(f"{origin.name}/{_without_suffix(origin.filename)}")
        match = by_file if by_file.student or not match.doubt else match
    return Owner(match, person, origin.platform_id)


def _own_parts(paths: list[str]) -> list[str]:
    """Without the folder that holds them all, which may be named after the teacher or the monitor."""
    parts = [path.split("/") for path in paths]
    levels = zip(*(each[:-1] for each in parts), strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels))) if len(paths) > 1 else 0
    return [_without_suffix("/".join(each[shared:])) for each in parts]


def _without_suffix(path: str) -> str:
    return path.removesuffix(PurePosixPath(path).suffix)

"""A class's scripts, from a ZIP, a spreadsheet or one document."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from grading.files import archives, limits, scripts, sheets
from grading.files.errors import FileError, refuse_if_any
from grading.imports import matching, staging
from grading.imports.matching import Owner
from grading.imports.plans import Answers, Plan, Sheet, check_student, students_of
from grading.models import FinalMark, HumanMark, Import, Reading, Student, Upload
from grading.services import readings, uploads
from grading.services.scripts import add_script, clean_text

NEW, LEAVE_OUT = "new", "leave-out"
_OPENING, _SHOWN = 80, 3_000


@dataclass
class Entry:
    field: str
    script: scripts.Script
    owner: Owner
    choice: str = ""
    """A student's id, NEW or LEAVE_OUT; empty where the teacher has to say."""
    student: str = ""
    """The chosen student, in words."""
    note: str = ""
    urgent: bool = False

    @property
    def place(self) -> str:
        return self.script.place or self.script.id

    @property
    def opening(self) -> str:
        return self.script.text[:_OPENING]

    @property
    def rest(self) -> str:
        text = self.script.text
        if len(text) > _SHOWN:  # The end tells whether all of it was read.
            return f"{text[_OPENING : _SHOWN // 2]} […] {text[-_SHOWN // 2 :]}"
        return text[_OPENING:]

    @property
    def has_work(self) -> bool:
        return bool(self.script.text.strip() or self.script.pages)

    @property
    def is_stranger(self) -> bool:
        return not (self.script.error or self.owner.match.student or self.owner.match.doubt)


class ScriptsPlan(Plan):
    kind = "scripts"
    heading = gettext_lazy("Import scripts")
    help = gettext_lazy(
        "A ZIP of Word, PDF or text files or of photos, each with a student's number or name in its file name; a ZIP "
        "from Moodle or Canvas; one such file; or a spreadsheet with the headings Student number (or Name) and "
        "Translation."
    )
    layout = sheets.SCRIPTS
    accept = scripts.ACCEPT
    template = "imports/scripts.html"

    @classmethod
    def size_limit(cls, name: str) -> int:
        return scripts.size_limit(name)

    @classmethod
    def stated_limits(cls) -> str:
        message = _(
            "Up to %(count)d scripts, each of up to %(length)d characters and %(file)d MB. "
            "A ZIP may be %(packed)d MB, and unpack to %(unpacked)d MB."
        )
        return message % {
            "count": limits.MAX_SCRIPTS,
            "length": limits.MAX_TEXT_CHARACTERS,
            "file": limits.MAX_FILE_BYTES // limits.MEGABYTE,
            "packed": limits.MAX_ARCHIVE_BYTES // limits.MEGABYTE,
            "unpacked": limits.MAX_ARCHIVE_UNPACKED_BYTES // limits.MEGABYTE,
        }

    @classmethod
    def stage(cls, upload: Import, name: str, data: bytes) -> Import:
        if not scripts.is_spreadsheet(name):
            found = scripts.read_upload(name, data, photos=True)
            upload.documents = [[each.id, each.text, each.error, each.pages, each.digest] for each in found]
        return super().stage(upload, name, data)

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        assert self.upload.assignment
        self.assignment = self.upload.assignment
        self.known = students_of(self.assignment.course)
        self.labels = {str(pk): f"{each.number} {each.name}".strip() for pk, each in self.known.items()}
        found = [scripts.Script(*each) for each in self.upload.documents] or scripts.in_tables(sheet.read(self.layout))
        owners = matching.owners(found, self.known, self.assignment)
        self.entries = [Entry(f"to-{i}", *pair) for i, pair in enumerate(zip(found, owners, strict=True))]
        self.strangers = sum(entry.is_stranger for entry in self.entries)
        self.unreadable = sum(bool(entry.script.error) for entry in self.entries)
        self._review(sheet.answers)

    def _review(self, answers: Answers) -> None:
        """Give each entry its student, by the teacher's answers where there are any, and say what follows."""
        with_text = {_claimant(entry) for entry in self.entries if entry.has_work}
        for entry in self.entries:
            # Moodle adds an empty text box to each file that was handed in.
            spare = not (entry.has_work or entry.script.error) and _claimant(entry) in with_text
            default = LEAVE_OUT if spare else "" if entry.script.error else str(entry.owner.match.student or "")
            choice = answers.get(entry.field, default)
            entry.choice = choice if choice in self.labels or choice in (NEW, LEAVE_OUT) else ""
            entry.student = self.labels.get(entry.choice, "")
        self._annotate()
        self.rows = sorted(self.entries, key=lambda entry: (not entry.urgent, bool(entry.choice)))
        chosen = {entry.choice for entry in self.entries}
        self.matched = sum(bool(entry.student) for entry in self.entries)
        handed_in = self._present.keys() | self._waiting
        self.without = [name for pk, name in self.labels.items() if pk not in chosen and int(pk) not in handed_in]

    def _annotate(self) -> None:
        marked = Exists(HumanMark.objects.filter(script=OuterRef("pk"))) | Exists(
            FinalMark.objects.filter(script=OuterRef("pk"))
        )
        current = self.assignment.scripts.filter(current=True).annotate(marked=marked)
        self._present = {pk: rest for pk, *rest in current.values_list("student", "text", "marked")}
        known = list(self.assignment.readings.order_by("pk").values_list("student", "digest", "state"))
        self._waiting = {pk for pk, _digest, state in known if state == Reading.State.WAITING}
        self._known_photos = {(pk, digest) for pk, digest, state in known if state != Reading.State.SET_ASIDE}
        albums = _albums(self.entries)
        claims = Counter([*albums, *(_recipient(entry) for entry in self.entries if not entry.script.pages)])
        for entry in self.entries:
            student = int(entry.choice) if entry.student else 0
            text, is_marked = self._present.get(student, (None, False))
            if entry.choice == LEAVE_OUT:
                continue
            if entry.script.error or (entry.owner.match.doubt and not entry.choice):
                entry.note, entry.urgent = entry.script.error or entry.owner.match.doubt, True
            elif claims[_recipient(entry)] > 1:
                entry.note, entry.urgent = _("This student has another script in this upload. Leave one out."), True
            elif self._is_unchanged(student, albums[_recipient(entry)] if entry.script.pages else [entry]):
                entry.note = _("No change")
            elif student in self._waiting:
                entry.note, entry.urgent = _("Takes the place of photos that nobody has checked yet."), True
            elif text is not None:
                entry.urgent = True
                entry.note = (
                    _("Takes the place of a script that has been marked. That one stays in the history.")
                    if is_marked
                    else _("Takes the place of an earlier script. That one stays in the history.")
                )
            elif not entry.has_work:
                entry.note, entry.urgent = _("There is no text in it."), True

    def _is_unchanged(self, student: int, entries: list[Entry]) -> bool:
        if entries[0].script.pages:
            return (student, readings.digest_of(entry.script.digest for entry in entries)) in self._known_photos
        return self._present.get(student, [None])[0] == clean_text(entries[0].script.text)

    def _apply(self) -> str:
        chosen = self._settle(self.answers)
        Student.objects.bulk_create(
            {id(student): student for student in chosen.values() if student.pk is None}.values()
        )
        by_id = {self.entries[index].owner.platform_id: student for index, student in chosen.items()}
        by_id.pop("", None)
        matching.remember(by_id, self.known.values(), self.assignment)
        kept: list[Upload] = []
        try:
            self._add(chosen, kept)
        except BaseException:  # The storage is no part of the transaction.
            for original in kept:
                original.file.delete(save=False)
            raise
        message = _("Scripts imported: %(count)d. Left out: %(left)d.")
        return message % {"count": len({each.pk for each in chosen.values()}), "left": len(self.entries) - len(chosen)}

    def _settle(self, answers: Answers) -> dict[int, Student]:
        """The student of each entry that is to be imported, by its place in the upload. Some are not saved yet."""
        chosen, problems = {}, []
        places = defaultdict(list)
        albums = _albums(self.entries)
        photographed: dict[object, Student] = {}
        numbers = {student.number for student in self.known.values()}
        for index, entry in enumerate(self.entries):
            if entry.choice == LEAVE_OUT or (entry.script.error and "leave_out_unreadable" in answers):
                continue
            try:
                recipient = _recipient(entry)
                if entry.script.pages and recipient in photographed:  # A further page of one script.
                    chosen[index] = photographed[recipient]
                    continue
                chosen[index] = self._student(entry, "add_strangers" in answers, numbers)
                places[recipient].append(entry.place)
                if entry.script.pages:
                    photographed[recipient] = chosen[index]
                    limits.check_photo_pages(sum(each.script.pages for each in albums[recipient]))
            except FileError as error:
                problems.append(f"{entry.place}: {error}")
        message = _("%(places)s: these are for the same student. Leave out all but one.")
        refuse_if_any(problems + [message % {"places": "; ".join(each)} for each in places.values() if len(each) > 1])
        if not chosen:
            raise FileError(_("Every script is left out, so there is nothing to import."))
        return chosen

    def _student(self, entry: Entry, add_strangers: bool, numbers: set[str]) -> Student:
        if entry.script.error:
            raise FileError(entry.script.error)
        if entry.student:
            return self.known[int(entry.choice)]
        if not (entry.choice == NEW or (entry.is_stranger and add_strangers)):
            raise FileError(_("choose its student, or leave it out."))
        person = entry.owner.person
        if person.number and person.number in numbers:
            raise FileError(_("Another student has that number."))
        name = (person.name or person.label)[:150]
        student = Student(course=self.assignment.course, number=person.number, name=name, email=person.email)
        check_student(student)
        return student

    def _add(self, chosen: dict[int, Student], kept: list[Upload]) -> None:
        files: Iterable[bytes]
        if not self.upload.documents:
            files = [b""] * len(self.entries)
        elif scripts.is_archive(self.upload.name):
            files = (member.data for member in archives.members(self.upload.read()))
        else:
            files = [self.upload.read()]
        albums = _albums(self.entries)
        photos: dict[str, Upload] = {}
        for index, (entry, data) in enumerate(zip(self.entries, files, strict=True)):
            student = chosen.get(index)
            parts = albums.get(_recipient(entry), []) if entry.script.pages else [entry]
            if student is None or self._is_unchanged(student.pk, parts):
                continue
            original = None
            # A student can download their script's original, so a sheet of the whole class is never linked to it.
            if self.upload.documents:
                original = uploads.keep(self.assignment.course, PurePosixPath(entry.script.id).name, data)
                kept.append(original)
            if not (original and entry.script.pages):
                add_script(self.assignment, student, entry.script.text, original=original)
                continue
            photos[entry.field] = original
            if all(part.field in photos for part in parts):
                album = [readings.Photo(photos[part.field], part.script.pages, part.script.digest) for part in parts]
                readings.import_photos(self.assignment, student, album)

    def _keep_original(self) -> None:
        if self.upload.documents:  # Each script has its own.
            staging.discard(Import.objects.filter(pk=self.upload.pk))
        else:
            super()._keep_original()


def _albums(entries: list[Entry]) -> dict[object, list[Entry]]:
    """Each student's photos, which are the pages of one script: in the order of their names, 2 before 10."""
    albums = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: re.sub(r"\d+", lambda run: run[0].zfill(12), _stem(entry))):
        if entry.script.pages:
            albums[_recipient(entry)].append(entry)
    return dict(albums)


def _stem(entry: Entry) -> str:
    """So that "Li Na.jpg" comes before "Li Na (2).jpg"."""
    return entry.script.id.rpartition(".")[0].casefold()


def _claimant(entry: Entry) -> object:
    return entry.owner.match.student or entry.owner.identity


def _recipient(entry: Entry) -> object:
    """The same for two entries that would go to one student."""
    if entry.choice == LEAVE_OUT or entry.script.error:
        return entry.field
    return int(entry.choice) if entry.student else ("new", entry.owner.identity)

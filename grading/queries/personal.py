"""All that is kept about one student, for them to take away."""

import io
import json
import zipfile
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet

from grading.files.photos import pictures
from grading.files.writing import safe_name
from grading.models import MachineMark, Reading, ReadingPage, Script, Student, Upload, User
from grading.notes import Feedback


@dataclass
class Person:
    """An account with all its roster lines, or one line that has no account."""

    user: User | None
    lines: QuerySet[Student]
    name: str

    @classmethod
    def of_account(cls, user: User) -> "Person":
        return cls(user, user.enrolments.all(), str(user))

    @classmethod
    def of_line(cls, line: Student) -> "Person":
        return cls.of_account(line.user) if line.user else cls(None, Student.objects.filter(pk=line.pk), str(line))


def archive(person: Person, *, unreleased: bool) -> bytes:
    """A ZIP of data.json and the original files. Without `unreleased`, it has only marks that the student can see."""
    files: dict[str, Upload] = {}

    def file(upload: Upload | None) -> str | None:
        if upload is None:
            return None
        name = f"files/{upload.pk}{safe_name('_' + PurePath(upload.name).suffix)[1:]}"
        files[name] = upload
        return name

    photos: dict[str, ReadingPage] = {}

    def reading(found: Reading) -> dict[str, Any]:
        pages = {f"photos/{found.receipt}-{page.number}.jpg": page for page in found.pages.select_related("upload")}
        photos.update(pages)
        return _values(found, "assignment receipt state uploaded_at text confirmed_at") | {"pages": list(pages)}

    data: dict[str, Any] = {"account": None, "courses": []}
    if user := person.user:
        data["account"] = _values(user, "username name date_joined last_login") | {
            "asked_to_join": list(user.join_requests.values_list("student__course__name", flat=True)),
            "events": list(user.audit_events.order_by("pk").values("action", "created_at")),
        }
    for line in person.lines.select_related("course"):
        drafts = line.saved_drafts.select_related("assignment", "original")
        scripts = line.scripts.select_related("assignment", "original").order_by("pk")
        data["courses"].append(
            {
                "course": line.course.name,
                **_values(line, "name number group email lms_ids"),
                "extensions": list(line.extensions.values("assignment__title", "deadline")),
                "drafts": [
                    _values(each, "assignment text saved_at") | {"file": file(each.original)} for each in drafts
                ],
                "scripts": [_script(each, unreleased) | {"file": file(each.original)} for each in scripts],
                "photos": [reading(each) for each in line.readings.select_related("assignment")],
            }
        )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("data.json", json.dumps(data, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2))
        for name, upload in files.items():
            with upload.file.open("rb") as original:
                zipped.writestr(name, original.read())
        for name, page in photos.items():  # A teacher may have taken it, and the original says where.
            zipped.writestr(name, pictures.as_jpeg(page.upload.read(), page.index, page.turns, pictures.READ_SIDE))
    return stream.getvalue()


def _script(script: Script, unreleased: bool) -> dict[str, Any]:
    data = _values(script, "assignment attempt current receipt way handed_in_at text")
    if unreleased or script.assignment.published:
        data["second_looks"] = list(script.second_looks.values("message", "asked_at", "reply", "answered_at"))
        data["released_marks"] = []
        for final in script.final_marks.all():
            feedback = Feedback.load(final.feedback)  # Its links hold the references, and are left out.
            notes = [_values(note, "side start end category severity text replacement") for note in feedback.notes]
            mark = _values(final, "mark scale penalty created_at") | _values(feedback, "parts flags comment")
            data["released_marks"].append(mark | {"findings": notes})
    if unreleased:
        machine = MachineMark.objects.filter(script=script)
        data |= {
            "comment": script.comment,
            "machine_mark": machine.values("mark", "scale", "parts", "flags", "findings", "history").first(),
            "human_marks": list(
                script.human_marks.values("mark", "scale", "second", "parts", "comment", "marker__name", "created_at")
            ),
            "check_marks": list(script.check_marks.values("mark", "scale", "marker", "created_at")),
            "teachers_findings": list(
                script.annotations.values("quote", "category", "severity", "message", "replacement", "dismissed")
            ),
        }
    return data


def _values(record: object, names: str) -> dict[str, Any]:
    values = {name: getattr(record, name) for name in names.split()}
    return values | ({"assignment": str(values["assignment"])} if "assignment" in values else {})

"""The audit log. Human and released marks are only ever added, so their own rows are the log."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import BooleanField, F, OuterRef, Q, QuerySet, Subquery, Value
from django.utils.translation import gettext as _

from grading.models import AuditEvent, FinalMark, HumanMark

NAMED = Q(script__assignment__anonymous=False) | Q(script__assignment__released_at__isnull=False)


@dataclass
class MarkChange:
    at: datetime
    actor: str | None
    action: str
    student: str
    """Empty while the assignment hides names."""
    receipt: str
    course: str
    assignment: str
    before: float | None
    """The student's previous mark of this kind for the assignment, on the present one's scale."""
    after: float
    scale: float
    script_id: int
    by_machine: bool


def mark_rows(search: str = "") -> QuerySet[Any]:
    """Newest first, for `mark_changes`."""
    humans = _rows(HumanMark.objects.all(), "marker", search, second=OuterRef("second"))
    finals = _rows(FinalMark.objects.all(), "released_by", search)
    no, yes = Value(False, BooleanField()), Value(True, BooleanField())
    return (
        humans.annotate(released=no, is_second=F("second"), by_machine=no)
        .union(finals.annotate(released=yes, is_second=no, by_machine=Q(human_mark__isnull=True)), all=True)
        .order_by("-created_at", "-released", "-id")
    )


def mark_changes(rows: Iterable[dict[str, Any]]) -> Iterator[MarkChange]:
    for row in rows:
        if row["released"]:
            action = _("Released the machine's mark") if row["by_machine"] else _("Released a teacher's mark")
        else:
            action = _("Gave a second mark") if row["is_second"] else _("Gave a mark")
        yield MarkChange(
            at=row["created_at"],
            actor=row["actor"],
            action=action,
            student=(row["student"] or row["number"]) if row["named"] else "",
            receipt=row["receipt"],
            course=row["course"],
            assignment=row["assignment"],
            before=None if row["before"] is None else round(row["before"] * row["scale"], 2),
            after=row["mark"],
            scale=row["scale"],
            script_id=row["script_id"],
            by_machine=row["by_machine"],
        )


def account_events(search: str = "") -> QuerySet[AuditEvent]:
    events = AuditEvent.objects.select_related("actor", "subject").order_by("-pk")
    if not search:
        return events
    return events.filter(_any(search, "actor__username", "actor__name", "subject__username", "subject__name"))


def _rows(marks: QuerySet[Any], actor: str, search: str, **same: OuterRef) -> QuerySet[Any]:
    earlier = marks.filter(
        script__assignment=OuterRef("script__assignment"),
        script__student=OuterRef("script__student"),
        pk__lt=OuterRef("pk"),
        **same,
    )
    if search:
        places = ("script__receipt", "script__assignment__title", "script__assignment__course__name")
        marks = marks.filter(
            _any(search, f"{actor}__username", f"{actor}__name", *places)
            | (NAMED & _any(search, "script__student__name", "script__student__number"))
        )
    return marks.order_by().values(
        "id",
        "created_at",
        "mark",
        "scale",
        "script_id",
        actor=F(f"{actor}__username"),
        named=NAMED,
        student=F("script__student__name"),
        number=F("script__student__number"),
        receipt=F("script__receipt"),
        course=F("script__assignment__course__name"),
        assignment=F("script__assignment__title"),
        before=Subquery(earlier.order_by("-pk").values(share=F("mark") / F("scale"))[:1]),
    )


def _any(search: str, *fields: str) -> Q:
    return Q(*((f"{field}__icontains", search) for field in fields), _connector=Q.OR)

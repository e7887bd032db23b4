"""The two passes: the costly one over each script, and the cheap one over the class."""

import time
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from django.utils import timezone

from grading import analysing
from grading.evidence.networks import active_network
from grading.jobs.running import POSTPONE_SECONDS, LeaseLostError, PostponedError, batched, commit, describe
from grading.models import Assignment, ClassPass, HumanMark, Job, MachineMark, Script, ScriptAnalysis, Sighting
from grading.notes import Note
from grading.queries.feedback import note_key
from grading.queries.passages import passage_of
from grading.services.findings import restore_points
from grading.services.release import release_practice
from grading.services.scoring import lock, request_analysis, request_marks, thaw
from grading.tasks.language_models import active_folders
from language.pretrained import ModelUnavailableError
from scoring import marking
from scoring.messages import render
from scoring.records import Analysis, Finding, FrozenClass, ScriptMark

if TYPE_CHECKING:
    from scoring.analyser import Analyser

SHOWN_OF_A_LINK = {"segments", "source", "target", "references"}
LONG_PASS, LONGEST_REST = timedelta(seconds=0.25), timedelta(seconds=10)
MARK_FIELDS = [field.name for field in MachineMark._meta.concrete_fields if not field.primary_key]


class _Models:
    """Loads the analyser once. When a model cannot be had, a whole class of jobs shares one attempt to fetch it."""

    analyser: "Analyser | None" = None
    weights: tuple[Path, ...] = ()
    reason = ""
    next_attempt = 0.0

    @contextmanager
    def use(self) -> Iterator["Analyser"]:
        if time.monotonic() < self.next_attempt:
            raise PostponedError(self.reason)
        try:
            weights = active_folders()
            if self.analyser is None or weights != self.weights:
                self.analyser, self.weights = analysing.load(weights), weights
            yield self.analyser
        except ModelUnavailableError as error:
            self.reason, self.next_attempt = str(error), time.monotonic() + POSTPONE_SECONDS
            raise PostponedError(self.reason) from error


models = _Models()


@batched(8)
def analyse_script(*jobs: Job) -> None:
    assignment = jobs[0].assignment
    scripts = [job.script for job in jobs if job.script]
    assert assignment
    # If the passage changes from here on, the revision is stale and another job for each script is waiting.
    with models.use() as analyser:
        analyses = analyser.analyse(passage_of(assignment), [script.text for script in scripts])
    for job, script, analysis in zip(jobs, scripts, analyses, strict=True):
        values = {
            "revision": assignment.revision,
            "signature": analysis.signature,
            "links": [link.model_dump(mode="json", include=SHOWN_OF_A_LINK) for link in analysis.links],
            "data": analysis.model_dump_json(),
        }
        with suppress(LeaseLostError), commit(job):  # A student who hands in again cancels only their own job.
            ScriptAnalysis.objects.update_or_create(script=script, defaults=values)
            request_marks(assignment)


def read_again(job: Job) -> None:
    """Queue every script that has not been read against the passage as it now stands."""
    assignment = job.assignment
    assert assignment
    with commit(job):
        lock(assignment)
        stale = assignment.scripts.filter(current=True).exclude(analysis__revision=assignment.revision)
        for script in stale.defer("text").order_by("pk"):
            request_analysis(script)


def mark_assignment(job: Job) -> None:
    assignment = job.assignment
    assert assignment
    stored = ScriptAnalysis.objects.filter(
        script__assignment=assignment, script__current=True, revision=assignment.revision
    )
    if not stored.exists():
        return
    with models.use() as analyser:
        signature = analyser.signature
    previous = ClassPass.objects.filter(assignment=assignment).first()
    frozen = previous if previous and previous.frozen else None
    unmarked = stored.filter(script__machine_mark=None)
    if frozen and not unmarked.exists():
        return
    if outdated := list(stored.exclude(signature=signature).defer("data").exclude(script__jobs__state__in=Job.OPEN)):
        with commit(job):  # The models have changed, and analyses from two versions cannot be compared.
            thaw(assignment)
            for each in outdated:
                request_analysis(each.script)
        return

    analyses = {
        str(pk): Analysis.model_validate_json(data)
        for pk, data in stored.filter(signature=signature).values_list("script", "data").iterator()
    }
    if not analyses:
        return
    marks: Mapping[str, ScriptMark]
    try:
        if frozen:
            result = frozen
            against = FrozenClass.model_validate_json(frozen.data)
            late = {str(pk) for pk in unmarked.values_list("script", flat=True)} & analyses.keys()
            marks = {pk: marking.mark_late(analyses[pk], against, assignment.scale) for pk in late}
        else:
            result, marks = _mark_class(assignment, analyses, previous)
        result.near_identical = [[int(pk) for pk in group] for group in marking.near_identical(analyses)]
        # Made before the transaction, for which hand-ins wait on SQLite.
        rows = _machine_marks(assignment, marks, result.signature)
    except Exception:
        if _set_aside_unmarkable(job, assignment, analyses):
            return
        raise

    basis = (assignment.revision, assignment.scale, frozen is not None)
    with commit(job):
        lock(assignment)
        is_frozen = ClassPass.objects.filter(assignment=assignment, frozen=True).exists()
        if basis != (assignment.revision, assignment.scale, is_frozen):
            request_marks(assignment)
            return
        result.save()
        restore_points(assignment, rows)
        MachineMark.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["script"], update_fields=MARK_FIELDS
        )
        if assignment.practice:
            release_practice(assignment)
    _rest_during_a_rush(job)


def _rest_during_a_rush(job: Job) -> None:
    """While scripts pour in, a large class would be marked over and over, and hand-ins would wait for each write."""
    assert job.started_at
    now, following = timezone.now(), Job.objects.filter(key=job.key, state=Job.State.QUEUED)
    took = now - job.started_at
    if took > LONG_PASS and Script.objects.filter(assignment=job.assignment, handed_in_at__gt=job.started_at).exists():
        following.update(not_before=now + min(3 * took, LONGEST_REST), woken_at=None)


def _mark_class(
    assignment: Assignment, analyses: Mapping[str, Analysis], previous: ClassPass | None
) -> tuple[ClassPass, Mapping[str, ScriptMark]]:
    human = HumanMark.objects.filter(script__assignment=assignment, calibrates=True)
    manual = {str(mark.script_id): mark.on(assignment.scale) for mark in human if str(mark.script_id) in analyses}
    marks = marking.mark_class(analyses, manual, assignment.scale, active_network())
    seen = {str(pk) for pk in Sighting.objects.filter(script__assignment=assignment).values_list("script", flat=True)}
    suggested = [int(pk) for pk in _unseen(marks.suggested, marks.marks, seen - manual.keys())]
    if manual and previous:
        # A teacher who has begun on the ten keeps those ten: they may have seen the machine's marks of the others.
        kept = [pk for pk in previous.suggested if str(pk) in analyses]
        suggested = list(dict.fromkeys(kept + suggested))[: max(len(kept), len(suggested))]
    result = ClassPass(
        assignment=assignment,
        signature=marks.signature,
        suggested=suggested,
        least_certain=[int(pk) for pk in marks.least_certain],
        data=marks.frozen.model_dump_json(),
    )
    return result, marks.marks


def _unseen(suggested: Sequence[str], marks: Mapping[str, ScriptMark], seen: Set[str]) -> list[str]:
    """A teacher who watches marks arrive has seen some. Each gives way to the unseen script nearest in mark."""
    spare = {pk: mark.mark for pk, mark in marks.items() if not (mark.flags or pk in seen or pk in suggested)}
    chosen = []
    for pk in suggested:
        if pk in seen and spare:
            _gap, pk = min((abs(mark - marks[pk].mark), other) for other, mark in spare.items())
            del spare[pk]
        chosen.append(pk)
    return chosen


def _set_aside_unmarkable(job: Job, assignment: Assignment, analyses: Mapping[str, Analysis]) -> bool:
    """If some scripts cannot be marked even alone, show them as failures and have the class marked without them."""
    errors = {}
    for pk, analysis in analyses.items():
        try:
            _machine_marks(assignment, marking.mark_class({pk: analysis}, {}, assignment.scale).marks, "")
        except Exception as error:
            errors[int(pk)] = describe(error)
    if not 0 < len(errors) < len(analyses):
        return False
    with commit(job):
        ScriptAnalysis.objects.filter(script__in=errors).delete()
        for script in assignment.scripts.filter(pk__in=errors):
            analysis_job = Job.objects.filter(pk=request_analysis(script).pk)
            analysis_job.update(state=Job.State.FAILED, message=errors[script.pk], finished_at=timezone.now())
        request_marks(assignment)
    return True


def _machine_marks(assignment: Assignment, marks: Mapping[str, ScriptMark], signature: str) -> list[MachineMark]:
    histories = dict(MachineMark.objects.filter(script__in=[int(pk) for pk in marks]).values_list("script", "history"))
    now, rubric = timezone.now().isoformat(), assignment.rubric
    rows = []
    for pk, mark in marks.items():
        history = histories.get(int(pk), [])
        if not history or rubric.round(history[-1]["mark"]) != rubric.round(mark.mark):
            history.append({"at": now, "mark": mark.mark, "scale": assignment.scale, "signature": signature})
        rows.append(
            MachineMark(
                script_id=int(pk),
                mark=mark.mark,
                scale=assignment.scale,
                low=mark.interval[0],
                high=mark.interval[1],
                parts=mark.parts.model_dump(),
                lost=mark.lost,
                flags=list(mark.flags),
                findings=[asdict(_note(finding)) for finding in mark.findings],
                signature=signature,
                history=history,
            )
        )
    return rows


def _note(finding: Finding) -> Note:
    return Note(
        key=note_key(finding.side, finding.start, finding.end, finding.code),
        side=finding.side,
        start=finding.start,
        end=finding.end,
        category=finding.category,
        severity=finding.severity,
        message=render(finding, "en"),
        translations={"zh": render(finding, "zh")},
        points=finding.points,
    )

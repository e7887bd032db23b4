"""Marking one script."""

from datetime import datetime
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading.access import Request, taught_script
from grading.forms.marking import FindingForm, MarkForm, MessageForm
from grading.models import FinalMark, HumanMark, MachineMark, Script, SecondLook
from grading.queries.feedback import feedback_of
from grading.queries.standings import Standing, class_pass_of, standing_of
from grading.queries.worklist import worklist_of
from grading.services import marks, scripts
from grading.services.deductions import tallies
from grading.services.release import release_script
from grading.sheets import rows_of
from grading.views.common import checked, download, submitted


def desk(request: Request, script_id: int) -> HttpResponse:
    script = taught_script(request, script_id)
    assignment = script.assignment
    work = worklist_of(assignment, request.user)
    order = work.scripts
    place = next(i for i, row in enumerate(order) if row.student == script.student)
    row = order[place]
    own = row.second if work.is_second_marker else row.first
    form = MarkForm(
        *submitted(request), assignment=assignment, initial=_initial(script, row, own, work.is_second_marker)
    )
    if form.is_valid():
        undisturbed = _save(request, script, form, own, work.is_second_marker)
        if "next" not in request.POST or not undisturbed:
            return redirect(script)
        following = work.after(row)
        return redirect(following.script if following and following.script else assignment)

    if row.machine and not (row.blind or row.seen):
        marks.record_sightings(request.user, [row.machine.pk])
    feedback = feedback_of(script, offers=script.current)
    context = {
        "assignment": assignment,
        "script": script,
        "row": row,
        "work": work,
        "place": place + 1,
        "previous": order[place - 1] if place else None,
        "following": order[place + 1] if place + 1 < len(order) else None,
        "rows": rows_of(script.text, feedback),
        "feedback": feedback,
        "hides_points": row.blind,
        "tally": tallies(assignment, {script.pk: (script.text, feedback)}).get(script.pk),
        "form": form,
        "finding_form": FindingForm(),
        "second_looks": SecondLook.objects.filter(script__assignment=assignment, script__student=script.student),
        "attempts": assignment.scripts.filter(student=script.student).defer("text").order_by("attempt"),
        "readings": assignment.readings.filter(student=script.student).only("uploaded_at", "assignment"),
        "history": [] if row.blind or row.hides_first_mark else _history(script),
        "has_twin": any(script.pk in group for group in class_pass_of(assignment).near_identical),
    }
    return render(request, "scripts/desk.html", context)


@require_POST
def reveal(request: Request, script_id: int) -> HttpResponse:
    script = taught_script(request, script_id)
    marks.record_sightings(request.user, [script.pk])
    return redirect(script)


@require_POST
def confirm_look(request: Request, script_id: int) -> HttpResponse:
    script = taught_script(request, script_id)
    marks.confirm_look(script)
    return redirect(script)


@require_POST
def release(request: Request, script_id: int) -> HttpResponse:
    script = taught_script(request, script_id)
    release_script(script, request.user)
    messages.success(request, _("The student can see this mark."))
    return redirect(script)


@require_POST
def answer(request: Request, script_id: int) -> HttpResponse:
    script = taught_script(request, script_id)
    scripts.answer_second_look(script, checked(MessageForm(request.POST))["message"])
    return redirect(script)


def original(request: Request, script_id: int) -> HttpResponseBase:
    script = taught_script(request, script_id)
    return download(script.original, script.receipt if script.assignment.hides_names else "")


def _initial(script: Script, row: Standing, own: HumanMark | None, second: bool) -> dict[str, Any]:
    initial: dict[str, Any] = {"comment": (own.comment if own else "") if second else script.comment}
    if own:
        initial |= {"last_mark": own.pk, "mark": f"{own.on(row.assignment.scale):g}"}
        if [(part["name"], part["out_of"]) for part in own.parts] == [(p.name, p.out_of) for p in row.rubric.parts]:
            initial |= {f"part{i}": f"{part['mark']:g}" for i, part in enumerate(own.parts)}
    return initial


@transaction.atomic
def _save(request: Request, script: Script, form: MarkForm, own: HumanMark | None, second: bool) -> bool:
    """Store the mark and comment. False means that something happened meanwhile that the teacher should see."""
    comment = form.cleaned_data["comment"].replace("\r\n", "\n")
    overtaken = own is not None and own.pk != form.cleaned_data["last_mark"]
    same = own is not None and (own.mark, own.scale, own.parts, own.comment) == (
        form.mark,
        form.scale,
        form.parts,
        comment,
    )
    if form.mark is not None and not same:
        marks.give_mark(script, request.user, form.mark, parts=form.parts, comment=comment)
    elif not second:
        marks.set_comment(script, comment)
    if not script.current:
        messages.warning(request, _("The student has handed in a newer script."))
        return False
    if own and overtaken and not same and form.mark is not None:
        text = _("%(marker)s gave %(mark)g while you had this open. Yours counts now, and the history keeps both.")
        messages.warning(request, text % {"marker": own.marker, "mark": own.mark})
        return False
    if standing_of(script).changed:
        messages.info(request, _("The student still sees the earlier mark, until you release the change."))
        return False
    return True


def _history(script: Script) -> list[dict[str, Any]]:
    """Every mark of this script, the newest first."""
    events = [
        {"at": datetime.fromisoformat(entry["at"]), "mark": round(entry["mark"], 1), "scale": entry["scale"]}
        for history in MachineMark.objects.filter(script=script).values_list("history", flat=True)
        for entry in history
    ]
    for human in HumanMark.objects.filter(script=script).select_related("marker"):
        events.append({"at": human.created_at, "mark": human.mark, "scale": human.scale, "human": human})
    for final in FinalMark.objects.filter(script=script).select_related("released_by").defer("feedback"):
        events.append({"at": final.created_at, "mark": final.mark, "scale": final.scale, "final": final})
    return sorted(events, key=lambda event: event["at"], reverse=True)

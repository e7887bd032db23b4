"""Acting on findings, and on the corrections that they leave for other scripts."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading.access import Request, taught_assignment, taught_script
from grading.forms.marking import FindingForm, PlaceForm
from grading.middleware import back
from grading.queries.feedback import offer, open_offers
from grading.queries.renderings import twins_of
from grading.services import findings
from grading.views.common import checked

CONTEXT = 60
"""Characters shown on each side of an offered correction, within its line: another may hold the student's name."""


@require_POST
def verdict(request: Request, script_id: int) -> HttpResponse:
    script = taught_script(request, script_id)
    place = checked(PlaceForm(request.POST))
    twins = twins_of(script, place["segment"])
    findings.judge(script, request.user, place["key"], accept="accept" in request.POST, twins=twins)
    return back(request)


@require_POST
def finding(request: Request, script_id: int) -> HttpResponse:
    script = taught_script(request, script_id)
    form = FindingForm(request.POST)
    values = checked(form)
    twins = twins_of(script, values["segment"])
    if values["key"]:
        findings.edit(script, request.user, values["key"], twins=twins, **form.remark())
    else:
        findings.add(
            script, request.user, values["side"], values["quote"], values["start"] or 0, twins=twins, **form.remark()
        )
    return back(request)


def corrections(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    made = list(assignment.corrections.all())
    waiting = Counter(correction.pk for _pk, _text, correction, _span in open_offers(assignment, made))
    rows = [(correction, waiting[correction.pk]) for correction in made]
    return render(request, "assignments/corrections.html", {"assignment": assignment, "rows": rows})


def correction(request: Request, assignment_id: int, correction_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    correction = get_object_or_404(assignment.corrections, pk=correction_id)
    offers = [(pk, text, offer(correction, span)) for pk, text, _same, span in open_offers(assignment, [correction])]
    if "forget" in request.POST:
        correction.delete()
        return redirect("corrections", assignment_id)
    if request.method == "POST":
        ticked = set(request.POST.getlist("offer"))
        chosen = [(pk, note) for pk, _text, note in offers if f"{pk} {note.key}" in ticked]
        findings.store(assignment, request.user, chosen)
        messages.success(request, _("Places corrected: %(count)d.") % {"count": len(chosen)})
        return redirect("corrections", assignment_id)
    places: list[dict[str, Any]] = [
        {
            "value": f"{pk} {note.key}",
            "before": text[max(0, note.start - CONTEXT) : note.start].rpartition("\n")[2],
            "after": text[note.end : note.end + CONTEXT].partition("\n")[0],
        }
        for pk, text, note in offers
    ]
    context = {"assignment": assignment, "correction": correction, "places": places}
    return render(request, "assignments/correction.html", context)

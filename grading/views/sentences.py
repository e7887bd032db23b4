"""Marking by sentence."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading.access import Request, taught_assignment, taught_script
from grading.errors import RefusedError
from grading.forms.marking import FindingForm, PlaceForm
from grading.middleware import back
from grading.models import Script
from grading.queries.feedback import feedbacks
from grading.queries.renderings import in_families, rendering_in, renderings_of
from grading.services import references
from grading.sheets import rows_of
from grading.views.common import checked, page_of

NAMES_SHOWN = 4


def sentence(request: Request, assignment_id: int, number: int = 1) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    if not 1 <= number <= len(assignment.segments):
        raise Http404
    segment = number - 1
    renderings = in_families(renderings_of(assignment, segment))
    page = page_of(request, renderings, 25)
    found = feedbacks(assignment, Script.objects.filter(pk__in=[each.script_id for each in page]), offers=True)
    named = Script.objects.filter(pk__in=[pk for each in page for pk in list(each.starts)[:NAMES_SHOWN]])
    labels = dict(named.values_list("pk", "receipt" if assignment.hides_names else "student__name"))
    accepted = set(assignment.references.exclude(renders="").values_list("text", flat=True))
    entries = [
        {
            "rendering": each,
            "row": next((row for row in rows_of(*found[each.script_id]) if segment in row.segments), None),
            "names": [(pk, labels[pk]) for pk in list(each.starts)[:NAMES_SHOWN]],
            "more": max(0, len(each.starts) - NAMES_SHOWN),
            "accepted": each.text in accepted,
        }
        for each in page
    ]
    alone = next((each.link for each in renderings if each.link["segments"] == [segment]), None)
    context = {
        "assignment": assignment,
        "number": number,
        "segment": segment,
        "source": assignment.sentences[segment],
        "references": list(dict.fromkeys(filter(None, alone["references"]))) if alone else [],
        "numbers": range(1, len(assignment.segments) + 1),
        "page": page,
        "entries": entries,
        "finding_form": FindingForm(),
        "hides_points": True,  # They would add up to a mark that the teacher may be meant not to see.
    }
    return render(request, "assignments/sentence.html", context)


@require_POST
def accept_rendering(request: Request, script_id: int) -> HttpResponse:
    """Take this script, or its rendering of one sentence, as a reference."""
    script = taught_script(request, script_id)
    assignment = script.assignment
    segment = checked(PlaceForm(request.POST))["segment"]
    text, renders = script.text, ""
    if segment is not None:
        rendering = rendering_in(script, segment)
        text, renders = (rendering.text, assignment.source[slice(*rendering.link["source"])]) if rendering else ("", "")
    if not text:
        raise RefusedError(_("There is no translation here to accept."))
    references.accept_rendering(assignment, text, renders)
    messages.success(request, _("Accepted as a reference. The class is being marked again."))
    return back(request)

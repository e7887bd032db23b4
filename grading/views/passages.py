"""What scripts are marked against: the source and its sentences, the references and the glossary."""

from itertools import pairwise
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading.access import Request, taught_assignment
from grading.errors import RefusedError
from grading.forms.passages import GlossaryFormSet, SourceForm, SplitsForm, TextOrFileForm
from grading.models import Assignment, Job, Reference
from grading.queries.passages import terms_of
from grading.services import assignments, references
from grading.views.common import download, submitted
from grading.views.source_photos import source_from_photo

DOUBTFUL = 0.5
"""A drafted sentence with less confidence than this is pointed out."""


def passage(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    context = {
        "assignment": assignment,
        "references": assignment.references.defer("drafts"),
        "drafting": assignment.jobs.filter(kind=references.DRAFT, state__in=Job.OPEN).last(),
        "can_draft": references.can_draft(assignment),
    }
    return render(request, "assignments/passage.html", context)


def source(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    initial = {"text": assignment.source, "source_lang": assignment.source_lang, "target_lang": assignment.target_lang}
    form = SourceForm(*submitted(request), initial=initial | source_from_photo(request))
    if form.is_valid():
        pair = form.cleaned_data["source_lang"], form.cleaned_data["target_lang"]
        assignments.change_source(assignment, form.document.text, *pair, form.document.keep(assignment.course))
        return redirect("passage", assignment_id)
    return _edit_page(request, assignment, form, _("Edit the source"))


def splits(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    lines = "\n".join(" ".join(sentence.split()) for sentence in assignment.sentences)
    form = SplitsForm(*submitted(request), initial={"lines": lines})
    if form.is_valid():
        try:
            assignments.change_sentences(assignment, form.cleaned_data["lines"])
            return redirect("passage", assignment_id)
        except RefusedError as error:
            form.add_error("lines", str(error))
    return _edit_page(request, assignment, form, _("Mend the sentence splits"))


def new_reference(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    form = TextOrFileForm(*submitted(request))
    if form.is_valid():
        references.add_reference(assignment, form.document.text, form.document.keep(assignment.course))
        return redirect("passage", assignment_id)
    return _edit_page(request, assignment, form, _("Add a reference"))


def reference(request: Request, assignment_id: int, reference_id: int) -> HttpResponse:
    reference = _reference(request, assignment_id, reference_id)
    if not reference.approved:
        return _review_draft(request, reference)
    form = TextOrFileForm(*submitted(request), initial={"text": reference.text})
    del form.fields["file"]
    if form.is_valid():
        references.approve_reference(reference, form.document.text)
        return redirect("passage", assignment_id)
    return _edit_page(request, reference.assignment, form, _("Edit the reference"))


@require_POST
def delete_reference(request: Request, assignment_id: int, reference_id: int) -> HttpResponse:
    references.delete_reference(_reference(request, assignment_id, reference_id))
    return redirect("passage", assignment_id)


@require_POST
def request_draft(request: Request, assignment_id: int) -> HttpResponse:
    references.request_draft(taught_assignment(request, assignment_id))
    return redirect("passage", assignment_id)


def source_original(request: Request, assignment_id: int) -> HttpResponseBase:
    return download(taught_assignment(request, assignment_id).original)


def reference_original(request: Request, assignment_id: int, reference_id: int) -> HttpResponseBase:
    return download(_reference(request, assignment_id, reference_id).original)


def glossary(request: Request, assignment_id: int) -> HttpResponse:
    from scoring.keywords import suggest  # Its word lists are slow to load, and only this page needs them.

    assignment = taught_assignment(request, assignment_id)
    terms = terms_of(assignment)
    formset = GlossaryFormSet(*submitted(request), prefix="terms", initial=[term.model_dump() for term in terms])
    if formset.is_valid():
        assignments.set_glossary(assignment, [term for form in formset if (term := form.term())])
        messages.success(request, _("Saved."))
        return redirect("glossary", assignment_id)
    listed = {term.source for term in terms}
    context = {
        "assignment": assignment,
        "formset": formset,
        "suggestions": [each for each in suggest(assignment.source, assignment.source_lang) if each not in listed],
        "absent": [term.source for term in terms if term.source.casefold() not in assignment.source.casefold()],
    }
    return render(request, "assignments/glossary.html", context)


def _reference(request: Request, assignment_id: int, reference_id: int) -> Reference:
    return get_object_or_404(taught_assignment(request, assignment_id).references, pk=reference_id)


def _edit_page(request: Request, assignment: Assignment, form: Any, heading: str) -> HttpResponse:
    return render(request, "assignments/edit.html", {"assignment": assignment, "form": form, "heading": heading})


def _review_draft(request: Request, reference: Reference) -> HttpResponse:
    if request.method == "POST":
        lines = [" ".join(line.split()) for line in request.POST.getlist("sentence")]
        if not any(lines):
            raise RefusedError(_("Paste the text, or choose a file."))
        references.approve_reference(reference, "\n".join(filter(None, lines)))
        return redirect("passage", reference.assignment_id)
    sentences = [
        draft
        | {
            "percent": round(100 * draft["confidence"]),
            "doubtful": draft["confidence"] < DOUBTFUL,
            "source_words": _aligned(draft["source"], [pair[:2] for pair in draft["alignment"]]),
            "target_words": _aligned(draft["text"], [pair[2:] for pair in draft["alignment"]]),
            "pairs": [(draft["source"][a:b], draft["text"][c:d]) for a, b, c, d in draft["alignment"]],
        }
        for draft in reference.drafts
    ]
    context = {"assignment": reference.assignment, "reference": reference, "sentences": sentences}
    return render(request, "assignments/draft.html", context)


def _aligned(text: str, spans: list[list[int]]) -> list[tuple[str, str]]:
    """The text in pieces, each with the numbers of the aligned pairs that it belongs to."""
    cuts = sorted({0, len(text), *(edge for span in spans for edge in span)})
    return [
        (text[start:end], " ".join(str(i) for i, (first, last) in enumerate(spans) if first <= start and end <= last))
        for start, end in pairwise(cuts)
    ]

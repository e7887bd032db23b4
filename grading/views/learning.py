"""A student's pages. They show released marks only, and read nothing else about a mark."""

from typing import Any

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading import deadlines
from grading.access import Request, own_assignment, own_script, students_only
from grading.errors import RefusedError
from grading.forms.learning import TranslationForm
from grading.forms.marking import MessageForm
from grading.models import Assignment, Extension, FinalMark, Job, Reading, Script, Student
from grading.notes import Feedback
from grading.queries.feedback import released_feedback, visible_references
from grading.queries.insights import error_kinds, marks_in_force
from grading.services import scripts
from grading.sheets import rows_of
from grading.views.common import checked, download, submitted


@students_only
def my_assignments(request: Request) -> HttpResponse:
    user = request.user
    handed_in = set(Script.objects.filter(student__user=user).values_list("assignment", flat=True))
    photos = dict(
        Reading.objects.filter(student__user=user, state=Reading.State.WAITING).values_list("assignment", "pk")
    )
    extensions = dict(Extension.objects.filter(student__user=user).values_list("assignment", "deadline"))
    finals = marks_in_force(Q(script__student__user=user)).select_related("script").defer("feedback", "script__text")
    marks = {final.script.assignment_id: final for final in finals}
    assignments = Assignment.objects.filter(published=True, course__students__user=user).select_related("course")
    rows = [
        {
            "assignment": assignment,
            "deadline": deadlines.later_deadline(assignment, extensions.get(assignment.pk)),
            "handed_in": assignment.pk in handed_in or assignment.pk in photos,
            "photos": photos.get(assignment.pk),
            "final": marks.get(assignment.pk),
        }
        for assignment in assignments.defer("source").order_by("-pk")
    ]
    context = {
        "rows": rows,
        "courses": [line.course for line in user.enrolments.select_related("course")],
        "waiting": user.join_requests.select_related("student__course"),
    }
    return render(request, "learning/assignments.html", context)


@students_only
def my_progress(request: Request) -> HttpResponse:
    finals = marks_in_force(Q(script__student__user=request.user, script__assignment__published=True))
    return render(request, "learning/progress.html", progress_context(finals))


def progress_context(finals: QuerySet[FinalMark]) -> dict[str, Any]:
    marks = list(finals.select_related("script__assignment"))
    found = [(final, Feedback.load(final.feedback)) for final in marks]
    errors = [
        (final.script_id, feedback.quote(note, final.script.text), note)
        for final, feedback in reversed(found)
        for note in feedback.notes
        if note.is_error
    ]
    kinds = error_kinds(note for _script, _quote, note in errors)
    return {
        "finals": marks,
        "trend": [final.on(100) for final in marks],
        "kinds": kinds,
        "examples": [(label, [each for each in errors if each[2].label == label][:3]) for label, _count in kinds[:3]],
    }


def translate(request: Request, assignment_id: int) -> HttpResponse:
    assignment, student = own_assignment(request, assignment_id)
    attempts = list(assignment.scripts.filter(student=student).select_related("original").order_by("-attempt"))
    script = attempts[0] if attempts else None
    draft = assignment.saved_drafts.filter(student=student).select_related("original").first()
    text = draft.text if draft else script.text if script else ""
    form = TranslationForm(*submitted(request), initial={"text": text})
    form.fields["text"].widget.attrs["lang"] = assignment.target_lang
    if form.is_valid():
        return _take(request, assignment, student, form)
    extension = deadlines.extension_of(assignment, student)
    context = {
        "assignment": assignment,
        "script": script,
        "photos": scripts.waiting_photos(assignment, student).first(),
        "attempts": attempts,
        "draft": draft if draft and draft.text and not (script and script.text == draft.text) else None,
        "saved": {"text": text, "stamp": draft.saved_at.isoformat() if draft else script.receipt if script else ""},
        "form": form,
        "deadline": deadlines.later_deadline(assignment, extension),
        "days_late": deadlines.days_late(assignment, script, extension) if script else 0,
        "closed": deadlines.why_closed(assignment, student),
        "final": marks_in_force(Q(script__assignment=assignment, script__student=student)).defer("feedback").first(),
    }
    return render(request, "learning/translate.html", context)


@require_POST
def autosave(request: Request, assignment_id: int) -> HttpResponse:
    assignment, student = own_assignment(request, assignment_id)
    form = TranslationForm(request.POST)
    if not form.is_valid():
        return JsonResponse(form.errors, status=400)
    return JsonResponse(
        {"stamp": scripts.save_draft(assignment, student, form.cleaned_data["text"]).saved_at.isoformat()}
    )


def result(request: Request, script_id: int) -> HttpResponse:
    script = own_script(request, script_id)
    assignment = script.assignment
    final = script.final_marks.select_related("human_mark").last()
    context: dict[str, Any] = {"assignment": assignment, "script": script, "final": final}
    if final:
        references = visible_references(assignment)
        feedback = released_feedback(final, references)
        context |= {
            "feedback": feedback,
            "rows": rows_of(script.text, feedback),
            "references": references,
            "band": assignment.rubric.band(final.on(assignment.scale)),
            "second_looks": list(script.second_looks.all()),
            "form": MessageForm(),
        }
    elif assignment.practice:
        context["failed"] = script.jobs.filter(state=Job.State.FAILED).exists()
    return render(request, "learning/result.html", context)


def my_original(request: Request, script_id: int) -> HttpResponseBase:
    return download(own_script(request, script_id).original)


@require_POST
def second_look(request: Request, script_id: int) -> HttpResponse:
    script = own_script(request, script_id)
    scripts.ask_for_second_look(script, checked(MessageForm(request.POST))["message"])
    messages.success(request, _("Your request has gone to your teacher."))
    return redirect("result", script_id)


def _take(request: Request, assignment: Assignment, student: Student, form: TranslationForm) -> HttpResponse:
    text, document = form.cleaned_data["text"], form.cleaned_data["file"]
    if document:
        scripts.save_draft(assignment, student, document.text, document.keep(assignment.course))
        messages.warning(request, _("This is the text read from your file. Check it, then hand it in."))
    elif "hand_in" in request.POST:
        try:
            script = scripts.hand_in(assignment, student, text)
        except RefusedError as error:
            scripts.save_draft(assignment, student, text)
            messages.error(request, str(error))
        else:
            if assignment.practice:
                return redirect("result", script.pk)
    else:
        scripts.save_draft(assignment, student, text)
    return redirect("translate", assignment.pk)

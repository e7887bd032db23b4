from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading.access import Request, taught_assignment
from grading.forms.assignments import ScaleForm
from grading.forms.rubrics import RubricEditor
from grading.rubrics import PRESET_NAMES, preset
from grading.services.assignments import change_rubric
from grading.views.common import checked, submitted


def rubric(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    editor = RubricEditor(submitted(request)[0], assignment.rubric, assignment.scale)
    if edited := editor.rubric():
        change_rubric(assignment, edited, assignment.scale)
        messages.success(request, _("Saved."))
        return redirect("rubric", assignment_id)
    context = {"assignment": assignment, "editor": editor, "presets": PRESET_NAMES, "scale": ScaleForm()}
    return render(request, "assignments/rubric.html", context)


@require_POST
def scale(request: Request, assignment_id: int) -> HttpResponse:
    """Start again from a preset, or stretch the present rubric to another scale, or both."""
    assignment = taught_assignment(request, assignment_id)
    values = checked(ScaleForm(request.POST))
    chosen, own_scale = preset(values["preset"]) if values["preset"] else (assignment.rubric, assignment.scale)
    wanted = values["scale"] or own_scale
    change_rubric(assignment, chosen.rescaled(wanted / own_scale), wanted)
    messages.success(request, _("Saved."))
    return redirect("rubric", assignment_id)

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from grading.forms.imports import AssignmentField
from grading.models import Assignment, Course


class ScopeForm(forms.Form):
    course = forms.ModelChoiceField(
        Course.objects.order_by("name"), label=_("Course"), required=False, empty_label=_("All")
    )
    assignment = AssignmentField(empty_label=_("All"))

    def assignments(self) -> QuerySet[Assignment]:
        """An assignment outranks a course."""
        if not self.is_valid():
            return Assignment.objects.none()
        if assignment := self.cleaned_data["assignment"]:
            return Assignment.objects.filter(pk=assignment.pk)
        course = self.cleaned_data["course"]
        return course.assignments.all() if course else Assignment.objects.all()

    def describe(self) -> str:
        if assignment := self.cleaned_data.get("assignment"):
            return f"{assignment.course}: {assignment}"
        return str(self.cleaned_data.get("course") or _("All courses"))


class SampleForm(forms.Form):
    size = forms.IntegerField(label=_("Scripts to draw"), min_value=1, max_value=2000, initial=100)

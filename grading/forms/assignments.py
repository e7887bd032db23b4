from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from grading.forms.fields import DeadlineField, ScaleField
from grading.models import Assignment, Course, Student, User
from grading.rubrics import PRESET_NAMES


class SettingsForm(forms.ModelForm):
    deadline = DeadlineField(label=_("Deadline"), required=False)

    class Meta:
        model = Assignment
        fields = [
            "title",
            "instructions",
            "deadline",
            "late_rule",
            "late_penalty",
            "collect_drafts",
            "published",
            "practice",
            "max_attempts",
            "anonymous",
            "second_marker",
        ]
        widgets = {"instructions": forms.Textarea({"rows": 2})}
        help_texts = {"second_marker": _("A co-teacher, who marks without seeing your marks or the machine's.")}

    def __init__(self, *args: Any, course: Course, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["deadline"].help_text = _("Time zone: %(zone)s.") % {"zone": course.time_zone}
        self.fields["second_marker"] = forms.ModelChoiceField(
            course.teachers.all(),
            required=False,
            empty_label=_("Nobody"),
            label=self.fields["second_marker"].label,
            help_text=self.fields["second_marker"].help_text,
        )


class ScaleForm(forms.Form):
    preset = forms.ChoiceField(label=_("Rubric"), choices=PRESET_NAMES.items(), required=False)
    scale = ScaleField(required=False, help_text=_("Leave it empty for the rubric's own scale."))


class ExtensionForm(forms.Form):
    def __init__(self, *args: Any, course: Course, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.course = course
        self.fields["student"] = forms.IntegerField(label=_("Student"))
        self.fields["deadline"] = DeadlineField(label=_("New deadline"))

    def clean_student(self) -> Student:
        if student := self.course.students.filter(pk=self.cleaned_data["student"]).first():
            return student
        raise forms.ValidationError(_("Choose a student."))


class CopyForm(forms.Form):
    def __init__(self, *args: Any, teacher: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["course"] = forms.ModelChoiceField(
            teacher.courses.order_by("-pk"), label=_("Copy to"), empty_label=None
        )

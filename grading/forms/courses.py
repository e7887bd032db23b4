from functools import cache
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext_lazy as _

from grading.models import Course, Student


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones())


class CourseForm(forms.ModelForm):
    class Meta:
        model = Course
        fields = ["name", "time_zone", "open_to_join"]
        widgets = {"time_zone": forms.TextInput({"list": "time-zones", "autocomplete": "off"})}
        help_texts = {"time_zone": _("Deadlines are set and shown on this clock.")}

    def clean_time_zone(self) -> str:
        typed = self.cleaned_data["time_zone"].replace(" ", "_").lower()
        for zone in time_zones():
            if zone.lower() == typed:
                return zone
        raise forms.ValidationError(_("Choose a time zone from the list, such as Asia/Shanghai."))


class StudentForm(forms.ModelForm):
    unlink = forms.BooleanField(label=_("Take this line away from that account"), required=False)

    class Meta:
        model = Student
        fields = ["name", "number", "group"]

    def clean_number(self) -> str:
        number = self.cleaned_data["number"]
        if number and self.instance.course.students.filter(number=number).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(_("Another student has that number."))
        return number

    def save(self, commit: bool = True) -> Student:
        if self.cleaned_data["unlink"]:
            self.instance.user = None
        return super().save(commit)

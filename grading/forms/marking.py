from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from grading.models import Assignment
from grading.notes import CATEGORIES, SEVERITIES


class MarkForm(forms.Form):
    """One mark, or one for each part of the rubric. With none, only the comment is saved."""

    comment = forms.CharField(
        label=_("Overall comment"), required=False, max_length=10_000, widget=forms.Textarea({"rows": 3})
    )
    last_mark = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, assignment: Assignment, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.rubric, self.scale = assignment.rubric, assignment.scale
        self.by_parts = self.rubric.shape == "parts"
        wanted = [(f"part{i}", part.name, part.out_of) for i, part in enumerate(self.rubric.parts)]
        self.names = []
        for name, label, out_of in wanted if self.by_parts else [("mark", str(_("Your mark")), self.scale)]:
            self.names.append(name)
            self.fields[name] = forms.FloatField(
                label=f"{label} / {out_of:g}",
                min_value=0,
                max_value=out_of,
                required=False,
                widget=forms.NumberInput({"inputmode": "decimal", "data-mark": ""}),
            )
        self.order_fields(self.names)

    def clean(self) -> None:
        marks = [self.cleaned_data.get(name) for name in self.names]
        given = [mark for mark in marks if mark is not None]
        self.mark: float | None = None
        self.parts: list[dict[str, Any]] = []
        if not given or self.errors:
            return
        if len(given) < len(marks):
            raise forms.ValidationError(_("Give a mark for every part."))
        self.mark = self.rubric.weigh(given, self.scale) if self.by_parts else given[0]
        if self.by_parts:
            parts = zip(self.rubric.parts, given, strict=True)
            self.parts = [{"name": part.name, "mark": mark, "out_of": part.out_of} for part, mark in parts]


class PlaceForm(forms.Form):
    segment = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)
    """Given when the act is meant for every script that renders this sentence in the same words."""
    key = forms.CharField(required=False, max_length=200, widget=forms.HiddenInput)


class FindingForm(PlaceForm):
    side = forms.ChoiceField(choices=[("target", ""), ("source", "")], initial="target", widget=forms.HiddenInput)
    start = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)
    """Where to start looking for the words."""
    quote = forms.CharField(label=_("Words in the text"), required=False, widget=forms.Textarea({"rows": 1}))
    category = forms.ChoiceField(label=_("Kind of error"), choices=CATEGORIES.items())
    severity = forms.ChoiceField(label=_("Severity"), choices=SEVERITIES.items())
    replacement = forms.CharField(label=_("Better wording"), required=False, max_length=2000)
    message = forms.CharField(label=_("Note to the student"), required=False, max_length=2000)

    def remark(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in ("category", "severity", "replacement", "message")}


class MessageForm(forms.Form):
    message = forms.CharField(label=_("Message"), max_length=5000, widget=forms.Textarea({"rows": 3}))

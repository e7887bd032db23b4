from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from grading.forms.fields import NumberField
from grading.notes import CATEGORIES
from grading.rubrics import Rubric


class RubricForm(forms.Form):
    shape = forms.ChoiceField(
        label=_("How you mark"),
        choices=[
            ("bands", _("One mark, guided by bands")),
            ("parts", _("A mark for each part, weighted")),
            ("deductions", _("Deductions for each error")),
        ],
    )
    step = NumberField(label=_("Round the machine's marks to"), min_value=0.01, max_value=10)
    minimum = NumberField(label=_("Lowest mark of the scale"), min_value=0)
    minor = NumberField(label=_("A minor error costs"), min_value=0, max_value=1000)
    major = NumberField(label=_("A major error costs"), min_value=0, max_value=1000)
    critical = NumberField(label=_("A critical error costs"), min_value=0, max_value=1000)
    bonus = NumberField(label=_("Each praise gives back"), min_value=0, max_value=1000)
    unit = forms.ChoiceField(
        label=_("Count deductions"),
        choices=[
            ("script", _("As they are")),
            ("words", _("For each 100 words of the source")),
            ("characters", _("For each 100 characters of the source")),
        ],
    )
    repeats_count = forms.BooleanField(label=_("The same error costs again each time"), required=False)


class BandForm(forms.Form):
    lowest = NumberField(label=_("From mark"), min_value=0, required=False)
    description = forms.CharField(label=_("Description"), max_length=500, required=False)


class PartForm(forms.Form):
    name = forms.CharField(label=_("Part"), max_length=100, required=False)
    weight = NumberField(label=_("Weight"), min_value=0.01, max_value=1000, required=False)
    out_of = NumberField(label=_("Marked out of"), min_value=1, max_value=1000, required=False)


class CapForm(forms.Form):
    category = forms.ChoiceField(label=_("Kind of error"), choices=[("", ""), *CATEGORIES.items()], required=False)
    cap = NumberField(label=_("Costs at most"), min_value=0, required=False)


class RubricEditor:
    """The rubric's own fields and its three tables, valid or not as a whole. An emptied row is a deleted one."""

    def __init__(self, data: Any, rubric: Rubric, scale: float) -> None:
        values = rubric.model_dump()
        caps = [{"category": category, "cap": cap} for category, cap in rubric.caps.items()]
        self.scale = scale
        self.form = RubricForm(data, initial=values | rubric.costs)
        self.bands = forms.formset_factory(BandForm, extra=2)(data, prefix="bands", initial=values["bands"])
        self.parts = forms.formset_factory(PartForm, extra=2)(data, prefix="parts", initial=values["parts"])
        self.caps = forms.formset_factory(CapForm, extra=2)(data, prefix="caps", initial=caps)

    def rubric(self) -> Rubric | None:
        if not all([self.form.is_valid(), self.bands.is_valid(), self.parts.is_valid(), self.caps.is_valid()]):
            return None
        values = self.form.cleaned_data
        bands, parts, caps = self._rows(self.bands), self._rows(self.parts), self._rows(self.caps)
        if values["shape"] == "parts" and not parts:
            self.form.add_error("shape", _("Add at least one part."))
        if values["minimum"] >= self.scale or any(band["lowest"] > self.scale for band in bands):
            self.form.add_error(None, _("A mark must be between 0 and %(scale)g.") % {"scale": self.scale})
        if self.form.errors:
            return None
        return Rubric.model_validate(
            values
            | {
                "costs": {severity: values[severity] for severity in ("minor", "major", "critical")},
                "bands": sorted(bands, key=lambda band: -band["lowest"]),
                "parts": parts,
                "caps": {row["category"]: row["cap"] for row in caps},
            }
        )

    def _rows(self, formset: forms.BaseFormSet) -> list[dict[str, Any]]:
        rows = []
        for row in (form.cleaned_data for form in formset):
            filled = [value not in (None, "") for value in row.values()]
            if filled and all(filled):
                rows.append(row)
            elif any(filled):
                self.form.add_error(None, _("A row is half filled in. Complete it, or empty it."))
        return rows

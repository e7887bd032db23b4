from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from grading.files import limits
from grading.files.errors import FileError
from grading.files.tables import Choices, Layout
from grading.imports.plans import Plan, Sheet
from grading.models import Assignment, Import

_HEADED = "="
"""Before a chosen heading, to tell it from the automatic choice. Alone it means that there is no such column."""


class AssignmentField(forms.ModelChoiceField):
    def __init__(self, **kwargs: Any) -> None:
        assignments = Assignment.objects.select_related("course").only("title", "course__name").order_by("-pk")
        super().__init__(assignments, label=_("Assignment"), required=False, **kwargs)

    def label_from_instance(self, obj: Any) -> str:
        return f"{obj.course}: {obj}"


class UploadForm(forms.Form):
    file = forms.FileField(label=_("File"))

    def __init__(self, *args: Any, plan: type[Plan], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.plan = plan
        self.fields["file"].widget.attrs["accept"] = plan.accept

    def stage(self, upload: Import) -> Import | None:
        """None if the file is refused as a whole."""
        file: UploadedFile = self.cleaned_data["file"]
        name = file.name or "file"
        try:
            limits.check_size(file.size or 0, self.plan.size_limit(name))
            return self.plan.stage(upload, name, file.read())
        except FileError as error:
            self.add_error("file", f"{name}: {error}")
            return None


class CheckUploadForm(UploadForm):
    assignment = AssignmentField(empty_label=_("Any: the rows have receipts"))

    def stage(self, upload: Import) -> Import | None:
        if assignment := self.cleaned_data["assignment"]:
            upload.assignment, upload.course = assignment, assignment.course
        return super().stage(upload)


def column_choices(query: Choices, layout: Layout) -> Choices:
    chosen = {column.key: query.get(column.key, "") for column in layout.columns}
    return {key: value.removeprefix(_HEADED) for key, value in chosen.items() if value}


class ColumnsForm(forms.Form):
    """Which heading is which, for a sheet in another language or with columns that could be confused."""

    def __init__(self, sheet: Sheet, layout: Layout, headings: list[str]) -> None:
        super().__init__(initial={key: _HEADED + heading for key, heading in sheet.choices.items()})
        own = [(_HEADED + heading, heading[:60]) for heading in dict.fromkeys(headings) if heading]
        for column in layout.columns:
            found = sheet.table.heading(column) if sheet.table and column.key not in sheet.choices else ""
            automatic = _("Automatic: %(heading)s") % {"heading": found[:60]} if found else _("Automatic")
            choices = [("", automatic), (_HEADED, _("No such column")), *own]
            self.fields[column.key] = forms.ChoiceField(label=column.label, choices=choices, required=False)

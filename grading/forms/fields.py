"""Fields that several forms share."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from grading.errors import RefusedError
from grading.files import documents, limits
from grading.files.errors import FileError, PictureError
from grading.models import Course, Upload
from grading.services import uploads
from grading.services.scripts import clean_text
from grading.templatetags.zhupi import language_label
from language.languages import NAMES


@dataclass
class Document:
    """A text, with the file that it came from if it was not typed."""

    text: str
    name: str = ""
    data: bytes = b""

    def keep(self, course: Course) -> Upload | None:
        return uploads.keep(course, self.name, self.data) if self.name else None


class PassageField(forms.CharField):
    def __init__(self, rows: int = 8, **kwargs: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows, "dir": "auto", "class": "passage"}), **kwargs)

    def to_python(self, value: Any) -> str:
        try:
            return clean_text(value or "")
        except RefusedError as error:
            raise forms.ValidationError(str(error)) from error


class DocumentField(forms.FileField):
    def __init__(self, for_pictures: object = _("Send the text itself."), **kwargs: Any) -> None:
        self.for_pictures = for_pictures
        kwargs.setdefault("label", _("Or a file"))
        widget = forms.FileInput({"accept": documents.ACCEPT})
        super().__init__(required=False, widget=widget, help_text=_("TXT, DOCX or PDF."), **kwargs)

    def clean(self, data: Any, initial: Any = None) -> Document | None:
        file: UploadedFile | None = super().clean(data, initial)
        if not file:
            return None
        name = file.name or "file"
        try:
            limits.check_size(file.size or 0)
            content = file.read()
            text = documents.read_text(name, content)
        except PictureError as error:
            raise forms.ValidationError(f"{name}: {error} {self.for_pictures}") from error
        except FileError as error:
            raise forms.ValidationError(f"{name}: {error}") from error
        if not text:
            raise forms.ValidationError(_("%(name)s has no text in it.") % {"name": name})
        return Document(text, name, content)


class LanguageField(forms.ChoiceField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(choices=lambda: [(code, language_label(code)) for code in NAMES], **kwargs)


class DeadlineField(forms.DateTimeField):
    """Read and shown in the active time zone, which the view sets to the course's."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"), **kwargs)

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value and not 2000 <= value.year <= 2999:
            raise forms.ValidationError(_("Check the year."))


class NumberField(forms.FloatField):
    """Shows 90, not 90.0."""

    def prepare_value(self, value: Any) -> Any:
        return int(value) if isinstance(value, float) and value.is_integer() else value


class ScaleField(NumberField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(label=_("Marked out of"), min_value=1, max_value=1000, **kwargs)

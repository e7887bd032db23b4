from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from grading.files import limits
from grading.files.errors import FileError
from grading.files.photos import pictures
from grading.files.photos.records import ACCEPT, LANGUAGES
from grading.forms.fields import PassageField
from grading.services.readings import SentPhoto
from grading.templatetags.zhupi import language_label


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class PhotosField(forms.Field):
    def __init__(self) -> None:
        super().__init__(label=_("Photos, or a scanned PDF"), widget=_FilesInput({"accept": ACCEPT}))

    def clean(self, value: list[UploadedFile]) -> list[SentPhoto]:
        if not value:
            raise forms.ValidationError(_("Choose a file, or take a photo."))
        sent: list[SentPhoto] = []
        name = ""
        try:
            limits.check_photo_pages(len(value))
            if sum(file.size or 0 for file in value) > limits.MAX_PHOTOS_BYTES:
                message = _("Together the files are larger than the limit of %(limit)d MB.")
                raise FileError(message % {"limit": limits.MAX_PHOTOS_BYTES // limits.MEGABYTE})
            for file in value:
                name = file.name or "file"
                limits.check_size(file.size or 0)
                data = file.read()
                sent.append(SentPhoto(name, data, pictures.check(data)))
                limits.check_photo_pages(sum(each.pages for each in sent))
        except FileError as error:
            raise forms.ValidationError(f"{name}: {error}" if name else str(error)) from error
        return sent


class PhotosForm(forms.Form):
    use_required_attribute = False  # The camera's input may be the one that is filled.

    photos = PhotosField()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        message = _("JPEG, PNG, HEIC, WebP, TIFF or PDF. Up to %(pages)d pages, and %(size)d MB a file.")
        sizes = {"pages": limits.MAX_PHOTO_PAGES, "size": limits.MAX_FILE_BYTES // limits.MEGABYTE}
        self.fields["photos"].help_text = message % sizes


class SourcePhotosForm(PhotosForm):
    field_order = ["lang"]

    lang = forms.ChoiceField(
        label=_("Language of the text"), choices=lambda: [(code, language_label(code)) for code in LANGUAGES]
    )


class ConfirmationForm(forms.Form):
    text = PassageField(label=_("The text in the photos"), required=False)
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, lang: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The browser must not mend the student's spelling either.
        plain = {"spellcheck": "false", "autocorrect": "off", "autocapitalize": "off", "autocomplete": "off"}
        self.fields["text"].widget.attrs |= {"lang": lang, **plain}

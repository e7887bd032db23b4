from django import forms
from django.utils.translation import gettext_lazy as _

from grading.forms.fields import DocumentField, PassageField


class TranslationForm(forms.Form):
    text = PassageField(label=_("Your translation"), rows=14, required=False)
    file = DocumentField(label=_("Or read it from a file"), for_pictures=_("Choose “Hand in photos or a scan” for it."))

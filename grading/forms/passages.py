import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from grading.forms.fields import Document, DocumentField, LanguageField, NumberField, PassageField
from scoring.records import Term


class TextOrFileForm(forms.Form):
    text = PassageField(label=_("Reference translation"), required=False)
    file = DocumentField()

    document: Document
    optional = False

    def clean(self) -> None:
        typed, file = self.cleaned_data.get("text", ""), self.cleaned_data.get("file")
        if file and typed and typed != self.initial.get("text"):
            self.add_error("file", _("There is both a text and a file. Give only one."))
        elif not (file or typed or self.errors or self.optional):
            self.add_error("text", _("Paste the text, or choose a file."))
        self.document = file or Document(typed)


class OptionalReferenceForm(TextOrFileForm):
    optional = True


ReferenceFormSet = forms.formset_factory(OptionalReferenceForm, extra=1)


class SourceForm(TextOrFileForm):
    source_lang = LanguageField(label=_("From"), initial="zh")
    target_lang = LanguageField(label=_("Into"), initial="en")
    text = PassageField(label=_("Source text"), required=False)
    file = DocumentField(for_pictures=_("Choose “Read the source from a photo” for it."))

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("source_lang") == self.cleaned_data.get("target_lang"):
            self.add_error("target_lang", _("Choose two different languages."))


class SplitsForm(forms.Form):
    lines = PassageField(
        label=_("One sentence a line"),
        rows=14,
        help_text=_("Join or break lines until each is a unit that you would mark by itself."),
    )


class RenderingsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return "; ".join(value) if isinstance(value, tuple | list) else value

    def clean(self, value: Any) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, re.split("[;；]", super().clean(value)))))


class TermForm(forms.Form):
    source = forms.CharField(label=_("Source phrase"), max_length=200, required=False)
    accepted = RenderingsField(label=_("Accepted renderings"), max_length=2000, required=False)
    wrong = RenderingsField(label=_("Known to be wrong"), max_length=2000, required=False)
    weight = NumberField(label=_("Weight"), min_value=0, max_value=100, required=False)

    def clean(self) -> None:
        if {each.lower() for each in self.cleaned_data.get("accepted", ())} & {
            each.lower() for each in self.cleaned_data.get("wrong", ())
        }:
            self.add_error("wrong", _("A rendering cannot be both accepted and wrong."))

    def term(self) -> Term | None:
        values = {name: value for name, value in self.cleaned_data.items() if value is not None}
        return Term(**values) if values.get("source") else None


GlossaryFormSet = forms.formset_factory(TermForm, extra=3, max_num=2000)

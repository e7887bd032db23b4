from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from grading.files import corpus, limits
from grading.files.errors import FileError
from grading.forms.fields import LanguageField
from grading.models import LanguageModel, Translator
from language import languages
from translator import drafting

FEWEST_PAIRS, FEWEST_LINES = 20, 200
PRESETS = {
    "fine-tune": _("Adapt the shipped model to this corpus"),
    "pretrained": _("New attention-LSTM on the pretrained encoder"),
    "attention-lstm": _("New attention-LSTM"),
    "attention-gru": _("New GRU with attention"),
    "lstm": _("New LSTM without attention"),
    "rnn": _("New plain RNN"),
    "transformer": _("New Transformer"),
    "classic": _("New classic attention-LSTM (2 layers of 512, 30,000 words)"),
}


class PairForm(forms.ModelForm):
    source_lang = LanguageField(label=_("From"), initial="zh")
    target_lang = LanguageField(label=_("Into"), initial="en")

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("source_lang", 0) == self.cleaned_data.get("target_lang", 1):
            self.add_error("target_lang", _("Choose two different languages."))
        return self.cleaned_data


class TrainingForm(PairForm):
    corpus_file = forms.FileField(
        label=_("Corpus"),
        widget=forms.FileInput({"accept": corpus.ACCEPT}),
        help_text=_("TSV, CSV or XLSX with a sentence and its translation on each row, or source sentences alone."),
    )
    translations = forms.FileField(
        label=_("Translations"),
        required=False,
        widget=forms.FileInput({"accept": ".txt,.gz"}),
        help_text=_("Only if they are in a file of their own, line for line."),
    )
    preset = forms.ChoiceField(
        label=_("Model"), choices=PRESETS, help_text=_("A new model needs tens of thousands of pairs to be of use.")
    )
    minutes = forms.IntegerField(label=_("Train for at most (minutes)"), initial=60, min_value=1, max_value=100_000)

    class Meta:
        model = Translator
        fields = ["name", "source_lang", "target_lang", "corpus_file", "translations", "preset", "minutes"]
        labels = {"name": _("Model name")}

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        if self.errors:
            return values
        pair = values["source_lang"], values["target_lang"]
        if values["preset"] == "fine-tune" and not drafting.available(*pair):
            raise forms.ValidationError({"preset": _("No model ships for this pair. Choose a new one.")})
        with _opened(values["corpus_file"], values["translations"]) as files:
            values["corpus"] = corpus.read_pairs(files, *pair)
        _require({source for source, _target in values["corpus"]}, FEWEST_PAIRS)
        return values


class PretrainedForm(PairForm):
    class Meta:
        model = Translator
        fields = ["name", "source_lang", "target_lang"]
        labels = {"name": _("Name on the Hugging Face hub, or a folder on this computer")}
        help_texts = {"name": _("Such as Helsinki-NLP/opus-mt-zh-en. It is downloaded once, and runs here.")}


class LanguageModelForm(forms.ModelForm):
    lang = LanguageField(label=_("Language"), initial="en")
    corpus_file = forms.FileField(
        label=_("Corpus"),
        widget=forms.FileInput({"accept": ".txt,.gz"}),
        help_text=_("Well-written plain text, a sentence on each line. The shipped models read millions of words."),
    )

    class Meta:
        model = LanguageModel
        fields = ["name", "lang", "corpus_file"]
        labels = {"name": _("Model name")}

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if not self.errors:
            with _opened(values["corpus_file"]) as [(_name, data)]:
                values["corpus"] = lines = [line for line in corpus.read_lines(data) if any(map(str.isalpha, line))]
            _require(set(lines), FEWEST_LINES)
            if languages.is_foreign(corpus.sample(lines), values["lang"]):
                self.add_error("lang", _("The corpus is in another language."))
        return values


@contextmanager
def _opened(*uploads: UploadedFile | None) -> Iterator[list[corpus.File]]:
    """The files that were chosen. A fault in reading them becomes the form's error."""
    files = list(filter(None, uploads))
    try:
        limits.check_size(max(file.size or 0 for file in files), corpus.MAX_BYTES)
        yield [(file.name or "", file.read()) for file in files]
    except FileError as error:
        raise forms.ValidationError({"corpus_file": str(error)}) from error


def _require(sentences: set[str], count: int) -> None:
    if len(sentences) < count:
        message = _("A corpus needs at least %(count)d different sentences.") % {"count": count}
        raise forms.ValidationError({"corpus_file": message})

"""The admin's translators and language models."""

from typing import Any

from django.contrib import messages
from django.forms import ModelForm
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from grading.access import Request, admins_only
from grading.forms.trained import PRESETS, LanguageModelForm, PretrainedForm, TrainingForm
from grading.models import LanguageModel, Translator
from grading.models.trained import Trained
from grading.queries.trained import plot
from grading.services import trained
from grading.views.common import submitted
from translator import drafting

ACTIONS = {
    "start": trained.start,
    "cancel": trained.cancel,
    "activate": trained.activate,
    "deactivate": trained.deactivate,
    "delete": trained.delete,
}


@admins_only
def overview(request: Request) -> HttpResponse:
    translators = list(Translator.objects.select_related("job"))
    replaced = {each.languages for each in translators if each.active}
    context = {
        "translators": translators,
        "shipped": [(*pair, pair not in replaced) for pair in drafting.shipped_pairs()],
        "language_models": LanguageModel.objects.select_related("job"),
    }
    return render(request, "trained/list.html", context)


@admins_only
def train_translator(request: Request) -> HttpResponse:
    return _add(request, TrainingForm(*submitted(request)), _("Train a translator"), "translator")


@admins_only
def add_pretrained(request: Request) -> HttpResponse:
    form = PretrainedForm(*submitted(request), instance=Translator(pretrained=True))
    return _add(request, form, _("Add a pretrained translator"), "translator")


@admins_only
def train_language_model(request: Request) -> HttpResponse:
    return _add(request, LanguageModelForm(*submitted(request)), _("Train a language model"), "language_model")


@admins_only
def translator(request: Request, translator_id: int) -> HttpResponse:
    model = get_object_or_404(Translator.objects.select_related("job"), pk=translator_id)
    return _manage(request, model, "trained/translator.html", plot=plot(model.curve), preset=PRESETS.get(model.preset))


@admins_only
def language_model(request: Request, language_model_id: int) -> HttpResponse:
    model = get_object_or_404(LanguageModel.objects.select_related("job"), pk=language_model_id)
    return _manage(request, model, "trained/language_model.html")


def _add(request: Request, form: ModelForm, heading: str, page: str) -> HttpResponse:
    if form.is_valid():
        return redirect(page, trained.add(form.instance, form.cleaned_data.get("corpus", ())).pk)
    return render(request, "trained/new.html", {"form": form, "heading": heading})


def _manage(request: Request, model: Trained, template: str, **context: Any) -> HttpResponse:
    if request.method != "POST":
        return render(request, template, {"model": model, **context})
    if (action := request.POST.get("action", "")) not in ACTIONS:
        raise Http404
    ACTIONS[action](model)
    if action == "delete":
        messages.success(request, _("Deleted."))
        return redirect("models")
    return redirect(request.path)

"""Building a trigram model and CBOW vectors from an admin's text, and finding those that are in use."""

from pathlib import Path

from grading import storage
from grading.jobs import running
from grading.models import Job, LanguageModel
from grading.tasks.training import publish, read_corpus, workspace


def prepare(job: Job) -> None:
    from scoring.training import language_models  # Every scoring job imports this module, and needs no trainer.

    if model := LanguageModel.objects.filter(pk=job.arguments["pk"], ready=False).first():
        running.report(job, stage="training")
        folder = workspace(model)
        perplexity = language_models.train(read_corpus(model), model.lang, folder)
        publish(job, model, folder.iterdir(), {"perplexity": perplexity})


def active_folders() -> tuple[Path, ...]:
    return tuple(storage.local_copy(model.stored_model) for model in LanguageModel.objects.filter(active=True))

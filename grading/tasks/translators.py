"""Training an admin's translator, or fetching and trying a pretrained one."""

import time
from typing import Any

import torch
from django.utils import timezone

from grading.jobs import running
from grading.models import Job, Translator
from grading.services.references import DRAFT
from grading.tasks.drafting import engine_for
from grading.tasks.training import publish, read_corpus, workspace
from language.pretrained import ModelUnavailableError
from translator import drafting, evaluation, training
from translator.config import PRESETS
from translator.errors import TranslatorError

REPORT_SECONDS = 1
TRIAL_PAIRS, SHOWN_PAIRS = 200, 5


def prepare(job: Job) -> None:
    translator = Translator.objects.filter(pk=job.arguments["pk"], ready=False).first()
    if translator is None:
        return
    try:
        if translator.pretrained:
            drafting.load(translator.source_lang, translator.target_lang, translator.name).draft(["Test 测试."])
            with running.commit(job):
                Translator.objects.filter(pk=translator.pk).update(ready=True)
        else:
            work = _train(job, translator)
            publish(job, translator, training.model_files(work.folder), _try(work))
    except ModelUnavailableError as error:
        raise running.PostponedError(str(error)) from error


def _train(job: Job, translator: Translator) -> training.Job:
    languages = translator.source_lang, translator.target_lang
    architecture, regimen = PRESETS[translator.preset]
    work = training.Job(
        [(source, target) for source, target in read_corpus(translator)],
        *languages,
        workspace(translator),
        architecture,
        regimen.model_copy(update={"minutes": translator.minutes}),
        start=drafting.shipped(*languages) if translator.preset == "fine-tune" else None,
    )
    due, points = 0.0, 0

    def watch(status: training.Status) -> None:
        nonlocal due, points
        if time.monotonic() < due and len(status.curve) == points:
            return
        with running.commit(job):
            running.report(job, stage=status.stage, percent=round(100 * status.progress))
            if status.curve:
                Translator.objects.filter(pk=translator.pk).update(curve=status.curve)
        _draft_meanwhile()
        due, points = time.monotonic() + REPORT_SECONDS, len(status.curve)

    training.train(work, watch)
    return work


def _draft_meanwhile() -> None:
    """Drafts share this queue's one worker, and a teacher should not wait hours for one."""
    for job in Job.objects.filter(kind=DRAFT, state=Job.State.QUEUED, not_before__lte=timezone.now()):
        with torch.random.fork_rng():
            running.run(job.pk)


def _try(work: training.Job) -> dict[str, Any]:
    """The new model's scores and a few of its drafts, and the scores of the engine that it would replace."""
    pairs = training.split(work)[1][:TRIAL_PAIRS]
    sources, references = zip(*pairs, strict=True)

    def run(engine: drafting.Engine) -> tuple[list[str], dict[str, float]]:
        texts = [draft.text for draft in engine.draft(sources)]
        return texts, evaluation.score(texts, references, work.target_lang, ("BLEU", "chrF"))

    texts, scores = run(drafting.load(work.source_lang, work.target_lang, str(work.folder)))
    try:
        current = run(engine_for(work.source_lang, work.target_lang))[1]
    except (TranslatorError, ModelUnavailableError):
        current = None
    samples = list(zip(sources, references, texts, strict=True))[:SHOWN_PAIRS]
    return {"pairs": len(pairs), "scores": scores, "current": current, "samples": samples}

"""Adding, stopping and choosing an admin's translators and language models."""

import io
import json
from collections.abc import Sequence
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from grading import storage
from grading.errors import RefusedError
from grading.jobs import queueing
from grading.models import Job
from grading.models.trained import Trained


def add(trained: Trained, corpus: Sequence[object] = ()) -> Trained:
    if corpus:
        trained.corpus_size = len(corpus)
        storage.put(trained.stored_corpus, io.BytesIO(json.dumps(corpus, ensure_ascii=False).encode()))
    with transaction.atomic():
        trained.save()
        start(trained)
    return trained


@transaction.atomic
def start(trained: Trained) -> None:
    """Also resumes a run that was cancelled or failed, from its last checkpoint."""
    _lock(trained)
    if not trained.ready and not trained.busy:
        trained.job = queueing.enqueue(trained.TASK, Job.Queue.MODELS, pk=trained.pk)
        trained.save(update_fields=["job"])


def cancel(trained: Trained) -> None:
    if trained.job:
        queueing.cancel(trained.job)


@transaction.atomic
def activate(trained: Trained) -> None:
    if not trained.ready:
        raise RefusedError(_("This model is not ready yet."))
    _rivals(trained).update(active=False)
    _rivals(trained).filter(pk=trained.pk).update(active=True)


def deactivate(trained: Trained) -> None:
    _rivals(trained).filter(pk=trained.pk).update(active=False)


@transaction.atomic
def delete(trained: Trained) -> None:
    _lock(trained)
    if trained.active or trained.busy:
        raise RefusedError(_("A model cannot be deleted while it is in use or in training."))
    cancel(trained)
    transaction.on_commit(partial(storage.remove, trained.stored_folder))
    trained.delete()


def _rivals(trained: Trained) -> QuerySet[Trained]:
    return type(trained)._default_manager.filter(**dict(zip(trained.LANGUAGES, trained.languages, strict=True)))


def _lock(trained: Trained) -> None:
    trained.refresh_from_db(from_queryset=_rivals(trained).select_for_update())

"""What the jobs that train an admin's models share."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage

from grading import storage
from grading.jobs import running
from grading.models import Job, LanguageModel, Translator
from grading.models.trained import Trained


def read_corpus(trained: Trained) -> Any:
    with default_storage.open(trained.stored_corpus) as file:
        return json.load(file)


def workspace(trained: Trained) -> Path:
    """This worker's folder for a run's checkpoints. Those of runs that were deleted, or finished elsewhere, go."""
    parent = settings.DATA_DIR / "cache" / "training"
    held = list(parent.glob("*"))
    kept = {each.key.hex for kind in (Translator, LanguageModel) for each in kind.objects.filter(ready=False)}
    for folder in held:
        if folder.name not in kept:
            shutil.rmtree(folder, ignore_errors=True)
    return parent / trained.key.hex


def publish(job: Job, trained: Trained, files: Iterable[Path], trial: dict[str, Any]) -> None:
    with running.commit(job):
        storage.put_files(trained.stored_model, files)
        trained.ready, trained.trial = True, trial
        trained.save(update_fields=["ready", "trial"])
    shutil.rmtree(workspace(trained), ignore_errors=True)

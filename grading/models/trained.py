"""Models that an admin added. Their files are in Django's storage, where a worker on any host finds them."""

import uuid
from typing import ClassVar

from django.db import models
from django.db.models import Q

from grading.models.jobs import Job


class Trained(models.Model):
    TASK: ClassVar[str]
    LANGUAGES: ClassVar[tuple[str, ...]]
    """Of the models that agree in these fields, at most one is active."""

    name = models.CharField(max_length=200)
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    corpus_size = models.PositiveIntegerField(default=0)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    trial = models.JSONField(default=dict)
    """How it did on held-out text."""
    ready = models.BooleanField(default=False)
    active = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(getattr(self, field) for field in self.LANGUAGES)

    @property
    def stored_folder(self) -> str:
        return f"trained/{self.key.hex}"

    @property
    def stored_corpus(self) -> str:
        """A JSON list of sentence pairs, or of lines."""
        return f"{self.stored_folder}/corpus.json"

    @property
    def stored_model(self) -> str:
        return f"{self.stored_folder}/model"

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.state in (Job.State.QUEUED, Job.State.RUNNING)


class Translator(Trained):
    """A drafting engine: trained here on a corpus, or pretrained elsewhere."""

    TASK, LANGUAGES = "translators.prepare", ("source_lang", "target_lang")

    source_lang = models.CharField(max_length=10)
    target_lang = models.CharField(max_length=10)
    pretrained = models.BooleanField(default=False)
    """Then `name` is its name on the hub, or its folder."""
    preset = models.CharField(max_length=30, blank=True)
    minutes = models.PositiveIntegerField(null=True, blank=True)
    curve = models.JSONField(default=list)
    """The step, training loss and validation loss at each validation."""

    class Meta(Trained.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["source_lang", "target_lang"], condition=Q(active=True), name="one_translator_a_pair"
            )
        ]


class LanguageModel(Trained):
    """A trigram model and CBOW vectors, with which scripts in one language are marked."""

    TASK, LANGUAGES = "language_models.prepare", ("lang",)

    lang = models.CharField(max_length=10)

    class Meta(Trained.Meta):
        constraints = [models.UniqueConstraint(fields=["lang"], condition=Q(active=True), name="one_model_a_language")]

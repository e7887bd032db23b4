from django.db import models

from grading.models.accounts import User
from grading.models.assignments import Assignment
from grading.models.scripts import Script


class Remark(models.Model):
    quote = models.TextField(blank=True)
    category = models.CharField(max_length=20)
    severity = models.CharField(max_length=10)
    message = models.TextField(blank=True)
    replacement = models.TextField(blank=True)

    class Meta:
        abstract = True
        ordering = ["pk"]


class Correction(Remark):
    """A teacher's remark on some words, offered wherever another script has them for the same sentence."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="corrections")
    sentence = models.TextField(blank=True)
    """The source sentence being translated. Empty means anywhere."""


class Annotation(Remark):
    """A teacher's own finding in one script, or their verdict on one that was suggested."""

    script = models.ForeignKey(Script, models.CASCADE, related_name="annotations")
    key = models.CharField(max_length=200)
    """Names the suggestion that it replaces, if any."""
    dismissed = models.BooleanField(default=False)
    side = models.CharField(max_length=6)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    translations = models.JSONField(default=dict)
    """The message in other languages, while it is still the machine's."""
    author = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta(Remark.Meta):
        constraints = [models.UniqueConstraint(fields=["script", "key"], name="one_verdict_a_finding")]

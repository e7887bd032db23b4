from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from grading.models.assignments import Assignment
from grading.models.courses import Student, Upload, new_code


class Script(models.Model):
    """One hand-in. Its text never changes: handing in again makes a new script, and the old one is kept."""

    class Way(models.TextChoices):
        HANDED_IN = "handed_in"
        COLLECTED = "collected"
        IMPORTED = "imported"

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="scripts")
    student = models.ForeignKey(Student, models.CASCADE, related_name="scripts")
    attempt = models.PositiveIntegerField(default=1)
    current = models.BooleanField(default=True)
    text = models.TextField()
    original = models.ForeignKey(Upload, models.SET_NULL, null=True, blank=True, related_name="+")
    reading = models.ForeignKey("Reading", models.SET_NULL, null=True, blank=True, related_name="scripts")
    """The photos that it was read from."""
    way = models.CharField(max_length=10, choices=Way, default=Way.HANDED_IN)
    receipt = models.CharField(max_length=8, default=new_code)
    handed_in_at = models.DateTimeField(default=timezone.now)

    comment = models.TextField(blank=True)
    looked_at = models.BooleanField(default=False)
    """A teacher has seen its flags, so that a bulk release may include it."""
    edited = models.BooleanField(default=False)
    """A teacher has changed its mark, findings or comment since it was last released."""
    sampled = models.BooleanField(default=False)
    """Drawn for checking the machine: it is marked blind, and that mark calibrates nothing."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["assignment", "student"], condition=Q(current=True), name="one_current_script"
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("script", args=[self.pk])


class ScriptAnalysis(models.Model):
    """The costly pass over one script."""

    script = models.OneToOneField(Script, models.CASCADE, primary_key=True, related_name="analysis")
    revision = models.PositiveIntegerField()
    signature = models.TextField()
    links = models.JSONField(default=list)
    """A copy of the alignment, so that pages need not read `data`."""
    data = models.TextField()
    """A `scoring.records.Analysis`, as JSON."""


class SavedDraft(models.Model):
    """What a student has typed and not yet handed in."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="saved_drafts")
    student = models.ForeignKey(Student, models.CASCADE, related_name="saved_drafts")
    text = models.TextField(blank=True)
    original = models.ForeignKey(Upload, models.SET_NULL, null=True, blank=True, related_name="+")
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "student"], name="one_draft_a_student")]


class SecondLook(models.Model):
    """A student's request that a released mark be looked at again."""

    script = models.ForeignKey(Script, models.CASCADE, related_name="second_looks")
    message = models.TextField()
    reply = models.TextField(blank=True)
    asked_at = models.DateTimeField(auto_now_add=True)
    answered_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]

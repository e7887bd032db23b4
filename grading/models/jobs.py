from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from grading.models.assignments import Assignment
from grading.models.scripts import Script


class Job(models.Model):
    class Queue(models.TextChoices):
        SCORING = "scoring"
        MODELS = "models"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    OPEN = (State.QUEUED, State.RUNNING, State.FAILED)

    kind = models.CharField(max_length=100)
    queue = models.CharField(max_length=10, choices=Queue)
    key = models.CharField(max_length=64, db_index=True)
    """Jobs with one key do the same work: at most one waits, and at most one runs."""
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, blank=True, related_name="jobs")
    script = models.ForeignKey(Script, models.CASCADE, null=True, blank=True, related_name="jobs")
    arguments = models.JSONField(default=dict)
    progress = models.JSONField(default=dict)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    attempts = models.PositiveIntegerField(default=0)
    message = models.TextField(blank=True)
    """Why it failed or is waiting, for the teacher."""
    not_before = models.DateTimeField(default=timezone.now)
    woken_at = models.DateTimeField(null=True, blank=True)
    lease = models.UUIDField(null=True, blank=True)
    lease_until = models.DateTimeField(null=True, blank=True)
    worker = models.UUIDField(null=True, blank=True)
    started_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["state", "queue"])]
        constraints = [
            models.UniqueConstraint(fields=["key"], condition=Q(state="queued"), name="one_waiting_job"),
            models.UniqueConstraint(fields=["key"], condition=Q(state="running"), name="one_running_job"),
        ]


class Worker(models.Model):
    """A worker process, which says every few seconds that it is alive."""

    id = models.UUIDField(primary_key=True)
    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    queues = models.JSONField()
    """Empty while it stands by."""
    arithmetic = models.CharField(max_length=20, blank=True)
    """How it runs the scorer, which its marks depend on."""
    started_at = models.DateTimeField()
    seen_at = models.DateTimeField()

    class Meta:
        ordering = ["host", "pid"]

    def __str__(self) -> str:
        return f"{self.host}:{self.pid}"

    @property
    def alive(self) -> bool:
        return timezone.now() - self.seen_at < timedelta(seconds=settings.JOB_LEASE_SECONDS)

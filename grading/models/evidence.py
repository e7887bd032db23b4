import uuid

from django.db import models
from django.db.models import Q

from grading.models.accounts import User
from grading.models.imports import Import
from grading.models.jobs import Job
from grading.models.marks import Mark
from grading.models.scripts import Script


class CheckMark(Mark):
    """A manual mark that an admin imported to test the machine. It is never the student's, and calibrates nothing."""

    script = models.ForeignKey(Script, models.CASCADE, related_name="check_marks")
    marker = models.CharField(max_length=150, blank=True)
    second = models.BooleanField(default=False)
    blind = models.BooleanField()
    """On the admin's word."""
    sheet = models.ForeignKey(Import, models.SET_NULL, null=True, blank=True, related_name="+")
    imported_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]


def network_path(network: "Network", name: str) -> str:
    return f"networks/{uuid.uuid4().hex}/{name}"


class Network(models.Model):
    """The marking network, retrained on the school's own marks."""

    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    file = models.FileField(upload_to=network_path, blank=True)
    refusal = models.TextField(blank=True)
    """Why the school's marks were not enough to train it."""
    trained_on = models.JSONField(default=list)
    """The ids of the scripts whose marks it learned from."""
    trial = models.JSONField(default=dict)
    """How it did on held-out assignments, beside the network that was in use."""
    active = models.BooleanField(default=False)
    ever_active = models.BooleanField(default=False)
    replaced = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    """What a roll-back returns to. None is the shipped network."""
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["active"], condition=Q(active=True), name="one_active_network")]

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.state in (Job.State.QUEUED, Job.State.RUNNING)

"""The machine's mark, each human mark and the final mark are separate records, each with the scale it was given on."""

from django.db import models

from grading.models.accounts import User
from grading.models.assignments import Assignment
from grading.models.scripts import Script


class Mark(models.Model):
    mark = models.FloatField()
    scale = models.FloatField()

    class Meta:
        abstract = True

    def on(self, scale: float) -> float:
        return self.mark if scale == self.scale else self.mark * scale / self.scale


class MachineMark(Mark):
    script = models.OneToOneField(Script, models.CASCADE, primary_key=True, related_name="machine_mark")
    low = models.FloatField()
    high = models.FloatField()
    restored = models.FloatField(default=0)
    """The points of the findings that a teacher dismissed."""
    parts = models.JSONField(default=dict)
    lost = models.JSONField(default=dict)
    """The points lost to each of the parts."""
    flags = models.JSONField(default=list)
    findings = models.JSONField(default=list)
    """Each a `grading.notes.Note`."""
    signature = models.TextField()
    history = models.JSONField(default=list)
    """Each value that it has had: at, mark, scale and signature."""


class HumanMark(Mark):
    """Never updated or deleted: a marker who thinks again adds another."""

    script = models.ForeignKey(Script, models.CASCADE, related_name="human_marks")
    marker = models.ForeignKey(User, models.PROTECT, related_name="+")
    second = models.BooleanField(default=False)
    parts = models.JSONField(default=list)
    """Under a rubric of weighted parts: name, mark and out_of for each."""
    comment = models.TextField(blank=True)
    saw_machine_mark = models.BooleanField()
    calibrates = models.BooleanField()
    machine_mark = models.FloatField(null=True, blank=True)
    """The machine's mark, on this scale, before any human mark of this script could move it."""
    machine_signature = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]


class FinalMark(Mark):
    """What a student was shown. Never updated: a student's latest is the one in force."""

    script = models.ForeignKey(Script, models.CASCADE, related_name="final_marks")
    penalty = models.FloatField(default=0)
    """For lateness; already taken off `mark`."""
    human_mark = models.ForeignKey(HumanMark, models.RESTRICT, null=True, blank=True, related_name="+")
    signature = models.TextField(blank=True)
    feedback = models.JSONField()
    """A `grading.notes.Feedback`, as it stood."""
    released_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]


class Sighting(models.Model):
    """This user has been shown the machine's mark of this script."""

    script = models.ForeignKey(Script, models.CASCADE, related_name="sightings")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["script", "user"], name="one_sighting")]


class ClassPass(models.Model):
    """What the cheap pass last found about a whole class. Lists hold scripts' ids."""

    assignment = models.OneToOneField(Assignment, models.CASCADE, primary_key=True, related_name="class_pass")
    signature = models.TextField()
    suggested = models.JSONField(default=list)
    least_certain = models.JSONField(default=list)
    near_identical = models.JSONField(default=list)
    data = models.TextField()
    """A `scoring.records.FrozenClass`, as JSON."""
    frozen = models.BooleanField(default=False)
    """Set at release: later scripts are marked against `data`, and move nobody else's mark."""

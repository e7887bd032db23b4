from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from grading.models.accounts import User
from grading.models.assignments import Assignment
from grading.models.courses import Course, Student, Upload, new_code
from grading.models.jobs import Job
from grading.models.scripts import Script


class Reading(models.Model):
    """Photos of a script or a source, and the text read from them. Only a person's confirmation makes it a script."""

    class State(models.TextChoices):
        WAITING = "waiting"
        CONFIRMED = "confirmed"
        SET_ASIDE = "set_aside"

    course = models.ForeignKey(Course, models.CASCADE, related_name="readings")
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, blank=True, related_name="readings")
    student = models.ForeignKey(Student, models.CASCADE, null=True, blank=True, related_name="readings")
    """A source has neither student nor assignment."""
    lang = models.CharField(max_length=12)
    way = models.CharField(max_length=10, choices=Script.Way, default=Script.Way.IMPORTED)
    receipt = models.CharField(max_length=8, default=new_code)
    digest = models.CharField(max_length=64)
    """The same for the same files."""
    uploaded_at = models.DateTimeField(default=timezone.now)

    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    read_at = models.DateTimeField(null=True, blank=True)
    text = models.TextField(blank=True)
    """As the machine read it. People's corrections never change it."""
    doubts = models.JSONField(default=list)
    """The doubtful words of `text`, as [start, end]."""
    problem = models.TextField(blank=True)
    """Why there is no text."""

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    confirmed_text = models.TextField(blank=True)
    confirmed_at = models.DateTimeField(null=True, blank=True)
    teacher = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    """Who confirmed it last, if it was not the student."""
    student_edited_at = models.DateTimeField(null=True, blank=True)
    """When the student confirmed a text other than the machine's, unless a teacher has confirmed it since."""

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["assignment", "student"], condition=Q(state="waiting"), name="one_waiting_reading"
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("reading", args=[self.pk])

    @property
    def failure(self) -> str:
        return self.problem or (self.job.message if self.job and self.job.state == Job.State.FAILED else "")

    @property
    def is_being_read(self) -> bool:
        return bool(self.read_at is None and self.job and self.job.state in (Job.State.QUEUED, Job.State.RUNNING))


class ReadingPage(models.Model):
    reading = models.ForeignKey(Reading, models.CASCADE, related_name="pages")
    number = models.PositiveSmallIntegerField()
    upload = models.ForeignKey(Upload, models.RESTRICT, related_name="+")
    """Never served as it is: a camera writes its location into it."""
    index = models.PositiveSmallIntegerField()
    """The page's place in its file, from 0."""
    turns = models.PositiveSmallIntegerField(default=0)
    """The quarter turns anticlockwise that set it upright."""
    blank = models.BooleanField(default=False)
    """No text was found on it."""

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["reading", "number"], name="one_page_a_number")]

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from grading.models.accounts import User
from grading.models.courses import Course, Student, Upload
from grading.rubrics import Rubric


class Assignment(models.Model):
    class LateRule(models.TextChoices):
        ACCEPT = "accept", _("Accept it, and show that it is late")
        PENALTY = "penalty", _("Accept it, with a penalty")
        REFUSE = "refuse", _("Refuse it")

    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    title = models.CharField(_("title"), max_length=200)
    instructions = models.TextField(_("instructions"), blank=True, max_length=5000)
    source = models.TextField()
    original = models.ForeignKey(Upload, models.SET_NULL, null=True, blank=True, related_name="+")
    segments = models.JSONField(default=list)
    """The source's sentences, as [start, end]."""
    source_lang = models.CharField(max_length=12)
    target_lang = models.CharField(max_length=12)
    revision = models.PositiveIntegerField(default=1)
    """Goes up whenever anything that scripts are marked against changes."""

    scale = models.FloatField(default=100)
    rubric_data = models.JSONField(default=dict)

    published = models.BooleanField(_("Students can see it"), default=True)
    deadline = models.DateTimeField(_("deadline"), null=True, blank=True)
    late_rule = models.CharField(_("late work"), max_length=10, choices=LateRule, default=LateRule.ACCEPT)
    late_penalty = models.FloatField(
        _("penalty a day, in per cent of the scale"),
        default=5,
        validators=[MinValueValidator(0), MaxValueValidator(100)],
    )
    collect_drafts = models.BooleanField(_("At the deadline, collect drafts that were not handed in"), default=False)
    practice = models.BooleanField(_("Practice: feedback at once, and no reference is ever shown"), default=False)
    max_attempts = models.PositiveSmallIntegerField(
        _("attempts at practice"), default=3, validators=[MinValueValidator(1), MaxValueValidator(50)]
    )
    anonymous = models.BooleanField(_("Hide students' names until marks are released"), default=False)
    second_marker = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("second marker")
    )
    released_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("assignment", args=[self.pk])

    @property
    def rubric(self) -> Rubric:
        return Rubric.model_validate(self.rubric_data)

    @property
    def sentences(self) -> list[str]:
        return [self.source[start:end] for start, end in self.segments]

    @property
    def hides_names(self) -> bool:
        return self.anonymous and self.released_at is None


class Reference(models.Model):
    class Origin(models.TextChoices):
        TEACHER = "teacher", _("Written by a teacher")
        MACHINE = "machine", _("Machine draft")
        STUDENT = "student", _("Accepted from a student")

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="references")
    text = models.TextField()
    original = models.ForeignKey(Upload, models.SET_NULL, null=True, blank=True, related_name="+")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.TEACHER)
    approved = models.BooleanField(default=True)
    """Until a teacher approves it, a reference is neither marked against nor shown to students."""
    renders = models.TextField(blank=True)
    """The stretch of the source that it translates, if that is not the whole."""
    drafts = models.JSONField(default=list)
    """Of a machine draft, for each sentence: source, text, confidence, alternatives and alignment."""

    class Meta:
        ordering = ["pk"]


class GlossaryEntry(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="glossary")
    source = models.CharField(max_length=200)
    accepted = models.JSONField(default=list)
    wrong = models.JSONField(default=list)
    weight = models.FloatField(default=1)

    class Meta:
        ordering = ["pk"]


class Extension(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions")
    student = models.ForeignKey(Student, models.CASCADE, related_name="extensions")
    deadline = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "student"], name="one_extension_a_student")]

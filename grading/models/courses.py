import uuid
from zoneinfo import ZoneInfo

from django.db import models
from django.db.models import Q
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from grading.models.accounts import User


def new_code() -> str:
    """Eight characters that can be read off a blackboard: no 0 and O, no 1, I and L."""
    return get_random_string(8, "ABCDEFGHJKMNPQRSTUVWXYZ23456789")


class Course(models.Model):
    name = models.CharField(_("name"), max_length=200)
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC")
    code = models.CharField(max_length=8, unique=True, default=new_code)
    open_to_join = models.BooleanField(_("Students can join with the code"), default=True)
    owner = models.ForeignKey(User, models.PROTECT, related_name="owned_courses")
    teachers = models.ManyToManyField(User, related_name="courses")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class Student(models.Model):
    """A line of a course's roster. It needs no account to be marked."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="students")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="enrolments")
    name = models.CharField(_("full name"), max_length=150)
    number = models.CharField(_("student number"), max_length=64, blank=True)
    group = models.CharField(_("group"), max_length=100, blank=True)
    email = models.CharField(max_length=254, blank=True)
    lms_ids = models.JSONField(default=dict, blank=True)
    """Ids in other systems, as text, by system."""

    class Meta:
        ordering = ["number", "name", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["course", "user"], name="one_roster_line_an_account"),
            models.UniqueConstraint(fields=["course", "number"], condition=~Q(number=""), name="one_student_a_number"),
        ]

    def __str__(self) -> str:
        return self.name or self.number


class JoinRequest(models.Model):
    """An account's claim to a roster line. The teacher confirms it, since anyone can type a classmate's number."""

    student = models.ForeignKey(Student, models.CASCADE, related_name="join_requests")
    user = models.ForeignKey(User, models.CASCADE, related_name="join_requests")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["student", "user"], name="one_claim_a_line")]


def upload_path(upload: "Upload", name: str) -> str:
    return f"uploads/{upload.course_id}/{uuid.uuid4().hex}"


class Upload(models.Model):
    """The original of a script, source or reference that came as a file."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=upload_path)
    created_at = models.DateTimeField(auto_now_add=True)

    def read(self) -> bytes:
        with self.file.storage.open(self.file.name or "") as stream:
            return stream.read()

import uuid

from django.db import models

from grading.models.accounts import User
from grading.models.assignments import Assignment
from grading.models.courses import Course, Student


def import_path(upload: "Import", name: str) -> str:
    return f"imports/{uuid.uuid4().hex}"


class Import(models.Model):
    """A file about a whole class. It waits here during its preview, and a spreadsheet stays as the original."""

    kind = models.CharField(max_length=20)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    course = models.ForeignKey(Course, models.SET_NULL, null=True, blank=True, related_name="+")
    assignment = models.ForeignKey(Assignment, models.SET_NULL, null=True, blank=True, related_name="+")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=import_path)
    documents = models.JSONField(default=list)
    """Each document's path, text and error, so that a ZIP is read once however often it is previewed."""
    students = models.ManyToManyField(Student, related_name="imports")
    """Whose data the kept file may hold: it goes when any of them is erased."""
    created_at = models.DateTimeField(auto_now_add=True)
    done_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-pk"]

    def read(self) -> bytes:
        with self.file.storage.open(self.file.name or "") as stream:
            return stream.read()

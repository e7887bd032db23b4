from django.core.files.base import ContentFile

from grading.models import Course, Upload


def keep(course: Course, name: str, data: bytes) -> Upload:
    """Store an original file. It is saved under a random name, so the given one is only ever a label."""
    return Upload.objects.create(course=course, name=name[-255:], file=ContentFile(data, name="upload"))

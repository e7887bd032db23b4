from functools import partial

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from grading.models import Course, Upload


def keep(course: Course, name: str, data: bytes) -> Upload:
    """Store an original file. It is saved under a random name, so the given one is only ever a label."""
    return Upload.objects.create(course=course, name=name[-255:], file=ContentFile(data, name="upload"))


def delete_loose(loose: QuerySet[Upload]) -> None:
    """Those that nothing uses now. A file that a student replaced with another no longer says whose it was."""
    for relation in Upload._meta.get_fields(include_hidden=True):
        if relation.one_to_many:
            assert relation.related_model and relation.remote_field
            users = relation.related_model._default_manager.filter(**{relation.remote_field.name: OuterRef("pk")})
            loose = loose.exclude(Exists(users))
    for upload in loose:
        upload.delete()
        transaction.on_commit(partial(upload.file.delete, save=False))

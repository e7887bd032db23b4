"""Keeping an uploaded file between its upload and its import."""

from datetime import timedelta
from functools import partial

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from grading.models import Import

KEEP_UNCONFIRMED = timedelta(days=1)


def stage(upload: Import, name: str, data: bytes) -> Import:
    upload.name = name[-255:]
    upload.file.save("upload", ContentFile(data))
    return upload


def claim(upload: Import) -> bool:
    """Within the import's transaction. False for a second click on the button."""
    return bool(Import.objects.filter(pk=upload.pk, done_at=None).update(done_at=timezone.now()))


def discard(uploads: QuerySet[Import]) -> None:
    for upload in uploads.only("file"):
        upload.delete()
        transaction.on_commit(partial(upload.file.delete, save=False))


def discard_abandoned() -> None:
    discard(Import.objects.filter(done_at=None, created_at__lt=timezone.now() - KEEP_UNCONFIRMED))

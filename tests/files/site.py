"""Using the import pages as a teacher does."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse


def preview(client, page, owner, name, data, **fields):
    """Upload a file to the page of a course or an assignment, and follow to its preview."""
    file = SimpleUploadedFile(name, data.encode() if isinstance(data, str) else data)
    return client.post(reverse(page, args=[owner.pk] if owner else []), {"file": file, **fields}, follow=True)


def confirm(shown, **answers):
    return shown.client.post(shown.wsgi_request.get_full_path(), answers, follow=True)


def with_columns(shown, **headings):
    query = shown.wsgi_request.GET.dict() | {key: f"={heading}" for key, heading in headings.items()}
    return shown.client.get(shown.wsgi_request.path, query)

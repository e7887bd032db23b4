"""Reading the photos of a script or a source."""

from django.utils import timezone, translation

from grading.files.errors import FileError
from grading.files.photos.reading import read_page, transcript
from grading.jobs.running import commit, report
from grading.models import Job, Reading, ReadingPage


def read_photos(job: Job) -> None:
    unread = Reading.objects.filter(pk=job.arguments["reading"], read_at=None)
    if not (reading := unread.first()):
        return
    stored, pages = list(reading.pages.select_related("upload")), []
    try:
        with translation.override(job.arguments["language"]):
            for page in stored:
                pages.append(read_page(page.upload.read(), page.index, reading.lang))
                page.turns, page.blank = pages[-1].turns, not (pages[-1].lines or pages[-1].typed)
                report(job, pages=len(pages))
            found = transcript(pages)
        result = {"text": found.text, "doubts": found.doubts}
    except FileError as error:  # Another attempt would end the same way.
        result = {"problem": str(error)}
    with commit(job):
        if unread.update(read_at=timezone.now(), **result):
            ReadingPage.objects.bulk_update(stored, ["turns", "blank"])

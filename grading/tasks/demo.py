from grading.jobs.running import PostponedError, commit
from grading.models import Assignment, Job
from grading.queries.progress import progress_of
from grading.services.marks import give_mark
from grading.services.release import release_class

COMMENT = "This mark is a demo value: no real teacher gave it."


def mark_and_release(job: Job) -> None:
    """Once the machine has marked a demo class, give it its made-up manual marks and release it."""
    assignment = Assignment.objects.get(pk=job.arguments["assignment_id"])
    if not progress_of(assignment).settled:
        raise PostponedError("The machine is still marking the demo class.", seconds=3)
    teacher = assignment.course.owner
    with commit(job):
        # As a blind sample they calibrate nothing, so the admin's report can count them.
        unmarked = assignment.scripts.filter(pk__in=job.arguments["marks"], human_marks=None)
        unmarked.update(sampled=True)
        for script in unmarked:
            give_mark(script, teacher, job.arguments["marks"][str(script.pk)], comment=COMMENT)
        if assignment.released_at is None:
            release_class(assignment, teacher)

"""How far the marking of a class has got."""

from dataclasses import dataclass

from django.db.models import Count, Q

from grading.models import Assignment, Job


@dataclass
class Progress:
    scripts: int
    waiting: int
    failed: int
    busy: bool
    class_failed: bool
    messages: list[str]

    @property
    def done(self) -> int:
        return self.scripts - self.waiting - self.failed

    @property
    def settled(self) -> bool:
        """The machine's marks reflect every script and human mark so far."""
        return not self.busy and not self.class_failed


def progress_of(assignment: Assignment) -> Progress:
    jobs = assignment.jobs.filter(queue=Job.Queue.SCORING, state__in=Job.OPEN)
    failed = Q(state=Job.State.FAILED)
    counts = jobs.aggregate(
        waiting=Count("script", filter=~failed, distinct=True),
        failed=Count("script", filter=failed, distinct=True),
        busy=Count("pk", filter=~failed),
        class_failed=Count("pk", filter=failed & Q(script=None)),
    )
    return Progress(
        scripts=assignment.scripts.filter(current=True).count(),
        waiting=counts["waiting"],
        failed=counts["failed"],
        busy=counts["busy"] > 0,
        class_failed=counts["class_failed"] > 0,
        messages=list(jobs.exclude(message="").order_by("message").values_list("message", flat=True).distinct()[:3]),
    )

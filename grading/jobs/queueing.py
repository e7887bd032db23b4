"""Asking for work."""

import json
import logging
from functools import partial
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from grading.models import Assignment, Job, Script

logger = logging.getLogger(__name__)


@transaction.atomic
def enqueue(
    kind: str, queue: str, *, assignment: Assignment | None = None, script: Script | None = None, **arguments: Any
) -> Job:
    """Have `grading.tasks.<kind>` run once this transaction commits. A burst of equal requests makes one job."""
    subject = [assignment and assignment.pk, script and script.pk, arguments]
    key = f"{kind} {json.dumps(subject, sort_keys=True)}"
    Job.objects.filter(key=key, state=Job.State.FAILED).update(state=Job.State.CANCELLED, finished_at=timezone.now())
    while True:
        # The lock keeps a worker from starting the waiting job before it can see this transaction's changes.
        if job := Job.objects.select_for_update().filter(key=key, state=Job.State.QUEUED).first():
            return job
        try:
            with transaction.atomic():
                job = Job.objects.create(
                    kind=kind,
                    queue=queue,
                    key=key,
                    assignment=assignment,
                    script=script,
                    arguments=arguments,
                    woken_at=timezone.now(),
                )
        except IntegrityError:
            if not Job.objects.filter(key=key).exists():
                raise
        else:
            transaction.on_commit(partial(wake, job))
            return job


def retry(job: Job) -> Job:
    return enqueue(job.kind, job.queue, assignment=job.assignment, script=job.script, **job.arguments)


def cancel(job: Job) -> None:
    """A running job stops at its next `report` or `commit`."""
    Job.objects.filter(pk=job.pk, state__in=Job.OPEN).update(
        state=Job.State.CANCELLED, lease=None, finished_at=timezone.now()
    )


def wake(job: Job) -> None:
    from grading.jobs.app import RUN_JOB, app

    try:
        app.send_task(RUN_JOB, [job.pk], queue=job.queue, retry=False)
    except Exception as error:  # Each broker has errors of its own, and none of them may fail a hand-in.
        logger.warning("Job %s waits for the sweep, since the broker did not answer: %s", job.pk, error)
        Job.objects.filter(pk=job.pk).update(woken_at=None)

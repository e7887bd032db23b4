"""Asking for work."""

import hashlib
import json
import logging
import time
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from grading.models import Assignment, Job, Script

logger = logging.getLogger(__name__)

BROKER_PAUSE_SECONDS = 5

_broker_paused_until = 0.0


@transaction.atomic
def enqueue(
    kind: str, queue: str, *, assignment: Assignment | None = None, script: Script | None = None, **arguments: Any
) -> Job:
    """Have `grading.tasks.<kind>` run once this transaction commits. A burst of equal requests makes one job."""
    subject = [kind, assignment and assignment.pk, script and script.pk, arguments]
    key = hashlib.sha256(json.dumps(subject, sort_keys=True).encode()).hexdigest()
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
            break
    transaction.on_commit(lambda: wake(job), robust=True)
    return job


def retry(job: Job) -> None:
    """Give a failed job a fresh set of attempts."""
    failed = Job.objects.filter(pk=job.pk, state=Job.State.FAILED)
    try:
        with transaction.atomic():
            failed.update(state=Job.State.QUEUED, attempts=0, message="", woken_at=None, finished_at=None)
    except IntegrityError:  # Its twin is already waiting, and will do the same work.
        failed.update(state=Job.State.CANCELLED)


def cancel(job: Job) -> None:
    """A running job stops at its next `report` or `commit`."""
    Job.objects.filter(pk=job.pk, state__in=Job.OPEN).update(
        state=Job.State.CANCELLED, lease=None, finished_at=timezone.now()
    )


def wake(job: Job) -> None:
    """A broker that fails is left alone for a while, so that hand-ins do not each wait for its time-out."""
    global _broker_paused_until
    from grading.jobs.app import RUN_JOB, app

    if time.monotonic() >= _broker_paused_until:
        try:
            app.send_task(RUN_JOB, [job.pk], queue=job.queue, retry=False)
            return
        except Exception as error:  # Each broker has errors of its own, and none of them may fail a hand-in.
            logger.warning("The broker did not answer. Jobs are kept, and sent when it is back: %s", error)
            _broker_paused_until = time.monotonic() + BROKER_PAUSE_SECONDS
    Job.objects.filter(pk=job.pk).update(woken_at=None)

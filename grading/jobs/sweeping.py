"""What every worker does every few seconds, whatever job it is on: mend what crashes and lost messages left."""

import logging
import time
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from grading.jobs.queueing import wake
from grading.jobs.running import fail
from grading.models import Job
from grading.services.scripts import collect_due_drafts

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 2
REMIND_AFTER = timedelta(seconds=30)
KEEP_FINISHED = timedelta(days=1)
# Only the head of a queue is sent again, or a long backlog would fill the broker with copies.
HEAD = 50


def sweep() -> None:
    now = timezone.now()
    for job in Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=now):
        fail(job, "The worker stopped in the middle of this job.")
    for queue in Job.Queue:
        for job in Job.objects.filter(queue=queue, state=Job.State.QUEUED, not_before__lte=now)[:HEAD]:
            if job.woken_at is None or job.woken_at < now - REMIND_AFTER:
                Job.objects.filter(pk=job.pk).update(woken_at=now)
                wake(job)
    old = Job.objects.filter(queue=Job.Queue.SCORING, state=Job.State.DONE, finished_at__lt=now - KEEP_FINISHED)
    if old.exists():
        old.delete()
    collect_due_drafts()


def sweep_forever() -> None:
    while True:
        try:
            sweep()
        except Exception:  # The database may be back for the next round.
            logger.exception("The sweep failed")
            connection.close()
        time.sleep(SWEEP_SECONDS)

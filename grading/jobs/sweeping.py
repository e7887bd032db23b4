"""What every worker does every few seconds, whatever job it is on: mend what crashes and lost messages left."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from grading.imports.staging import discard_abandoned
from grading.jobs.queueing import wake
from grading.jobs.running import fail
from grading.models import Job, ResetCode, Worker
from grading.services.readings import discard_old_sources
from grading.services.scripts import collect_due_drafts

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 2
TIDY_SECONDS = 3600
REMIND_AFTER = timedelta(seconds=30)
KEEP_FINISHED = timedelta(days=1)
# Only the head of a queue is sent again, or a long backlog would fill the broker with copies.
HEAD = 50


def sweep() -> None:
    now = timezone.now()
    abandon(Job.objects.filter(lease_until__lt=now))
    for queue in Job.Queue:
        head = Job.objects.filter(queue=queue, state=Job.State.QUEUED, not_before__lte=now).only("queue", "woken_at")
        for job in head[:HEAD]:
            if job.woken_at is None or job.woken_at < now - REMIND_AFTER:
                Job.objects.filter(pk=job.pk).update(woken_at=now)
                wake(job)
    collect_due_drafts()


def abandon(jobs: QuerySet[Job]) -> None:
    """Count a failed attempt for those that are running, since their worker is gone."""
    for job in jobs.filter(state=Job.State.RUNNING):
        fail(job, "The worker stopped in the middle of this job.")


def tidy() -> None:
    now = timezone.now()
    over = (Job.State.DONE, Job.State.CANCELLED)
    Job.objects.filter(queue=Job.Queue.SCORING, state__in=over, finished_at__lt=now - KEEP_FINISHED).delete()
    Worker.objects.filter(seen_at__lt=now - KEEP_FINISHED).delete()
    ResetCode.objects.filter(expires_at__lt=now).delete()
    SessionStore.clear_expired()
    discard_abandoned()
    discard_old_sources()


def repeat(chore: Callable[[], None], seconds: float) -> None:
    while True:
        try:
            chore()
        except Exception:  # The database may be back for the next round.
            logger.exception("One of the worker's chores failed")
            connection.close()
        time.sleep(seconds)

"""Doing work under a lease. A job may be delivered twice, and a worker may die at any line."""

import logging
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from grading.models import Job

logger = logging.getLogger(__name__)

RETRY_SECONDS = (2, 15)
POSTPONE_SECONDS = 30

_in_hand: set[Job] = set()


class PostponedError(Exception):
    """The job cannot be done yet, through no fault of its own. It stays queued, showing this message."""

    def __init__(self, message: str, seconds: float = POSTPONE_SECONDS) -> None:
        super().__init__(message)
        self.seconds = seconds


class LeaseLostError(Exception):
    """The job was cancelled, or given to another worker."""


def run(job_id: int) -> None:
    job = claim(job_id)
    if job is None:
        return
    _in_hand.add(job)
    try:
        with _heartbeat(job):
            import_string(f"grading.tasks.{job.kind}")(job)
    except LeaseLostError:
        logger.info("Job %s is no longer this worker's", job.pk)
    except PostponedError as reason:
        _requeue(job, str(reason), reason.seconds, attempts=job.attempts - 1)
    except Exception as error:  # Whatever went wrong, it must end as a failure that the teacher can see.
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        fail(job, f"{type(error).__name__}: {error}")
    else:
        _finish(job, Job.State.DONE)
    finally:
        _in_hand.discard(job)


def give_back() -> None:
    """Before this process exits: queue its job again, without waiting for the lease or counting a failure."""
    for job in list(_in_hand):
        _requeue(job, "", 0, attempts=job.attempts - 1)


def claim(job_id: int) -> Job | None:
    lease = uuid.uuid4()
    due = Job.objects.filter(pk=job_id, state=Job.State.QUEUED, not_before__lte=timezone.now())
    try:
        with transaction.atomic():
            due.update(state=Job.State.RUNNING, lease=lease, lease_until=_lease_end(), attempts=F("attempts") + 1)
    except IntegrityError:  # Its twin is still running. The sweep will offer it again.
        due.update(woken_at=None)
    return Job.objects.filter(pk=job_id, lease=lease).first()


@contextmanager
def commit(job: Job) -> Iterator[None]:
    """The transaction in which a task stores its results, if the job is still its own."""
    with transaction.atomic():
        report(job)
        yield


def report(job: Job, **progress: Any) -> None:
    job.progress |= progress
    if not _held(job).update(progress=job.progress, lease_until=_lease_end()):
        raise LeaseLostError


def fail(job: Job, message: str) -> None:
    if job.attempts > len(RETRY_SECONDS):
        _finish(job, Job.State.FAILED, message)
    else:
        _requeue(job, message, RETRY_SECONDS[job.attempts - 1], attempts=job.attempts)


def _requeue(job: Job, message: str, seconds: float, attempts: int) -> None:
    try:
        with transaction.atomic():
            _held(job).update(
                state=Job.State.QUEUED,
                lease=None,
                message=message,
                attempts=attempts,
                woken_at=None,
                not_before=timezone.now() + timedelta(seconds=seconds),
            )
    except IntegrityError:  # Its twin is already waiting, and will do the same work.
        _finish(job, Job.State.CANCELLED, message)


@transaction.atomic
def _finish(job: Job, state: str, message: str = "") -> None:
    finished = _held(job).update(state=state, lease=None, message=message, finished_at=timezone.now())
    if finished and state == Job.State.DONE:
        Job.objects.filter(key=job.key, state=Job.State.FAILED).update(state=Job.State.CANCELLED)


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, lease=job.lease)


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


@contextmanager
def _heartbeat(job: Job) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(settings.JOB_LEASE_SECONDS / 4):
            try:
                _held(job).update(lease_until=_lease_end())
            except DatabaseError:
                logger.exception("Could not renew the lease of job %s", job.pk)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()

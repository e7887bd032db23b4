"""Doing work under a lease. A job may be delivered twice, and a worker may die at any line."""

import logging
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from grading.models import Job

logger = logging.getLogger(__name__)

RETRY_SECONDS = (2, 15)
POSTPONE_SECONDS = 30

WORKER_ID = uuid.uuid4()
"""This process, in the jobs that it holds."""

Task = TypeVar("Task", bound=Callable[..., None])

_batch_sizes: dict[Callable[..., None], int] = {}
_claiming = threading.Lock()


class PostponedError(Exception):
    """The job cannot be done yet, through no fault of its own. It stays queued, showing this message."""

    def __init__(self, message: str, seconds: float = POSTPONE_SECONDS) -> None:
        super().__init__(message)
        self.seconds = seconds


class LeaseLostError(Exception):
    """The job was cancelled, or given to another worker."""


def batched(size: int) -> Callable[[Task], Task]:
    """Hand this task up to `size` waiting jobs of one assignment at once.

    Only first attempts share a batch, so a job that breaks one fails alone in the end.
    """

    def register(task: Task) -> Task:
        _batch_sizes[task] = size
        return task

    return register


def run(job_id: int) -> None:
    job = claim(job_id)
    if job is None:
        return
    jobs = [job]
    try:
        with _heartbeat(job):
            task = import_string(f"grading.tasks.{job.kind}")
            jobs += _claim_companions(job, _batch_sizes.get(task, 1) - 1)
            task(*jobs)
    except LeaseLostError:
        logger.info("Job %s is no longer this worker's", job.pk)
    except PostponedError as reason:
        for each in jobs:
            _requeue(each, str(reason), reason.seconds, attempts=each.attempts - 1)
    except Exception as error:  # Whatever went wrong, it must end as a failure that the teacher can see.
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        for each in jobs:
            fail(each, describe(error))
    else:
        _finish(jobs, Job.State.DONE)


def give_back() -> None:
    """Before this process exits: queue its jobs again, without waiting for the lease or counting a failure."""
    _claiming.acquire()  # And never release it.
    for job in Job.objects.filter(state=Job.State.RUNNING, worker=WORKER_ID):
        _requeue(job, "", 0, attempts=job.attempts - 1)


def claim(job_id: int) -> Job | None:
    lease, due = uuid.uuid4(), _due().filter(pk=job_id)
    if not due.exists():  # Most messages are for jobs that a batch has done, and this look takes no write lock.
        return None
    try:
        with _claiming, transaction.atomic():
            _lease(due, lease)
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


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".replace("\0", "")


def fail(job: Job, message: str) -> None:
    if job.attempts > len(RETRY_SECONDS):
        _finish([job], Job.State.FAILED, message)
    else:
        _requeue(job, message, RETRY_SECONDS[job.attempts - 1], attempts=job.attempts)


def _due() -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.QUEUED, not_before__lte=timezone.now())


def _lease(jobs: QuerySet[Job], lease: uuid.UUID | None) -> None:
    jobs.update(
        state=Job.State.RUNNING,
        lease=lease,
        lease_until=_lease_end(),
        attempts=F("attempts") + 1,
        worker=WORKER_ID,
        started_at=timezone.now(),
    )


def _claim_companions(job: Job, most: int) -> list[Job]:
    """They share its lease."""
    running = Job.objects.filter(state=Job.State.RUNNING)
    alike = (
        _due().filter(kind=job.kind, assignment=job.assignment_id, attempts=0).exclude(key__in=running.values("key"))
    )
    if not most or job.attempts > 1 or not alike.exists():
        return []
    with _claiming, transaction.atomic():
        ids = list(alike.select_for_update(skip_locked=True).values_list("pk", flat=True)[:most])
        _lease(Job.objects.filter(pk__in=ids), job.lease)
        return list(Job.objects.filter(pk__in=ids))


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
        _finish([job], Job.State.CANCELLED, message)


@transaction.atomic
def _finish(jobs: Sequence[Job], state: str, message: str = "") -> None:
    for job in jobs:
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
                batch = Job.objects.filter(state=Job.State.RUNNING, lease=job.lease)
                for pk in batch.values_list("pk", flat=True):  # One lock at a time cannot deadlock.
                    batch.filter(pk=pk).update(lease_until=_lease_end())
            except DatabaseError:
                logger.exception("Could not renew the lease of job %s", job.pk)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()

"""The state of the queues, the workers and what they depend on."""

import logging
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Min, Q

from grading.models import Job, Worker

logger = logging.getLogger(__name__)


@dataclass
class QueueState:
    name: str
    workers: int
    waiting: int
    running: int
    failed: int
    oldest: datetime | None
    reasons: list[str]
    """Why jobs are held back, such as a model that cannot be downloaded."""


def live_workers() -> dict[str, int]:
    alive = [worker for worker in Worker.objects.all() if worker.alive]
    return {queue: sum(queue in worker.queues for worker in alive) for queue in Job.Queue.values}


def queues() -> list[QueueState]:
    states = []
    waiting = Q(state=Job.State.QUEUED)
    for name, workers in live_workers().items():
        jobs = Job.objects.filter(queue=name, state__in=Job.OPEN)
        counts = jobs.aggregate(
            waiting=Count("pk", filter=waiting),
            running=Count("pk", filter=Q(state=Job.State.RUNNING)),
            failed=Count("pk", filter=Q(state=Job.State.FAILED)),
            oldest=Min("created_at", filter=waiting),
        )
        reasons = jobs.filter(waiting).exclude(message="").order_by("message").values_list("message", flat=True)
        states.append(QueueState(name, workers, **counts, reasons=list(reasons.distinct()[:3])))
    return states


def workers_at_work() -> list[tuple[Worker, Job | None]]:
    running = {job.worker: job for job in Job.objects.filter(state=Job.State.RUNNING).select_related("assignment")}
    return [(worker, running.get(worker.pk)) for worker in Worker.objects.all()]


def broker_answers() -> bool:
    from grading.jobs.app import app

    try:
        with app.connection_for_write() as broker:
            broker.default_channel.queue_declare(Job.Queue.SCORING.value, durable=True, auto_delete=False)
    except Exception as error:  # Each broker has errors of its own.
        logger.info("The broker did not answer: %s", error)
        return False
    return True

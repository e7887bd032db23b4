"""One worker process, from start to exit."""

import logging
import os
import random
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.utils import timezone

from grading.jobs import sweeping
from grading.jobs.app import app
from grading.jobs.running import WORKER_ID, give_back
from grading.models import Job, Worker

logger = logging.getLogger(__name__)

STOP_SECONDS = 5


def work(queues: list[str], follow_stdin: bool) -> None:
    worker = Worker(WORKER_ID, socket.gethostname(), os.getpid(), queues, started_at=timezone.now())
    _report(worker)

    for stop in (signal.SIGINT, signal.SIGTERM):
        # The handler may have interrupted a transaction, so another thread, with its own connection, does the work.
        signal.signal(stop, lambda number, frame: _in_background(_stop))
    if follow_stdin:
        _in_background(_stop_with_parent)
    if hasattr(os, "nice"):
        os.nice(5 if Job.Queue.SCORING in queues else 15)  # Training gives way to marking, and marking to hand-ins.
    _in_background(sweeping.repeat, lambda: _report(worker), settings.JOB_LEASE_SECONDS / 4)
    _in_background(sweeping.repeat, sweeping.sweep, sweeping.SWEEP_SECONDS)
    _in_background(sweeping.repeat, sweeping.tidy, sweeping.TIDY_SECONDS)
    if Job.Queue.SCORING in queues:
        from grading.tasks.scoring import models

        _await_turn(worker)
        # Load now, so that the first script does not wait. Any fault is met again, and shown, by the first job.
        with suppress(Exception), models.use():
            pass
    # One job at a time in this very process: torch does not survive a fork, and Windows has none.
    app.WorkController(
        pool_cls="solo",
        concurrency=1,
        queues=queues,
        hostname=f"{worker.pid}@{worker.host}",
        without_heartbeat=True,
        without_gossip=True,
        without_mingle=True,
    ).start()


def _report(worker: Worker) -> None:
    worker.seen_at = timezone.now()
    worker.save()


def _await_turn(worker: Worker) -> None:
    """Stand by while another kind of processor is marking: each would keep reading the other's scripts again."""
    from language.linear import ARITHMETIC

    queues, warned = worker.queues, False
    while True:
        # It writes before it looks, so of two that start together at least one sees the other.
        worker.queues, worker.arithmetic = queues, ARITHMETIC
        _report(worker)
        rivals = [other for other in Worker.objects.exclude(arithmetic__in=["", ARITHMETIC]) if other.alive]
        if not rivals:
            return
        if not warned:
            logger.warning(
                "Worker %s marks in %s and this one in %s, so their marks could differ. This one stands by until "
                "that one stops. To keep `serve` from marking, give it --scoring-workers 0.",
                rivals[0],
                rivals[0].arithmetic,
                ARITHMETIC,
            )
        worker.queues, worker.arithmetic, warned = [], "", True
        _report(worker)
        time.sleep(random.uniform(1, 2) * sweeping.SWEEP_SECONDS)


def _in_background(function: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=function, args=arguments, daemon=True).start()


def _stop_with_parent() -> None:
    """The pipe closes however the parent ends, so no worker outlives it."""
    while os.read(sys.stdin.fileno(), 1024):
        pass
    _stop()


def _stop() -> None:
    # If the database does not answer, the lease will run out instead.
    threading.Timer(STOP_SECONDS, os._exit, [1]).start()
    give_back()
    Worker.objects.filter(pk=WORKER_ID).delete()
    os._exit(0)

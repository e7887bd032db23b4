import os
import sys
import threading
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand

from grading.jobs.app import app
from grading.jobs.running import give_back
from grading.jobs.sweeping import sweep_forever
from grading.models import Job


class Command(BaseCommand):
    help = "Do the jobs of one or more queues. `serve` starts a worker for each queue by itself."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queues", nargs="+", choices=Job.Queue.values)
        parser.add_argument("--follow-stdin", action="store_true", help="stop when standard input is closed")

    def handle(self, queues: list[str], follow_stdin: bool, **options: Any) -> None:
        if follow_stdin:
            threading.Thread(target=_stop_with_parent, daemon=True).start()
        threading.Thread(target=sweep_forever, daemon=True).start()
        if Job.Queue.SCORING in queues:
            from grading.tasks.scoring import models

            # Load now, so that the first script does not wait. Any fault is met again, and shown, by the first job.
            with suppress(Exception), models.use():
                pass
        elif hasattr(os, "nice"):
            os.nice(10)  # Training gives way to marking.
        # One job at a time in this very process: torch does not survive a fork, and Windows has none.
        app.Worker(
            pool_cls="solo",
            queues=queues,
            hostname=f"{'-'.join(queues)}-{os.getpid()}",
            quiet=True,
            without_heartbeat=True,
            without_gossip=True,
            without_mingle=True,
        ).start()


def _stop_with_parent() -> None:
    """The pipe closes however the parent ends, so no worker outlives it."""
    while os.read(sys.stdin.fileno(), 1024):
        pass
    try:
        give_back()
    finally:
        os._exit(0)

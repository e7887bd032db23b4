"""The workers that `serve` runs beside the site."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from grading.jobs.app import app
from grading.models import Job

logger = logging.getLogger(__name__)

CHECK_SECONDS = 2
STOP_SECONDS = 10


@contextmanager
def workers() -> Iterator[None]:
    """Keep one worker running for each queue."""
    # Two processes that open a new broker file together fail, so its tables are made first.
    with app.connection_for_write() as connection:
        for queue in Job.Queue.values:
            app.amqp.queues[queue].bind(connection.default_channel).declare()
    Job.objects.filter(state=Job.State.QUEUED).update(woken_at=None)

    processes = {queue: _start(queue) for queue in Job.Queue.values}
    stopping = threading.Event()

    def restart_the_dead() -> None:
        while not stopping.wait(CHECK_SECONDS):
            for queue, process in processes.items():
                if process.poll() is not None:
                    logger.warning("The %s worker ended with status %s. Starting another.", queue, process.returncode)
                    processes[queue] = _start(queue)

    watcher = threading.Thread(target=restart_the_dead, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for process in processes.values():
            try:
                process.communicate(timeout=STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()


def _start(queue: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "grading", "worker", queue, "--follow-stdin", "--data-dir", str(settings.DATA_DIR)]
    # In a session of its own, Ctrl-C does not reach it: the server stops it by closing its input.
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        cwd=settings.PACKAGE_DIR.parent,
        start_new_session=True,
    )

"""The workers that `serve` runs beside the site."""

import logging
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.conf import settings
from django.db import DatabaseError, connection

from grading.jobs.sweeping import abandon
from grading.jobs.working import STOP_SECONDS
from grading.models import Job, Worker

logger = logging.getLogger(__name__)

CHECK_SECONDS = 2


@contextmanager
def workers(queues: Sequence[str]) -> Iterator[None]:
    """Keep a worker running for each item, which names its queue."""

    def start(queue: str) -> subprocess.Popen[bytes]:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        # Outside this process group, Ctrl-C does not reach it: the server stops it by closing its input.
        return subprocess.Popen(
            [sys.executable, "-m", "grading", "worker", queue, "--follow-stdin", "--data-dir", str(settings.DATA_DIR)],
            stdin=subprocess.PIPE,
            env={"OMP_NUM_THREADS": str(max(1, cores // queues.count(queue))), **os.environ, **_own_code()},
            process_group=0,
        )

    processes = [start(queue) for queue in queues]
    stopping = threading.Event()

    def replace_the_dead() -> None:
        while not stopping.wait(CHECK_SECONDS):
            for place, (queue, process) in enumerate(zip(queues, processes, strict=True)):
                if process.poll() is not None:
                    logger.warning("A %s worker ended with status %s. Starting another.", queue, process.returncode)
                    _bury(process)
                    processes[place] = start(queue)

    watcher = threading.Thread(target=replace_the_dead, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for process in processes:
            assert process.stdin
            process.stdin.close()
        for process in processes:
            try:
                process.wait(2 * STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()


def _own_code() -> dict[str, str]:
    """Workers import the server's code, and nothing that happens to lie in the current folder."""
    path = filter(None, [os.environ.get("PYTHONPATH"), *sys.path])
    return {"PYTHONSAFEPATH": "1", "PYTHONPATH": os.pathsep.join(dict.fromkeys(path))}


def _bury(process: subprocess.Popen[bytes]) -> None:
    """Free its jobs now, without waiting for their lease."""
    dead = Worker.objects.filter(host=socket.gethostname(), pid=process.pid)
    try:
        abandon(Job.objects.filter(worker__in=dead.values("pk")))
        dead.delete()
    except DatabaseError:
        logger.exception("Could not free the dead worker's jobs")
    finally:
        connection.close()

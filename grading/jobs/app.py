"""The Celery application, and its one task."""

from celery import Celery
from django.db import close_old_connections

# Celery's own support for Django would connect to the database afresh for every message.
app = Celery("zhupi", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")

RUN_JOB = "zhupi.run_job"


@app.task(name=RUN_JOB)
def run_job(job_id: int) -> None:
    from grading.jobs.running import run

    close_old_connections()
    run(job_id)

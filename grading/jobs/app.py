"""The Celery application, and its one task."""

from celery import Celery

app = Celery("zhupi")
app.config_from_object("django.conf:settings", namespace="CELERY")

RUN_JOB = "zhupi.run_job"


@app.task(name=RUN_JOB)
def run_job(job_id: int) -> None:
    from grading.jobs.running import run

    run(job_id)

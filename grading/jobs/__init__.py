"""Background work. The job row is the truth; the Celery message only wakes a worker."""

from django.urls import path

from grading.views import operations

urlpatterns = [
    path("health/", operations.health, name="health"),
    path("admin/jobs/", operations.jobs, name="jobs"),
    path("admin/jobs/retry/", operations.retry_jobs, name="retry_jobs"),
    path("admin/audit/", operations.audit_marks, name="audit_marks"),
    path("admin/audit/accounts/", operations.audit_accounts, name="audit_accounts"),
]

"""Running the site: health, queues and workers, and the audit log."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from grading.access import Request, admins_only
from grading.files import writing
from grading.jobs import queueing
from grading.models import Job, Script
from grading.queries import audit, operations
from grading.services.marks import record_sightings
from grading.views.admin_accounts import searched
from grading.views.common import chosen_ids, page_of


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    """Only the database is needed to hand in, so only its loss takes this process out of a load balancer."""
    try:
        workers = operations.live_workers()
    except DatabaseError:
        return JsonResponse({"status": "down", "database": False}, status=503)
    checks = {"broker": operations.broker_answers()} | {f"{queue}_worker": n > 0 for queue, n in workers.items()}
    well = all(checks.values())
    return JsonResponse(
        {"status": "ok" if well else "degraded", "database": True, **checks},
        status=200 if well or "strict" not in request.GET else 503,
    )


@admins_only
def jobs(request: Request) -> HttpResponse:
    failed = Job.objects.filter(state=Job.State.FAILED).select_related("assignment__course", "script")
    context = {
        "broker": operations.broker_answers(),
        "queues": operations.queues(),
        "workers": operations.workers_at_work(),
        "page": page_of(request, failed.defer("script__text", "assignment__source").order_by("-pk")),
    }
    return render(request, "operations/jobs.html", context)


@admins_only
@require_POST
def retry_jobs(request: Request) -> HttpResponse:
    failed = Job.objects.filter(state=Job.State.FAILED)
    for job in failed if "all" in request.POST else failed.filter(pk__in=chosen_ids(request, "job")):
        queueing.retry(job)
    return redirect("jobs")


@admins_only
def audit_marks(request: Request) -> HttpResponse:
    search = searched(request)
    rows = audit.mark_rows(search)
    if "csv" in request.GET:
        return _csv(_shown(request, rows))
    page = page_of(request, rows)
    context = {"marks": True, "search": search, "page": page, "changes": _shown(request, page)}
    return render(request, "operations/audit.html", context)


@admins_only
def audit_accounts(request: Request) -> HttpResponse:
    search = searched(request)
    context = {"search": search, "page": page_of(request, audit.account_events(search))}
    return render(request, "operations/audit.html", context)


def _shown(request: Request, rows: Iterable[dict[str, Any]]) -> list[audit.MarkChange]:
    """An admin may teach too, and then no longer marks these scripts blind."""
    changes = list(audit.mark_changes(rows))
    taught = set(Script.objects.filter(assignment__course__teachers=request.user).values_list("pk", flat=True))
    record_sightings(request.user, taught & {change.script_id for change in changes if change.by_machine})
    return changes


def _csv(changes: Iterable[audit.MarkChange]) -> HttpResponse:
    columns = {
        "actor": _("Who"),
        "action": _("What"),
        "student": _("Student"),
        "receipt": _("Receipt"),
        "course": _("Course"),
        "assignment": _("Assignment"),
        "before": _("Before"),
        "after": _("After"),
        "scale": _("Out of"),
    }
    rows = [[each.at.isoformat(timespec="seconds"), *(getattr(each, name) for name in columns)] for each in changes]
    return HttpResponse(
        writing.to_csv([[_("When"), *columns.values()], *rows]),
        content_type=writing.CSV_TYPE,
        headers={"Content-Disposition": 'attachment; filename="audit-log.csv"'},
    )

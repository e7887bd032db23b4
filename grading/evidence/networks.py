"""Retraining the marking network on the school's marks, and choosing which network marks."""

from pathlib import Path, PurePosixPath

from django.db import transaction
from django.utils.translation import gettext as _

from grading import storage
from grading.errors import RefusedError
from grading.jobs import queueing
from grading.models import Assignment, Job, Network
from grading.services.scoring import request_marks

RETRAIN = "retraining.retrain"


def active_network() -> Path | None:
    """For `scoring.marking.mark_class`. None is the shipped one."""
    return path_of(Network.objects.filter(active=True).only("file").first())


def path_of(network: Network | None) -> Path | None:
    if network is None:
        return None
    name = PurePosixPath(network.file.name or "")
    return storage.local_copy(str(name.parent)) / name.name


@transaction.atomic
def start() -> Network:
    if Job.objects.filter(kind=RETRAIN, state__in=(Job.State.QUEUED, Job.State.RUNNING)).exists():
        raise RefusedError(_("A network is being trained already."))
    network = Network.objects.create()
    network.job = queueing.enqueue(RETRAIN, Job.Queue.MODELS, network_id=network.pk)
    network.save(update_fields=["job"])
    return network


def cancel(network: Network) -> None:
    if network.job:
        queueing.cancel(network.job)


@transaction.atomic
def activate(network: Network) -> None:
    if not network.file:
        raise RefusedError(_("This network has not been trained."))
    if (current := _current()) != network:
        Network.objects.filter(pk=network.pk).update(replaced=current)
        _use(network)


@transaction.atomic
def roll_back(network: Network) -> None:
    """Return to the network that this one replaced. A second click does nothing."""
    if (current := _current()) and current == network:
        _use(current.replaced)


@transaction.atomic
def use_shipped() -> None:
    if _current():
        _use(None)


def _current() -> Network | None:
    return next((each for each in Network.objects.select_for_update().only("active", "replaced") if each.active), None)


def _use(network: Network | None) -> None:
    """Only classes that are not released are marked again. A released class keeps its own copy of its network."""
    Network.objects.filter(active=True).update(active=False)
    if network:
        Network.objects.filter(pk=network.pk).update(active=True, ever_active=True)
    for assignment in Assignment.objects.filter(released_at=None, practice=False, class_pass__frozen=False).only("pk"):
        request_marks(assignment)

"""Training the marking network on the school's marks, and trying it against the one in use."""

import tempfile
from pathlib import Path

from django.core.files.base import ContentFile
from django.utils.translation import gettext_noop

from grading.evidence import trials
from grading.evidence.networks import path_of
from grading.evidence.trials import MarkedClass
from grading.jobs.running import commit, report
from grading.models import Job, Network, ScriptAnalysis
from grading.queries.passages import passage_of
from grading.tasks.scoring import models
from scoring.marking import NETWORK_FILE
from scoring.records import Analysis

TOO_FEW = gettext_noop(
    "Retraining needs two different passages, each with at least five manual marks, "
    "and one of them must be new to the network in use."
)


def retrain(job: Job) -> None:
    network = Network.objects.get(pk=job.arguments["network_id"])
    if network.file:
        return
    current = Network.objects.filter(active=True).first()
    training, held_out = trials.split(trials.marked_classes(), set(current.trained_on if current else ()))
    if not (training and held_out):
        return _refuse(job, network, TOO_FEW)
    for done, each in enumerate([*training, *held_out]):
        report(job, percent=50 * done // len([*training, *held_out]))
        each.analyses = _analyses(each)
        each.manual = {pk: mark for pk, mark in each.manual.items() if pk in each.analyses}
    report(job, percent=50)
    with tempfile.TemporaryDirectory() as folder:
        from scoring import retraining  # It loads torch.

        path = Path(folder, NETWORK_FILE)
        try:
            retraining.retrain([(each.analyses, each.manual, each.assignment.scale) for each in training], path)
        except ValueError as error:
            return _refuse(job, network, str(error))
        report(job, percent=90)
        network.trained_on = sorted(int(pk) for each in training for pk in each.manual)
        network.trial = {
            "against": current and current.pk,
            "training": [_summary(each) for each in training],
            "held_out": [_summary(each) for each in held_out],
            "current": trials.try_network(held_out, path_of(current)),
            "new": trials.try_network(held_out, path),
        }
        with commit(job):
            network.file.save(NETWORK_FILE, ContentFile(path.read_bytes()), save=False)
            network.save(update_fields=["file", "trained_on", "trial"])
    return None


def _analyses(marked: MarkedClass) -> dict[str, Analysis]:
    """Of the whole class, by today's models. What older ones stored for a released class is left as it is."""
    assignment = marked.assignment
    with models.use() as analyser:
        stored = ScriptAnalysis.objects.filter(script__assignment=assignment, script__current=True)
        fresh = stored.filter(revision=assignment.revision, signature=analyser.signature)
        found = {str(pk): Analysis.model_validate_json(data) for pk, data in fresh.values_list("script", "data")}
        if stale := {
            str(pk): text for pk, text in stored.values_list("script", "script__text") if str(pk) not in found
        }:
            found |= zip(stale, analyser.analyse(passage_of(assignment), list(stale.values())), strict=True)
    return found


def _summary(marked: MarkedClass) -> tuple[str, int]:
    return f"{marked.assignment.course}: {marked.assignment}", len(marked.manual)


def _refuse(job: Job, network: Network, reason: str) -> None:
    """Trying again would not help, so this is no failure of the job's."""
    with commit(job):
        Network.objects.filter(pk=network.pk).update(refusal=reason)

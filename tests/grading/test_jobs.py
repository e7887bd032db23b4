import threading
import uuid
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.urls import reverse
from django.utils import timezone

from grading.jobs import queueing, running, sweeping
from grading.jobs.app import app
from grading.models import Job, MachineMark, ScriptAnalysis, Worker
from grading.queries import operations
from grading.queries.standings import standing_of
from grading.services.marks import give_mark
from grading.services.release import release_class
from grading.services.scoring import MARK
from grading.tasks import scoring
from language.pretrained import ModelUnavailableError
from tests.grading.school import FAULTY, FakeAnalyser, fake_mark_class, set_work, work


@pytest.fixture(autouse=True)
def broker_not_paused(monkeypatch):
    monkeypatch.setattr(queueing, "_broker_paused_until", 0)


@pytest.fixture
def sent(monkeypatch):
    """The messages that reach the broker."""
    messages = []
    monkeypatch.setattr(app, "send_task", lambda name, ids, queue, retry: messages.append((*ids, queue)))
    return messages


def work_through_retries():
    for _ in range(len(running.RETRY_SECONDS) + 1):
        Job.objects.update(not_before=timezone.now())
        work()


def test_a_worker_is_woken_only_on_commit(school, sent, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        script = school.hand_in(school.student)
        assert sent == []
    assert sent == [(script.jobs.get().pk, "scoring")]


def test_drafting_has_a_queue_of_its_own(school, monkeypatch):
    monkeypatch.setattr("translator.drafting.available", lambda source, target: True)
    assert set_work(school.course, references=[]).jobs.get().queue == "models"


def test_a_hand_in_survives_a_dead_broker_and_is_sent_later(school, monkeypatch, django_capture_on_commit_callbacks):
    messages = []

    def refuse(*arguments, **options):
        messages.append("refused")
        raise ConnectionRefusedError

    monkeypatch.setattr(app, "send_task", refuse)
    with django_capture_on_commit_callbacks(execute=True):
        scripts = school.fill(2)
    queueing._broker_paused_until = 0
    monkeypatch.setattr(app, "send_task", lambda name, ids, **options: messages.extend(ids))
    sweeping.sweep()
    sweeping.sweep()
    assert messages == ["refused", *(script.jobs.get().pk for script in scripts)]


def test_a_job_delivered_twice_runs_once(school):
    job = school.hand_in(school.student).jobs.get()
    running.run(job.pk)
    running.run(job.pk)
    job.refresh_from_db()
    assert (job.state, job.attempts) == ("done", 1)


def test_a_burst_of_scripts_makes_one_class_pass(school):
    school.fill(5)
    work()
    assert (Job.objects.filter(kind=MARK).count(), MachineMark.objects.count()) == (1, 5)


def test_equal_jobs_never_run_together(school):
    first = running.claim(queueing.enqueue(MARK, "scoring", assignment=school.assignment).pk)
    second = queueing.enqueue(MARK, "scoring", assignment=school.assignment)
    assert first != second
    assert running.claim(second.pk) is None


def test_a_job_whose_lease_ran_out_goes_to_another_worker_and_the_first_cannot_write(school, sent):
    script = school.hand_in(school.student)
    abandoned = running.claim(script.jobs.get().pk)
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    sweeping.sweep()
    scoring.analyse_script(abandoned)
    assert not ScriptAnalysis.objects.exists()
    work_through_retries()
    assert standing_of(script).mark == 90


def test_a_script_that_crashes_the_scorer_is_a_visible_failure_and_never_a_zero(school, visit, monkeypatch):
    bad, good = school.hand_in(school.student, "CRASH"), school.hand_in(school.classmate)
    work_through_retries()
    assert bad.jobs.get().attempts == 3
    assert (standing_of(bad).mark, standing_of(good).mark) == (None, 90)
    client = visit(school.owner)
    assert "this script cannot be scored" in client.get(school.assignment.get_absolute_url()).text
    assert [row.script for row in release_class(school.assignment, school.owner).unmarked] == [bad]

    monkeypatch.setattr(FakeAnalyser, "analyse", lambda self, passage, texts: [self._analyse(passage, FAULTY)])
    client.post(f"{school.assignment.get_absolute_url()}retry/")
    work()
    assert (standing_of(bad).mark, standing_of(bad).failed) == (70, False)


def test_without_the_models_scripts_stay_queued_and_a_teacher_can_still_mark(school, visit, monkeypatch):
    attempts = []

    def unavailable(self, passage, texts):
        attempts.append(texts)
        raise ModelUnavailableError("Connect this computer to the internet.")

    script, _other = school.fill(2)
    with monkeypatch.context() as patch:
        patch.setattr(FakeAnalyser, "analyse", unavailable)
        work_through_retries()
    assert len(attempts) == 1
    assert set(Job.objects.values_list("state", "attempts")) == {("queued", 0)}
    assert "Connect this computer" in visit(school.owner).get(school.assignment.get_absolute_url()).text
    assert "bookshop" in visit(school.owner).get(script.get_absolute_url()).text
    give_mark(script, school.owner, 66)
    assert len(release_class(school.assignment, school.owner).new) == 1

    scoring.models.next_attempt = 0
    work_through_retries()
    assert MachineMark.objects.count() == 2


def test_handing_in_again_while_the_first_is_scored_leaves_one_current_mark(school):
    first = school.hand_in(school.student, FAULTY)
    job = running.claim(first.jobs.get().pk)
    second = school.hand_in(school.student)
    scoring.analyse_script(job)
    assert not ScriptAnalysis.objects.exists()
    work()
    assert (MachineMark.objects.get().script, standing_of(second).mark) == (second, 90)


def test_waiting_scripts_of_one_assignment_are_read_together(school, monkeypatch):
    sizes, analyse = [], FakeAnalyser.analyse
    monkeypatch.setattr(FakeAnalyser, "analyse", lambda *given: sizes.append(len(given[2])) or analyse(*given))
    school.fill(10)
    school.assignment = set_work(school.course)
    school.fill(1)
    work()
    assert (sizes, MachineMark.objects.count()) == ([8, 2, 1], 11)


def test_a_worker_that_is_stopped_gives_its_job_back_without_a_failure(school, monkeypatch):
    monkeypatch.setattr(running, "_claiming", threading.Lock())
    job = running.claim(school.hand_in(school.student).jobs.get().pk)
    running.give_back()
    job.refresh_from_db()
    assert (job.state, job.attempts) == ("queued", 0)


def test_the_admin_sees_queues_workers_and_failures_and_can_try_again(school, visit, monkeypatch):
    monkeypatch.setattr(operations, "broker_answers", lambda: False)
    now = timezone.now()
    Worker.objects.create(id=uuid.uuid4(), host="desk", pid=7, queues=["scoring"], started_at=now, seen_at=now)
    long_ago = now - timedelta(hours=1)
    Worker.objects.create(id=uuid.uuid4(), host="gpu", pid=8, queues=["models"], started_at=long_ago, seen_at=long_ago)
    first, second = (script.jobs.get() for script in school.fill(2, "CRASH"))
    work_through_retries()
    client = visit(school.admin)
    page = client.get(reverse("jobs"))
    assert [(queue.workers, queue.failed) for queue in page.context["queues"]] == [(1, 2), (0, 0)]
    for words in ("desk:7", "Silent for", "broker does not answer", "this script cannot be scored"):
        assert words in page.text
    client.post(reverse("retry_jobs"), {"job": first.pk})
    assert list(Job.objects.filter(state="failed")) == [second]
    client.post(reverse("retry_jobs"), {"all": ""})
    assert set(Job.objects.values_list("state", "attempts")) == {("queued", 0)}


def test_health_fails_without_the_database_and_only_warns_without_workers(db, client, monkeypatch):
    def refuse():
        raise OperationalError

    monkeypatch.setattr(operations, "broker_answers", lambda: True)
    response = client.get("/health/")
    assert (response.status_code, response.json()["status"]) == (200, "degraded")
    assert client.get("/health/?strict").status_code == 503
    monkeypatch.setattr(operations, "live_workers", refuse)
    assert client.get("/health/").status_code == 503


def test_a_script_that_crashes_the_class_pass_fails_alone(school, monkeypatch):
    def fussy(analyses, *rest):
        if any(analysis.findings for analysis in analyses.values()):
            raise ZeroDivisionError("an odd script")
        return fake_mark_class(analyses, *rest)

    monkeypatch.setattr(scoring.marking, "mark_class", fussy)
    bad, good = school.hand_in(school.student, FAULTY), school.hand_in(school.classmate)
    work()
    assert (standing_of(bad).job.message, standing_of(bad).failed) == ("ZeroDivisionError: an odd script", True)
    assert [row.script for row in release_class(school.assignment, school.owner).new] == [good]


@pytest.mark.parametrize("rush", [True, False])
def test_after_a_long_class_pass_the_next_rests_only_if_scripts_are_still_coming(school, rush):
    script = school.hand_in(school.student, handed_in_at=timezone.now() - timedelta(hours=1))
    running.run(script.jobs.get().pk)
    job = running.claim(Job.objects.get(kind=MARK).pk)
    job.started_at -= timedelta(seconds=2)
    give_mark(script, school.owner, 80)
    if rush:
        school.hand_in(school.classmate)
    scoring.mark_assignment(job)
    assert (Job.objects.get(kind=MARK, state="queued").not_before > timezone.now()) == rush

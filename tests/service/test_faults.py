"""Deadline night, with real processes. The stand-in gives a good script 90, and a faulty one 70."""

import os
import signal
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.client import HTTPException
from threading import Event

import pytest

from grading.models import HumanMark, Job, MachineMark, Worker
from tests.grading.school import FAULTY, GOOD
from tests.service.lesson import Lesson, at_once
from tests.service.site import PATIENCE, Browser, wait_until

OPTIONS = ("--scoring-workers", "2", "--model-workers", "0")
SLOW = f"{FAULTY} SLOW"


@pytest.fixture(scope="module")
def site(new_site):
    with new_site() as site:
        site.start(*OPTIONS)
        with site.connected():
            yield site


@pytest.fixture
def lesson(site):
    for name in ("held", "go"):
        (site.folder / name).unlink(missing_ok=True)
    yield Lesson(site)
    let_go(site)


def holder(site, nth=1):
    """The process id of the nth worker to be held up by a slow script."""
    held = site.folder / "held"
    return int(wait_until(lambda: held.exists() and held.read_text().split()[nth - 1 :])[0])


def let_go(site):
    (site.folder / "go").touch()


def save_mark(browser, script, mark):
    return browser.send(script.get_absolute_url(), {"mark": mark, "comment": ""}).status


@contextmanager
def broker_stopped(site):
    if not site.environment["ZHUPI_BROKER_URL"]:  # The embedded broker is a file, which stops when it is locked.
        with closing(sqlite3.connect(site.folder / "broker.sqlite3", timeout=PATIENCE)) as broker:
            broker.execute("BEGIN EXCLUSIVE")
            yield
        return
    if "TEST_BROKER_CONTROL" not in os.environ:
        pytest.skip("TEST_BROKER_CONTROL does not name a command that takes `stop` and `start`.")
    subprocess.run(f"{os.environ['TEST_BROKER_CONTROL']} stop", shell=True, check=True)
    try:
        assert Browser(site).send("/health/").text.count('"broker": false')
        yield
    finally:
        subprocess.run(f"{os.environ['TEST_BROKER_CONTROL']} start", shell=True, check=True)


def test_a_worker_is_killed_in_mid_job(site, lesson):
    script = lesson.script(lesson.hand_in(0, SLOW))
    os.kill(holder(site), signal.SIGKILL)
    lesson.the_rest_hand_in()
    let_go(site)
    assert lesson.outcome() == [70] + [90] * 5
    assert script.jobs.get().attempts >= 2


def test_a_worker_that_was_given_up_for_dead_comes_back(site, lesson):
    script = lesson.script(lesson.hand_in(0, SLOW))
    first = holder(site)
    Job.objects.filter(script=script).update(lease=None, lease_until="2000-01-01T00:00Z")
    assert holder(site, 2) != first
    let_go(site)
    lesson.the_rest_hand_in()
    assert lesson.outcome() == [70] + [90] * 5
    assert len(script.machine_mark.history) == 1


def test_the_broker_stops_while_students_hand_in(site, lesson):
    lesson.hand_in(0, FAULTY)
    lesson.settle()
    with broker_stopped(site):
        lesson.the_rest_hand_in()
        assert MachineMark.objects.filter(script__assignment=lesson.assignment).count() == 1
    assert lesson.outcome() == [70] + [90] * 5


def test_the_whole_server_is_killed_while_students_hand_in(site, lesson):
    script = lesson.script(lesson.hand_in(0, SLOW))
    holder(site)
    assert save_mark(Browser(site, lesson.teacher), script, 70) == 302
    wait_until(lambda: Worker.objects.count() == 2)
    processes = [site.process.pid, *Worker.objects.values_list("pid", flat=True)]
    busy = Event()

    def keep_handing_in(place):
        with suppress(OSError, HTTPException):
            for attempt in range(10_000):
                lesson.hand_in(place, f"{GOOD} Attempt {attempt}.")
                if len(lesson.receipts) > 20:
                    busy.set()

    def pull_the_plug():
        assert busy.wait(PATIENCE)
        for signal_number in (signal.SIGSTOP, signal.SIGKILL):  # Stopped first, so that none sees another die.
            for pid in processes:
                os.kill(pid, signal_number)

    at_once(pull_the_plug, *(partial(keep_handing_in, place) for place in range(1, 6)))
    site.process.wait()
    let_go(site)
    site.start(*OPTIONS)
    lesson.the_rest_hand_in()
    assert lesson.outcome() == [70] + [90] * 5
    assert script.human_marks.get().mark == 70


def test_a_task_is_delivered_twice(site, lesson):
    script = lesson.script(lesson.hand_in(0, SLOW))
    holder(site)
    job = script.jobs.get()
    deliver = f"from grading.jobs.queueing import wake; wake(Job.objects.get(pk={job.pk}))"
    assert site.command("shell", "-c", f"{deliver}; {deliver}").stderr == ""
    lesson.the_rest_hand_in()  # These queue behind the copies, so the other worker has met those once they are marked.
    wait_until(lambda: MachineMark.objects.filter(script__assignment=lesson.assignment).count() == 5)
    let_go(site)
    assert lesson.outcome() == [70] + [90] * 5
    assert len((site.folder / "held").read_text().split()) == script.jobs.get().attempts == 1


def test_a_student_hands_in_twice_at_once(site, lesson):
    def tabs(place, texts):
        browsers = [Browser(site, lesson.users[place]) for _ in texts]
        pairs = zip(browsers, texts, strict=True)
        return at_once(*(partial(browser.hand_in, lesson.assignment.pk, text) for browser, text in pairs))

    assert len(set(tabs(0, [FAULTY] * 4))) == lesson.lines[0].scripts.count() == 1
    texts = [f"{GOOD} From tab {n}." for n in range(4)]
    tabs(1, texts)
    assert sorted(lesson.lines[1].scripts.values_list("text", flat=True)) == texts
    assert sorted(lesson.lines[1].scripts.values_list("attempt", flat=True)) == [1, 2, 3, 4]
    lesson.the_rest_hand_in(2)
    assert lesson.outcome() == [70] + [90] * 5


def test_a_student_hands_in_again_while_the_first_is_being_scored(site, lesson):
    first = lesson.script(lesson.hand_in(0, SLOW))
    holder(site)
    second = lesson.script(lesson.hand_in(0))
    wait_until(MachineMark.objects.filter(script=second).exists)
    let_go(site)
    lesson.the_rest_hand_in()
    assert lesson.outcome() == [90] * 6
    assert not MachineMark.objects.filter(script=first).exists()


def test_two_markers_save_the_same_script(site, lesson):
    colleague = lesson.account("teacher")
    lesson.course.teachers.add(colleague)
    lesson.the_rest_hand_in(0)
    browsers = [Browser(site, marker) for marker in (lesson.teacher, colleague)]
    scripts = [line.scripts.get() for line in lesson.lines]
    for script in scripts:
        saves = (partial(save_mark, browser, script, mark) for browser, mark in zip(browsers, (61, 83), strict=True))
        assert at_once(*saves) == [302, 302]
    assert lesson.outcome() == [script.human_marks.last().mark for script in scripts]
    for script in scripts:
        saved = HumanMark.objects.filter(script=script).values_list("marker", "mark")
        assert set(saved) == {(lesson.teacher.pk, 61), (colleague.pk, 83)}


@pytest.mark.parametrize(("text", "cause"), [("CRASH", "cannot be scored"), ("SEGFAULT", "The worker stopped")])
def test_one_script_crashes_the_scorer(site, lesson, text, cause):
    at_once(partial(lesson.hand_in, 0, text), lesson.the_rest_hand_in)
    assert lesson.outcome() == ["failed"] + [90] * 5
    assert cause in Browser(site, lesson.teacher).open(lesson.assignment.get_absolute_url())
    assert cause in Browser(site, lesson.account("admin")).open("/admin/jobs/")

"""A class on a real site, which remembers each receipt that it was given."""

import uuid
from concurrent.futures import ThreadPoolExecutor

from django.utils import timezone

from grading.models import Job, Script
from grading.queries.standings import standings
from grading.services.courses import create_course
from tests.grading.school import GOOD, account, set_work
from tests.service.site import Browser, wait_until


def at_once(*actions):
    with ThreadPoolExecutor(len(actions)) as threads:
        return [done.result() for done in [threads.submit(action) for action in actions]]


class Lesson:
    def __init__(self, site, size=6):
        self.site = site
        self.teacher = self.account("teacher")
        self.course = create_course(self.teacher, "Translation I")
        self.assignment = set_work(self.course)
        self.users = [self.account("student") for _ in range(size)]
        self.lines = [self.course.students.create(user=user, name=user.name) for user in self.users]
        self.browsers = [Browser(site, user) for user in self.users]
        self.receipts = {}

    @staticmethod
    def account(role):
        return account(f"{role}-{uuid.uuid4().hex[:8]}", role)

    def hand_in(self, place, text=GOOD, browser=None):
        receipt = (browser or self.browsers[place]).hand_in(self.assignment.pk, text)
        self.receipts[receipt] = text
        return receipt

    def the_rest_hand_in(self, first=1):
        at_once(*(lambda place=place: self.hand_in(place) for place in range(first, len(self.users))))

    def script(self, receipt):
        return Script.objects.get(receipt=receipt)

    def settle(self):
        """Wait for the workers, sparing them the pause between attempts."""
        open_jobs = self.assignment.jobs.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])

        def settled():
            for pk in open_jobs.filter(not_before__gt=timezone.now()).values_list("pk", flat=True):
                Job.objects.filter(pk=pk).update(not_before=timezone.now())
            return not open_jobs.exists()

        wait_until(settled)

    def outcome(self):
        """Each student's mark, or "failed", once every receipt is seen to have its script."""
        self.settle()
        assert not self.assignment.jobs.filter(script=None, state=Job.State.FAILED).exists(), self.site.log.read_text()
        assert self.receipts.items() <= dict(self.assignment.scripts.values_list("receipt", "text")).items()
        rows = {row.student: row for row in standings(self.assignment)}
        for row in rows.values():
            assert row.student.scripts.filter(current=True).count() == 1
            assert row.failed != bool(row.machine)
        return ["failed" if rows[line].failed else rows[line].mark for line in self.lines]

"""How long the server takes over each page, and in how many queries, for a large class.

    python -m benchmarks.pages [--students 500]

The class is made up, on SQLite: each script has 12 sentences, and findings on about one word in twenty. Pages read only
what marking stored, so the tests' stand-in does the marking. Times are Django's, from request to last byte.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest import mock

import django

SENTENCES = 12
SOURCE = "".join(f"第{n}周的周末，许多家长带着孩子来到镇上的新图书馆听故事、借书。" for n in range(SENTENCES))
CHOICES = [
    ["On the weekend of", "At the end of", "During the weekend in"],
    ["week {n},"],
    ["many", "lots of", "a number of", "plenty of"],
    ["parents", "families", "mothers and fathers"],
    ["brought", "took", "came with", "led"],
    ["their children to the", "the kids to the", "children to our"],
    ["library", "bookshop", "bookshop"],
    ["in town to", "of the town to"],
    ["hear stories", "listen to stories", "listen stories"],
    ["and borrow books.", "and take out books.", "and lend books."],
]


def translation(seed: int) -> str:
    choose = random.Random(seed).choice
    return " ".join(" ".join(map(choose, CHOICES)).format(n=n) for n in range(SENTENCES))


def make_class(students: int) -> tuple[Any, dict[str, int]]:
    """Marked and released, a tenth of it by hand, with ten corrections on offer."""
    from django.db import transaction

    from grading.services import assignments, findings
    from grading.services.marks import give_mark
    from grading.services.release import release_class
    from grading.tasks import scoring
    from tests.grading import addresses
    from tests.grading.school import FakeAnalyser, School, account, fake_mark_class, work

    scoring.models.analyser = FakeAnalyser()  # type: ignore[assignment]
    with (
        mock.patch.object(scoring, "render", lambda *_: "This may not say what the source says. Read that again."),
        mock.patch.multiple(scoring.marking, mark_class=fake_mark_class, near_identical=lambda ids: [list(ids)[:20]]),
        mock.patch("django.db.transaction.on_commit"),
        transaction.atomic(),
    ):
        school = School.found()
        ids = addresses.furnish(school)
        assignments.change_source(school.assignment, SOURCE, "zh", "en")
        school.assignment.references.update(text=translation(0))
        scripts = [school.hand_in(school.student, translation(1))]
        for n in range(2, students):
            scripts += school.fill(1, translation(n))
            school.course.students.filter(pk=scripts[-1].student_id).update(user=account(f"user{n}"))
        work()
        for script in scripts[::10]:
            give_mark(script, school.owner, 70, comment="Mind the small words.")
        for words in scripts[0].text.split()[:10]:
            findings.add(scripts[0], school.owner, "target", words, 0, category="style", severity="minor")
        work()
        release_class(school.assignment, school.owner, include_changed=True)
    return school, ids | {"script_id": scripts[0].pk, "correction_id": school.assignment.corrections.last().pk}


def measure(name: str, request: Callable[[], Any], runs: int, clock: Callable[[], float]) -> None:
    from django.db import connection

    first = request()
    if first.status_code == 405:
        return
    times, queries = [], []

    def count(execute: Callable[..., Any], *arguments: Any) -> Any:
        queries.append(1)
        return execute(*arguments)

    with connection.execute_wrapper(count):
        for _ in range(runs):
            start = clock()
            request().getvalue()
            times.append(1000 * (clock() - start))
    kind = " (download)" if "attachment" in first.get("Content-Disposition", "") else ""
    print(f"{statistics.median(times):7.0f} {max(times):7.0f} {len(queries) // runs:8}  {name}{kind}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--students", type=int, default=500)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--cpu", action="store_true", help="count processor time, on a machine that is busy")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"ZHUPI_DATA": folder, "DJANGO_SETTINGS_MODULE": "grading.settings"}
        django.setup()
        from django.core.management import call_command
        from django.test import Client

        from tests.grading.addresses import visits

        call_command("migrate", verbosity=0)
        school, ids = make_class(options.students)
        run = partial(measure, runs=options.runs, clock=time.process_time if options.cpu else time.perf_counter)
        client = Client(headers={"host": "localhost"})
        print(" median slowest  queries  (milliseconds)")
        for route, url, name in visits(ids):
            client.force_login(getattr(school, name))
            run(route, partial(client.get, url))
        client.force_login(school.owner)
        script, marks = f"/teach/scripts/{ids['script_id']}/", iter(range(100))
        finding = {"side": "target", "quote": "week", "category": "style", "severity": "minor", "segment": 0}
        run("POST a mark", lambda: client.post(script, {"mark": next(marks), "next": ""}))
        run("POST a finding", partial(client.post, f"{script}finding/", finding))


if __name__ == "__main__":
    main()

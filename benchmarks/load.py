"""Deadline night: a year group hands in within a minute, on loopback, while the real scorer marks.

    python -m benchmarks.load --workers 2                 SQLite and the embedded broker
    .ci/services python -m benchmarks.load --workers 2    PostgreSQL and Redis

Students arrive at random times, whatever the server's speed. A hand-in lasts from that time until the page with the
receipt has come: a new connection, the POST and the GET that follows it. The teacher watches the class page throughout.
"""

import argparse
import itertools
import os
import random
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "grading.settings"
django.setup()

from django.db import transaction  # noqa: E402

from grading.models import Job, MachineMark  # noqa: E402
from tests.grading.school import set_work  # noqa: E402
from tests.service.lesson import Lesson  # noqa: E402
from tests.service.site import Browser, Site, wait_until  # noqa: E402

# Each source sentence, and the ways of rendering each of its parts. The first ways make the reference.
PASSAGE = {
    "学校图书馆从下周一起延长开放时间。": [
        "The school library|Our school library|The library of the school|School library|The bookshop|The library",
        "will extend|is going to extend|will lengthen|extend|will shorten|is prolonging|will increase",
        "its opening hours|the opening time|it's open hours|its hours|the time of opening|opening times",
        "from next Monday.|starting next Monday.|since next Monday.|from next Friday.|as of Monday.|next week.",
    ],
    "学生每次最多可以借十本书。": [
        "Students|A student|Each student|Pupils|Student|The students",
        "may borrow|can borrow|can lend|may take out|could borrow|must borrow|can rent",
        "up to ten books|at most ten books|ten book at most|no more than 10 books|at least ten books|twelve books",
        "at a time.|each time.|every time.|per visit.|once.|in one go.",
    ],
    "如果不按时还书，就要交罚款。": [
        "If you|Should you|If readers|If they|When you|In case you",
        "do not return books|fail to return books|don't give back books|not return book|return books|bring no books",
        "on time,|in time,|by the due date,|punctually,|timely,|before the deadline,|on schedule,",
        "you must pay a fine.|a fine is due.|you will be fined.|need pay penalty.|there is a fee.|you get a prize.",
    ],
    "二楼的阅览室周末也对公众开放。": [
        "The reading room|A reading room|Reading room|The study room|The reading hall|The dining room",
        "on the second floor|on floor two|in second floor|upstairs|on the third floor|of the 2nd floor|on level two",
        "is also open to the public|also opens to everyone|open to public too|admits visitors|is closed|is open to all",
        "at weekends.|on weekends.|in weekend.|on Saturdays and Sundays.|on weekdays.|over the weekend.",
    ],
    "馆长希望更多的年轻人喜欢读书。": [
        "The head librarian|The director|The curator|Library's boss|The librarian|The head of the library",
        "hopes that|wishes that|hope|expects that|doubts that|trusts that|is hoping that",
        "more young people|more youngsters|more young peoples|more of the young|fewer young people|more teenagers",
        "will enjoy reading.|will like reading.|like read book.|come to love books.|will take to reading.|read.",
    ],
}
WATCH_SECONDS = 2


def distinct_scripts(count: int, sentences: int, chance: random.Random) -> list[str]:
    """No sentence comes twice, so that the scorer can reuse nothing."""
    columns = []
    for parts in list(PASSAGE.values())[:sentences]:
        renderings = [" ".join(words) for words in itertools.product(*(part.split("|") for part in parts))]
        columns.append(chance.sample(renderings[1:], count))
    return [" ".join(script) for script in zip(*columns, strict=True)]


def set_passage(lesson: Lesson, sentences: int) -> None:
    chosen = list(PASSAGE.items())[:sentences]
    reference = " ".join(part.split("|")[0] for _source, parts in chosen for part in parts)
    lesson.assignment = set_work(lesson.course, [reference], source="".join(source for source, _parts in chosen))


def warm_up(site: Site, workers: int, sentences: int, scripts: Sequence[str]) -> None:
    """Until every worker has loaded its models."""
    lesson = Lesson(site, 2 * workers)
    set_passage(lesson, sentences)
    texts = itertools.cycle(scripts)
    analysed = Job.objects.filter(script__isnull=False, state=Job.State.DONE)
    while analysed.order_by().values("worker").distinct().count() < workers:
        for place in range(len(lesson.users)):
            lesson.hand_in(place, next(texts))
        assert "failed" not in lesson.outcome(), site.log.read_text()


def rush(lesson: Lesson, scripts: Sequence[str], arrivals: Sequence[float], start: float) -> list[float]:
    """The seconds that each hand-in took, leaving out any that failed."""

    def hand_in(place: int) -> float:
        lesson.hand_in(place, scripts[place])
        return time.monotonic() - start - arrivals[place]

    with ThreadPoolExecutor(len(scripts)) as threads:
        hand_ins = []
        for place, arrival in enumerate(arrivals):
            time.sleep(max(0, start + arrival - time.monotonic()))
            hand_ins.append(threads.submit(hand_in, place))
    for error in filter(None, (each.exception() for each in hand_ins)):
        print(repr(error), file=sys.stderr)
    return [each.result() for each in hand_ins if not each.exception()]


def watch(teacher: Browser, page: str, over: threading.Event) -> None:
    while not over.wait(WATCH_SECONDS):
        teacher.open(page)


def measure(site: Site, options: argparse.Namespace) -> bool:
    chance = random.Random(0)
    scripts = distinct_scripts(options.students + 20, options.sentences, chance)
    warm_up(site, options.workers, options.sentences, scripts[-20:])
    with transaction.atomic():
        lesson = Lesson(site, options.students)
        set_passage(lesson, options.sentences)
    arrivals = sorted(chance.uniform(0, options.seconds) for _ in lesson.users)
    over = threading.Event()
    with ThreadPoolExecutor(1) as teacher:
        watching = teacher.submit(watch, Browser(site, lesson.teacher), lesson.assignment.get_absolute_url(), over)
        start = time.monotonic()
        try:
            seconds = rush(lesson, scripts[: options.students], arrivals, start)
            busy = lesson.assignment.jobs.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])
            wait_until(lambda: not busy.exists(), seconds=3600, pause=0.25)
            last_mark = time.monotonic() - start
        finally:
            over.set()
    watching.result()

    kept = dict(lesson.assignment.scripts.values_list("receipt", "text"))
    errors = options.students - len(seconds)
    lost = sum(kept.get(receipt) != text for receipt, text in lesson.receipts.items())
    marked = MachineMark.objects.filter(script__assignment=lesson.assignment).count()
    cuts = [1000 * cut for cut in statistics.quantiles(seconds, n=100, method="inclusive")]
    print("| Database | Workers | Errors | Lost | Marked | Median | 95% | 99% | Slowest | Last mark |")
    print(
        f"| {'PostgreSQL' if site.postgresql else 'SQLite'} | {options.workers} | {errors} | {lost} | {marked} "
        f"| {cuts[49]:.0f} ms | {cuts[94]:.0f} ms | {cuts[98]:.0f} ms "
        f"| {1000 * max(seconds):.0f} ms | {last_mark:.0f} s |"
    )
    return (errors, lost, marked) == (0, 0, options.students)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--students", type=int, default=1000, help="1,400 at most")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--sentences", type=int, default=5, choices=range(1, len(PASSAGE) + 1), help="in each script")
    options = parser.parse_args()
    with suppress(ImportError):  # Each student keeps a connection open.
        import resource

        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_000), most))
    database, broker = (os.environ.get(name, "") for name in ("ZHUPI_DATABASE_URL", "ZHUPI_BROKER_URL"))
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), database, ZHUPI_BROKER_URL=broker) as site:
        site.start("--scoring-workers", str(options.workers))
        with site.connected():
            whole = measure(site, options)
        if not whole:
            sys.exit(site.log.read_text())


if __name__ == "__main__":
    main()

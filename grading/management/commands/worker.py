from argparse import ArgumentParser
from typing import Any

from grading.jobs.working import work
from grading.management import site
from grading.models import Job


class Command(site.SiteCommand):
    help = "Do the jobs of one or more queues. `serve` starts a worker for each queue by itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("queues", nargs="+", choices=Job.Queue.values)
        parser.add_argument("--follow-stdin", action="store_true", help="stop when standard input is closed")

    def handle(self, queues: list[str], follow_stdin: bool, **options: Any) -> None:
        site.require_site()
        site.prepare_folder()
        work(queues, follow_stdin)

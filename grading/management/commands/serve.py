import ipaddress
import signal
import socket
from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress
from typing import Any

import ifaddr
from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection
from django.urls import reverse

from grading.jobs.supervising import workers
from grading.management import site, web_server
from grading.models import Job
from grading.services import accounts

EVERY_ADDRESS = "0.0.0.0"


class Command(site.SiteCommand):
    help = "Run the site and its workers, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--host",
            nargs="?",
            default="127.0.0.1",
            const=EVERY_ADDRESS,
            metavar="ADDRESS",
            help="open the site to the network: on every address of this computer, or on the IPv4 one given",
        )
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes any free port")
        parser.add_argument("--scoring-workers", type=_count, default=1, metavar="N", help="for marking (default: 1)")
        parser.add_argument(
            "--model-workers", type=_count, default=1, metavar="N", help="for drafting and training (default: 1)"
        )

    def handle(self, **options: Any) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, _interrupt_once)
        with suppress(KeyboardInterrupt):
            self._serve(**options)
        self.stdout.write("Stopped.")

    def _serve(self, host: str, port: int, demo: bool, scoring_workers: int, model_workers: int, **_: Any) -> None:
        host = host or EVERY_ADDRESS
        try:
            listener = socket.create_server((host, port), backlog=1024)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port} ({error}). Choose another --port or --host.") from error
        site.prepare_folder()
        site.keep_secret_key()
        site.migrate()
        site.prepare_broker()
        log_ins = []
        if demo:
            from grading.demo import prepare

            log_ins = prepare()
        names = _own_addresses() if host == EVERY_ADDRESS else [host]
        settings.ALLOWED_HOSTS += [*names, socket.gethostname(), f"{socket.gethostname()}.local"]
        server = web_server.create(listener)
        with workers([Job.Queue.SCORING] * scoring_workers + [Job.Queue.MODELS] * model_workers):
            self._announce(listener, names, log_ins)
            connection.close()
            server.run()  # Returns on Ctrl-C, once the requests in hand are answered.

    def _announce(self, listener: socket.socket, names: list[str], log_ins: list[str]) -> None:
        host, port = listener.getsockname()
        own = f"http://{'127.0.0.1' if host == EVERY_ADDRESS else host}:{port}"
        lines = [f"Zhupi is running at {own}/", f"Its data is in {settings.DATA_DIR}"]
        if settings.SITE_URL:
            lines.append(f"Students open {settings.SITE_URL}/")
        elif not ipaddress.ip_address(host).is_loopback:
            lines += [f"Students open http://{name}:{port}/" for name in names] or ["This computer is on no network."]
        if accounts.needs_setup():
            address = f"{settings.SITE_URL or own}{reverse('setup')}?token={accounts.setup_token()}"
            lines.append(f"Make the admin's account at {address}")
        self.stdout.write("\n".join([*lines, *log_ins, "Press Ctrl-C to stop."]))
        self.stdout.flush()


def _interrupt_once(number: int, frame: object) -> None:
    """A second Ctrl-C ends the server at once. Its workers still stop in good order."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    raise KeyboardInterrupt


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def _own_addresses() -> list[str]:
    found = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str)]
    return [ip for ip in found if not (ipaddress.ip_address(ip).is_loopback or ipaddress.ip_address(ip).is_link_local)]

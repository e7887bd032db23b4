import ipaddress
import signal
import socket
from argparse import ArgumentParser
from typing import Any

import ifaddr
from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from waitress import create_server

from grading.cli import add_folder_options
from grading.files import limits
from grading.jobs.supervising import workers
from grading.services import accounts

EVERY_ADDRESS = "0.0.0.0"


class Command(BaseCommand):
    help = "Run the site and its workers, until Ctrl-C."
    requires_system_checks = []

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        # A shortened --data-dir would be accepted here, though it has not chosen the folder.
        return super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_folder_options(parser)
        parser.add_argument(
            "--host",
            nargs="?",
            default="127.0.0.1",
            const=EVERY_ADDRESS,
            metavar="ADDRESS",
            help="open the site to the network: on every address of this computer, or on the one given",
        )
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes any free port")

    def handle(self, host: str, port: int, demo: bool, **options: Any) -> None:
        _prepare_folder()
        from grading.wsgi import application

        try:
            listener = socket.create_server((host, port), backlog=1024)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port} ({error}). Choose another with --port.") from error
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        log_ins = []
        if demo:
            from grading.demo import prepare

            log_ins = prepare()
        names = _own_addresses() if host == EVERY_ADDRESS else [host]
        settings.ALLOWED_HOSTS += [*names, socket.gethostname(), f"{socket.gethostname()}.local"]
        server = create_server(
            application,
            sockets=[listener],
            threads=8,
            connection_limit=1000,
            asyncore_use_poll=True,
            max_request_body_size=limits.MAX_ARCHIVE_BYTES + limits.MEGABYTE,
        )
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        with workers():
            self._announce(host, listener.getsockname()[1], names, log_ins)
            server.run()  # Returns on Ctrl-C.
        self.stdout.write("Stopped.")

    def _announce(self, host: str, port: int, names: list[str], log_ins: list[str]) -> None:
        site = f"http://{'127.0.0.1' if host == EVERY_ADDRESS else host}:{port}/"
        lines = [f"Zhupi is running at {site}", f"Its data is in {settings.DATA_DIR}"]
        if host not in ("127.0.0.1", "localhost"):
            lines += [f"Students open http://{name}:{port}/" for name in names]
        if accounts.needs_setup():
            lines.append(f"Make the admin's account at {site}setup/?token={accounts.setup_token()}")
        self.stdout.write("\n".join([*lines, *log_ins, "Press Ctrl-C to stop."]))
        self.stdout.flush()


def _prepare_folder() -> None:
    try:
        settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not settings.SECRET_KEY_FILE.exists():
            settings.SECRET_KEY_FILE.touch(mode=0o600)
            settings.SECRET_KEY_FILE.write_text(settings.SECRET_KEY)
    except OSError as error:
        raise CommandError(f"Cannot keep data in {settings.DATA_DIR}: {error.strerror}.") from error


def _own_addresses() -> list[str]:
    found = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str)]
    return [ip for ip in found if not (ipaddress.ip_address(ip).is_loopback or ipaddress.ip_address(ip).is_link_local)]

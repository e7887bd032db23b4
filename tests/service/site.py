"""A real `serve`, with a database of its own, and people who use it over HTTP. The load benchmark uses it too.

ZHUPI_DATABASE_URL and ZHUPI_BROKER_URL choose the services, as they do for the product.
"""

import os
import re
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import dj_database_url
import psycopg
from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import connections
from django.db.utils import load_backend

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 120


def wait_until(condition, seconds=PATIENCE, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "What was waited for did not happen."
        time.sleep(pause)
    return result


class Site:
    def __init__(self, folder, postgresql="", **environment):
        self.folder, self.log = folder / "data", folder / "serve.log"
        self.postgresql, self.database = postgresql, f"zhupi_test_{uuid.uuid4().hex}"
        self.process = None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        kept = {name: value for name, value in os.environ.items() if not name.startswith("ZHUPI_")}
        self.environment = kept | {
            "ZHUPI_DATA": str(self.folder),
            "ZHUPI_SECRET_KEY": settings.SECRET_KEY,
            "ZHUPI_MODELS": os.environ.get("ZHUPI_MODELS", ""),
            "ZHUPI_DATABASE_URL": postgresql and urlsplit(postgresql)._replace(path=self.database).geturl(),
            **environment,
        }

    def __enter__(self):
        self._administer(f"CREATE DATABASE {self.database}")
        return self

    def __exit__(self, *error):
        self.stop()
        self._administer(f"DROP DATABASE {self.database} WITH (FORCE)")

    def command(self, *arguments):
        return subprocess.run(
            [sys.executable, ROOT / "manage.py", *arguments],
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def spawn(self, *arguments, **environment):
        with self.log.open("a") as log:
            return subprocess.Popen(
                [sys.executable, ROOT / "manage.py", *arguments],
                env=self.environment | environment,
                stdout=log,
                stderr=log,
            )

    def start(self, *options):
        def announced():
            assert self.process.poll() is None, self.log.read_text()
            return self.log.read_text().count("Press Ctrl-C") > before

        before = self.log.read_text().count("Press Ctrl-C") if self.log.exists() else 0
        self.process = self.spawn("serve", "--port", str(self.port), *options)
        wait_until(announced)

    def stop(self):
        """As Ctrl-C does."""
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            try:
                self.process.wait(PATIENCE)
            finally:
                self.process.kill()

    @contextmanager
    def connected(self):
        """Within this, the calling thread's queries go to the site's database."""
        usual = connections["default"]
        if self.postgresql:
            chosen = {"OPTIONS": {}} | dj_database_url.parse(self.environment["ZHUPI_DATABASE_URL"])
        else:
            options = {"transaction_mode": "IMMEDIATE", "timeout": PATIENCE}
            chosen = {"ENGINE": "django.db.backends.sqlite3", "NAME": self.folder / "zhupi.sqlite3", "OPTIONS": options}
        connections["default"] = load_backend(chosen["ENGINE"]).DatabaseWrapper(usual.settings_dict | chosen)
        try:
            yield
        finally:
            connections["default"].close()
            connections["default"] = usual

    def _administer(self, statement):
        if self.postgresql:
            with psycopg.connect(self.postgresql, autocommit=True) as server:
                server.execute(statement)


class Browser:
    """One person's cookies and kept-open connection. It starts logged in, if given an account."""

    def __init__(self, site, user=None, host="127.0.0.1"):
        self.connection = HTTPConnection(host, site.port, timeout=PATIENCE)
        self.token = uuid.uuid4().hex
        self.cookies = f"csrftoken={self.token}"
        if user:
            session = SessionStore()
            session[auth.SESSION_KEY] = str(user.pk)
            session[auth.BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[-1]
            session[auth.HASH_SESSION_KEY] = user.get_session_auth_hash()
            session.create()
            self.cookies += f"; sessionid={session.session_key}"

    def send(self, path, form=None, **headers):
        """The response, with its body as `text`."""
        headers = {"Cookie": self.cookies, "Content-Type": "application/x-www-form-urlencoded"} | headers
        body = None if form is None else urlencode(form | {"csrfmiddlewaretoken": self.token})
        if self._closed_by_server():
            self.connection.close()
        try:
            self.connection.request("GET" if form is None else "POST", path, body, headers)
            response = self.connection.getresponse()
            response.text = response.read().decode()
        except BaseException:
            self.connection.close()
            raise
        return response

    def open(self, path, form=None):
        """The page's text, after any redirect."""
        response = self.send(path, form)
        if response.status == 302:
            response = self.send(response.headers["Location"])
        assert response.status == 200, f"{path} answered {response.status}"
        return response.text

    def hand_in(self, assignment_id, text):
        """The receipt that the student is shown."""
        page = self.open(f"/learn/assignments/{assignment_id}/", {"text": text, "hand_in": ""})
        return re.search(r"Your receipt is (\w+)", page)[1]

    def _closed_by_server(self):
        if not (line := self.connection.sock):
            return False
        line.setblocking(False)
        try:
            with suppress(BlockingIOError):
                return not line.recv(1, socket.MSG_PEEK)
            return False
        except ConnectionError:
            return True
        finally:
            line.settimeout(PATIENCE)

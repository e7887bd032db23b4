"""A real server with its workers, and people who use it."""

import os
import queue
import re
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
PASSWORD = "ink-and-paper-7"
MODELS = 600_000
"""Milliseconds to wait for a worker, which may have to download its models first."""


def needs(tool, advice):
    """Return `tool` if it was found. A missing one skips the test, except in CI."""
    if not tool:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
    return tool


def chromium():
    programs = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    return needs(next(filter(None, programs), None), "Install Chromium to run the browser tests.")


@dataclass
class Site:
    url: str
    greeting: str
    """What `serve` printed as it started."""


@contextmanager
def serving(folder, *options, command=(sys.executable, CHECKOUT / "manage.py"), **process_options):
    """Run `serve` on a free port, and check that Ctrl-C stops it cleanly."""
    arguments = [*command, "serve", "--port", "0", "--data-dir", folder, *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **process_options) as server:
        lines = queue.Queue()
        reader = threading.Thread(target=lambda: [*map(lines.put, server.stdout), lines.put(None)], daemon=True)
        reader.start()
        try:
            greeting = ""
            while "Ctrl-C" not in greeting:
                line = lines.get(timeout=120)
                assert line is not None, f"The server ended: {greeting}"
                greeting += line
            yield Site(re.search(r"http://\S+/", greeting)[0], greeting)
        finally:
            server.send_signal(signal.SIGINT)
            try:
                server.wait(30)
            finally:
                server.kill()
        assert server.returncode == 0


def press(page, name):
    """Click the one button or link that has this name."""
    buttons, links = (page.get_by_role(role, name=name, exact=True) for role in ("button", "link"))
    buttons.or_(links).click()


def fill(page, values):
    for label, value in values.items():
        page.get_by_label(label, exact=True).fill(value)


def reload_until(page, locator):
    for _second in range(MODELS // 1000):
        if locator.count():
            return
        page.wait_for_timeout(1000)
        page.reload()
    pytest.fail(f"{locator} never came.")


def log_in(page, username, password=PASSWORD):
    page.goto("/login/")
    page.locator("[name=username]").fill(username)
    page.locator("[name=password]").fill(password)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    return page


def enter_demo(page, site, role):
    """With the password that `serve --demo` printed. No role means no log-in."""
    if role is None:
        page.goto("/")
        return page
    return log_in(page, role, re.search(rf"{role} +password: (\S+)", site.greeting)[1])

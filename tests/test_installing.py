"""A wheel, built by way of an sdist, works from outside the checkout. It borrows this environment's dependencies."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.browser.driving import CHECKOUT, serving

PACKAGES = ("grading", "scoring", "translator", "language")
BUILD_FILES = ("pyproject.toml", "setup.py", "requirements.txt", "README.md", "LICENSE")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("installed")
    for name in (*PACKAGES, "templates"):
        shutil.copytree(CHECKOUT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in BUILD_FILES:
        shutil.copy(CHECKOUT / name, source)
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", source], check=True, stdout=subprocess.DEVNULL)
    (wheel,) = source.glob("dist/*.whl")
    install = ["pip", "install", "--quiet", "--no-deps", "--no-index", "--no-compile", "--target", target, wheel]
    subprocess.run([sys.executable, "-m", *install], check=True)
    return target


@pytest.fixture
def elsewhere(installed, tmp_path):
    return {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(installed), "ZHUPI_DATA": str(tmp_path / "data")}}


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix not in (".pyc", ".po"))
    return {path.relative_to(folder) for path in found}


def test_the_wheel_has_every_file_with_the_templates_inside_grading(installed):
    templates = {Path("templates", path) for path in files(CHECKOUT / "templates")}
    for package in PACKAGES:
        assert files(installed / package) == files(CHECKOUT / package) | (templates if package == "grading" else set())


def test_the_installed_command_serves(installed, elsewhere, tmp_path):
    fetch = build_opener(ProxyHandler({})).open
    with serving(tmp_path / "data", command=[installed / "bin/zhupi"], **elsewhere) as site:
        assert "创建管理员账号" in fetch(Request(site.url, headers={"Accept-Language": "zh-CN"})).read().decode()
        for name in ("zhupi/zhupi.css", "django_htmx/htmx-2.min.js"):
            assert fetch(f"{site.url}static/{name}").read()


def test_the_installed_command_grades(installed, elsewhere, tmp_path):
    texts = {
        "source": "图书馆八点开门。",
        "reference": "The library opens at eight.",
        "right": "The library opens at eight o'clock.",
        "wrong": "The bookshop closes at nine.",
    }
    for name, text in texts.items():
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
    arguments = "grade --from zh --to en --source source.txt --reference reference.txt --json right.txt wrong.txt"
    output = subprocess.check_output([installed / "bin/zhupi", *arguments.split()], **elsewhere)
    right, wrong = (script["mark"] for script in json.loads(output)["scripts"])
    assert right > wrong

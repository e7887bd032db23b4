"""Settings, read from the environment. Importing them writes nothing: `grade` and `translate` need no data folder."""

import os
import secrets
from pathlib import Path

PACKAGE_DIR = Path(__file__).resolve().parent
DATA_DIR = Path(os.environ.get("ZHUPI_DATA") or "~/zhupi-data").expanduser().resolve()

# `serve` makes the key file. Until then nothing is signed that has to outlive the process.
SECRET_KEY_FILE = DATA_DIR / "secret-key"
SECRET_KEY = SECRET_KEY_FILE.read_text().strip() if SECRET_KEY_FILE.exists() else secrets.token_urlsafe(50)
DEBUG = os.environ.get("ZHUPI_DEBUG") == "1"
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *os.environ.get("ZHUPI_ALLOWED_HOSTS", "").replace(",", " ").split(),
]

INSTALLED_APPS = [
    "grading",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "zhupi.sqlite3",
        # A receipt is a promise, so a commit waits for the disk (synchronous stays FULL).
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"},
    }
}
STATIC_URL = "/static/"
USE_TZ = True
TIME_ZONE = "UTC"

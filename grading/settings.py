"""Settings, read from the environment. Importing them writes nothing: `grade` and `translate` need no data folder."""

import os
import secrets
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

PACKAGE_DIR = Path(__file__).resolve().parent
DATA_DIR = Path(os.environ.get("ZHUPI_DATA") or "~/zhupi-data").expanduser().resolve()

# `serve` makes the key file. Until then nothing is signed that has to outlive the process.
SECRET_KEY_FILE = DATA_DIR / "secret-key"
KEPT_SECRET_KEY = os.environ.get("ZHUPI_SECRET_KEY") or (
    SECRET_KEY_FILE.exists() and SECRET_KEY_FILE.read_text().strip()
)
SECRET_KEY = KEPT_SECRET_KEY or secrets.token_urlsafe(50)
DEBUG = os.environ.get("ZHUPI_DEBUG") == "1"
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *os.environ.get("ZHUPI_ALLOWED_HOSTS", "").replace(",", " ").split(),
]

SITE_URL = os.environ.get("ZHUPI_URL", "").rstrip("/")
_site = urlsplit(SITE_URL)
if SITE_URL:
    if _site.scheme not in ("http", "https") or not _site.hostname or _site.path:
        raise ImproperlyConfigured(f"ZHUPI_URL must look like https://zhupi.example.edu, with no path: {SITE_URL}")
    ALLOWED_HOSTS.append(_site.hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL.lower()]
TRUSTED_PROXY = os.environ.get("ZHUPI_PROXY") or ("127.0.0.1" if _site.scheme == "https" else None)
if _site.scheme == "https":
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = _site.netloc
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "grading",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "axes",
]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_database: dict[str, Any]
if _database_url := os.environ.get("ZHUPI_DATABASE_URL"):
    if not _database_url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("ZHUPI_DATABASE_URL must look like postgresql://user:password@host/name.")
    _database = dict(dj_database_url.parse(_database_url))
    _database["OPTIONS"] = {"connect_timeout": 5} | _database.get("OPTIONS", {})
else:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "zhupi.sqlite3",
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # A receipt is a promise, so a commit waits for the disk. An erased text is overwritten.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        },
    }
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
_files = os.environ.get("ZHUPI_FILES", "")
if _files.startswith("s3://"):
    _bucket, _, _prefix = _files.removeprefix("s3://").partition("/")
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": _bucket, "location": _prefix},
    }
else:
    MEDIA_ROOT = Path(_files).expanduser().resolve() if _files else DATA_DIR / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700

MIDDLEWARE = [
    "grading.middleware.content_security_policy",
    "grading.middleware.known_hosts_only",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "grading.middleware.PageMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "grading.urls"
WSGI_APPLICATION = "grading.wsgi.application"

FORM_RENDERER = "grading.forms.rendering.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A checkout keeps templates/ beside the package; the wheel carries it inside, where APP_DIRS finds it.
        "DIRS": [] if (PACKAGE_DIR / "templates").is_dir() else [PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "grading.templatetags.zhupi"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
# A rubric, a glossary or a list of ticked scripts is one form.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

AUTH_USER_MODEL = "grading.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_HASHERS = ["grading.passwords.Hasher"]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# A classroom shares one address, so failures count for one user name at one address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "grading.passwords.throttled_name"
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
CSRF_FAILURE_VIEW = "grading.views.accounts.form_expired"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
USE_TZ = True
TIME_ZONE = "UTC"

JOB_LEASE_SECONDS = float(os.environ.get("ZHUPI_LEASE_SECONDS", 40))
# A web request waits this long for a broker that does not answer, and leaves the rest to the workers' sweep.
CELERY_BROKER_CONNECTION_TIMEOUT = 1
CELERY_BROKER_URL = os.environ.get("ZHUPI_BROKER_URL", "")
if CELERY_BROKER_URL.startswith(("redis://", "rediss://")):
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 3}
elif CELERY_BROKER_URL.startswith(("amqp://", "amqps://")):
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "read_timeout": 3, "write_timeout": 3}
elif CELERY_BROKER_URL:
    raise ImproperlyConfigured("ZHUPI_BROKER_URL must start with redis://, rediss://, amqp:// or amqps://.")
else:
    CELERY_BROKER_URL = f"sqla+sqlite:///{DATA_DIR / 'broker.sqlite3'}"
    CELERY_BROKER_TRANSPORT = "grading.jobs.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# A worker in a long job neither beats nor acknowledges, for which RabbitMQ would cut it off.
CELERY_BROKER_HEARTBEAT = 0
CELERY_BROKER_CHANNEL_ERROR_RETRY = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}, "axes": {"level": "ERROR"}},
}

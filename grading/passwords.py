"""What the settings name for logging in."""

import unicodedata
from collections.abc import Mapping

from django.contrib.auth.hashers import Argon2PasswordHasher
from django.http import HttpRequest


class Hasher(Argon2PasswordHasher):
    """Argon2id at the cost that OWASP recommends. At Django's own, a year group logging in would stall hand-ins."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1


def folded(username: str) -> str:
    """Every spelling that logs in to one account shares one count of failures."""
    return unicodedata.normalize("NFKC", username).strip().upper().lower().replace("\0", "")


def throttled_name(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    return folded((credentials or request.POST).get("username") or "")

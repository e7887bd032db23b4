"""Filters that every template has."""

from collections.abc import Sequence
from datetime import datetime

from django import template
from django.http.request import split_domain_port
from django.utils.formats import date_format
from django.utils.translation import gettext, gettext_noop

from grading.models import Course
from grading.models.marks import Mark
from grading.notes import FLAGS
from language.languages import NAMES

register = template.Library()

# Django's own catalogue has the names of the other languages.
gettext_noop("Assamese"), gettext_noop("Chinese"), gettext_noop("Gujarati"), gettext_noop("Norwegian")


@register.filter
def mark(value: float | None) -> str:
    return "–" if value is None or value == "" else f"{round(value, 2) + 0:g}"


@register.filter
def on(given: Mark, scale: float) -> float:
    return given.on(scale)


@register.filter
def when(moment: datetime | None, course: Course) -> str:
    """On the course's clock, naming the zone."""
    if not moment:
        return ""
    local = moment.astimezone(course.zone)
    offset = f"{local:%z}"
    zone = "UTC" if offset == "+0000" else f"UTC{offset[0]}{int(offset[1:3])}:{offset[3:5]}".removesuffix(":00")
    # Translators: a date and time, in the notation of Django's date filter.
    shown = date_format(local, gettext("j M Y, H:i"))
    return f"{shown} {zone}"


@register.filter
def language_label(code: str) -> str:
    return gettext(NAMES.get(code, code))


@register.filter
def flag_label(flag: str) -> str:
    return str(FLAGS.get(flag, flag))


@register.filter
def is_loopback(host: str) -> bool:
    """Such an address would be of no use on a student's computer."""
    return split_domain_port(host)[0] in ("localhost", "127.0.0.1", "[::1]")


@register.filter
def polyline(percentages: Sequence[float]) -> str:
    """The points of a trend line in a box of 120 by 32. One mark makes a level line."""
    values = list(percentages) * (2 if len(percentages) == 1 else 1)
    return " ".join(f"{2 + 116 * i / (len(values) - 1):.1f},{30 - 0.28 * y:.1f}" for i, y in enumerate(values))

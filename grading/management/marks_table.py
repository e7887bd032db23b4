"""A class's marks, as `grade` prints them for people."""

from typing import Any
from unicodedata import east_asian_width

import regex

HEADINGS = ("Script", "Mark", "90% interval", "Meaning", "Fluency", "Completeness", "Findings", "Notes")


def as_table(result: dict[str, Any]) -> str:
    rows = [HEADINGS, *map(_row, result["scripts"])]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]
    for script in result["scripts"]:
        if script.get("findings"):
            lines += ["", _printable(script["id"])]
            lines += [
                f"  -{f['points']:<5g} {f['severity']} {f['category']}: {_printable(f['message'])}"
                for f in script["findings"]
            ]
    if len(result["scripts"]) > 10 and result["suggested"]:
        lines += [
            "",
            "To calibrate, mark these and give your marks with --marks: " + _printable(", ".join(result["suggested"])),
        ]
    return "\n".join(lines)


def _row(script: dict[str, Any]) -> tuple[str, ...]:
    if script["mark"] is None:
        return _printable(script["id"]), "-", "", "", "", "", "", "not marked: " + _printable(script["error"])
    notes = [flag.replace("_", " ") for flag in script["flags"]]
    notes += [f"your mark: {script['manual_mark']:g}"] if "manual_mark" in script else []
    return (
        _printable(script["id"]),
        f"{script['mark']:g}",
        "{:g} to {:g}".format(*script["interval"]),
        *(f"{value:.0f}" for value in script["parts"].values()),
        str(len(script["findings"])),
        ", ".join(notes),
    )


def _printable(text: str) -> str:
    """A file's name may hold what a terminal would take for a command."""
    return regex.sub(r"[\p{Cc}\p{Cf}\p{Cs}]", "?", text)


def _width(text: str) -> int:
    return len(text) + sum(east_asian_width(character) in "WF" for character in text)

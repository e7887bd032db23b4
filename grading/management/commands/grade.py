import json
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from django.core.management.base import BaseCommand, CommandError
from pydantic import ValidationError
from tqdm import tqdm

from grading import analysing, batches
from grading.files import documents, scripts, sheets, tables
from grading.files.errors import FileError, PictureError
from grading.management.marks_table import as_table
from language.pretrained import ModelUnavailableError

T = TypeVar("T")
LONGEST_LINE = 64 * 2**20
OWN_TO_ONE_CLASS = ("scripts", "source_lang", "target_lang", "source", "reference", "glossary", "marks", "scale")


class Command(BaseCommand):
    help = "Mark translations of one source text, or with --batch a file of whole classes."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "scripts", type=Path, nargs="*", metavar="SCRIPT_OR_FOLDER", help="documents, folders, ZIPs or spreadsheets"
        )
        parser.add_argument("--from", dest="source_lang", metavar="LANG")
        parser.add_argument("--to", dest="target_lang", metavar="LANG")
        parser.add_argument("--source", type=Path, metavar="FILE")
        parser.add_argument(
            "--reference", type=Path, action="append", default=[], metavar="FILE", help="may be repeated"
        )
        parser.add_argument(
            "--glossary", type=Path, metavar="FILE", help="a table with columns source, accepted, wrong, weight"
        )
        parser.add_argument(
            "--marks",
            type=Path,
            metavar="FILE",
            help="your own marks, to calibrate the rest: a table with columns id, mark",
        )
        parser.add_argument("--scale", type=float, help="the highest mark (default: 100)")
        parser.add_argument("--language", choices=("en", "zh"), default="en", help="of the findings' messages")
        parser.add_argument("--json", action="store_true", help="print one line of JSON")
        parser.add_argument("--batch", type=Path, metavar="CLASSES.jsonl", help="one class a line, in and out")

    def handle(self, *args: Any, batch: Path | None, **options: Any) -> None:
        if batch and any(options[name] for name in OWN_TO_ONE_CLASS):
            raise CommandError("With --batch, the file gives the languages, texts and scale. Leave the others out.")
        tasks = _batch(batch) if batch else iter([_one_class(**options)])
        analyser, failures = None, 0
        with tqdm(unit=" scripts", disable=None, delay=2, leave=False) as bar:
            for task in tasks:
                if isinstance(task, batches.Class):
                    analyser = analyser or analysing.load()
                    try:
                        result = batches.grade(analyser, task, options["language"], bar.update)
                    except ModelUnavailableError as error:
                        raise CommandError(error) from error
                    problems = [
                        f"{script['id']}: {script['error']}" for script in result["scripts"] if script["mark"] is None
                    ]
                else:
                    result, problems = task, [task["error"]]
                bar.clear()
                self.stdout.write(json.dumps(result) if batch or options["json"] else as_table(result))
                self.stdout.flush()
                for problem in problems:
                    self.stderr.write(problem)
                failures += len(problems)
        if failures:
            raise CommandError(f"Not marked: {failures}.")


def _batch(path: Path) -> Iterator[batches.Class | dict[str, Any]]:
    """Each line's class, or else the result that says what is wrong with it."""
    try:
        with path.open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), b""), 1):
                if len(line) >= LONGEST_LINE:
                    raise CommandError(f"{path}, line {number}: A class may take {LONGEST_LINE // 2**20} MB at most.")
                if line.strip():
                    yield _parsed(line, f"{path}, line {number}")
    except OSError as error:
        raise CommandError(f"{path}: The file cannot be opened: {error.strerror}.") from error


def _parsed(line: bytes, place: str) -> batches.Class | dict[str, Any]:
    try:
        given = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        return {"id": None, "error": f"{place}: This is not a line of JSON in UTF-8: {error}", "scripts": []}
    try:
        return batches.Class.model_validate(given)
    except ValidationError as error:
        problem, given = f"{place}: {_explained(error)}", given if isinstance(given, dict) else {}
    listed = given["scripts"] if isinstance(given.get("scripts"), list) else []
    unmarked = [
        {"id": script.get("id"), "mark": None, "error": problem} for script in listed if isinstance(script, dict)
    ]
    return {"id": given.get("id"), "error": problem, "scripts": unmarked}


def _one_class(
    source: Path | None, reference: list[Path], glossary: Path | None, marks: Path | None, **options: Any
) -> batches.Class:
    if not (source and options["source_lang"] and options["target_lang"] and options["scripts"]):
        raise CommandError("Give --from, --to, --source and at least one script, or else --batch.")
    given = {path.resolve() for path in (source, *reference, glossary, marks) if path}
    folders = [path for path in options["scripts"] if path.is_dir()]
    # A source or reference that lies in the scripts' folder is not one of them.
    found = [
        s for s in scripts.read_paths(options["scripts"]) if given.isdisjoint((f / s.id).resolve() for f in folders)
    ]
    scale = 100 if options["scale"] is None else options["scale"]
    manual = _read(marks, lambda path: _manual_marks(path, found, scale)) if marks else {}
    references = [_read(path, documents.read_file) for path in reference]
    if blank := [path for path, text in zip(reference, references, strict=True) if not text.strip()]:
        raise CommandError(f"{blank[0]}: The reference has no text.")
    try:
        return batches.Class(
            id=source.stem,
            source_lang=options["source_lang"],
            target_lang=options["target_lang"],
            scale=scale,
            source=_read(source, documents.read_file),
            references=references,
            glossary=_read(glossary, lambda path: sheets.glossary(_tables(path, sheets.GLOSSARY)))
            if glossary
            else None,
            scripts=[batches.Script(id=s.id, text=s.text, error=s.error, mark=manual.get(s.id)) for s in found],
        )
    except ValidationError as error:
        raise CommandError(_explained(error)) from error


def _manual_marks(path: Path, found: list[scripts.Script], scale: float) -> dict[str, float]:
    """A row names its script as the results do, or by the file's name without its ending."""
    manual: dict[str, float] = {}
    for row in sheets.marks(_tables(path, sheets.MARKS), lambda person: scale):
        name = row.person.number or row.person.label
        named = [s.id for s in found if s.id == name] or [
            s.id for s in found if Path(s.id).stem.casefold() == name.casefold()
        ]
        if row.mark is not None:
            if len(named) != 1:
                raise FileError(f"{row.place}: {len(named)} scripts are called “{name}”.")
            if manual.setdefault(named[0], row.mark) != row.mark:
                raise FileError(f"{row.place}: “{name}” has another mark in an earlier row.")
    return manual


def _tables(path: Path, layout: tables.Layout) -> list[tables.Table]:
    return tables.read_tables(path.name, documents.read_bytes(path), layout)


def _read(path: Path, reader: Callable[[Path], T]) -> T:
    try:
        return reader(path)
    except PictureError as error:
        raise CommandError(f"{path}: {error} {scripts.picture_advice()}") from error
    except FileError as error:
        raise CommandError(f"{path}: {error}") from error


def _explained(error: ValidationError) -> str:
    problems = (
        (".".join(map(str, found["loc"])) + ": " if found["loc"] else "") + found["msg"].removeprefix("Value error, ")
        for found in error.errors()[:5]
    )
    return "; ".join(problems)

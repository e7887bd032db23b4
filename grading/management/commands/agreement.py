import json
from argparse import ArgumentParser
from math import inf
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from grading.evidence import wording
from grading.files import documents, sheets, tables
from grading.files.errors import FileError
from scoring.agreement import Agreement, Verdict, judge, measure

ALWAYS_IN_JSON = ("qwk", "pearson", "mae", "smd", "prmse")


class Command(BaseCommand):
    help = "Compare automatic with manual marks, from a CSV or XLSX file with columns machine, human and maybe human2."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("marks", type=Path, metavar="MARKS.csv")
        parser.add_argument("--json", action="store_true", help="print the figures as JSON")
        parser.add_argument(
            "--scale", type=float, help="the highest mark: checks the range, and adds agreement within a tenth of it"
        )
        for column in sheets.MARK_PAIRS.columns:
            parser.add_argument(f"--{column.key}", metavar="HEADING", help=f"the column to read as {column.key}")

    def handle(self, *args: Any, marks: Path, scale: float | None, **options: Any) -> None:
        if scale is not None and not 0 < scale < inf:
            raise CommandError("--scale must be a number above 0.")
        choices = {c.key: options[c.key] for c in sheets.MARK_PAIRS.columns if options[c.key] is not None}
        try:
            found = tables.read_tables(marks.name, documents.read_bytes(marks), sheets.MARK_PAIRS, choices)
            rows = sheets.mark_pairs(found, scale)
        except tables.ColumnsError as error:
            raise CommandError(f"{marks}: {error}\nName the columns with --machine, --human and --human2.") from error
        except FileError as error:
            raise CommandError(f"{marks}: {error}") from error
        if options["human2"] and not any(table.heading(sheets.MARK_PAIRS.columns[2]) for table in found):
            raise CommandError(f"{marks}: No column is headed “{options['human2']}”.")
        complete = [(row.machine, row.human, row.human2) for row in rows if None not in (row.machine, row.human)]
        if not complete:
            raise CommandError(f"{marks}: No row has both a machine mark and a human mark.")
        if left_out := len(rows) - len(complete):
            self.stderr.write(f"Rows left out for want of a machine mark or a human mark: {left_out}.")
        machine, human, human2 = zip(*complete, strict=True)
        agreement = measure(machine, human, human2, scale=scale)
        report = as_json if options["json"] else as_text
        self.stdout.write(report(agreement, judge(agreement), left_out))


def as_json(agreement: Agreement, verdict: Verdict, left_out: int) -> str:
    estimates = {name: agreement[name] for name in (*ALWAYS_IN_JSON, *agreement.estimates)}
    return json.dumps(
        {
            "n": agreement.n,
            "n_double": agreement.n_double,
            "left_out": left_out,
            **{name: estimate.value for name, estimate in estimates.items()},
            "intervals": {name: estimate.interval for name, estimate in estimates.items()},
            "verdict": verdict.outcome,
            "checks": {check.name: check.outcome for check in verdict.checks},
        }
    )


def as_text(agreement: Agreement, verdict: Verdict, left_out: int) -> str:
    double = bool(agreement.n_double)
    rows = [
        ("With 95% intervals", "Machine and human", "Human and human"),
        ("Scripts", str(agreement.n), str(agreement.n_double)),
        *((figure.label, figure.machine_text, figure.human_text) for figure in wording.figures(agreement)),
    ]
    table = [f"{label:<41}{machine:<26}{human if double else ''}".rstrip() for label, machine, human in rows]
    reasons = [f"  {reason}" for reason in wording.reasons(agreement, verdict)]
    return "\n".join([*table, "", f"{wording.OUTCOMES[verdict.outcome]}.", *reasons])

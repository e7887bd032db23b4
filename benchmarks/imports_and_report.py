"""How long imports, exports and the admin's report take on the server, for a large class.

    python -m benchmarks.imports_and_report [--students 500]

The class is that of benchmarks.pages, and every script is given two made-up blind marks.
"""

import argparse
import os
import random
import tempfile
import time
from functools import partial
from typing import Any

import django

from benchmarks.pages import make_class, measure, translation


def add_evidence(school: Any) -> None:
    from grading.models import CheckMark, MachineMark

    draw = random.Random(0)
    machines, checks = list(MachineMark.objects.all()), []
    for machine in machines:
        true = min(draw.gauss(72, 10), 92)
        machine.mark = min(round(draw.gauss(true, 5), 1), 100)
        common = {"script_id": machine.pk, "scale": 100, "blind": True, "imported_by": school.admin}
        checks += [CheckMark(mark=min(round(draw.gauss(true, 4)), 100), second=s, **common) for s in (False, True)]
    MachineMark.objects.bulk_update(machines, ["mark"])
    CheckMark.objects.bulk_create(checks)


def uploads(school: Any) -> dict[str, tuple[Any, str, bytes]]:
    """For each page: its course or assignment, and a file about the whole class."""
    from tests.files.samples import word_xml, workbook, zipped

    students = list(school.course.students.values_list("number", "name"))
    documents = {
        f"{number} {name}.docx": word_xml(f"<w:p><w:r><w:t>{translation(-n)} Again.</w:t></w:r></w:p>")
        for n, (number, name) in enumerate(students)
    }
    sheet = workbook(Marks=[["Student number", "Name", "Grade", "Maximum grade"], *([*s, 71, 100] for s in students)])
    return {
        "import_roster": (school.course, "roster.xlsx", sheet),
        "fill_platform": (school.assignment, "worksheet.xlsx", sheet),
        "import_marks": (school.assignment, "marks.xlsx", sheet),
        "import_scripts": (school.assignment, "class.zip", zipped(documents)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--students", type=int, default=500)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--cpu", action="store_true", help="count processor time, on a machine that is busy")
    options = parser.parse_args()
    clock = time.process_time if options.cpu else time.perf_counter
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"ZHUPI_DATA": folder, "DJANGO_SETTINGS_MODULE": "grading.settings"}
        django.setup()
        from django.core.management import call_command
        from django.test import Client
        from django.urls import reverse

        from tests.files.site import confirm, preview

        call_command("migrate", verbosity=0)
        school, _ids = make_class(options.students)
        add_evidence(school)
        client = Client(headers={"host": "localhost"})

        def page(name: str, address: str) -> None:
            measure(name, partial(client.get, address), options.runs, clock)

        def once(name: str, request: Any) -> Any:
            start, response = clock(), request()
            assert b"Nothing has been changed" not in response.content
            print(f"{1000 * (clock() - start):7.0f} {'':16}  {name}, once", flush=True)
            return response

        print(" median slowest  queries  (milliseconds)")
        client.force_login(school.admin)
        for name in ("agreement", "agreement_html", "agreement_xlsx"):
            page(name, reverse(name))
        client.force_login(school.owner)
        page("gradebook_xlsx", reverse("gradebook_xlsx", args=[school.assignment.pk]))
        once("marked_scripts", partial(client.get, reverse("marked_scripts", args=[school.assignment.pk])))
        for name, upload in uploads(school).items():
            shown = once(f"{name}: upload and first preview", partial(preview, client, name, *upload))
            page(f"{name}: preview", shown.wsgi_request.get_full_path())
            once(f"{name}: confirm", partial(confirm, shown))


if __name__ == "__main__":
    main()

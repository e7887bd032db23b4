"""The entry point behind `zhupi` and `manage.py`."""

import argparse
import os
import sys
from pathlib import Path

from django.core.management import execute_from_command_line

DEMO_FOLDER = Path.home() / "zhupi-demo"


def add_folder_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir", type=Path, metavar="FOLDER", help="where all data lives (default: $ZHUPI_DATA, or ~/zhupi-data)"
    )
    parser.add_argument("--demo", action="store_true", help="use a sample course, in a folder of its own: ~/zhupi-demo")


def main() -> None:
    # The folder decides the settings, so these options are taken off every command before Django starts.
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    add_folder_options(parser)
    options, arguments = parser.parse_known_args()
    if folder := options.data_dir or (DEMO_FOLDER if options.demo else None):
        os.environ["ZHUPI_DATA"] = str(folder)
    if options.demo and arguments[:1] == ["serve"]:
        arguments.append("--demo")
    os.environ["DJANGO_SETTINGS_MODULE"] = "grading.settings"
    execute_from_command_line([sys.argv[0], *arguments])

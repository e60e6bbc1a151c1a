"""The `kinpath` command. Each module adds one subject's commands, and imports what they need only when they run."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from kinpath.cli.app import app
from kinpath.cli.terminal import printable
from kinpath.errors import KinpathError
from kinpath.settings import variable

SUBJECTS = (
    "serving",
    "files",
    "similarity",
    "timelines",
    "topics",
    "pathways",
    "checking",
    "exploring",
    "browsing",
    "editing",
    "evaluating",
    "judging",
    "trec",
    "history",
    "upkeep",
)


def main(arguments: Sequence[str] | None = None) -> None:
    # Most of a short command's objects are its libraries', which live to the end. Scanning them is a tenth of its time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Read apart from the rest, so that it can stand before or after any command.
    shared = argparse.ArgumentParser("kinpath", add_help=False, allow_abbrev=False)
    shared.add_argument("--workspace", metavar="DIR")
    given, rest = shared.parse_known_args(arguments)
    if given.workspace:
        os.environ[variable("workspace")] = given.workspace
    for subject in SUBJECTS:
        import_module(f"{__name__}.{subject}")
    try:
        app(rest, prog_name="kinpath")
    except KinpathError as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(1)

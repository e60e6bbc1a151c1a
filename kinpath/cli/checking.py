"""`kinpath check` and `kinpath repair`."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from kinpath.cli.app import AsJson, app, opened
from kinpath.cli.changes import Comment, Preview
from kinpath.cli.terminal import note, say, show_json, show_table
from kinpath.errors import BadInput
from kinpath.settings import Settings
lazy from kinpath.loaders.schemes import read_scheme_file
lazy from kinpath.taxonomies.quality import findings_of, selected, severity_named
lazy from kinpath.taxonomies.quality.findings import QualityReport
lazy from kinpath.taxonomies.scheme import Scheme

Checks = Annotated[list[str] | None, typer.Option("--check", metavar="NAME", help="Only this check, such as cycle.")]


@app.command()
def check(
    target: Annotated[
        str | None, typer.Argument(metavar="[SCHEME|FILE]", help="A scheme, or a file of schemes. Else every scheme.")
    ] = None,
    checks: Checks = None,
    fail_on: Annotated[
        str, typer.Option(metavar="SEVERITY", help="Exit with 1 at or above: error, warning, info or never.")
    ] = "error",
    first: Annotated[
        int | None, typer.Option("--first", "-n", min=0, help="How many of each check to show: 5, or all as JSON.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find what is wrong with a scheme, and propose repairs. Nothing is changed."""
    failing = None if fail_on.lower() == "never" else severity_named(fail_on)
    is_file = target is not None and ("/" in target or Path(target).is_file())
    if target and is_file:
        report = _check_file(Path(target), checks)
    else:
        with opened() as workspace:
            report = workspace.check(target, checks=checks, first=None)
    most = first if as_json or first is not None else 5
    shown = [it for _, some in groupby(report.findings, lambda it: it.check) for it in list(some)[:most]]
    if as_json:
        show_json({"counts": report.counts, "findings": shown})
    elif not report.counts:
        say("No findings.")
    else:
        for finding in shown:
            say(f"{finding.id}  {finding.severity}  {finding.check}  in {finding.scheme}\n  {finding.message}")
            if finding.repair:
                say(f"  Repair: {finding.repair.description}")
        say()
        rows = [(it.check, it.severity, it.count, it.repairable) for it in report.counts]
        show_table(["check", "severity", "findings", "repairable"], rows)
        if not is_file and any(it.repairable for it in report.counts):
            note("To make a repair: kinpath repair SCHEME FINDING... [--preview]")
    if failing and any(it.severity.reaches(failing) for it in report.counts):
        raise typer.Exit(1)


def _check_file(path: Path, checks: Sequence[str] | None) -> QualityReport:
    """This needs no workspace, and leaves none behind."""
    contents = read_scheme_file(path, Settings.from_environment()).contents
    found = [finding for content in contents for finding in findings_of(Scheme(content.rows()))]
    return QualityReport.of(selected(found, checks), first=None, after=None)


@app.command()
def repair(
    scheme: Annotated[str, typer.Argument(help="The scheme's name.")],
    findings: Annotated[list[str] | None, typer.Argument(help="Ids that `kinpath check` gave.")] = None,
    checks: Annotated[
        list[str] | None, typer.Option("--check", metavar="NAME", help="Make every repair that this check proposes.")
    ] = None,
    preview: Preview = False,
    comment: Comment = "",
    as_json: AsJson = False,
) -> None:
    """Make repairs that `kinpath check` proposed, as one change that can be undone."""
    if not (findings or checks):
        raise BadInput(f"Name the findings to repair, or a check with --check. To list them: kinpath check {scheme}")
    with opened() as workspace:
        chosen = [
            finding
            for finding in workspace.check(scheme, first=None).findings
            if finding.id in (findings or ()) and finding.repair
        ]
        if checks:
            chosen += [it for it in workspace.check(scheme, checks=checks, first=None).findings if it.repair]
        ids = list(dict.fromkeys([*(findings or ()), *(finding.id for finding in chosen)]))
        change = workspace.repair(scheme, ids, preview=preview, comment=comment) if ids else None
        if as_json:
            show_json({"revision": change and change.revision, "findings": list(dict.fromkeys(chosen))})
        elif change is None:
            say("Nothing to repair.")
        else:
            for finding in dict.fromkeys(chosen):
                say(f"{finding.message} {finding.repair and finding.repair.description}")
            say("Nothing was changed: this is a preview." if preview else f"Made revision {change.revision}.")

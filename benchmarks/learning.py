"""What learning, closeness, rarity and the rule for missing values each add on Tate, with movements as the truth.

    python -m benchmarks.learning TATE_RECIPE [--sample 1000] [--seed 0] [--only learning|defaults]

The artist field is left out, and queries are grouped by artist. Everything but the seconds is deterministic.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import kinpath
from kinpath import Missing, Options, Ranking, Truth, Workspace
from kinpath.evaluation.candidates import EXACT
from kinpath.evaluation.statistics import Difference

MOVEMENTS = Truth(column="movements", leave_out=("artist",), group_by="artist")
SETUPS = {
    "labelled": MOVEMENTS,
    "labelled, other artists": replace(MOVEMENTS, exclude_same_group=True),
    "all": replace(MOVEMENTS, judged_only=False),
    "all, other artists": replace(MOVEMENTS, judged_only=False, exclude_same_group=True),
}
SUBJECT = {"subject": 1.0}
CHANGES = {
    "Exact subjects to closeness, subject alone": (Options(weights=SUBJECT, costs=EXACT), Options(weights=SUBJECT)),
    "Exact subjects to closeness, all fields": (Options(costs=EXACT), Options()),
    "Rarity on, all fields": (Options(), Options(rarity=True)),
    "`discount` to `average`, all fields": (Options(missing=Missing.DISCOUNT), Options(missing=Missing.AVERAGE)),
}


def change(found: Difference) -> str:
    return f"{found.difference:+.3f} ({found.low:+.3f} to {found.high:+.3f})"


def learning(workspace: Workspace, setups: dict[str, Truth]) -> None:
    print(
        "| Candidates | Equal | Recipe | Learned | Over equal | Gain | Over the recipe | CPU seconds |\n|"
        + " --- |" * 8
    )
    for name, truth in setups.items():
        started = time.process_time()
        learned = workspace.learn("tate", truth=truth)
        equal, recipe = learned.against_equal.difference, learned.against_start.difference
        figures = (
            f"{equal.before:.3f} | {recipe.before:.3f} | {equal.after:.3f} | {change(equal)} | {equal.relative:+.0%}"
        )
        print(f"| {name} | {figures} | {change(recipe)} | {time.process_time() - started:.0f} |", flush=True)
        options = learned.options
        print(f"<!-- {options.weights} {options.tuning} {options.costs and options.costs.given()} -->")


def defaults(workspace: Workspace, setups: dict[str, Truth]) -> None:
    print("\n| Change | Candidates | Before | After | Difference |\n|" + " --- |" * 5)
    for label, (before, after) in CHANGES.items():
        for name, truth in setups.items():
            rankings = Ranking(options=before), Ranking(options=after)
            found = workspace.compare("tate", *rankings, truth=truth, measures=["ndcg_cut_10"], depth=10).difference
            print(f"| {label} | {name} | {found.before:.3f} | {found.after:.3f} | {change(found)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("--sample", type=int, default=1_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=["learning", "defaults"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, kinpath.open(folder) as workspace:
        workspace.import_file(arguments.recipe)
        for part in (learning, defaults):
            if arguments.only in (None, part.__name__):
                drawn = {"sample": arguments.sample, "seed": arguments.seed}
                part(workspace, {name: replace(it, **drawn) for name, it in SETUPS.items()})


if __name__ == "__main__":
    main()

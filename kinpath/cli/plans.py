"""Recommended pathways as text: in full for the adviser, and as a page for the client."""

import math
import textwrap
from collections.abc import Iterable, Sequence

from kinpath.cli.terminal import note, say, show_table
lazy from kinpath.queries.pathways.results import Bound, NextStep, Pathway, PathwayStep, TradeOff

_PAGE_WIDTH = 78


def amount(value: float) -> str:
    return f"{value:,.3f}".rstrip("0").rstrip(".")


def show_pathways(pathways: Sequence[Pathway]) -> None:
    for place, pathway in enumerate(pathways, 1):
        proof = "proved best" if pathway.optimal else f"within {pathway.gap:.0%} of the best"
        proof += " among those that differ from the above" * (place > 1)
        effort = f"{amount(pathway.cost)} {pathway.unit} of effort"
        say(f"Pathway {place}: relevance {pathway.relevance:.2f}, {effort}, {proof}")
        _listing("After", (action.label for action in pathway.done))
        _listing("Adds to pathway 1", _only_in(pathway, pathways[0]))
        _listing("Leaves out", _only_in(pathways[0], pathway))
        _listing("Driven by", (f"{it.field} ({it.value})" for it in pathway.drivers[:5]))
        _listing("Within", map(_bound, pathway.bounds))
        rows = [
            (it.stage, it.action.label, it.relevance, amount(it.action.cost), it.reason.text) for it in pathway.steps
        ]
        show_table(["stage", "action", "relevance", "cost", "why"], rows)
        say()
    _note_caveat(pathways)


def show_next_steps(steps: Sequence[NextStep]) -> None:
    show_table(["action", "chance", "why"], [(it.action.label, it.chance, it.reason.text) for it in steps])
    _note_caveat(steps)


def show_trade_off(points: Sequence[TradeOff]) -> None:
    show_table(["budget", "cost", "relevance", "steps"], [(amount(it.budget), *_outline(it.pathway)) for it in points])
    _note_caveat([it.pathway for it in points if it.pathway])


def show_handout(pathway: Pathway, name: str | None) -> None:
    """The client gets the first sentence of each reason and of the caveat. The rest of that goes to the adviser."""
    _paragraph(f"A plan for {name}" if name else "Your plan")
    timed = any(step.end_day for step in pathway.steps)
    for step in pathway.steps:
        say()
        _paragraph(step.action.label + f" ({_weeks(step)})" * timed, "[ ] ")
        for text in (step.action.description, _first_sentence(step.reason.text)):
            if text:
                _paragraph(text, "    ")
    say()
    _paragraph(for_client := _first_sentence(pathway.caveat))
    note(pathway.caveat.removeprefix(for_client).strip())


def _note_caveat(answers: Sequence[Pathway | NextStep]) -> None:
    if answers:
        note(answers[0].caveat)


def _outline(pathway: Pathway | None) -> tuple[object, ...]:
    if pathway is None:
        return None, None, "nothing fits"
    return amount(pathway.cost), pathway.relevance, " > ".join(step.action.label for step in pathway.steps)


def _listing(heading: str, items: Iterable[str]) -> None:
    if text := "; ".join(dict.fromkeys(items)):
        say(f"  {heading}: {text}")


def _only_in(pathway: Pathway, other: Pathway) -> list[str]:
    shared = {step.action.id for step in other.steps}
    return [step.action.label for step in pathway.steps if step.action.id not in shared]


def _bound(bound: Bound) -> str:
    sides = ((" of ", bound.at_most), (", at least ", bound.at_least))
    limits = "".join(word + amount(limit) for word, limit in sides if limit is not None)
    return f"{bound.name} {amount(bound.used)}{limits} ({'default' if bound.default else bound.owner})"


def _weeks(step: PathwayStep) -> str:
    first, last = int(step.start_day // 7) + 1, math.ceil(step.end_day / 7)
    return f"about weeks {first} to {last}" if last > first else f"about week {first}"


def _first_sentence(text: str) -> str:
    return text[: text.index(".") + 1]


def _paragraph(text: str, mark: str = "") -> None:
    say(textwrap.fill(" ".join(text.split()), _PAGE_WIDTH, initial_indent=mark, subsequent_indent=" " * len(mark)))

"""What a check reports."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from kinpath.paging import Page, id_in
from kinpath.taxonomies.model import Label
from kinpath.taxonomies.scheme import Scheme


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"

    def reaches(self, least: Severity) -> bool:
        return list(Severity).index(self) <= list(Severity).index(least)


class Check(StrEnum):
    """Gravest first."""

    CYCLE = "cycle"
    DUPLICATE_NOTATION = "duplicate_notation"
    SEVERAL_PREFERRED_LABELS = "several_preferred_labels"
    SELF_LINK = "self_link"
    RELATED_AND_BROADER = "related_and_broader"
    REDUNDANT_LINK = "redundant_link"
    ORPHAN = "orphan"
    MISSING_LABEL = "missing_label"
    DUPLICATE_LABEL = "duplicate_label"
    REPEATED_LABEL = "repeated_label"
    UNPRINTABLE_LABEL = "unprintable_label"
    DISCONNECTED_CLUSTERS = "disconnected_clusters"
    REDUNDANT_BY_DESIGN = "redundant_by_design"
    LANGUAGE_GAP = "language_gap"
    UNTAGGED_LABEL = "untagged_label"
    OVERLAPPING_LABEL = "overlapping_label"
    UNUSED = "unused"

    @property
    def severity(self) -> Severity:
        if _RANKS[self] <= _RANKS[Check.SELF_LINK]:
            return Severity.ERROR
        return Severity.WARNING if _RANKS[self] <= _RANKS[Check.UNPRINTABLE_LABEL] else Severity.INFO


_RANKS = {check: rank for rank, check in enumerate(Check)}


@dataclass(frozen=True)
class LinkStep:
    action: Literal["remove_parent", "unrelate", "merge_into"]
    concept: str
    other: str


@dataclass(frozen=True)
class LabelStep:
    """`set_label` leaves the concept with that text, in that language, as that kind of label alone."""

    action: Literal["set_label", "remove_label"]
    concept: str
    label: Label


@dataclass(frozen=True)
class Repair:
    description: str
    steps: tuple[LinkStep | LabelStep, ...]


@dataclass(frozen=True)
class Finding:
    id: str
    """Stays the same for as long as the problem and its repair do."""
    scheme: str
    check: Check
    severity: Severity
    message: str
    concepts: tuple[str, ...]
    labels: tuple[str, ...]
    """Of each of `concepts`."""
    repair: Repair | None


@dataclass(frozen=True)
class CheckCount:
    check: Check
    severity: Severity
    count: int
    repairable: int


@dataclass(frozen=True)
class QualityReport:
    counts: tuple[CheckCount, ...]
    """For each check that found something, over all pages."""
    findings: Page[Finding]

    @staticmethod
    def of(findings: Iterable[Finding], *, first: int | None, after: str | None) -> QualityReport:
        """Gravest first. A cursor outlives its finding, so a curator can repair one page and then turn to the next."""
        ordered = sorted(findings, key=place)
        totals, repairable = Counter(it.check for it in ordered), Counter(it.check for it in ordered if it.repair)
        counts = tuple(CheckCount(check, check.severity, count, repairable[check]) for check, count in totals.items())
        start = id_in(after) if after else ""
        rest = [it for it in ordered if place(it) > start] if start else ordered
        page = tuple(rest[:first])
        return QualityReport(counts, Page(page, len(ordered), len(rest) > len(page), place(page[-1]) if page else None))


def place(finding: Finding) -> str:
    """What findings are sorted by."""
    return f"{_RANKS[finding.check]:02}\0{finding.scheme}\0{finding.labels[0][:40].casefold()}\0{finding.id}"


class Reporter:
    """Words the findings of one scheme, whose concepts it is given by position."""

    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme.id
        self.ids: list[str] = scheme.ids.to_list()
        self._labels: list[str] = scheme.labels.to_list()

    def __call__(
        self, check: Check, concepts: Sequence[int], message: str, repair: Repair | None = None, *, about: object = ""
    ) -> Finding:
        """`about` tells apart two findings of one check on the same concepts."""
        ids, labels = tuple(self.ids[it] for it in concepts), tuple(self._labels[it] for it in concepts)
        identity = ascii((self._scheme, check.value, ids, about, repair and repair.steps))
        id = hashlib.sha256(identity.encode()).hexdigest()[:12]
        return Finding(id, self._scheme, check, check.severity, message, ids, labels, repair)

    def name(self, concept: int) -> str:
        label, id = self._labels[concept], self.ids[concept]
        return f"“{id}”" if label == id else f"“{label}” ({id})"

    def names(self, concepts: Sequence[int]) -> str:
        named = [self.name(it) for it in concepts[:4]]
        named += [f"{len(concepts) - 4:,} more"] if len(concepts) > 4 else []
        return " and ".join(filter(None, [", ".join(named[:-1]), named[-1]]))

"""Quality checks of schemes, and their repairs."""

from collections.abc import Sequence
from dataclasses import dataclass

from kinpath.api.declare import HEAVY, ID, expose, expose_enum, field, mutation, query
from kinpath.curation.outcome import Change
from kinpath.paging import check_page_size
from kinpath.taxonomies.quality.findings import Check, CheckCount, Finding, QualityReport, Repair, Severity, place
from kinpath.workspace import Workspace


@dataclass(frozen=True)
class Mention:
    id: str
    label: str


expose_enum(
    Severity,
    "How much a finding matters.",
    ERROR="The scheme contradicts itself.",
    WARNING="Probably a mistake.",
    INFO="Worth knowing, and often intended.",
)
expose_enum(
    Check,
    "A kind of problem in a scheme.",
    named="QualityCheck",
    CYCLE="Concepts that are under each other.",
    DUPLICATE_NOTATION="Concepts with the same notation.",
    SEVERAL_PREFERRED_LABELS="More than one preferred label in a language.",
    SELF_LINK="A concept that is its own parent, or is related to itself.",
    RELATED_AND_BROADER="A concept related to one of its ancestors.",
    REDUNDANT_LINK="A parent that is also an ancestor by another parent.",
    ORPHAN="A concept with no links, in a scheme that has some.",
    MISSING_LABEL="No preferred label.",
    DUPLICATE_LABEL="Siblings with the same preferred label.",
    REPEATED_LABEL="One text as two kinds of label of one concept.",
    UNPRINTABLE_LABEL="A label that is empty or holds a control character.",
    DISCONNECTED_CLUSTERS="Parts of the scheme that no link joins.",
    REDUNDANT_BY_DESIGN="So many redundant links that they look intended.",
    LANGUAGE_GAP="Concepts with no preferred label in a language that others have.",
    UNTAGGED_LABEL="Labels with no language, in a scheme where others have one.",
    OVERLAPPING_LABEL="A label that several concepts have.",
    UNUSED="A branch with no record that you may see.",
)
expose(Mention, "A concept that a finding is about.", named="FindingConcept", id="Its id.", label="Its label.")
expose(Repair, "A proposed repair. The mutation `repair` makes or previews it.", description="What it would do.")
expose(
    Finding,
    "A problem in a scheme.",
    cursor_id=place,
    id="Stays the same for as long as the problem and its repair do.",
    scheme=(ID, "The scheme's id."),
    check="What kind of problem it is.",
    severity="How much it matters.",
    message="The problem, in a sentence.",
    repair="Null if it needs a curator's own edit.",
)
expose(
    CheckCount,
    "How much one check found.",
    check="The check.",
    severity="That of its findings.",
    count="How many findings.",
    repairable="How many of them have a repair.",
)
expose(
    QualityReport,
    "What the checks found.",
    counts="For each check that found something, over all pages.",
    findings="Gravest first.",
)


@field(Finding)
def concepts(finding: Finding, workspace: Workspace, first: int = 10) -> list[Mention]:
    """The concepts that it is about."""
    check_page_size(first, workspace.settings)
    return list(map(Mention, finding.concepts[:first], finding.labels, strict=False))


@field(Finding)
def concept_count(finding: Finding) -> int:
    """How many concepts it is about."""
    return len(finding.concepts)


@query(
    cost=5 * HEAVY,
    scheme="The scheme's id. Without one, every scheme is checked.",
    checks="Keep only these checks.",
    severity="Keep only findings at least this grave.",
    concept="Keep only findings about the concept with this id.",
)
def check(
    workspace: Workspace,
    scheme: ID | None = None,
    checks: Sequence[Check] | None = None,
    severity: Severity = Severity.INFO,
    concept: ID | None = None,
    first: int = 50,
    after: str | None = None,
) -> QualityReport:
    """What is wrong with a scheme, and how it might be repaired."""
    return workspace.check(scheme, checks=checks, severity=severity, concept=concept, first=first, after=after)


@mutation(findings="The ids of findings that have a repair.")
def repair(
    workspace: Workspace,
    scheme: ID,
    findings: Sequence[ID],
    expected_revision: int | None = None,
    preview: bool = False,
    comment: str = "",
) -> Change:
    """Make the proposed repairs as one change. Needs the role `CURATOR`."""
    return workspace.repair(scheme, findings, expected_revision=expected_revision, preview=preview, comment=comment)

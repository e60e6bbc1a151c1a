"""`Workspace`, the Python API. GraphQL and the command line translate to it, and hold no logic of their own.

Each module here adds one subject's calls, which check access and hand the work to the packages below. Every public
call takes and returns typed values that pickle, so one forwarder can carry any of them to a running server.
"""

from types import TracebackType
from typing import Self

from kinpath.workspace.browsing import BrowsingCalls
from kinpath.workspace.editing import EditingCalls
from kinpath.workspace.exploration import ExplorationCalls
from kinpath.workspace.history import HistoryCalls
from kinpath.workspace.importing import ImportCalls
from kinpath.workspace.judging import JudgingCalls
from kinpath.workspace.pathways import PathwayCalls
from kinpath.workspace.quality import QualityCalls
from kinpath.workspace.reconciling import ReconcilingCalls
from kinpath.workspace.records import RecordCalls
from kinpath.workspace.schemes import SchemeCalls
from kinpath.workspace.similarity import SimilarityCalls
from kinpath.workspace.timelines import TimelineCalls
from kinpath.workspace.tokens import TokenCalls
from kinpath.workspace.topics import TopicCalls
from kinpath.workspace.upkeep import UpkeepCalls


class Workspace(
    BrowsingCalls,
    EditingCalls,
    ExplorationCalls,
    HistoryCalls,
    ImportCalls,
    JudgingCalls,
    PathwayCalls,
    QualityCalls,
    ReconcilingCalls,
    SchemeCalls,
    TimelineCalls,
    RecordCalls,
    SimilarityCalls,
    TokenCalls,
    TopicCalls,
    UpkeepCalls,
):
    """Schemes and collections in one graph. Get one from `kinpath.open`; it is safe to share between threads."""

    def close(self) -> None:
        self._keeper.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, at: TracebackType | None) -> None:
        self.close()

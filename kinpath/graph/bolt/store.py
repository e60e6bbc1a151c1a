"""The `Store` contract on Neo4j."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from neo4j import ManagedTransaction
from neo4j.exceptions import ClientError

from kinpath.errors import BadInput, Conflict, StoreError
from kinpath.graph import ledger
from kinpath.graph.bolt import statements
from kinpath.graph.bolt.rows import carry_out, read_keyed, read_table
from kinpath.graph.bolt.server import Server
from kinpath.graph.bolt.state import RECEIPTS, advance_state, current_version, declare, lock_state, read_state
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.packing import pack, unpack
from kinpath.graph.reading import reading_only
from kinpath.graph.schema import CHANGE, CHANGE_PART, HELD_TABLES, OUTLINE_TABLES, TABLES, UNVERSIONED, VERSIONED, Table
from kinpath.graph.steps import check_ends, check_rows, creating, steps_of
from kinpath.graph.store import Entry, Outline, Packed, Recorded, Stretch, Version
from kinpath.graph.stretches import scrubbed_history
from kinpath.progress import Progress, silent
from kinpath.settings import Settings

_ATTEMPTS = 20
_DELETED_MEANWHILE = "Neo.ClientError.Statement.EntityNotFound"
Writer = Callable[[ManagedTransaction, Version], Version]


class Neo4jStore:
    shared = True
    notices: Sequence[str] = ()

    def __init__(self, settings: Settings) -> None:
        self._server = Server(settings)
        # A restore can bring a revision's number round again, so that alone does not show a change to be stale.
        self._known_rewrites: int | None = None
        try:
            declare(self._server)
        except BaseException:
            self.close()
            raise

    def version(self) -> Version:
        return current_version(self._server)

    def load(self, *, versioned: bool = True) -> tuple[Version, Graph]:
        """Neo4j lets a long read see commits made while it runs. Replaying those over what was read mends it."""
        if not versioned:
            return self._unversioned()
        for _ in range(_ATTEMPTS):
            start = self._settled()
            try:
                graph = self._server.read(lambda transaction: _read(transaction, VERSIONED))
            except StoreError as error:
                if getattr(error.__cause__, "code", "") == _DELETED_MEANWHILE:
                    continue
                raise
            end, unversioned = self._unversioned()
            revisions = range(start.revision + 1, end.revision + 1)
            missed = self._packed(revisions).values()
            if self.version().rewrites == start.rewrites and sum(each.whole for each in missed) == len(revisions):
                for changes in (unpack(each).changes for each in missed):
                    graph = graph.without(changes.added).after(changes)
                self._known_rewrites = end.rewrites
                return end, graph + unversioned
        raise StoreError("The workspace kept being replaced or imported into while it was read. Try again.")

    def outline(self) -> Outline:
        """Other processes may write at any time, so all is read now."""
        version, graph = self.load()
        return Outline(version, graph.only(*OUTLINE_TABLES), lambda collections: graph.only(*HELD_TABLES))

    def commit(self, changes: ChangeSet, entry: Entry, *, progress: Progress = silent) -> Version:
        steps = [*steps_of(changes), *creating(ledger.history_rows([pack(ledger.as_recorded(changes, entry))]))]

        def writer(transaction: ManagedTransaction, version: Version) -> Version:
            carry_out(transaction, steps, progress)
            return ledger.version_after(version, revision=entry.revision)

        return self._write(writer, entry, self._known_rewrites)

    def save(self, changes: ChangeSet, *, planned_at: Version | None = None) -> Version:
        ledger.check_unversioned(changes)
        steps = steps_of(changes)

        def writer(transaction: ManagedTransaction, version: Version) -> Version:
            ledger.check_nothing_saved(version, planned_at)
            carry_out(transaction, steps, silent)
            return ledger.version_after(version)

        return self._write(writer)

    def history(self, *, after: int = 0) -> list[Entry]:
        def work(transaction: ManagedTransaction) -> tuple[list[str], list[dict[str, Any]]]:
            keys = [str(revision + 1) for revision in range(max(after, 0), read_state(transaction).version.revision)]
            return keys, read_keyed(transaction, CHANGE, keys)

        keys, changes = self._server.read(work)
        if len(changes) < len(keys):
            self._settled()
            keys, changes = self._server.read(work)
        return [ledger.entry_of(change) for change in changes]

    def part_counts(self, revisions: Sequence[int]) -> dict[int, int]:
        changes = self._server.read(lambda transaction: read_keyed(transaction, CHANGE, list(map(str, revisions))))
        return {change["revision"]: change["parts"] for change in changes}

    def packed(self, revisions: Sequence[int]) -> list[Packed]:
        if (found := self._packed(revisions)).keys() != set(revisions):
            self._settled()
            found = self._packed(revisions)
        for missing in (revision for revision in revisions if revision not in found):
            raise ledger.no_revision(missing)
        return [found[revision] for revision in revisions]

    def recorded(self, revision: int, tables: Sequence[Table] = TABLES) -> Recorded:
        return unpack(self.packed([revision])[0], tables)

    def erase(self, changes: ChangeSet, entry: Entry, scrub: Callable[[Stretch], Stretch]) -> Version:
        start = self.version()
        ledger.check_turn(start, entry)
        history = ledger.history_rows(scrubbed_history(self, ledger.as_recorded(changes, entry), scrub))
        steps = [*steps_of(changes), *creating(history)]

        def writer(transaction: ManagedTransaction, version: Version) -> Version:
            _forget_history(transaction)
            carry_out(transaction, steps, silent)
            return ledger.version_after(version, revision=entry.revision, rewritten=True)

        known = self._known_rewrites
        return self._rewritten(self._write(writer, entry, start.rewrites if known is None else known))

    def restore(self, graph: Graph, history: Sequence[Recorded], *, progress: Progress = silent) -> Version:
        check_rows(graph)
        check_ends(graph)
        history_steps = creating(ledger.history_rows(map(pack, history)))

        def writer(transaction: ManagedTransaction, version: Version) -> Version:
            # Only what differs is written, so other people's edges to the nodes that stay are kept.
            changes = ChangeSet.between(_read(transaction, (*VERSIONED, *UNVERSIONED)), graph)
            _forget_history(transaction)
            carry_out(transaction, [*steps_of(changes), *history_steps], progress)
            return ledger.version_after(version, revision=ledger.last_revision(history), rewritten=True)

        return self._rewritten(self._write(writer))

    def cypher(self, statement: str) -> tuple[list[str], list[list[object]]]:
        statement = reading_only(statement)

        def work(transaction: ManagedTransaction) -> tuple[list[str], list[list[object]]]:
            try:
                result = transaction.run(statement)
                return list(result.keys()), [list(record.data().values()) for record in result]
            except ClientError as error:
                if error.is_retryable():
                    raise
                raise BadInput(f"The Cypher statement was refused: {error.message}") from None

        return self._server.read(work)

    def close(self) -> None:
        self._server.close()

    def _rewritten(self, version: Version) -> Version:
        self._known_rewrites = version.rewrites
        return version

    def _settled(self) -> Version:
        """The version, once all of its commit can be seen: Neo4j shows a commit to readers piece by piece."""
        return self._server.write(lock_state).version

    def _unversioned(self) -> tuple[Version, Graph]:
        def work(transaction: ManagedTransaction) -> tuple[Version, Graph]:
            return lock_state(transaction).version, _read(transaction, UNVERSIONED)

        return self._server.write(work)

    def _packed(self, revisions: Sequence[int]) -> dict[int, Packed]:
        """Without those that are not there, or not all there just now."""

        def work(transaction: ManagedTransaction) -> dict[int, Packed]:
            rewrites = read_state(transaction).version.rewrites
            changes = read_keyed(transaction, CHANGE, list(map(str, revisions)))
            keys = [key for change in changes for key in ledger.part_keys(change)]
            parts = {part["key"]: part for part in read_keyed(transaction, CHANGE_PART, keys)}
            if read_state(transaction).version.rewrites != rewrites:
                return {}
            complete = (change for change in changes if parts.keys() >= set(ledger.part_keys(change)))
            return {change["revision"]: ledger.packed_of(change, parts) for change in complete}

        return self._server.read(work) if revisions else {}

    def _write(self, writer: Writer, entry: Entry | None = None, rewrites: int | None = None) -> Version:
        """Run `writer` once, under the lock, if the workspace is still as `entry` and `rewrites` expect."""
        attempts: dict[str, Version] = {}

        def check_turn(version: Version) -> None:
            if entry:
                ledger.check_turn(version, entry)
            if rewrites not in (None, version.rewrites):
                raise Conflict("The workspace was restored, or a record erased, since the change was planned.")

        def work(transaction: ManagedTransaction) -> Version:
            state = lock_state(transaction)
            for receipt, attempted in attempts.items():
                if receipt in state.receipts:
                    return attempted
                if state.version.writes - attempted.writes >= RECEIPTS:
                    raise StoreError("Too much has been written since to tell if the change was. See the history.")
            check_turn(state.version)
            version = writer(transaction, state.version)
            attempts[advance_state(transaction, state, version)] = version
            return version

        try:
            return self._server.write(work)
        except BadInput:
            check_turn(self._settled())  # On a server that locks only at commit, losing a race looks like a misfit.
            raise


def _read(transaction: ManagedTransaction, tables: Iterable[Table]) -> Graph:
    return Graph({table: read_table(transaction, table) for table in tables})


def _forget_history(transaction: ManagedTransaction) -> None:
    for table in (CHANGE, CHANGE_PART):
        transaction.run(statements.delete_all(table)).consume()

"""Collections that are read from the store when first wanted, so that a command about one does not wait for all."""

import threading
from collections.abc import Callable, ItemsView, Iterator, Mapping, Sequence, ValuesView

from kinpath.queries.collection import Collection


class OnDemand(Mapping[str, Collection]):
    """The first to be asked for is read alone, and the next with all the rest, since each read scans the store."""

    def __init__(self, ids: Sequence[str], read: Callable[[Sequence[str]], Mapping[str, Collection]]) -> None:
        self._held: dict[str, Collection | None] = dict.fromkeys(ids)
        self._read = read
        self._reading = threading.Lock()

    def __getitem__(self, id: str) -> Collection:
        if (collection := self._held[id]) is not None:
            return collection
        self._fill(id)
        return self[id]

    def __contains__(self, id: object) -> bool:
        return id in self._held

    def __iter__(self) -> Iterator[str]:
        return iter(self._held)

    def __len__(self) -> int:
        return len(self._held)

    def items(self) -> ItemsView[str, Collection]:
        self._fill()
        return super().items()

    def values(self) -> ValuesView[Collection]:
        self._fill()
        return super().values()

    def _fill(self, wanted: str | None = None) -> None:
        with self._reading:
            unread = [id for id, collection in self._held.items() if collection is None]
            if unread and (wanted is None or wanted in unread):
                self._held.update(self._read([wanted] if wanted and len(unread) == len(self) else unread))
            if None not in self._held.values():
                self._read = lambda ids: {}  # lets go of whatever it read from

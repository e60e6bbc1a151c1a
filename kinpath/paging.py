"""Pages of results, and the keyset cursors that join them."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import overload

from kinpath.errors import BadInput
from kinpath.settings import Settings

_PREFIX = "after:"
GONE = "The last item of the previous page is no longer in these results. Start again from the first page."


@dataclass(frozen=True)
class Page[Item](Sequence[Item]):
    """Part of a longer list. Pass `end_cursor` as `after` to get the next part."""

    nodes: tuple[Item, ...]
    total_count: int
    has_next_page: bool
    last_id: str | None

    @property
    def end_cursor(self) -> str | None:
        return None if self.last_id is None else cursor_after(self.last_id)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | Sequence[Item]:
        return self.nodes[index]

    def __iter__(self) -> Iterator[Item]:
        return iter(self.nodes)

    def __len__(self) -> int:
        return len(self.nodes)


def cursor_after(id: str) -> str:
    return base64.urlsafe_b64encode((_PREFIX + id).encode()).decode()


def id_in(cursor: str) -> str:
    """The id of the item that `cursor` follows."""
    try:
        text = base64.urlsafe_b64decode(cursor).decode()
    except ValueError:
        text = ""
    if not text.startswith(_PREFIX):
        raise BadInput(f"{cursor[:80]!r} is not a cursor. Pass the end cursor of the previous page.")
    return text.removeprefix(_PREFIX)


def check_page_size(first: int, settings: Settings) -> None:
    if first < 0:
        raise BadInput(f"`first` must be 0 or more, not {first}.")
    settings.enforce("max_page", first, f"A page of {first:,}")

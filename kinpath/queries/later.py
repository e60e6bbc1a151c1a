"""Parts of an answer that cost something to work out, and that most callers never look at."""

from collections.abc import Callable
from typing import Any


class Later[Value]:
    """The result of `work(*arguments)`, computed when first wanted. It compares and pickles as that result."""

    __slots__ = ("_result", "_task")

    def __init__(self, work: Callable[..., Value], *arguments: Any) -> None:
        self._task: tuple[Callable[..., Value], tuple[Any, ...]] | None = (work, arguments)

    @staticmethod
    def of[Ready](result: Ready) -> Later[Ready]:
        later = Later(lambda: result)
        later.get()
        return later

    @property
    def ready(self) -> bool:
        return self._task is None

    def get(self) -> Value:
        if (task := self._task) is not None:
            self._result = task[0](*task[1])
            self._task = None
        return self._result

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Later) and self.get() == other.get()

    def __getstate__(self) -> tuple[None, dict[str, object]]:
        return None, {"_result": self.get(), "_task": None}

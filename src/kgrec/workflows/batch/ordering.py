"""Mapping a function over an executor, in order and with few results held at once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Generic, Protocol, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

# For each worker: enough that one slow task doesn't leave the others idle.
_AHEAD = 3


class Executor(Protocol):
    def size(self) -> int:
        """How many workers there are now."""

    def submit(self, call: Callable[[], Any]) -> Any:
        """Gives a future."""

    def take_back(self, future: Any) -> bool:
        """Whether the call is withdrawn, for this process to make."""

    def result(self, future: Any) -> Any:
        """None, if the worker has left the call to this process."""


@dataclass
class _Pending(Generic[Task, Result]):
    task: Task
    future: Any
    made_here: Result | None = None


def in_order(
    executor: Executor,
    function: Callable[[Task], Result | None],
    here: Callable[[Task], Result],
    tasks: Iterable[Task],
) -> Iterator[Result]:
    """Rather than wait for a result, this process does a task that no worker has begun."""
    waiting = iter(tasks)
    pending: deque[_Pending[Task, Result]] = deque()
    while True:
        room = max(_AHEAD * (executor.size() + 1) - len(pending), 0)
        pending += (
            _Pending(task, executor.submit(partial(function, task)))
            for task in islice(waiting, room)
        )
        if not pending:
            return
        first = pending[0]
        for each in pending:
            if first.future.done():
                break
            if each.made_here is None and executor.take_back(each.future):
                each.made_here = here(each.task)
        pending.popleft()
        yield first.made_here or executor.result(first.future) or here(first.task)

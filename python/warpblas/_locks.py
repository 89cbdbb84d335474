"""Makes the calls that write to one output take turns, as each replaces all of its entries."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from ._protocols import Guarded

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# By the output's `id`. A fork leaves behind the threads that hold these, so a child makes its own.
_locks: dict[int, threading.RLock] = {}
os.register_at_fork(after_in_child=_locks.clear)


def lock_of(written: Guarded) -> threading.RLock:
    out = written._owner()
    lock = _locks.get(id(out))
    if lock is None:
        lock = _locks.setdefault(id(out), threading.RLock())
        weakref.finalize(out, _locks.pop, id(out), None)
    return lock


def locks_out(operation: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Holds the lock of the keyword `out` for the whole call, since an operand may be the output."""

    @wraps(operation)
    def locked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        out = keywords.get("out")
        if not isinstance(out, Guarded):
            return operation(*arguments, **keywords)
        with lock_of(out):
            return operation(*arguments, **keywords)

    return locked

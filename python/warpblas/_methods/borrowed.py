"""The methods that NumPy's functions provide."""

from functools import partial
from typing import Any

import numpy as np

from .handle import Handle
from .sparse import KEEPING_ZEROS

# None of these writes to its array, so a copy on the host will do.
OF_NUMPYS_ARRAYS = (
    *("argpartition", "argsort", "clip", "cumprod", "cumsum", "flatten", "item", "prod", "ravel"),
    *("repeat", "round", "searchsorted", "squeeze", "std", "take", "tolist", "var"),
)


def borrowed_method(self: Handle, name: str) -> Any:
    """SciPy's `A.log1p()` and the like, and for a dense result NumPy's `d.argsort()`."""
    if name in KEEPING_ZEROS:
        return partial(getattr(np, name), self)
    if name in OF_NUMPYS_ARRAYS and self._is_dense:
        return partial(_on_a_copy, self, name)
    message = f"{type(self).__name__!r} object has no attribute {name!r}"
    raise AttributeError(message, name=name, obj=self)


def _on_a_copy(self: Handle, name: str, /, *arguments: Any, **keywords: Any) -> Any:
    return getattr(self._operand.to_numpy(), name)(*arguments, **keywords)

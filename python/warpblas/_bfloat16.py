"""NumPy has no bfloat16. Its values are held there as float32, which has them all."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

DIGITS = 8
# The least value above zero is 2 to this power.
LEAST_POWER = -133


def nearest(values: ArrayLike) -> NDArray[np.float32]:
    """Ties go to the even value, and what is too large becomes infinite."""
    wide = np.asarray(values, np.float64)
    last_digit = np.maximum(np.frexp(wide)[1] - DIGITS, LEAST_POWER)
    with np.errstate(over="ignore"):
        return np.asarray(np.ldexp(np.rint(np.ldexp(wide, -last_digit)), last_digit), np.float32)


def bits_of(values: NDArray[Any]) -> NDArray[np.uint16]:
    """Of float32 values that bfloat16 has."""
    return (values.view(np.uint32) >> 16).astype(np.uint16)

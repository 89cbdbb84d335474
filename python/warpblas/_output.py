"""The arguments that say how a result is written, which every operation takes."""

from typing import Any

from ._arrays import KINDS, Mask, Stored, operand
from ._engine import chosen
from ._native import Array, Call
from ._types import Allowed


def allowed_by(mask: Mask, dimensions: int) -> Allowed:
    return Allowed(operand(mask.of, dimensions), mask.is_structural, mask.is_complement)


def call(
    dimensions: int,
    mask: Mask | None,
    out: Stored | None,
    accum: str | None,
    replace: bool,
    mask_dimensions: int | None = None,
) -> Call:
    """For a result of these dimensions, which by default are those of its mask too."""
    if out is not None and not isinstance(out, KINDS[dimensions]):
        needed = KINDS[dimensions].__name__
        raise TypeError(f"the output must be a warpblas.{needed}, not {type(out).__name__}")
    if mask is None:
        allowed = None
    elif isinstance(mask, Mask):
        allowed = allowed_by(mask, mask_dimensions or dimensions)
    else:
        raise TypeError("a mask must be A.S, A.V, ~A.S or ~A.V, for a warpblas.Matrix or Vector A")
    return Call(chosen(), allowed, None if out is None else out._array, accum, replace)


def written(dimensions: int, out: Stored | None, result: Array) -> Any:
    if out is None:
        return KINDS[dimensions]._of(result)
    out._array = result
    return out

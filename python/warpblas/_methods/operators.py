"""Python's operators and NumPy's ufuncs, and the methods that SciPy has for the same."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._locks import lock_of
from .._protocols import is_scipy_matrix
from .._types import is_number, name_of
from .._values import SEQUENCES
from . import dense, sparse
from .handle import Handle, Value, operand_of, value_of
from .operand import Operand
from .products import product

Operator = Callable[[Handle, object], Any]


def evaluated(ufunc: np.ufunc, *given: object) -> Any:
    """An operand, a result on the host, or `NotImplemented`."""
    values: list[Value] = []
    for argument in given:
        value = value_of(argument)
        if value is None:
            return NotImplemented
        values.append(value)
    if not any(map(sparse.is_sparse, values)):
        return dense.apply(ufunc, *values)
    if ufunc in (np.add, np.subtract) and any(isinstance(it, SEQUENCES) for it in given):
        return NotImplemented
    return sparse.apply(ufunc, *values)


def _required(ufunc: np.ufunc, *given: object) -> Any:
    result = evaluated(ufunc, *given)
    if result is NotImplemented:
        kinds = " and ".join(type(it).__name__ for it in given)
        raise TypeError(f"{ufunc.__name__} is not defined for {kinds}; see `apply` or `toarray`")
    return result


def _write(out: Handle, result: Any) -> None:
    """As NumPy writes a ufunc's result. The caller holds the lock."""
    old = out._operand
    new = result if isinstance(result, Operand) else operand_of(result)
    if not np.can_cast(new.dtype, old.dtype, "same_kind"):
        raise TypeError(
            f"cannot write {new.dtype} values into {old.dtype} in place, as NumPy's same_kind rule "
            "forbids that cast; call `astype` first"
        )
    if new.shape != old.shape:
        raise ValueError(f"cannot write a result of shape {new.shape} into {old.shape} in place")
    out._become(new.holding(new.cast(old.type).array.kept()))


def _unary(ufunc: np.ufunc) -> Callable[[Handle], Any]:
    return lambda self: self._given(_required(ufunc, self))


def _forward(ufunc: np.ufunc) -> Operator:
    return lambda self, other: self._given(evaluated(ufunc, self, other))


def _reflected(ufunc: np.ufunc) -> Operator:
    return lambda self, other: self._given(evaluated(ufunc, other, self))


def _in_place(ufunc: np.ufunc) -> Operator:
    """SciPy only scales in place. For all else Python then binds the name to a new array."""

    def operator(self: Handle, other: Any) -> Any:
        is_scalar = is_number(other) or (isinstance(other, np.ndarray) and other.ndim == 0)
        scales = ufunc in (np.multiply, np.divide) and is_scalar
        if not (self._is_dense or scales):
            return NotImplemented
        with lock_of(self):
            if self._is_dense:
                _write(self, _required(ufunc, self, other))
            else:
                factor = other if ufunc is np.multiply else 1.0 / other
                _write(self, _required(np.multiply, self, factor))
        return self

    return operator


def _forms(ufunc: np.ufunc) -> tuple[Operator, Operator, Operator]:
    return _forward(ufunc), _reflected(ufunc), _in_place(ufunc)


def _as_base(base: Handle, exponent: object) -> Any:
    """NumPy's `** 2` is `np.square`, which makes `int8` of booleans, and not `np.power`'s `int64`."""
    is_square = type(exponent) is int and exponent == 2
    if is_square and base._operand.type == "bool":
        return base._made(base._operand.cast("i8"))
    return base


def _has_sparse(inputs: tuple[Any, ...]) -> bool:
    return any(isinstance(it, Handle) and not it._is_dense for it in inputs)


def _on_host(function: Callable[..., Any], inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Leaves a ufunc to NumPy, which alone has all of its options and methods."""

    def fetched(given: Any) -> Any:
        return given._operand.to_numpy() if isinstance(given, Handle) else given

    if _has_sparse(inputs) or any(isinstance(it, Handle) for it in options.get("out", ())):
        return NotImplemented
    return function(*map(fetched, inputs), **{name: fetched(it) for name, it in options.items()})


class Operators(Handle):
    __slots__ = ()

    __neg__ = _unary(np.negative)
    __pos__ = _unary(np.positive)
    __abs__ = _unary(np.absolute)
    __invert__ = _unary(np.invert)

    __add__, __radd__, __iadd__ = _forms(np.add)
    __sub__, __rsub__, __isub__ = _forms(np.subtract)
    __truediv__, __rtruediv__, __itruediv__ = _forms(np.divide)
    __rpow__ = _reflected(np.power)
    __ipow__ = _in_place(np.power)
    __mul__ = _forward(np.multiply)
    __imul__ = _in_place(np.multiply)

    # Only dense results have these.
    __floordiv__, __rfloordiv__, __ifloordiv__ = _forms(np.floor_divide)
    __mod__, __rmod__, __imod__ = _forms(np.remainder)
    __and__, __rand__, __iand__ = _forms(np.bitwise_and)
    __or__, __ror__, __ior__ = _forms(np.bitwise_or)
    __xor__, __rxor__, __ixor__ = _forms(np.bitwise_xor)

    __eq__ = _forward(np.equal)
    __ne__ = _forward(np.not_equal)
    __lt__ = _forward(np.less)
    __le__ = _forward(np.less_equal)
    __gt__ = _forward(np.greater)
    __ge__ = _forward(np.greater_equal)
    __hash__ = object.__hash__

    def __rmul__(self, other: object) -> Any:
        if is_scipy_matrix(other):
            return self._given(product(operand_of(other), self._operand))
        return self._given(evaluated(np.multiply, other, self))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        """NumPy's own operators, as in `array * A`, come here too."""
        if method == "at" and isinstance(inputs[0], Handle):
            return NotImplemented
        out, *_ = options.get("out", (None,))
        is_plain = method == "__call__" and ufunc.nout == 1 and options.keys() <= {"out"}
        ends_on_host = isinstance(out, np.ndarray) and ufunc is not np.matmul
        if not is_plain or (ends_on_host and not _has_sparse(inputs)):
            return _on_host(getattr(ufunc, method), inputs, options)

        def result() -> Any:
            if ufunc is np.matmul:
                return product(*map(operand_of, inputs))
            return _required(ufunc, *inputs)

        if out is None:
            return self._given(result())
        if isinstance(out, Handle):
            with lock_of(out):
                _write(out, result())
        else:
            np.copyto(out, np.asarray(self._given(result())), casting="same_kind")
        return out

    def multiply(self, other: object) -> Any:
        """`self * other`, entry by entry. A row or a column is broadcast.

        >>> wb.Matrix([[1, 2], [3, 4]]).multiply([[10], [1]]).toarray().tolist()
        [[10, 20], [3, 4]]
        """
        return self._given(_required(np.multiply, self, other))

    def maximum(self, other: object) -> Any:
        """The greater of two values at each position."""
        return self._given(_required(np.maximum, self, other))

    def minimum(self, other: object) -> Any:
        """The lesser of two values at each position."""
        return self._given(_required(np.minimum, self, other))

    def power(self, n: object, dtype: DTypeLike | None = None) -> Any:
        """`self ** n`, entry by entry, after a cast to any `dtype`."""
        base = self if dtype is None else self._made(self._operand.cast(name_of(dtype)))
        return self._given(_required(np.power, _as_base(base, n), n))

    def __pow__(self, other: object) -> Any:
        return self._given(evaluated(np.power, _as_base(self, other), other))

"""Where calls run."""

from collections.abc import Iterable
from contextvars import ContextVar
from functools import cache
from typing import Literal, TypeAlias

from . import _native
from ._types import whole

Device: TypeAlias = tuple[int, int]

# DLPack's kinds of device.
CPU = 1
CUDA = 2
EMULATOR = 12

DEFAULT = _native.Engine.default()

_entered: ContextVar[tuple[_native.Engine, ...]] = ContextVar("engines", default=())
_on_other_cards: dict[Device, _native.Engine] = {}


class Engine:
    """Runs the calls that this thread makes inside its `with` block.

    Outside any block, a call runs where its operands are. If they are on the host, it takes the GPU
    when the work is large enough to repay that.

    `device` is the index of a GPU, or several. Work beyond `memory_limit` is done in tiles.

    >>> with wb.Engine(backend="cpu"):
    ...     wb.reduce([1, 2, 3], "plus")
    6
    """

    def __init__(
        self,
        backend: Literal["auto", "gpu", "cpu", "emulator"] = "auto",
        *,
        device: int | Iterable[int] = (),
        memory_limit: int | str | None = None,
    ) -> None:
        chosen = device if isinstance(device, Iterable) else [device]
        limit = None if memory_limit is None else str(memory_limit)
        self._native = _native.Engine(backend, [whole("device", it) for it in chosen], limit)

    def __enter__(self) -> "Engine":  # noqa: PYI034, as Python 3.10 has no `Self`
        _entered.set((*_entered.get(), self._native))
        return self

    def __exit__(self, *exception: object) -> None:
        _entered.set(_entered.get()[:-1])

    @property
    def device_bytes(self) -> int:
        """The device memory that its matrices and graphs hold."""
        return self._native.device_bytes()

    def release_memory(self) -> None:
        """Gives the card back the memory that this engine keeps only for speed."""
        self._native.release_memory()


def release_memory() -> None:
    """Gives the card back the memory that is kept only for speed, as PyTorch may need the room.

    >>> wb.release_memory()
    """
    for engine in (DEFAULT, *_on_other_cards.values(), *_entered.get()):
        engine.release_memory()


def chosen() -> _native.Engine | None:
    entered = _entered.get()
    return entered[-1] if entered else None


@cache
def _default_device() -> Device:
    return DEFAULT.device()


def engine_on(device: Device) -> _native.Engine:
    """An engine that can read this device's memory."""
    engine = chosen()
    if engine is not None and engine.device() == device:
        return engine
    if device[0] != CUDA:
        raise TypeError(f"an array on DLPack's device {device} cannot be read; copy it to the CPU")
    return default_on(device)


def default_on(device: Device) -> _native.Engine:
    """The engine that a GPU has outside any `with` block."""
    if device == _default_device():
        return DEFAULT
    if device not in _on_other_cards:
        _on_other_cards[device] = _native.Engine("auto", [device[1]], None)
    return _on_other_cards[device]

"""Arrays in and out through DLPack."""

from typing import Any

import numpy as np

from ._engine import CPU, CUDA, EMULATOR, Device, engine_on
from ._native import Array

# DLPack's kinds of memory that the driver allocates for both the host and the GPUs.
PINNED = 3
MANAGED = 13


def is_on_a_device(given: Any) -> bool:
    """Whether it can be read where it is. All else is left to NumPy."""
    if isinstance(given, np.ndarray) or not hasattr(given, "__dlpack_device__"):
        return False
    try:
        return int(given.__dlpack_device__()[0]) in (CUDA, MANAGED, EMULATOR)
    except (TypeError, BufferError):
        # DLPack has no form for it, as for Arrow's booleans and nulls.
        return False


def exchanged(source: Any, device: Device) -> tuple[Array, int] | None:
    """As `borrowed`, if the source's type has DLPack's C functions, which run no Python. Those
    name a stream for a device, and need not know managed memory as one."""
    return None if device[0] == MANAGED else Array.exchange(engine_on(device), source)


def borrowed(source: Any, device: Device) -> tuple[Array, int]:
    """The array of an object on a device, and its dimensions."""
    kind, index = device
    engine = engine_on((CUDA, index) if kind == MANAGED else device)
    return Array.borrow(engine, _capsule(source, engine.stream()))


def copied(source: Any) -> tuple[Array, int]:
    """The same for an object on the host, whose values need not be of a type that NumPy has."""
    return Array.copy_of(_capsule(source, None))


def _capsule(source: Any, stream: int | None) -> object:
    try:
        return source.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:
        # The protocol's way to meet a library from before version 1.0.
        return source.__dlpack__(stream=stream)


def device_of(array: Array) -> Device:
    """Other libraries cannot read the emulator's memory, so they get a copy on the host."""
    device = array.device()
    return device if device[0] == CUDA else (CPU, 0)


def exported(
    array: Array,
    *,
    max_version: tuple[int, int] | None,
    dl_device: Device | None,
    copy: bool | None,
) -> object:
    """A capsule with the dense array. Its values are finished, so they are ready for any stream."""
    own = device_of(array)
    wanted = own if dl_device is None else tuple(dl_device)
    if wanted not in (own, (CPU, 0)):
        raise BufferError(f"it cannot be moved from DLPack's device {own} to {wanted}")
    is_versioned = max_version is not None and max_version[0] >= 1
    if wanted[0] == CUDA:
        return array.lend(is_versioned, copy)
    if copy is False:
        raise BufferError("only a full array on a GPU can be exported without a copy")
    return array.hand_over(is_versioned)

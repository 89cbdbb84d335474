"""GraphBLAS and graph analysis on NVIDIA GPUs, or on the CPU where there is none.

>>> import warpblas as wb
>>> A = wb.Matrix([[1, 2], [3, 4]])
>>> (A @ A).to_numpy().tolist()
[[7, 10], [15, 22]]
>>> wb.Graph.from_edges(["a", "b", "c"], ["b", "c", "a"]).triangles()
1
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._arrays import Mask, Matrix, Vector
    from ._elementwise import apply, ewise_add, ewise_mult, reduce, select
    from ._engine import Engine, release_memory
    from ._graph import Graph, InputWarning
    from ._native import DeviceError, NegativeCycleError
    from ._products import kronecker, mxm, mxv, vxm
    from ._subscripts import assign, diag, extract

__version__: str
__all__ = [
    "DeviceError",
    "Engine",
    "Graph",
    "InputWarning",
    "Mask",
    "Matrix",
    "NegativeCycleError",
    "Vector",
    "apply",
    "assign",
    "diag",
    "ewise_add",
    "ewise_mult",
    "extract",
    "kronecker",
    "mxm",
    "mxv",
    "reduce",
    "release_memory",
    "select",
    "vxm",
]
_OF_THE_LIBRARY = {
    "__version__": "VERSION",
    "DeviceError": "DeviceError",
    "NegativeCycleError": "NegativeCycleError",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:
    # Importing NumPy starts threads and takes a tenth of a second. The command needs neither, and
    # nor does NetworkX, which imports this package to list it, and so loads no library either.
    def __getattr__(name: str) -> object:
        if name in _OF_THE_LIBRARY:
            return getattr(import_module("._native", __name__), _OF_THE_LIBRARY[name])
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        for part in ("arrays", "elementwise", "engine", "graph", "products", "subscripts"):
            names = vars(import_module(f"._{part}", __name__))
            globals().update({public: names[public] for public in __all__ if public in names})
        return globals()[name]

import os
from functools import cache

import pytest
import warpblas as wb
from hypothesis import HealthCheck, settings

settings.register_profile(
    "ours",
    max_examples=max(1, round(60 * float(os.environ.get("WARPBLAS_CASES", "1")))),
    deadline=None,
    database=None,
    derandomize=True,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("ours")


@cache
def engine_named(backend):
    try:
        return wb.Engine(backend)
    except wb.DeviceError as error:
        return str(error)


@pytest.fixture(params=["cpu", "emulator", "gpu"])
def engine(request):
    """Runs the test inside an engine of each back end."""
    found = engine_named(request.param)
    if isinstance(found, str):
        pytest.skip(found)
    with found:
        yield found


@pytest.fixture
def card(engine):
    """As `engine`, for the back ends that have a device."""
    if wb.apply([1], "abs").device == "cpu":
        pytest.skip("the CPU back end has no device")
    return engine


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    torch = pytest.importorskip("torch")
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("PyTorch finds no GPU")
    return request.param

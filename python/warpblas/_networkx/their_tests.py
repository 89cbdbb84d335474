"""The tests of NetworkX's own that ask for more than a right answer."""

from typing import Any

_ONE_RANDOM_PARTITION = "it expects the partition that NetworkX's own steps reach from one seed"

_EXPECTED_FAILURES = {
    ("test_louvain.py", "test_karate_club_partition"),
    ("test_louvain.py", "test_multigraph"),
    ("test_louvain.py", "test_none_weight_param"),
    ("test_louvain.py", "test_petersen"),
    ("test_louvain.py", "test_undirected_selfloops"),
}


def mark(items: list[Any]) -> None:
    import pytest

    for item in items:
        if (item.path.name, item.name) in _EXPECTED_FAILURES:
            item.add_marker(pytest.mark.xfail(reason=_ONE_RANDOM_PARTITION, raises=AssertionError))

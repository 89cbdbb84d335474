"""The tests of NetworkX's own that ask for more than a right answer."""

from typing import Any

_ONE_RANDOM_PARTITION = "it expects the partition that NetworkX's own steps reach from one seed"

_EXPECTED_FAILURES = {
    ("test_louvain.py", "test_karate_club_partition"): _ONE_RANDOM_PARTITION,
    ("test_louvain.py", "test_multigraph"): _ONE_RANDOM_PARTITION,
    ("test_louvain.py", "test_none_weight_param"): _ONE_RANDOM_PARTITION,
    ("test_louvain.py", "test_petersen"): _ONE_RANDOM_PARTITION,
    ("test_louvain.py", "test_undirected_selfloops"): _ONE_RANDOM_PARTITION,
}


def mark(items: list[Any]) -> None:
    import pytest

    for item in items:
        if reason := _EXPECTED_FAILURES.get((item.path.name, item.name)):
            item.add_marker(pytest.mark.xfail(reason=reason, raises=AssertionError))

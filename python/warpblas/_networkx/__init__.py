"""The NetworkX backend. NetworkX imports this file whenever it is imported, so it is kept light."""

from typing import Any

FUNCTIONS = (
    "adamic_adar_index",
    "average_clustering",
    "clustering",
    "connected_components",
    "core_number",
    "is_connected",
    "is_weakly_connected",
    "jaccard_coefficient",
    "k_truss",
    "node_connected_component",
    "number_connected_components",
    "number_weakly_connected_components",
    "pagerank",
    "shortest_path_length",
    "single_source_bellman_ford_path_length",
    "single_source_dijkstra_path_length",
    "single_source_shortest_path_length",
    "transitivity",
    "triangles",
    "weakly_connected_components",
)


def describe() -> dict[str, Any]:
    return {
        "backend_name": "warpblas",
        "project": "warpblas",
        "package": "warpblas",
        "short_summary": "GraphBLAS on NVIDIA GPUs, or on the CPU.",
        "functions": {name: {} for name in FUNCTIONS},
    }

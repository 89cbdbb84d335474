#!/usr/bin/env python3
"""Trains a two-layer GCN and an eight-head GAT to label the vertices of a graph.

It needs `pip install torch torch_geometric`. PyG only loads the data, unless --compare is given.

    python examples/train.py
    python examples/train.py --planetoid data --name Cora --compare
"""

import argparse
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
import warpblas.torch as wt
from torch import Tensor, nn
from torch_geometric.data import Data
from torch_geometric.datasets import KarateClub, Planetoid
from torch_geometric.nn import GATConv, GCNConv
from torch_geometric.transforms import NormalizeFeatures


@dataclass
class Graph:
    """What our layers need of a graph. It is prepared once, before training."""

    adj: wt.Adjacency
    gcn_weights: Tensor


def prepared(edge_index: Tensor, num_nodes: int) -> Graph:
    """Both models give each vertex one loop. A GCN weighs an edge by the degrees of its ends."""
    loops = torch.arange(num_nodes, device=edge_index.device).expand(2, -1)
    edge_index = torch.cat([edge_index[:, edge_index[0] != edge_index[1]], loops], dim=1)
    sources, targets = edge_index
    degrees = torch.bincount(targets).float()
    weights = (degrees[sources] * degrees[targets]).rsqrt()
    return Graph(wt.Adjacency.from_edge_index(edge_index, num_nodes), weights)


def glorot(rows: int, columns: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_uniform_(torch.empty(rows, columns)))


class GcnLayer(nn.Module):  # type: ignore[misc]
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = glorot(outputs, inputs)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor, graph: Graph) -> Tensor:
        return wt.spmm(graph.adj, F.linear(x, self.weight), graph.gcn_weights) + self.bias


class GatLayer(nn.Module):  # type: ignore[misc]
    def __init__(self, inputs: int, outputs: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.dropout = dropout
        self.weight = glorot(heads * outputs, inputs)
        self.as_source = glorot(heads, outputs)
        self.as_target = glorot(heads, outputs)
        self.bias = nn.Parameter(torch.zeros(heads * outputs))

    def forward(self, x: Tensor, graph: Graph) -> Tensor:
        v = F.linear(x, self.weight).unflatten(1, (self.heads, -1))
        source_scores = (v * self.as_source).sum(-1)
        target_scores = (v * self.as_target).sum(-1)
        dropout = self.dropout if self.training else 0.0
        h = wt.gat(graph.adj, source_scores, target_scores, v, dropout=dropout)
        return h.flatten(1) + self.bias


@dataclass(frozen=True)
class Library:
    """Who supplies the layers, and the form of the graph that they take."""

    name: str
    gcn_layer: Callable[..., nn.Module]
    gat_layer: Callable[..., nn.Module]
    graph_of: Callable[[Data], Any]


WARPBLAS = Library(
    name="warpblas",
    gcn_layer=GcnLayer,
    gat_layer=GatLayer,
    graph_of=lambda data: prepared(data.edge_index, data.num_nodes),
)
PYG = Library(
    name="PyG",
    gcn_layer=lambda inputs, outputs: GCNConv(inputs, outputs, cached=True),
    gat_layer=GATConv,
    graph_of=lambda data: data.edge_index,
)


class GCN(nn.Module):  # type: ignore[misc]
    learning_rate = 0.01

    def __init__(self, library: Library, features: int, classes: int) -> None:
        super().__init__()
        self.first = library.gcn_layer(features, 16)
        self.second = library.gcn_layer(16, classes)
        self.dropout = nn.Dropout(0.5)

    def forward(self, x: Tensor, graph: Any) -> Tensor:
        hidden = F.relu(self.first(self.dropout(x), graph))
        return self.second(self.dropout(hidden), graph)


class GAT(nn.Module):  # type: ignore[misc]
    learning_rate = 0.005

    def __init__(self, library: Library, features: int, classes: int) -> None:
        super().__init__()
        self.first = library.gat_layer(features, 8, heads=8, dropout=0.6)
        self.second = library.gat_layer(8 * 8, classes, heads=1, dropout=0.6)
        self.dropout = nn.Dropout(0.6)

    def forward(self, x: Tensor, graph: Any) -> Tensor:
        hidden = F.elu(self.first(self.dropout(x), graph))
        return self.second(self.dropout(hidden), graph)


class Run:
    """One model in training."""

    def __init__(self, kind: type[GCN | GAT], library: Library, data: Data) -> None:
        self.data = data
        self.graph = library.graph_of(data)
        self.model = kind(library, data.num_features, int(data.y.max()) + 1).to(data.x.device)
        parameters = self.model.parameters()
        self.optimizer = torch.optim.Adam(parameters, kind.learning_rate, weight_decay=5e-4)
        # Indexing by a mask would wait for the GPU in every step.
        self.known = data.train_mask.nonzero().flatten()
        self.labels = data.y[self.known]

    def step(self) -> float:
        """Returns the seconds that it took: forward, backward and the optimizer."""
        x = self.data.x
        start = time.perf_counter()
        self.optimizer.zero_grad()
        logits = self.model(x, self.graph).index_select(0, self.known)
        F.cross_entropy(logits, self.labels).backward()
        self.optimizer.step()
        if x.is_cuda:
            torch.cuda.synchronize(x.device)
        return time.perf_counter() - start

    def test_accuracy(self) -> float:
        """In percent. It ends the training."""
        self.model.eval()
        with torch.no_grad():
            is_right = self.model(self.data.x, self.graph).argmax(1) == self.data.y
        return 100 * float(is_right[self.data.test_mask].float().mean())


def report(
    kind: type[GCN | GAT], libraries: list[Library], data: Data, seeds: int, epochs: int
) -> None:
    accuracies: dict[str, list[float]] = {library.name: [] for library in libraries}
    seconds: dict[str, list[float]] = {library.name: [] for library in libraries}
    for seed in range(seeds):
        torch.manual_seed(seed)
        runs = {library.name: Run(kind, library, data) for library in libraries}
        # They take turns, since a host's speed drifts by more than they may differ.
        for _ in range(epochs):
            for name, run in runs.items():
                seconds[name].append(run.step())
        for name, run in runs.items():
            accuracies[name].append(run.test_accuracy())
    for name, found in accuracies.items():
        accuracy = f"{statistics.mean(found):.1f} ± {statistics.pstdev(found):.1f}"
        milliseconds = 1e3 * statistics.median(seconds[name])
        print(f"{kind.__name__:7}{name:10}{accuracy:>16}{milliseconds:12.2f}", flush=True)


def loaded(folder: str | None, name: str) -> Data:
    if folder is not None:
        return Planetoid(folder, name, transform=NormalizeFeatures())[0]
    data = KarateClub()[0]
    data.test_mask = ~data.train_mask
    return data


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--planetoid",
        metavar="DIR",
        help="where PyG keeps or downloads the data set; without it, the karate club is used",
    )
    parser.add_argument("--name", default="Cora", choices=["Cora", "CiteSeer", "PubMed"])
    parser.add_argument("--compare", action="store_true", help="train PyG's own layers too")
    parser.add_argument("--seeds", type=int, default=3, help="times to train each model")
    parser.add_argument("--epochs", type=int, default=200)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    options = parser.parse_args(arguments)
    if min(options.seeds, options.epochs) < 1:
        parser.error("--seeds and --epochs must be at least 1")

    data = loaded(options.planetoid, options.name).to(options.device)
    print(f"{data.num_nodes} vertices and {data.num_edges} edges, on {options.device}")
    print(f"{'Model':7}{'Layers':10}{'Test accuracy, %':>16}{'Step, ms':>12}")
    libraries = [WARPBLAS, PYG] if options.compare else [WARPBLAS]
    for kind in (GCN, GAT):
        report(kind, libraries, data, options.seeds, options.epochs)


if __name__ == "__main__":
    main()

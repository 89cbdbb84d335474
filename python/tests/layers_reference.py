"""The layers of `warpblas.torch` in plain PyTorch, and the graphs and inputs that they are tried on."""

from collections.abc import Callable
from typing import NamedTuple

import pytest
import torch
import warpblas.torch as wt

# A share of the size of the values near by. Half types are rounded once, but a gradient of
# attention also reads the rounded result.
TOLERANCES = {torch.float16: 5e-3, torch.bfloat16: 4e-2, torch.float32: 1e-4, torch.float64: 1e-11}

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch finds no GPU")


class Graph(NamedTuple):
    """A list of edges on the CPU."""

    edge_index: torch.Tensor
    num_sources: int
    num_targets: int

    @property
    def sources(self):
        return self.edge_index[0]

    @property
    def targets(self):
        return self.edge_index[1]

    @property
    def num_edges(self):
        return self.edge_index.shape[1]

    def on(self, device):
        counts = self.num_sources, self.num_targets
        return wt.Adjacency.from_edge_index(self.edge_index.to(device), counts)


def seeded(seed):
    return torch.Generator().manual_seed(seed)


def listed(sources, targets, num_sources, num_targets):
    return Graph(torch.tensor([sources, targets], dtype=torch.int64), num_sources, num_targets)


def scattered(num_sources, num_targets, num_edges):
    generator = seeded(num_edges)
    sources = torch.randint(num_sources, (num_edges,), generator=generator)
    targets = torch.randint(num_targets, (num_edges,), generator=generator)
    return Graph(torch.stack([sources, targets]), num_sources, num_targets)


def shuffled(edge_index, num_sources, num_targets):
    order = torch.randperm(edge_index.shape[1], generator=seeded(0))
    return Graph(edge_index[:, order], num_sources, num_targets)


def complete(num_sources, num_targets, copies=1):
    pairs = torch.cartesian_prod(torch.arange(num_sources), torch.arange(num_targets))
    return shuffled(pairs.t().repeat(1, copies), num_sources, num_targets)


def with_hubs(num_sources, num_targets):
    """Rows and columns on both sides of 64 edges, where one becomes a hub, and far beyond.

    The hubs come last on each side. Vertex 0 has no edges.
    """
    degrees = torch.tensor([32, 63, 64, 65, 128, 129, 700])
    plain_sources = num_sources - len(degrees) - 1
    plain_targets = num_targets - len(degrees) - 1
    hubs = torch.repeat_interleave(degrees)
    ends = 1 + scattered(plain_sources, plain_targets, len(hubs)).edge_index
    into_hubs = torch.stack([ends[0], num_targets - 1 - hubs])
    out_of_hubs = torch.stack([num_sources - 1 - hubs, ends[1]])
    others = 1 + scattered(plain_sources, plain_targets, 300).edge_index
    return shuffled(torch.cat([into_hubs, out_of_hubs, others], dim=1), num_sources, num_targets)


# It has a loop, an edge that comes three times, targets with no edge and a source with none.
SMALL = listed([3, 0, 2, 0, 4, 1, 0, 2, 4, 3], [1, 3, 2, 3, 1, 3, 3, 4, 2, 4], 6, 6)
HUBS = with_hubs(230, 190)
GRAPHS = {
    "small": SMALL,
    "hubs": HUBS,
    "few_sources": scattered(5, 70, 90),
    "few_targets": scattered(70, 5, 90),
    "only_hubs": complete(66, 65),
    "one_edge": listed([0], [0], 1, 1),
    "no_edges": listed([], [], 4, 3),
    "no_sources": listed([], [], 0, 3),
    "no_targets": listed([], [], 4, 0),
}


def widened(values, like):
    """With trailing dimensions of 1, to broadcast against `like`."""
    return values.reshape(values.shape + (1,) * (like.ndim - values.ndim))


def summed(graph, messages):
    zeros = messages.new_zeros(graph.num_targets, *messages.shape[1:])
    return zeros.index_add(0, graph.targets, messages)


def highest(graph, messages):
    """Starts from -inf, because `scatter_reduce` counts its starting value among the ties."""
    start = messages.new_full((graph.num_targets, *messages.shape[1:]), -torch.inf)
    places = widened(graph.targets, messages).expand_as(messages)
    return start.scatter_reduce(0, places, messages, "amax")


class Plain:
    """The functions of `warpblas.torch`, on a `Graph`. `kept` holds dropout's factors."""

    @staticmethod
    def spmm(graph, x, weights=None, reduce="sum", stored=None):
        """Terms tie for a maximum if they are equal once they are rounded to the type `stored`."""
        messages = x[graph.sources]
        if weights is not None:
            messages = messages * widened(weights, messages)
        counts = widened(torch.bincount(graph.targets, minlength=graph.num_targets), x)
        if reduce == "sum":
            return summed(graph, messages)
        if reduce == "mean":
            return summed(graph, messages) / counts.clamp(min=1)
        messages = messages + (messages.to(stored or x.dtype) - messages).detach().nan_to_num()
        sign = {"max": 1, "min": -1}[reduce]
        return torch.where(counts > 0, sign * highest(graph, sign * messages), 0)

    @staticmethod
    def sddmm(graph, q, k):
        return (q[graph.targets] * k[graph.sources]).sum(-1)

    @staticmethod
    def softmax(scores, graph):
        tops = highest(graph, scores.detach()).nan_to_num(neginf=0)
        powers = (scores - tops[graph.targets]).exp()
        totals = summed(graph, powers)
        return powers / torch.where(totals == 0, 1, totals)[graph.targets]

    @staticmethod
    def attention(graph, q, k, v, scale=None, kept=1):
        if scale is None:
            scale = q.shape[-1] ** -0.5
        shares = Plain.softmax(scale * Plain.sddmm(graph, q, k), graph)
        return Plain.spmm(graph, v, shares * kept)

    @staticmethod
    def gat(graph, source_scores, target_scores, v, negative_slope=0.2, kept=1):
        sums = source_scores[graph.sources] + target_scores[graph.targets]
        shares = Plain.softmax(torch.nn.functional.leaky_relu(sums, negative_slope), graph)
        return Plain.spmm(graph, v, shares * kept)


class Layer(NamedTuple):
    """`call` takes `wt` and an `Adjacency`, or `Plain` and a `Graph`; and then the inputs.

    Each word of `shapes` is an input, in Sources, Targets, Edges, Heads and the wiDth.
    """

    shapes: str
    call: Callable

    def inputs(self, graph, heads=3, width=8, dtype=torch.float32, device="cpu"):
        """With `heads=None`, they have no such dimension."""
        sizes = {"S": graph.num_sources, "T": graph.num_targets, "E": graph.num_edges}
        sizes |= {"H": heads, "D": width}
        made = []
        for seed, word in enumerate(self.shapes.split()):
            shape = [sizes[letter] for letter in word if sizes[letter] is not None]
            made.append(drawn(shape, dtype, device, seed).requires_grad_())
        return made


def aggregation(reduce):
    return lambda library, *inputs, **options: library.spmm(*inputs, reduce=reduce, **options)


def function(name):
    return lambda library, *inputs, **options: getattr(library, name)(*inputs, **options)


LAYERS = {
    "sum": Layer("SHD", aggregation("sum")),
    "sum_weighted": Layer("SHD E", aggregation("sum")),
    "sum_weighted_by_head": Layer("SHD EH", aggregation("sum")),
    "mean": Layer("SHD", aggregation("mean")),
    "mean_weighted": Layer("SHD EH", aggregation("mean")),
    "max": Layer("SHD", aggregation("max")),
    "max_weighted": Layer("SHD EH", aggregation("max")),
    "min_weighted": Layer("SHD E", aggregation("min")),
    "sddmm": Layer("THD SHD", function("sddmm")),
    "softmax": Layer("EH", lambda library, graph, scores: library.softmax(scores, graph)),
    "attention": Layer("THD SHD SHD", function("attention")),
    "gat": Layer("SH TH SHD", function("gat")),
}
# A GPU compiles kernels for each type and width, so tests that vary those take these layers alone.
MAIN_LAYERS = ["sum_weighted_by_head", "max_weighted", "attention", "gat"]


def drawn(shape, dtype=torch.float32, device="cpu", seed=0):
    return torch.randn(tuple(shape), generator=seeded(seed)).to(device, dtype)


def with_gradients(result, inputs):
    """The result, and its gradients for a slope that every type holds exactly."""
    slope = drawn(result.shape, torch.bfloat16, seed=99).to(torch.float16).to(result)
    return [result.detach(), *torch.autograd.grad(result, inputs, slope)]


def exact(layer, graph, inputs, **options):
    """The result and the gradients from plain PyTorch, in float64 on the CPU."""
    doubles = [it.detach().to("cpu", torch.float64).requires_grad_() for it in inputs]
    return with_gradients(layer.call(Plain, graph, *doubles, **options), doubles)


def assert_near(found, expected, dtype):
    """Each value is judged by the size of its own row, so that a hub hides no error elsewhere."""
    for number, (ours, theirs) in enumerate(zip(found, expected, strict=True)):
        assert ours.shape == theirs.shape
        if theirs.numel() == 0:
            continue
        ours = ours.to("cpu", torch.float64).reshape(len(theirs), -1)
        theirs = theirs.to("cpu", torch.float64).reshape(len(theirs), -1)
        sizes = 1 + theirs.abs().amax(1, keepdim=True) + theirs.square().mean().sqrt()
        errors = ((ours - theirs).abs() / sizes).amax(1)
        assert errors.max() <= TOLERANCES[dtype], f"row {errors.argmax()} of tensor {number}"


def assert_same(found, expected):
    torch.testing.assert_close(found, expected, rtol=0, atol=0)

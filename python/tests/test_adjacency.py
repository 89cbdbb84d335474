"""`Adjacency`: what it is made from, what it keeps, and what it refuses."""

import copy
import pickle
from pathlib import Path

import pytest

torch = pytest.importorskip("torch")
wt = pytest.importorskip("warpblas.torch")

from layers_reference import (
    GRAPHS,
    HUBS,
    LAYERS,
    SMALL,
    Graph,
    Plain,
    assert_near,
    drawn,
    exact,
    with_gradients,
)

INTEGERS = [torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64]


def assert_holds(adj, graph, device):
    assert (adj.num_sources, adj.num_targets) == (graph.num_sources, graph.num_targets)
    assert adj.num_edges == graph.num_edges
    assert adj.device.type == device
    torch.testing.assert_close(adj.edge_index, graph.edge_index.to(device))
    layer = LAYERS["sum_weighted"]
    inputs = layer.inputs(graph, device=device)
    found = with_gradients(layer.call(wt, adj, *inputs), inputs)
    assert_near(found, exact(layer, graph, inputs), torch.float32)


def coo(graph, values):
    places = graph.edge_index.flip(0).to(values.device)
    shape = graph.num_targets, graph.num_sources
    return torch.sparse_coo_tensor(places, values, shape, check_invariants=False)


def csr(offsets, columns, shape, device, index=torch.int64):
    offsets = torch.tensor(offsets, dtype=index, device=device)
    columns = torch.tensor(columns, dtype=index, device=device)
    values = torch.arange(1.0, len(columns) + 1, device=device)
    return torch.sparse_csr_tensor(offsets, columns, values, shape, check_invariants=False)


@pytest.mark.parametrize("name", GRAPHS)
def test_it_holds_the_edges_in_the_order_given(device, name):
    adj = GRAPHS[name].on(device)
    assert adj.values is None
    assert_holds(adj, GRAPHS[name], device)


@pytest.mark.parametrize("row", [0, 1], ids=["by_source", "by_target"])
def test_the_edges_may_come_sorted(device, row):
    order = HUBS.edge_index[row].argsort(stable=True)
    graph = HUBS._replace(edge_index=HUBS.edge_index[:, order])
    assert_holds(graph.on(device), graph, device)


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_indices_of_any_integer_type(device, dtype):
    """There are more vertices than the smallest types can count."""
    adj = wt.Adjacency.from_edge_index(SMALL.edge_index.to(device, dtype), 300)
    assert_holds(adj, Graph(SMALL.edge_index, 300, 300), device)


def test_indices_of_any_layout(device):
    pairs = SMALL.edge_index.t().contiguous().to(device)
    assert_holds(wt.Adjacency.from_edge_index(pairs.t(), 6), SMALL, device)


@pytest.mark.parametrize("dtype", [torch.int32, torch.int64], ids=str)
def test_it_does_not_depend_on_edge_index_once_made(device, dtype):
    edge_index = SMALL.edge_index.to(device, dtype, copy=True)
    adj = wt.Adjacency.from_edge_index(edge_index, 6)
    edge_index.zero_()
    assert_holds(adj, SMALL, device)


@pytest.mark.parametrize("row", [0, 1], ids=["source", "target"])
@pytest.mark.parametrize("index", [-1, -(2**32), 230, 2**31, 2**32, 2**32 + 1, 2**63 - 1])
def test_an_index_outside_the_graph_is_refused(device, row, index):
    edge_index = HUBS.edge_index.to(device, copy=True)
    edge_index[row, -2] = index
    with pytest.raises(ValueError):
        wt.Adjacency.from_edge_index(edge_index, 230)
    assert_holds(SMALL.on(device), SMALL, device)


def test_sources_and_targets_have_their_own_bounds(device):
    edge_index = torch.tensor([[4], [2]], device=device)
    assert wt.Adjacency.from_edge_index(edge_index, (5, 3)).num_edges == 1
    for counts in [(3, 5), (4, 3), (5, 2), 4, 0, -1]:
        with pytest.raises(ValueError):
            wt.Adjacency.from_edge_index(edge_index, counts)


@pytest.mark.parametrize("shape", [(), (2,), (1, 4), (3, 4), (4, 2), (2, 2, 2)], ids=str)
def test_an_edge_index_of_another_shape_is_refused(device, shape):
    with pytest.raises(ValueError):
        wt.Adjacency.from_edge_index(torch.zeros(shape, dtype=torch.int64, device=device), 6)


def test_an_edge_index_of_floats_is_refused(device):
    with pytest.raises(TypeError):
        wt.Adjacency.from_edge_index(SMALL.edge_index.to(device, torch.float32), 6)


@pytest.mark.parametrize("name", ["small", "hubs", "no_edges"])
def test_each_entry_of_an_uncoalesced_tensor_is_an_edge(device, name):
    graph = GRAPHS[name]
    values = drawn([graph.num_edges], device=device)
    adj = wt.Adjacency(coo(graph, values))
    assert torch.equal(adj.values, values)
    assert_holds(adj, graph, device)


@pytest.mark.parametrize("index", [torch.int32, torch.int64], ids=str)
def test_each_entry_of_an_untidy_csr_tensor_is_an_edge(device, index):
    adj = wt.Adjacency(csr([0, 3, 3, 4], [3, 0, 3, 1], (3, 4), device, index))
    assert adj.values.tolist() == [1, 2, 3, 4]
    assert_holds(adj, Graph(torch.tensor([[3, 0, 3, 1], [0, 0, 0, 2]]), 4, 3), device)


@pytest.mark.parametrize("reduce", ["sum", "mean", "max"])
def test_its_values_are_the_weights_unless_others_are_given(device, reduce):
    values = drawn([HUBS.num_edges], seed=1)
    others = drawn([HUBS.num_edges], seed=2)
    x = drawn([HUBS.num_sources, 3, 8])
    adj = wt.Adjacency(coo(HUBS, values.to(device)))
    found = [wt.spmm(adj, x.to(device), weights, reduce) for weights in (None, others.to(device))]
    expected = [Plain.spmm(HUBS, x, weights, reduce) for weights in (values, others)]
    assert_near(found, expected, torch.float32)


@pytest.mark.parametrize(
    ("offsets", "columns"),
    [
        ([1, 2, 3], [0, 1, 2]),
        ([0, 4, 3], [0, 1, 2]),
        ([0, -1, 3], [0, 1, 2]),
        ([0, 1, 2], [0, 1, 2]),
        ([0, 1, 4], [0, 1, 2]),
        ([0, 2**32 + 1, 3], [0, 1, 2]),
        ([0, 3], [0, 1, 2]),
        ([0, 1, 3], [0, 1, 3]),
        ([0, 1, 3], [0, -1, 2]),
        ([0, 1, 3], [0, 1, 2**32 + 2]),
    ],
    ids=str,
)
def test_a_broken_csr_tensor_is_refused(device, offsets, columns):
    broken = csr(offsets, columns, (2, 3), device)
    with pytest.raises(ValueError):
        wt.Adjacency(broken)


@pytest.mark.parametrize("place", [[[3], [0]], [[0], [2]], [[-1], [0]]], ids=str)
def test_a_broken_coo_tensor_is_refused(device, place):
    broken = coo(Graph(torch.tensor(place), 3, 2), torch.ones(1, device=device))
    with pytest.raises(ValueError):
        wt.Adjacency(broken)


@pytest.mark.parametrize("layout", [torch.sparse_coo, torch.sparse_csr], ids=str)
def test_gradients_reach_the_sparse_tensor_at_every_step(device, layout):
    dense = drawn([7, 5], device=device).relu()
    sparse = dense.to_sparse(layout=layout).requires_grad_()
    adj = wt.Adjacency(sparse)
    for step in range(3):
        x = drawn([5, 8], device=device, seed=step)
        slope = drawn([7, 8], device=device, seed=10 + step)
        sparse.grad = None
        wt.spmm(adj, x).backward(slope)
        torch.testing.assert_close(sparse.grad.to_dense(), (slope @ x.t()) * (dense != 0))


def test_a_tensor_whose_gradient_pytorch_would_misplace_is_refused(device):
    for sparse in [
        csr([0, 3], [2, 0, 1], (1, 3), device),
        csr([0, 3], [0, 2, 2], (1, 3), device),
        coo(SMALL, torch.ones(SMALL.num_edges, device=device)),
    ]:
        sparse.requires_grad_()
        with pytest.raises(ValueError):
            wt.Adjacency(sparse)


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))], ids=["copy", "pickle"]
)
def test_a_copy_outlives_the_original(device, duplicate):
    assert_holds(duplicate(HUBS.on(device)), HUBS, device)
    values = drawn([SMALL.num_edges], device=device)
    assert torch.equal(duplicate(wt.Adjacency(coo(SMALL, values))).values, values)


def test_a_sparse_parameter_is_trained_by_an_optimizer(device):
    sparse = torch.nn.Parameter(torch.eye(3, device=device).to_sparse(), requires_grad=False)
    adj = wt.Adjacency(sparse)
    optimizer = torch.optim.SGD([sparse.requires_grad_()], lr=1)
    for _ in range(3):
        optimizer.zero_grad()
        wt.spmm(adj, torch.ones(3, 1, device=device)).sum().backward()
        optimizer.step()
    assert adj.values.tolist() == [-2, -2, -2]


@pytest.mark.parametrize("layout", [torch.sparse_coo, torch.sparse_csr], ids=str)
@pytest.mark.parametrize("is_trained", [False, True])
def test_one_with_values_can_be_compiled(device, layout, is_trained):
    sparse = (2 * torch.eye(3, device=device)).to_sparse(layout=layout).requires_grad_(is_trained)
    x = drawn([3, 4], device=device)
    torch.compiler.reset()
    layer = torch.compile(
        lambda adj: wt.spmm(adj, x), backend="aot_eager", fullgraph=not is_trained
    )
    assert torch.equal(layer(wt.Adjacency(sparse)), 2 * x)


def test_its_values_are_a_copy(device):
    sparse = torch.eye(3, device=device).to_sparse_csr()
    adj = wt.Adjacency(sparse)
    sparse.mul_(2)
    assert adj.values.tolist() == [1, 1, 1]


def test_one_made_during_inference_can_be_trained_with(device):
    with torch.inference_mode():
        adj = wt.Adjacency(torch.eye(3).to_sparse()).to(device)
    x = drawn([3, 4], device=device).requires_grad_()
    wt.spmm(adj, x).sum().backward()
    assert torch.equal(x.grad, torch.ones_like(x))


def test_it_moves_with_pygs_data():
    data = pytest.importorskip("torch_geometric.data").Data(adj=SMALL.on("cpu"))
    assert data.to("meta").adj.device.type == "meta"


def test_a_stored_one_still_opens():
    adj = torch.load(Path(__file__).parent / "stored/adjacency-1.pt")
    assert adj.edge_index.tolist() == [[2, 0, 2], [1, 0, 1]]
    assert wt.spmm(adj, torch.tensor([[1.0], [10.0], [100.0]])).tolist() == [[2.0], [400.0]]


def test_it_moves_between_devices_with_its_values(device):
    values = drawn([HUBS.num_edges])
    at_home = wt.Adjacency(coo(HUBS, values))
    moved = at_home.to(device)
    torch.testing.assert_close(moved.values, values.to(device))
    assert_holds(moved, HUBS, device)
    assert_holds(at_home, HUBS, "cpu")
    assert_holds(HUBS.on(device).to("cpu"), HUBS, "cpu")

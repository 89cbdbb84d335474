"""The layers as guests of PyTorch: its compiler, autocast, checkpoints, streams and CUDA graphs."""

import copy
import gc
import os
import runpy
from pathlib import Path

import numpy as np
import pytest
import warpblas as wb

torch = pytest.importorskip("torch")
wt = pytest.importorskip("warpblas.torch")

from layers_reference import (
    HUBS,
    LAYERS,
    SMALL,
    assert_near,
    assert_same,
    drawn,
    exact,
    needs_cuda,
    scattered,
    with_gradients,
    with_hubs,
)
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map_only
from torch.utils.checkpoint import checkpoint

FORWARD_OPERATORS = {"spmm", "sddmm", "softmax", "attention"}
HALVES = {"cpu": torch.bfloat16, "cuda": torch.float16}
SQUARE = with_hubs(200, 200)
# About a second, which leaves a busy host time to queue a few dozen calls.
SLEEP_CYCLES = 2_000_000_000

pytestmark = pytest.mark.filterwarnings("ignore:dynamo_pgo force disabled")


@pytest.fixture
def compiler():
    """`torch.compile`, with nothing kept from another test, or on disk from other operators."""
    torch.compiler.reset()
    with torch.compiler.config.patch(force_disable_caches=True):
        yield torch.compile
    torch.compiler.reset()


def every_layer(adj, x, dropout=0.0):
    """`x` has heads. The maximum comes first, where no rounding can change which edge wins."""
    x = x + wt.spmm(adj, x, reduce="max")
    shares = wt.softmax(wt.sddmm(adj, x, x.cos()) / 4, adj)
    x = (wt.spmm(adj, x, shares) - wt.spmm(adj, x, reduce="mean")).tanh()
    x = x + wt.attention(adj, x, x.sin(), x, dropout=dropout)
    return x + wt.gat(adj, x[..., 0], x[..., 1], x, dropout=dropout)


def features(graph, device, seed=0):
    return drawn([graph.num_sources, 3, 8], device=device, seed=seed).requires_grad_()


class Recorder(TorchDispatchMode):
    """Lists the calls of our operators."""

    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_dispatch__(self, operator, types, arguments=(), options=None):
        if operator.namespace == "warpblas":
            self.calls.append((operator, arguments, options or {}))
        return operator(*arguments, **(options or {}))


def as_constant(tensor):
    return tensor.detach()


def as_variable(tensor):
    return tensor.detach().requires_grad_(tensor.is_floating_point())


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("sum_weighted", {}),
        ("mean", {}),
        ("max_weighted", {}),
        ("sddmm", {}),
        ("softmax", {}),
        ("attention", {}),
        ("gat", {"dropout": 0.5}),
    ],
    ids=str,
)
def test_opcheck(device, name, options):
    adj = HUBS.on(device)
    inputs = LAYERS[name].inputs(HUBS, device=device)
    with Recorder() as recorder:
        with_gradients(LAYERS[name].call(wt, adj, *inputs, **options), inputs)
    assert len(recorder.calls) >= 2
    for operator, *given in recorder.calls:
        is_forward = operator.overloadpacket.__name__ in FORWARD_OPERATORS
        prepare = as_variable if is_forward else as_constant
        verdicts = torch.library.opcheck(operator, *tree_map_only(torch.Tensor, prepare, given))
        assert set(verdicts.values()) == {"SUCCESS"}


def assert_runs_as_eager(compiled, graph, device, seed=0):
    adj = graph.on(device)
    x = features(graph, device, seed)
    expected = with_gradients(every_layer(adj, x), [x])
    assert_near(with_gradients(compiled(adj, x), [x]), expected, torch.float32)


def test_the_layers_compile_into_one_graph(device, compiler):
    backend = "inductor" if device == "cuda" else "aot_eager"
    assert_runs_as_eager(compiler(every_layer, fullgraph=True, backend=backend), SQUARE, device)


def test_graphs_of_changing_size_do_not_each_compile_again(device, compiler):
    """With `fullgraph`, PyTorch raises an error in place of a ninth compilation."""
    compiled = compiler(every_layer, fullgraph=True, backend="aot_eager")
    for step in range(12):
        vertices = 40 + 7 * step
        graph = with_hubs(vertices, vertices) if step % 2 else scattered(vertices, vertices, 99)
        assert_runs_as_eager(compiled, graph, device)


def test_compiled_dropout_draws_anew_and_follows_the_seed(device, compiler):
    compiled = compiler(LAYERS["gat"].call, fullgraph=True, backend="aot_eager")
    inputs = LAYERS["gat"].inputs(HUBS, device=device)
    adj = HUBS.on(device)
    torch.manual_seed(3)
    first = compiled(wt, adj, *inputs, dropout=0.5)
    assert not torch.equal(compiled(wt, adj, *inputs, dropout=0.5), first)
    torch.manual_seed(3)
    assert_same(compiled(wt, adj, *inputs, dropout=0.5), first)


def test_a_setting_may_be_a_number_of_numpys(device, compiler):
    def layer(adj, x):
        return wt.attention(adj, x, x, x, scale=1 / np.sqrt(16), dropout=np.float32(0))

    adj = SQUARE.on(device)
    x = features(SQUARE, device)
    expected = wt.attention(adj, x, x, x, scale=0.25)
    assert_same(layer(adj, x), expected)
    assert_same(compiler(layer, backend="aot_eager")(adj, x), expected)


@needs_cuda
def test_the_compiler_may_replay_the_layers_as_cuda_graphs(compiler):
    """The first call warms up and the second records. Each has a new `Adjacency`."""
    compiled = compiler(every_layer, fullgraph=True, mode="reduce-overhead")
    skips_before = torch._dynamo.utils.counters["inductor"]["cudagraph_skips"]
    for step in range(4):
        torch.compiler.cudagraph_mark_step_begin()
        assert_runs_as_eager(compiled, SQUARE, "cuda", seed=step)
    assert torch._dynamo.utils.counters["inductor"]["cudagraph_skips"] == skips_before


@pytest.mark.parametrize("name", ["sum_weighted", "max", "sddmm", "attention", "gat"])
def test_autocast_casts_the_features(device, name):
    layer = LAYERS[name]
    half = HALVES[device]
    rounded = layer.inputs(HUBS, dtype=half, device=device)
    inputs = [it.detach().float().requires_grad_() for it in rounded]
    with torch.autocast(device, half):
        result = layer.call(wt, HUBS.on(device), *inputs)
    found = with_gradients(result, inputs)
    assert [it.dtype for it in found] == [half] + [torch.float32] * len(inputs)
    assert_near(found, exact(layer, HUBS, inputs), half)


def test_autocast_accepts_mixed_features_and_leaves_float64(device):
    adj = SMALL.on(device)
    half = HALVES[device]
    x = features(SMALL, device)
    doubles = drawn([6, 2, 3], torch.float64, device)
    with torch.autocast(device, half):
        mixed = wt.attention(adj, x, x.to(half), x)
        precise = wt.attention(adj, doubles, doubles, doubles)
    assert_same(mixed, wt.attention(adj, *[x.to(half)] * 3))
    assert_same(precise, wt.attention(adj, doubles, doubles, doubles))


def test_autocast_runs_softmax_in_float32(device):
    adj = HUBS.on(device)
    scores = drawn([HUBS.num_edges, 3], HALVES[device], device)
    with torch.autocast(device, HALVES[device]):
        shares = wt.softmax(scores, adj)
    assert_same(shares, wt.softmax(scores.float(), adj))


def test_autocast_holds_in_compiled_code(device, compiler):
    def layer(adj, x):
        with torch.autocast(device, HALVES[device]):
            return wt.spmm(adj, x, wt.softmax(wt.sddmm(adj, x, x), adj))

    adj = SQUARE.on(device)
    x = features(SQUARE, device)
    compiled = compiler(layer, fullgraph=True, backend="aot_eager")
    found = with_gradients(compiled(adj, x), [x])
    assert found[0].dtype == HALVES[device]
    assert_near(found, with_gradients(layer(adj, x), [x]), HALVES[device])


@pytest.mark.parametrize("reentrant", [False, True])
def test_a_checkpoint_drops_the_same_edges_again(device, reentrant):
    adj = SQUARE.on(device)
    plain = features(SQUARE, device)
    checkpointed = features(SQUARE, device)
    torch.manual_seed(5)
    every_layer(adj, plain, 0.5).sum().backward()
    torch.manual_seed(5)
    checkpoint(every_layer, adj, checkpointed, 0.5, use_reentrant=reentrant).sum().backward()
    assert_same(checkpointed.grad, plain.grad)


def test_an_adjacency_made_for_inference_serves_inference(device):
    x = features(SQUARE, device)
    with torch.inference_mode():
        found = every_layer(SQUARE.on(device), x)
    assert_same(found, every_layer(SQUARE.on(device), x))


def csr_attention(mask, x):
    return wt.spmm(wt.softmax(wt.sddmm(mask, x, x)), x)


def csr_mask(device):
    return drawn([9, 9], device=device).relu().to_sparse_csr()


def test_the_functions_on_csr_tensors_run_in_float32_under_autocast(device):
    mask = csr_mask(device)
    x = drawn([9, 4], HALVES[device], device).requires_grad_()
    with torch.autocast(device, HALVES[device]):
        result = csr_attention(mask, x)
    assert result.dtype == torch.float32
    expected = with_gradients(csr_attention(mask, x.float()), [x])
    assert_near(with_gradients(result, [x]), expected, HALVES[device])


def test_the_functions_on_csr_tensors_run_in_compiled_code(device, compiler):
    mask = csr_mask(device)
    x = drawn([9, 4], device=device).requires_grad_()

    def layer(x):
        return csr_attention(mask, x.sin()).cos()

    found = with_gradients(compiler(layer, backend="aot_eager")(x), [x])
    assert_near(found, with_gradients(layer(x), [x]), torch.float32)


@needs_cuda
def test_calls_queue_on_the_current_stream_and_do_not_wait():
    adj = SQUARE.on("cuda")
    stream = torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        given = features(SQUARE, "cuda").detach()
        late = torch.zeros_like(given)

        def step(values):
            torch.manual_seed(0)
            x = late.copy_(values).detach().requires_grad_()
            result = every_layer(adj, x, dropout=0.5)
            return [result.detach(), *torch.autograd.grad(result, x, result.detach())]

        # These load the kernels, and leave other values in the memory that the last step reuses.
        expected = step(given)
        step(-given)
        stream.synchronize()
        torch.cuda._sleep(SLEEP_CYCLES)
        found = step(given)
        assert not stream.query()
        assert_same(found, expected)


@needs_cuda
def test_an_adjacency_is_made_in_the_order_of_the_current_stream():
    with torch.cuda.stream(torch.cuda.Stream()):
        given = HUBS.edge_index.cuda()
        counts = HUBS.num_sources, HUBS.num_targets
        late = torch.zeros_like(given)
        wt.Adjacency.from_edge_index(late, counts)
        torch.cuda._sleep(SLEEP_CYCLES // 10)
        adj = wt.Adjacency.from_edge_index(late.copy_(given), counts)
        assert torch.equal(adj.edge_index, given)


@needs_cuda
@pytest.mark.parametrize("taken_on", ["the_reading_stream", "another_stream"])
def test_freeing_an_export_does_not_wait_and_spares_its_reader(taken_on):
    ones = wb.Vector(torch.ones(1 << 22, device="cuda"))
    reader = torch.cuda.Stream()
    with torch.cuda.stream(reader if taken_on == "the_reading_stream" else torch.cuda.Stream()):
        lent = torch.from_dlpack(wb.apply(ones, "plus", right=1))
    kept = torch.zeros_like(lent)
    torch.cuda.synchronize()
    gc.collect()
    with torch.cuda.stream(reader):
        torch.cuda._sleep(SLEEP_CYCLES)
        kept.copy_(lent)
    del lent
    assert not reader.query()
    successors = [wb.apply(ones, "plus", right=7) for _ in range(4)]
    torch.cuda.synchronize()
    assert kept.unique().tolist() == [2]
    assert [wb.reduce(it, "max") for it in successors] == [8] * 4


class Training:
    """A small network on the GPU, with all that its steps read and write."""

    def __init__(self, dropout=0.0):
        torch.manual_seed(0)
        self.dropout = dropout
        self.x = features(SQUARE, "cuda").detach()
        self.linear = torch.nn.Linear(8, 8, device="cuda")
        self.optimizer = torch.optim.SGD(self.linear.parameters(), lr=0.05)

    def step(self, adj):
        self.optimizer.zero_grad()
        loss = every_layer(adj, self.linear(self.x), self.dropout).square().mean()
        loss.backward()
        self.optimizer.step()
        return loss.detach()


def captured(work):
    """A CUDA graph of the work, and the result that each replay fills. The work runs once first."""
    stream = torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        work()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=stream):
        result = work()
    return graph, result


@needs_cuda
def test_a_captured_training_step_replays_on_new_features():
    adj = SQUARE.on("cuda")
    replayed = Training()
    eager = copy.deepcopy(replayed)
    eager.step(adj)
    graph, loss = captured(lambda: replayed.step(adj))
    for seed in range(1, 6):
        for training in (replayed, eager):
            training.x.copy_(features(SQUARE, "cuda", seed).detach())
        graph.replay()
        torch.testing.assert_close(loss, eager.step(adj))
    torch.testing.assert_close(replayed.linear.state_dict(), eager.linear.state_dict())


@needs_cuda
@pytest.mark.parametrize("name", ["attention", "gat"])
def test_each_replay_drops_other_edges_and_the_same_in_both_passes(name):
    adj = HUBS.on("cuda")
    *scoring, values = (it.detach() for it in LAYERS[name].inputs(HUBS, device="cuda"))

    def work():
        v = values.detach().requires_grad_()
        result = LAYERS[name].call(wt, adj, *scoring, v, dropout=0.5)
        return result.detach(), *torch.autograd.grad(result, v, result.detach())

    graph, (result, gradient) = captured(work)
    totals = set()
    for _ in range(3):
        graph.replay()
        # The result is linear in the values, so these are equal if both passes drop alike.
        total = result.square().sum().item()
        assert (gradient * values).sum().item() == pytest.approx(total, rel=1e-4)
        totals.add(total)
    assert len(totals) == 3


def growth_over_a_thousand_steps(bytes_in_use):
    """Every tenth step makes a new `Adjacency`, as a loop over batches does."""
    training = Training(dropout=0.1)

    def after(steps):
        for _ in range(steps // 10):
            adj = SQUARE.on("cuda")
            for _ in range(10):
                training.step(adj)
        torch.cuda.synchronize()
        return bytes_in_use()

    gc.collect()
    before = after(30)
    return after(1000) - before


@needs_cuda
def test_a_thousand_steps_hold_no_more_of_pytorchs_memory():
    assert growth_over_a_thousand_steps(torch.cuda.memory_allocated) <= 0


@needs_cuda
@pytest.mark.skipif("PYTEST_XDIST_WORKER" in os.environ, reason="other workers share the card")
def test_a_thousand_steps_hold_no_more_of_the_cards_memory():
    def bytes_in_use():
        free, total = torch.cuda.mem_get_info()
        return total - free

    assert growth_over_a_thousand_steps(bytes_in_use) <= 0


def test_the_example_learns_the_karate_club(device, capsys):
    pytest.importorskip("torch_geometric")
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/train.py"))
    example["main"](["--device", device, "--epochs", "50", "--seeds", "1", "--compare"])
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[2:]]
    accuracies = {(model, library): float(accuracy) for model, library, accuracy, *_ in rows}
    assert len(accuracies) == 4
    # There are four classes, and the largest has 40% of the vertices.
    assert min(accuracies["GCN", "warpblas"], accuracies["GAT", "warpblas"]) > 50


def test_tensors_whose_values_are_not_in_their_memory(device):
    adj = SMALL.on(device)
    x = drawn((SMALL.num_sources, 4), device=device).requires_grad_()
    # The slope of `sgn` is a tensor of zeros with no memory at all.
    (slope,) = torch.autograd.grad(wt.spmm(adj, x).sgn().sum(), x)
    assert torch.equal(slope, torch.zeros_like(x))
    assert torch.equal(wt.spmm(adj, torch._neg_view(x)), -wt.spmm(adj, x))
    assert wt.spmm(adj.to("meta"), x.to("meta")).shape == (SMALL.num_targets, 4)


def test_a_tensor_whose_storage_is_freed_is_refused(device):
    x = features(SMALL, device).detach().clone()
    x.untyped_storage().resize_(0)
    with pytest.raises(ValueError, match="must be in memory"):
        wt.spmm(SMALL.on(device), x)


def test_a_forward_mode_derivative_is_refused(device):
    adj = SMALL.on(device)
    x = drawn((SMALL.num_sources, 4), device=device)
    with pytest.raises(NotImplementedError, match="forward-mode"):
        torch.func.jvp(lambda x: wt.spmm(adj, x), (x,), (x,))

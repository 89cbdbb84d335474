"""A layer's call repeats a plan that an earlier call recorded. It must give what a first call would."""

import pytest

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


@pytest.mark.parametrize("name", LAYERS)
def test_a_layer_follows_the_size_of_each_graph(device, name):
    """Any of the counts may be equal in one call, and differ in the next."""
    layer = LAYERS[name]
    counts = [(7, 7, 7), (9, 9, 9), (7, 7, 9), (9, 9, 30), (7, 9, 7), (7, 9, 9), (7, 9, 1)]
    for graph in [*(scattered(*it) for it in counts), HUBS, with_hubs(190, 230)]:
        inputs = layer.inputs(graph, device=device)
        found = with_gradients(layer.call(wt, graph.on(device), *inputs), inputs)
        assert_near(found, exact(layer, graph, inputs), torch.float32)


@pytest.mark.parametrize("width", [8, 0])
@pytest.mark.parametrize("name", LAYERS)
def test_a_good_call_lets_no_bad_one_pass(device, name, width):
    layer = LAYERS[name]
    adj = HUBS.on(device)
    good = layer.inputs(HUBS, width=width, device=device)
    layer.call(wt, adj, *good)
    for at, tensor in enumerate(good):
        counts = {1, HUBS.num_sources, HUBS.num_targets, HUBS.num_edges} - {len(tensor)}
        bad = [(tensor.new_zeros(rows, *tensor.shape[1:]), "shape") for rows in counts]
        bad += [(tensor.to("meta"), "is on meta"), (tensor.detach().to_sparse(), "dense tensors")]
        for given, refusal in bad:
            with pytest.raises((TypeError, ValueError), match=refusal):
                layer.call(wt, adj, *good[:at], given, *good[at + 1 :])


def test_autocast_holds_only_while_it_is_on(device):
    adj = SMALL.on(device)
    x = drawn([SMALL.num_sources, 8], device=device)
    before = wt.spmm(adj, x)
    for half in (torch.bfloat16, torch.float16):
        with torch.autocast(device, half):
            found = wt.spmm(adj, x)
        assert_same(found, wt.spmm(adj, x.to(half)))
    assert_same(wt.spmm(adj, x), before)


@pytest.mark.parametrize("name", ["sddmm", "attention"])
def test_one_tensor_may_be_several_inputs_and_then_not(device, name):
    layer = LAYERS[name]
    adj = SMALL.on(device)
    inputs = layer.inputs(SMALL, heads=5, device=device)
    with_gradients(layer.call(wt, adj, *[inputs[0]] * len(inputs)), inputs[:1])
    found = with_gradients(layer.call(wt, adj, *inputs), inputs)
    assert_near(found, exact(layer, SMALL, inputs), torch.float32)


def test_a_saved_tensor_with_other_data_is_refused_and_forgotten(device):
    layer = LAYERS["attention"]
    adj = SMALL.on(device)
    for _ in range(2):
        inputs = layer.inputs(SMALL, heads=7, device=device)
        result = layer.call(wt, adj, *inputs)
        inputs[2].data = inputs[2].data[..., :4]
        with pytest.raises(ValueError, match="sizes"):
            result.sum().backward()
        inputs = layer.inputs(SMALL, heads=7, device=device)
        found = with_gradients(layer.call(wt, adj, *inputs), inputs)
        assert_near(found, exact(layer, SMALL, inputs), torch.float32)


def test_a_hook_may_change_the_type_of_saved_tensors_in_some_steps(device):
    layer = LAYERS["sddmm"]
    adj = SMALL.on(device)
    for saved_as in (torch.bfloat16, torch.float16, torch.float32, torch.bfloat16):
        inputs = layer.inputs(SMALL, device=device)

        def pack(tensor, dtype=saved_as):
            return tensor.detach().to(dtype) if tensor.is_floating_point() else tensor

        with torch.autograd.graph.saved_tensors_hooks(pack, lambda it: it):
            result = layer.call(wt, adj, *inputs)
        assert_near(with_gradients(result, inputs), exact(layer, SMALL, inputs), saved_as)


@needs_cuda
def test_a_saved_tensor_that_has_left_the_card_is_refused():
    x, weights = LAYERS["sum_weighted"].inputs(SMALL, device="cuda")
    result = wt.spmm(SMALL.on("cuda"), x, weights)
    weights.data = weights.data.cpu()
    with pytest.raises(ValueError, match="is on cpu"):
        result.sum().backward()


def test_a_setting_may_change_in_every_step(device):
    """There are more steps than an operator keeps plans."""
    ones = torch.ones(1, 1, device=device)
    k = torch.tensor([[1.0], [2.0]], device=device)
    adj = wt.Adjacency.from_edge_index(torch.tensor([[0, 1], [0, 0]], device=device), (2, 1))
    scales = torch.linspace(-2, 2, 1100)
    found = torch.cat([wt.attention(adj, ones, k, k, scale) for scale in scales.tolist()])
    torch.testing.assert_close(found.flatten().cpu(), 1 + scales.sigmoid())

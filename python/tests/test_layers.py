"""The layers on an `Adjacency`: results and gradients, beside plain PyTorch and PyG."""

from functools import partial

import pytest

torch = pytest.importorskip("torch")
wt = pytest.importorskip("warpblas.torch")

from layers_reference import (
    GRAPHS,
    HUBS,
    LAYERS,
    MAIN_LAYERS,
    SMALL,
    Plain,
    assert_near,
    assert_same,
    complete,
    drawn,
    exact,
    listed,
    scattered,
    with_gradients,
    with_hubs,
)

ATTENTIONS = ["attention", "gat"]
TWICE_DIFFERENTIABLE = ["sum", "sum_weighted", "sum_weighted_by_head", "sddmm"]


def check(name, graph, inputs, dtype=torch.float32, **options):
    """`dtype` is the result's. Each gradient has the type of its input."""
    layer = LAYERS[name]
    adj = graph.on(inputs[0].device)
    found = with_gradients(layer.call(wt, adj, *inputs, **options), inputs)
    assert [it.dtype for it in found] == [dtype, *(it.dtype for it in inputs)]
    assert {it.device for it in found} == {inputs[0].device}
    if name.startswith(("max", "min")):
        options["stored"] = dtype
    assert_near(found, exact(layer, graph, inputs, **options), dtype)


def leaf(tensor):
    return tensor.detach().requires_grad_()


@pytest.mark.parametrize("graph", GRAPHS)
@pytest.mark.parametrize("name", LAYERS)
def test_every_layer_on_every_graph(device, name, graph):
    check(name, GRAPHS[graph], LAYERS[name].inputs(GRAPHS[graph], device=device))


@pytest.mark.parametrize("name", LAYERS)
def test_features_need_no_heads(device, name):
    check(name, HUBS, LAYERS[name].inputs(HUBS, heads=None, device=device))


@pytest.mark.parametrize(
    ("heads", "width"), [(33, 1), (5, 7), (8, 16), (None, 100), (2, 264), (None, 259)]
)
@pytest.mark.parametrize("name", MAIN_LAYERS)
def test_odd_and_wide_heads(device, name, heads, width):
    check(name, HUBS, LAYERS[name].inputs(HUBS, heads, width, device=device))


@pytest.mark.parametrize(
    ("dtype", "heads", "width"),
    [
        (torch.float16, 3, 8),
        (torch.float16, None, 12),
        (torch.float16, None, 264),
        (torch.bfloat16, 3, 8),
        (torch.bfloat16, 5, 7),
        (torch.float64, 2, 3),
        (torch.float64, None, 264),
    ],
    ids=str,
)
@pytest.mark.parametrize("name", [*MAIN_LAYERS, "softmax"])
def test_every_type(device, name, dtype, heads, width):
    check(name, HUBS, LAYERS[name].inputs(HUBS, heads, width, dtype, device), dtype)


@pytest.mark.parametrize("name", ["sum_weighted", "max", "sddmm", "gat"])
def test_features_of_no_width(device, name):
    check(name, SMALL, LAYERS[name].inputs(SMALL, width=0, device=device))


@pytest.mark.parametrize(("width", "of_values"), [(8, 7), (8, 264), (264, 8)])
def test_values_may_differ_in_width_from_keys(device, width, of_values):
    q, k, _ = LAYERS["attention"].inputs(HUBS, 2, width, device=device)
    _, _, v = LAYERS["attention"].inputs(HUBS, 2, of_values, device=device)
    check("attention", HUBS, [q, k, v])


@pytest.mark.parametrize("scale", [1.0, -0.5, 0.0])
def test_the_scale_of_attention(device, scale):
    check("attention", HUBS, LAYERS["attention"].inputs(HUBS, device=device), scale=scale)


@pytest.mark.parametrize("slope", [0.0, 1.5, -0.5])
def test_the_negative_slope_of_gat(device, slope):
    check("gat", HUBS, LAYERS["gat"].inputs(HUBS, device=device), negative_slope=slope)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
def test_weights_and_scores_may_be_float32_beside_half_features(device, dtype):
    x, weights = LAYERS["sum_weighted"].inputs(HUBS, device=device)
    check("sum_weighted", HUBS, [leaf(x.to(dtype)), weights], dtype)
    source_scores, target_scores, v = LAYERS["gat"].inputs(HUBS, device=device)
    check("gat", HUBS, [source_scores, target_scores, leaf(v.to(dtype))], dtype)


def test_weights_of_other_types_are_cast(device):
    x, weights = LAYERS["sum_weighted"].inputs(SMALL, device=device)
    check("sum_weighted", SMALL, [x, leaf(weights.double())])
    adj = SMALL.on(device)
    for others in ((3 * weights).long(), weights > 0, weights.half()):
        assert_same(wt.spmm(adj, x, others), wt.spmm(adj, x, others.float()))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
def test_half_types_are_summed_in_float32(device, dtype):
    """In float16 the total would overflow, and in either type it would stop growing."""
    adj = complete(4096, 1).on(device)
    x = torch.full((4096, 3, 8), 32.0, dtype=dtype, device=device)
    assert wt.spmm(adj, x / 32).unique().tolist() == [4096]
    assert wt.spmm(adj, x, reduce="mean").unique().tolist() == [32]
    assert wt.attention(adj, 0 * x[:1], x, x).unique().tolist() == [32]


def strided(tensor):
    return torch.stack([tensor, -tensor], dim=-1)[..., 0]


def transposed(tensor):
    return tensor.transpose(0, -1).contiguous().transpose(0, -1)


def misaligned(tensor):
    return torch.cat([tensor.new_zeros(1), tensor.flatten()])[1:].view(tensor.shape)


def expanded(tensor):
    return tensor[..., :1].expand_as(tensor)


@pytest.mark.parametrize("layout", [strided, transposed, misaligned, expanded])
@pytest.mark.parametrize("name", [*MAIN_LAYERS, "sddmm", "softmax"])
def test_inputs_and_slopes_of_any_layout(device, name, layout):
    layer = LAYERS[name]
    adj = HUBS.on(device)
    views = [leaf(layout(it)) for it in layer.inputs(HUBS, device=device)]
    packed = [leaf(it.clone(memory_format=torch.contiguous_format)) for it in views]
    found = layer.call(wt, adj, *views)
    expected = layer.call(wt, adj, *packed)
    slope = layout(drawn(found.shape, device=device))
    assert_near(
        [found, *torch.autograd.grad(found, views, slope)],
        [expected, *torch.autograd.grad(expected, packed, slope.contiguous().clone())],
        torch.float32,
    )


@pytest.mark.parametrize("name", [*MAIN_LAYERS, "sddmm"])
def test_any_one_input_may_be_alone_in_needing_a_gradient(device, name):
    layer = LAYERS[name]
    adj = HUBS.on(device)
    inputs = layer.inputs(HUBS, device=device)
    result, *gradients = exact(layer, HUBS, inputs)
    for chosen, gradient in zip(inputs, gradients, strict=True):
        given = [it if it is chosen else it.detach() for it in inputs]
        found = with_gradients(layer.call(wt, adj, *given), [chosen])
        assert_near(found, [result, gradient], torch.float32)


@pytest.mark.parametrize("reduce", ["max", "min"])
def test_ties_share_the_gradient_evenly(device, reduce):
    adj = listed([0, 1, 1, 2], [0, 0, 0, 0], 3, 2).on(device)
    sign = 1 if reduce == "max" else -1
    x = leaf(sign * torch.tensor([[0.0], [0.0], [-1.0]], device=device))
    wt.spmm(adj, x, reduce=reduce).sum().backward()
    assert x.grad.flatten().tolist() == pytest.approx([1 / 3, 2 / 3, 0])


@pytest.mark.parametrize("name", ["max", "max_weighted", "min_weighted"])
def test_ties_are_counted_across_a_whole_hub(device, name):
    check(name, HUBS, [leaf(it.round()) for it in LAYERS[name].inputs(HUBS, device=device)])


@pytest.mark.parametrize("reduce", ["sum", "max", "min"])
def test_nan_and_infinity_reach_their_targets_and_no_others(device, reduce):
    x = drawn([HUBS.num_sources, 3, 8])
    x[0] = torch.nan
    x[5::40, 0] = torch.nan
    x[:, 1, 0] = -torch.inf
    x[:, 1, 1] = torch.inf
    found = wt.spmm(HUBS.on(device), x.to(device), reduce=reduce).cpu()
    expected = Plain.spmm(HUBS, x.double(), reduce=reduce).float()
    torch.testing.assert_close(found, expected, equal_nan=True, rtol=1e-4, atol=1e-3)


def test_a_score_of_minus_infinity_gets_no_share(device):
    scores = drawn([HUBS.num_edges, 3])
    scores[::2, 0] = -torch.inf
    scores[:-40, 1] = -torch.inf
    scores[:, 2] = -torch.inf
    scores = leaf(scores.to(device))
    check("softmax", HUBS, [scores])
    assert wt.softmax(scores, HUBS.on(device))[scores.isinf()].unique().tolist() == [0]


@pytest.mark.parametrize("shift", [-1000, 1000])
def test_scores_far_from_zero_neither_overflow_nor_vanish(device, shift):
    (scores,) = LAYERS["softmax"].inputs(HUBS, 2, dtype=torch.float64, device=device)
    check("softmax", HUBS, [leaf(scores + shift)], torch.float64)
    source_scores, *others = LAYERS["gat"].inputs(HUBS, 2, 3, torch.float64, device)
    check("gat", HUBS, [leaf(source_scores + 5 * shift), *others], torch.float64)
    q, k, v = LAYERS["attention"].inputs(HUBS, 2, 3, torch.float64, device)
    check("attention", HUBS, [leaf(q.abs() + 1), leaf(k + shift / 3), v], torch.float64)


def repeatable(name, adj, **options):
    """The layer as a function of its inputs, which always drops the same edges."""

    def call(*inputs):
        torch.manual_seed(7)
        return LAYERS[name].call(wt, adj, *inputs, **options)

    return call


@pytest.mark.parametrize("name", LAYERS)
def test_gradcheck(device, name):
    inputs = LAYERS[name].inputs(SMALL, 2, 3, torch.float64, device)
    assert torch.autograd.gradcheck(partial(LAYERS[name].call, wt, SMALL.on(device)), inputs)


@pytest.mark.parametrize("name", ATTENTIONS)
def test_gradcheck_with_dropout(device, name):
    inputs = LAYERS[name].inputs(SMALL, 2, 3, torch.float64, device)
    assert torch.autograd.gradcheck(repeatable(name, SMALL.on(device), dropout=0.4), inputs)


@pytest.mark.parametrize("name", TWICE_DIFFERENTIABLE)
def test_sums_and_dot_products_have_second_derivatives(device, name):
    inputs = LAYERS[name].inputs(SMALL, 2, 3, torch.float64, device)
    assert torch.autograd.gradgradcheck(partial(LAYERS[name].call, wt, SMALL.on(device)), inputs)


@pytest.mark.parametrize("name", [it for it in LAYERS if it not in TWICE_DIFFERENTIABLE])
def test_other_second_derivatives_raise(device, name):
    inputs = LAYERS[name].inputs(SMALL, device=device)
    loss = LAYERS[name].call(wt, SMALL.on(device), *inputs).square().sum()
    with pytest.raises(RuntimeError):
        gradients = torch.autograd.grad(loss, inputs, create_graph=True)
        sum(it.square().sum() for it in gradients).backward()


@pytest.mark.parametrize("name", LAYERS)
def test_results_and_gradients_repeat_bit_for_bit(device, name):
    graph = with_hubs(3000, 2000) if device == "cpu" else scattered(3000, 300, 100_000)
    inputs = LAYERS[name].inputs(graph, device=device)
    options = {"dropout": 0.3} if name in ATTENTIONS else {}

    def run():
        return with_gradients(repeatable(name, graph.on(device), **options)(*inputs), inputs)

    first = run()
    for _ in range(3):
        assert_same(run(), first)


@pytest.mark.parametrize("name", MAIN_LAYERS)
def test_a_retained_graph_gives_the_same_gradients_again(device, name):
    inputs = LAYERS[name].inputs(HUBS, device=device)
    options = {"dropout": 0.3} if name in ATTENTIONS else {}
    loss = LAYERS[name].call(wt, HUBS.on(device), *inputs, **options).square().sum()
    first = torch.autograd.grad(loss, inputs, retain_graph=True)
    assert_same(torch.autograd.grad(loss, inputs), first)


def revealing(name, graph, device, width=100):
    """Inputs whose values are the identity, so that the result lists the share of each source."""
    *scoring, _ = LAYERS[name].inputs(graph, 2, width, device=device)
    identity = torch.eye(graph.num_sources, width, device=device)
    return [*scoring, leaf(identity.unsqueeze(1).repeat(1, 2, 1))]


def shares_in(result, graph):
    return result.detach().cpu()[graph.targets, :, graph.sources]


@pytest.mark.parametrize(
    ("sources", "targets", "width"), [(30, 40, 100), (100, 70, 100), (100, 70, 264)]
)
@pytest.mark.parametrize("name", ATTENTIONS)
def test_dropout_scales_the_kept_shares_in_both_passes(device, name, sources, targets, width):
    graph = complete(sources, targets)
    inputs = revealing(name, graph, device, width)
    result = repeatable(name, graph.on(device), dropout=0.25)(*inputs)
    kept = (shares_in(result, graph) != 0).double() / 0.75
    expected = exact(LAYERS[name], graph, inputs, kept=kept)
    assert 0.9 < kept.mean() < 1.1
    assert_near(with_gradients(result, inputs), expected, torch.float32)


@pytest.mark.parametrize("rate", [0.1, 0.6])
@pytest.mark.parametrize("name", ATTENTIONS)
def test_dropout_has_its_rate_for_each_edge_head_and_call(device, name, rate):
    """Each rate is over 20,000 draws or more, so 0.02 is over five standard deviations."""
    graph = complete(100, 201)
    inputs = revealing(name, graph, device)
    adj = graph.on(device)
    torch.manual_seed(1)
    first, second = (LAYERS[name].call(wt, adj, *inputs, dropout=rate) == 0 for _ in range(2))
    assert first.double().mean().item() == pytest.approx(rate, abs=0.02)
    pairs = {
        "calls": first & second,
        "targets": first[1:] & first[:-1],
        "heads": first[:, 0] & first[:, 1],
        "sources": first[..., 1:] & first[..., :-1],
    }
    rates = {between: both.double().mean().item() for between, both in pairs.items()}
    assert rates == pytest.approx(dict.fromkeys(pairs, rate**2), abs=0.02)


@pytest.mark.parametrize("name", ATTENTIONS)
def test_the_copies_of_an_edge_are_dropped_apart(device, name):
    graph = complete(100, 100, copies=2)
    inputs = revealing(name, graph, device)
    adj = graph.on(device)
    halved = repeatable(name, adj, dropout=0.5)(*inputs)
    copies_kept = (halved / repeatable(name, adj)(*inputs)).round().long().flatten()
    rates = torch.bincount(copies_kept) / len(copies_kept)
    assert rates.tolist() == pytest.approx([0.25, 0.5, 0.25], abs=0.02)


@pytest.mark.parametrize("name", ATTENTIONS)
def test_a_dropout_of_one_gives_zeros(device, name):
    inputs = LAYERS[name].inputs(HUBS, device=device)
    found = with_gradients(LAYERS[name].call(wt, HUBS.on(device), *inputs, dropout=1.0), inputs)
    assert [it.count_nonzero().item() for it in found] == [0] * 4


@pytest.mark.parametrize("rate", [-0.1, 1.1, float("nan")])
@pytest.mark.parametrize("name", ATTENTIONS)
def test_a_dropout_that_is_no_probability_is_refused(device, name, rate):
    inputs = LAYERS[name].inputs(SMALL, device=device)
    with pytest.raises(ValueError):
        LAYERS[name].call(wt, SMALL.on(device), *inputs, dropout=rate)


# The graph has 5 sources, 4 targets and 9 edges.
WRONG_SHAPES = {
    "sum": [[(4, 8)], [(5,)], [(5, 2, 2, 2)]],
    "sum_weighted": [[(5, 8), (8,)], [(5, 8), (9, 8)], [(5, 2, 8), (9, 3)], [(5, 2, 8), (9, 2, 8)]],
    "sddmm": [[(5, 8), (4, 8)], [(4, 8), (5, 7)], [(4, 2, 8), (5, 3, 8)], [(4, 8), (5, 1, 8)]],
    "softmax": [[(8,)], [()], [(9, 2, 2)]],
    "attention": [
        [(5, 8), (5, 8), (5, 8)],
        [(4, 8), (4, 8), (5, 8)],
        [(4, 8), (5, 8), (4, 8)],
        [(4, 8), (5, 7), (5, 8)],
        [(4, 2, 8), (5, 2, 8), (5, 3, 8)],
        [(4, 8), (5, 8), (5, 1, 8)],
    ],
    "gat": [
        [(4,), (4,), (5, 8)],
        [(5,), (5,), (5, 8)],
        [(5,), (4,), (4, 8)],
        [(5,), (4,), (5, 2, 8)],
        [(5, 2), (4, 2), (5, 8)],
        [(5, 2), (4, 3), (5, 2, 8)],
        [(5, 2), (4, 2), (5, 3, 8)],
    ],
}


@pytest.mark.parametrize(
    ("name", "shapes"), [(name, it) for name in WRONG_SHAPES for it in WRONG_SHAPES[name]], ids=str
)
def test_wrong_shapes_are_refused(device, name, shapes):
    adj = scattered(5, 4, 9).on(device)
    inputs = [torch.zeros(shape, device=device) for shape in shapes]
    with pytest.raises(ValueError):
        LAYERS[name].call(wt, adj, *inputs)


def test_wrong_types_and_reductions_are_refused(device):
    adj = SMALL.on(device)
    x = drawn([6, 8], device=device)
    for error, call in [
        (TypeError, lambda: wt.spmm(adj, x.long())),
        (TypeError, lambda: wt.sddmm(adj, x, x.double())),
        (TypeError, lambda: wt.sddmm(adj, x.half(), x.bfloat16())),
        (TypeError, lambda: wt.attention(adj, x, x.half(), x)),
        (TypeError, lambda: wt.attention(adj, x, x, x.double())),
        (ValueError, lambda: wt.spmm(adj, x, reduce="median")),
    ]:
        with pytest.raises(error):
            call()


@pytest.mark.parametrize("name", [*MAIN_LAYERS, "sddmm", "softmax"])
def test_an_input_on_another_device_is_refused(device, name):
    if device == "cpu":
        pytest.skip("it takes a second device")
    inputs = LAYERS[name].inputs(SMALL, device=device)
    adj = SMALL.on(device)
    for stray in inputs:
        with pytest.raises(ValueError):
            LAYERS[name].call(wt, adj, *(it.cpu() if it is stray else it for it in inputs))
    with pytest.raises(ValueError):
        LAYERS[name].call(wt, adj.to("cpu"), *inputs)


def as_gcn(conv, adj, x):
    targets = adj.edge_index[1]
    degrees = torch.bincount(targets, minlength=adj.num_targets).to(x.dtype)
    factors = torch.where(degrees > 0, degrees.rsqrt(), 0)
    return wt.spmm(adj, conv.lin(x), factors[adj.edge_index].prod(0)) + conv.bias


def as_sage(conv, adj, x):
    return conv.lin_l(wt.spmm(adj, x, reduce=conv.aggr)) + conv.lin_r(x)


def as_gat(conv, adj, x):
    v = conv.lin(x).unflatten(1, (conv.heads, -1))
    source_scores = (v * conv.att_src).sum(-1)
    target_scores = (v * conv.att_dst).sum(-1)
    return wt.gat(adj, source_scores, target_scores, v).flatten(1) + conv.bias


def as_transformer(conv, adj, x):
    linears = conv.lin_query, conv.lin_key, conv.lin_value
    q, k, v = (linear(x).unflatten(1, (conv.heads, -1)) for linear in linears)
    return wt.attention(adj, q, k, v).flatten(1) + conv.lin_skip(x)


@pytest.mark.parametrize(
    ("kind", "options", "ours"),
    [
        pytest.param("GCNConv", {"add_self_loops": False}, as_gcn, id="gcn"),
        pytest.param("SAGEConv", {"aggr": "mean"}, as_sage, id="sage_mean"),
        pytest.param("SAGEConv", {"aggr": "max"}, as_sage, id="sage_max"),
        pytest.param("GATConv", {"heads": 2, "add_self_loops": False}, as_gat, id="gat"),
        pytest.param("TransformerConv", {"heads": 2}, as_transformer, id="transformer"),
    ],
)
@pytest.mark.parametrize("graph", [SMALL, with_hubs(200, 200)], ids=["small", "hubs"])
def test_layers_of_pyg_give_the_same(device, graph, kind, options, ours):
    layers = pytest.importorskip("torch_geometric.nn")
    torch.manual_seed(0)
    conv = getattr(layers, kind)(3, 3, **options).to(device, torch.float64)
    x = leaf(drawn([graph.num_sources, 3], torch.float64, device))
    inputs = [x, *conv.parameters()]
    expected = with_gradients(conv(x, graph.edge_index.to(device)), inputs)
    found = with_gradients(ours(conv, graph.on(device), x), inputs)
    assert_near(found, expected, torch.float64)

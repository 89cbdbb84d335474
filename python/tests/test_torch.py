"""PyTorch's tensors in and out, and gradients."""

import gc

import numpy as np
import pytest
import warpblas as wb

torch = pytest.importorskip("torch")
wt = pytest.importorskip("warpblas.torch")


def drawn(device, *shape, dtype=torch.float64):
    generator = torch.Generator().manual_seed(sum(shape))
    return torch.randn(shape, generator=generator, dtype=dtype).to(device)


def mask_on(device, rows=6, columns=5):
    allowed = drawn(device, rows, columns) > 0
    allowed[1] = False
    return allowed


def untidy(device, index=torch.int64):
    """Its first row is not in order, and repeats a column."""
    offsets, columns = (
        torch.tensor(it, dtype=index, device=device) for it in ([0, 3, 3, 4], [2, 0, 2, 1])
    )
    values = torch.tensor([1.0, 2.0, 3.0, 0.0], dtype=torch.float64, device=device)
    return torch.sparse_csr_tensor(offsets, columns, values, (3, 3), check_invariants=False)


def test_tensors_of_any_layout_come_in_and_go_out(device):
    base = drawn(device, 6, 8).requires_grad_()
    views = [base, base.t(), base[1:, 1:], base[::2, ::3], base[0].expand(3, 8), base[:0], base > 0]
    for dense in [*views, base.flatten()[1:7].view(2, 3), base.to(torch.int8)[:, 1:]]:
        matrix = wb.Matrix(dense)
        assert matrix.device.startswith(device) and torch.equal(torch.from_dlpack(matrix), dense)
        assert torch.equal(torch.from_dlpack(matrix.T), dense.t())
    assert torch.equal(torch.from_dlpack(wb.Vector(base[:, 2])), base[:, 2])
    dense = base.detach().relu()
    for sparse in (dense.to_sparse_csr(), dense.to_sparse_csc(), (0 * dense).to_sparse_csr()):
        back = wb.Matrix(sparse).to_torch()
        assert back.layout == torch.sparse_csr and torch.equal(back.to_dense(), sparse.to_dense())
    np.testing.assert_array_equal(wb.Matrix(dense.to_sparse_coo()).to_numpy(), dense.cpu())
    for index in (torch.int32, torch.int64):
        assert wb.Matrix(untidy(device, index)).to_torch().values().tolist() == [2, 4, 0]


def test_wrong_tensors(device):
    broken = untidy(device)
    dense = drawn(device, 3, 2)
    broken.col_indices()[0] = 10**9
    for error, call in [
        (ValueError, lambda: wb.Matrix(broken)),
        (ValueError, lambda: wb.Matrix(drawn(device, 2, 2, 2))),
        (TypeError, lambda: wb.Matrix(dense.cfloat())),
        (TypeError, lambda: wb.Matrix(dense.to("meta"))),
        (TypeError, lambda: wt.spmm(dense, dense)),
        (TypeError, lambda: wt.spmm(untidy(device), dense.float())),
        (ValueError, lambda: wt.spmm(untidy(device), dense.t())),
        (ValueError, lambda: wt.sddmm(untidy(device), dense, dense[:2])),
    ]:
        with pytest.raises(error):
            call()


def test_cuda_memory_is_shared_in_the_order_of_the_streams(device):
    if device == "cpu":
        pytest.skip("only a GPU shares memory")
    with torch.cuda.stream(torch.cuda.Stream()):
        for turn in range(4):
            given = torch.zeros(1 << 22, device=device)
            torch.cuda._sleep(20_000_000)
            given += turn
            vector = wb.Vector(given)
            assert torch.from_dlpack(vector).data_ptr() == given.data_ptr()
            result = wb.apply(vector, "plus", right=1)
            given.fill_(-1)
            lent = torch.from_dlpack(result)
            assert torch.from_dlpack(result).data_ptr() == lent.data_ptr()
            torch.cuda._sleep(20_000_000)
            kept = lent.clone()
            del lent, result
            wb.apply(vector, "abs")
            assert (kept == turn + 1).all()


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("width", [0, 1, 7, 32])
def test_attention_agrees_with_dense_pytorch(device, dtype, width):
    allowed = mask_on(device, 40, 50)
    shapes = [(40, width), (50, width), (50, 3)]
    q, k, v = inputs = [drawn(device, *it, dtype=dtype).requires_grad_() for it in shapes]
    ours = wt.spmm(wt.softmax(wt.sddmm(allowed.to_sparse_csr(), q, k)), v)
    theirs = ((q @ k.t()).masked_fill(~allowed, -1e30).softmax(1) * allowed) @ v
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-4)
    slopes = [torch.autograd.grad(it.square().sum(), inputs) for it in (ours, theirs)]
    torch.testing.assert_close(*slopes, atol=1e-3, rtol=1e-3)


def test_gradcheck(device):
    mask = mask_on(device).to_sparse_csr()
    q, k, v = (drawn(device, *it).requires_grad_() for it in [(6, 3), (5, 3), (5, 2)])
    sparse = (drawn(device, 6, 5) * mask_on(device)).to_sparse_csr().requires_grad_()
    check = torch.autograd.gradcheck
    assert check(lambda q, k: wt.sddmm(mask, q, k).to_dense(), (q, k))
    assert check(lambda s: wt.softmax(s).to_dense(), (sparse,), masked=True)
    assert check(wt.spmm, (sparse, v), masked=True)
    assert check(lambda q, k, v: wt.spmm(wt.softmax(wt.sddmm(mask, q, k)), v), (q, k, v))
    assert check(lambda q, k: wt.spmm(wt.sddmm(untidy(device), q[:3], k[:3]), k[:3]), (q, k))


def test_a_sparse_result_may_be_used_twice(device):
    allowed = mask_on(device, 5, 5)
    q = drawn(device, 5, 2).requires_grad_()
    ours = wt.sddmm(allowed.to_sparse_csr(), q, q)
    theirs = (q @ q.t()) * allowed
    totals = (wt.spmm(ours, q) + wt.spmm(ours, q.sin())).sum(), (theirs @ (q + q.sin())).sum()
    torch.testing.assert_close(*(torch.autograd.grad(it, q) for it in totals))


@pytest.mark.parametrize("columns", [[2, 0, 1], [0, 2, 2]])
def test_values_out_of_order_get_no_gradient_that_pytorch_would_misplace(device, columns):
    offsets, columns = (torch.tensor(it, device=device) for it in ([0, 3], columns))
    values = torch.tensor([1.0, 2.0, 3.0], device=device, requires_grad=True)
    dense = torch.tensor([[1.0], [10.0], [100.0]], device=device, requires_grad=True)
    for total in (lambda it: wt.spmm(it, dense).sum(), lambda it: wt.softmax(it).to_dense()[0, 0]):
        sparse = torch.sparse_csr_tensor(offsets, columns, values, (1, 3), check_invariants=False)
        with pytest.raises(ValueError, match="columns of each row ascend"):
            total(sparse).backward()
    (ours,) = torch.autograd.grad(wt.spmm(sparse.detach(), dense).sum(), dense)
    (theirs,) = torch.autograd.grad((values @ dense[columns]).sum(), dense)
    assert torch.equal(ours, theirs)


def test_the_advice_on_values_out_of_order_gives_their_gradients(device):
    places = torch.tensor([[0, 0, 0, 0], [2, 0, 1, 2]], device=device)
    values = torch.ones(4, device=device, requires_grad=True)
    sparse = torch.sparse_coo_tensor(places, values, (1, 3)).coalesce().to_sparse_csr()
    wt.spmm(sparse, torch.tensor([[1.0], [10.0], [100.0]], device=device)).sum().backward()
    assert values.grad.tolist() == [100, 1, 10, 100]


def attention_loss(device, q):
    return wt.spmm(wt.softmax(wt.sddmm(mask_on(device, 5, 5).to_sparse_csr(), q, q)), q).sum()


def test_a_kept_loss_keeps_no_matrix_after_its_backward_pass(device):
    def matrices():
        gc.collect()
        return sum(type(it) is wb.Matrix for it in gc.get_objects())

    before = matrices()
    loss = attention_loss(device, drawn(device, 5, 2).requires_grad_())
    assert matrices() > before
    loss.backward()
    assert matrices() == before


def test_a_retained_graph_gives_the_same_gradients_again(device):
    q = drawn(device, 5, 2).requires_grad_()
    loss = attention_loss(device, q)
    first = torch.autograd.grad(loss, q, retain_graph=True)
    torch.testing.assert_close(torch.autograd.grad(loss, q), first)


def test_the_backward_pass_has_the_engine_of_the_forward_one(device, monkeypatch):
    engines = []
    product = wb.mxm

    def recorded(*operands, **options):
        engines.append(wb._engine.chosen())
        return product(*operands, **options)

    monkeypatch.setattr(wt._csr, "mxm", recorded)
    mask = mask_on(device, 5, 5).to_sparse_csr()
    q = drawn(device, 5, 2).requires_grad_()
    with wb.Engine() as engine:
        total = wt.spmm(wt.sddmm(mask, q, q), q).sum()
    total.backward()
    assert engines == [engine._native] * 6

"""One check for every op: value, dtype, static shape and gradient. A case is a row."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pytest

import labrun.tf as tf
from labrun.engine import call, nest
from labrun.engine.plan import emit


@dataclass
class Case:
    name: str
    build: Callable  # tensors -> a tensor or a list of them
    expect: Callable  # the same on numpy arrays, written independently
    inputs: list  # a tuple is the shape of random floats; anything else is taken as it is
    gradient: bool = True
    static: bool = True  # whether known input shapes give the full output shape


def positive(*shape):
    return np.random.default_rng(len(shape)).uniform(0.3, 2, shape)


def table(*cases):
    """The test for a table of cases: `test_ops = table(Case(...), ...)`."""

    @pytest.mark.parametrize("case", cases, ids=lambda case: case.name)
    def test(case, monkeypatch):
        check(case, monkeypatch)

    return test


def check(case, monkeypatch):
    monkeypatch.setattr(emit, "kernel_of", _audited(emit.kernel_of))
    arrays = _arrays(case, np.float32)
    for rewrite in (True, False):
        _check_values(case, arrays, [a.shape for a in arrays], rewrite)
    # With no plan of its own for these shapes, every kernel is made as the graph runs.
    with monkeypatch.context() as patch:
        patch.setattr(call, "_PLANS_AT_ONCE", 0)
        _check_values(case, arrays, [[None] * a.ndim for a in arrays], rewrite=True)
        if case.gradient:
            _check_gradient(case, known_shapes=False)
    if case.gradient:
        _check_gradient(case, known_shapes=True)


def _arrays(case, floats):
    rng = np.random.default_rng(0)
    arrays = [rng.normal(size=x) if type(x) is tuple else np.asarray(x) for x in case.inputs]
    return [a.astype(floats) if a.dtype.kind == "f" else a for a in arrays]


def _audited(kernel_of):
    """Hold each kernel to its node's declared dtypes, shapes and traits."""

    def audited(op):
        kernel, definition = kernel_of(op), op.definition

        def run(*values, **out):
            result = kernel(*values, **out)
            several = definition.returns_list or len(op.outputs) != 1
            for tensor, value in zip(op.outputs, result if several else [result], strict=False):
                if isinstance(value, np.ndarray | np.generic) and not definition.returns_ref:
                    assert value.dtype == tensor.dtype.numpy, f"{op.type} gave {value.dtype}"
                    assert tensor.shape.is_compatible_with(value.shape), f"{op.type}'s shape"
                    given = [x for x in values if isinstance(x, np.ndarray)]
                    if definition.fresh and not out:
                        assert not any(np.shares_memory(value, x) for x in given), op.type
            return result

        return run

    return audited


def _check_values(case, arrays, shapes, rewrite):
    expected = nest.flatten(case.expect(*[a.copy() for a in arrays]))
    with tf.Graph().as_default(), tf.Session() as session:
        session.rewrite = rewrite
        inputs = [tf.placeholder(a.dtype, shape) for a, shape in zip(arrays, shapes, strict=True)]
        outputs = nest.flatten(case.build(*inputs))
        fed = [a.copy() for a in arrays]
        session.run(tf.global_variables_initializer())
        results = session.run(outputs, dict(zip(inputs, fed, strict=True)))
    for before, after in zip(arrays, fed, strict=True):
        np.testing.assert_array_equal(after, before, "a feed was changed")
    for tensor, result, wanted in zip(outputs, results, expected, strict=True):
        wanted = np.asarray(wanted)
        assert np.shape(result) == wanted.shape
        assert tensor.shape.is_compatible_with(wanted.shape)
        if case.static and all(x.shape.is_fully_defined() for x in inputs):
            assert tensor.shape.as_list() == list(wanted.shape)
        if wanted.dtype.kind in "fc":
            assert result.dtype == tensor.dtype.as_numpy_dtype
            assert result.dtype.kind == wanted.dtype.kind
            np.testing.assert_allclose(result, wanted, rtol=1e-4, atol=1e-5)
        else:
            assert tensor.dtype.kind in ("O" if wanted.dtype.kind in "SO" else "biu")
            np.testing.assert_array_equal(result, wanted)


def _check_gradient(case, known_shapes, step=1e-6):
    """Compare with central differences along a random direction for each input."""
    arrays, rng = _arrays(case, np.float64), np.random.default_rng(1)
    with tf.Graph().as_default(), tf.Session() as session:
        shapes = [a.shape if known_shapes else [None] * a.ndim for a in arrays]
        inputs = [tf.placeholder(a.dtype, shape) for a, shape in zip(arrays, shapes, strict=True)]
        feed = dict(zip(inputs, arrays, strict=True))
        outputs = [y for y in nest.flatten(case.build(*inputs)) if y.dtype.is_floating]
        session.run(tf.global_variables_initializer())
        weights = [rng.normal(size=np.shape(y)) for y in session.run(outputs, feed)]
        total = tf.add_n([tf.reduce_sum(y * w) for y, w in zip(outputs, weights, strict=True)])
        floats = [x for x in inputs if x.dtype.is_floating]
        for x, grad in zip(floats, tf.gradients(total, floats), strict=True):
            direction = rng.normal(size=feed[x].shape)
            ends = [session.run(total, feed | {x: feed[x] + s * direction}) for s in (step, -step)]
            found = 0 * direction if grad is None else session.run(grad.as_tensor(), feed)
            assert np.shape(found) == feed[x].shape
            slope = (ends[0] - ends[1]) / (2 * step)
            np.testing.assert_allclose(np.sum(found * direction), slope, rtol=1e-5, atol=1e-6)

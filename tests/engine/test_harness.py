"""The harness must be able to fail."""

import numpy as np
import pytest

import labrun.tf as tf
from labrun.engine.ops import functions
from tests.engine.harness import Case, check

SINE = Case("sin", tf.sin, np.sin, [(2, 3)])


def test_a_gradient_that_is_wrong_by_a_thousandth_is_caught(monkeypatch):
    monkeypatch.setattr(functions.Sin, "backward", lambda _, g, x, y: g * tf.cos(x) * 1.001)
    with pytest.raises(AssertionError, match="Not equal to tolerance"):
        check(SINE, monkeypatch)


def test_a_wrong_value_is_caught(monkeypatch):
    monkeypatch.setattr(functions.Sin, "function", np.tanh)
    with pytest.raises(AssertionError, match="Not equal to tolerance"):
        check(SINE, monkeypatch)


def test_a_kernel_that_widens_its_dtype_is_caught(monkeypatch):
    monkeypatch.setattr(functions.Sin, "kernel", lambda _: lambda x: np.sin(x, dtype=float))
    with pytest.raises(AssertionError, match="Sin gave float64"):
        check(SINE, monkeypatch)


def test_a_wrong_static_shape_is_caught(monkeypatch):
    monkeypatch.setattr(functions.Sin, "infer", lambda self: [(self.dtype, (3, 2))])
    with pytest.raises(AssertionError, match="Sin's shape"):
        check(SINE, monkeypatch)

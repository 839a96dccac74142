import math

import numpy as np
import pytest

import labrun.tf as tf
from tests.engine.harness import Case, positive, table

X, UNIT = [(2, 3)], [positive(2, 3) / 2.5]
SPREAD = [np.linspace(-4.3, 9.1, 24)]


def slope_of_lgamma(x):
    lgamma, x = np.vectorize(math.lgamma), x.astype(float)
    return (lgamma(x + 1e-6) - lgamma(x - 1e-6)) / 2e-6


def of_complex(name, function, expect):
    def build(a, b):
        return function(tf.complex(a, b))

    return Case(name, build, lambda a, b: expect(a + 1j * b), [(2, 3), (3,)], gradient=False)


test_functions = table(
    *[Case(n, getattr(tf, n), getattr(np, n), X) for n in ["tan", "sinh", "cosh", "expm1", "rint"]],
    *[
        Case(f"a{name}", getattr(tf, f"a{name}"), getattr(np, f"arc{name}"), UNIT)
        for name in ["sin", "cos", "tan", "sinh", "tanh"]
    ],
    Case("acosh", tf.acosh, np.arccosh, [1 + positive(3)]),
    Case("atan2", tf.atan2, np.arctan2, [(2, 3), (3,)]),
    Case("multiply_no_nan", tf.math.multiply_no_nan, np.multiply, [(2, 3), (3,)]),
    Case("erf", tf.erf, np.vectorize(math.erf), SPREAD),
    Case("erfc", tf.erfc, np.vectorize(math.erfc), SPREAD),
    Case("lgamma", tf.lgamma, np.vectorize(math.lgamma), SPREAD),
    Case("digamma", tf.digamma, slope_of_lgamma, SPREAD),
    *[
        Case(name, getattr(tf.bitwise, name), getattr(np, name), [[12, -7], [2]], gradient=False)
        for name in ["bitwise_and", "bitwise_or", "bitwise_xor", "left_shift", "right_shift"]
    ],
    Case("invert", tf.bitwise.invert, np.invert, [[12, -7]], gradient=False),
    Case("cumprod", lambda x: tf.cumprod(x, 1), lambda x: x.cumprod(1), X),
    Case("check_numerics", lambda x: tf.check_numerics(x, "x"), lambda x: x, X),
    Case("ensure_shape", lambda x: tf.ensure_shape(x, [2, None]), lambda x: x, X),
    Case("Print", lambda x: tf.Print(x, [x], first_n=0), lambda x: x, X),
    Case("py_func", lambda x: tf.py_func(np.cbrt, [x], x.dtype), np.cbrt, X, False, False),
    *[
        of_complex(n, getattr(tf, n), getattr(np, n))
        for n in ["real", "imag", "conj", "angle", "abs"]
    ],
    *[
        of_complex(name, getattr(tf, name), getattr(np.fft, name.removesuffix("d")))
        for name in ["fft", "ifft", "fft2d", "ifft2d"]
    ],
)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 2e-5), (np.float64, 2e-12)])
@pytest.mark.parametrize("name", ["erf", "erfc", "lgamma"])
def test_special_functions_agree_with_the_standard_library(name, dtype, tolerance):
    sizes = np.geomspace(1e-9, 8.9, 2001).astype(dtype)
    x = np.concatenate([-sizes, sizes])
    with tf.Graph().as_default(), tf.Session() as session:
        found = session.run(getattr(tf, name)(x))
    np.testing.assert_allclose(found, [*map(getattr(math, name), x)], tolerance)


def test_print_writes_its_first_values_to_stderr(capsys):
    with tf.Graph().as_default(), tf.Session() as session:
        shown = tf.Print(1, [[[1, 2], [3, 4]], 0.1, "a"], "seen: ", first_n=2)
        assert [session.run(shown) for _ in range(3)] == [1, 1, 1]
    assert capsys.readouterr().err == "seen: [[1 2][3...]...][0.1][a]\n" * 2

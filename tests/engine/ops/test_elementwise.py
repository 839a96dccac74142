import numpy as np

import labrun.tf as tf
from labrun.engine.ops import activations as act
from tests.engine.harness import Case, positive, table

X, PAIR = [(2, 3)], [(2, 1, 3), (4, 1)]
INTS = [np.int32([7, -7, 7, -7]), np.int32([2, 2, -2, -2])]
BOOLS = [[True, True, False, False], [True, False, True, False]]
ODD = [np.array([1, np.nan, np.inf])]
MASK = np.array([[True, False, True], [False, False, True]])

test_arithmetic = table(
    Case("add", tf.add, np.add, PAIR),
    Case("add strings", tf.add, np.add, [np.array([b"a"], object), np.array(b"b", object)], False),
    Case("plus", lambda x, y: x + y, np.add, [(), ()]),
    Case("subtract", tf.subtract, np.subtract, PAIR),
    Case("multiply", tf.multiply, np.multiply, PAIR),
    Case("neutral", lambda x: (x * 1 + 0) / 1 - 0, lambda x: x, X),
    Case("negative", lambda x: -(2 * x), lambda x: -2 * x, X),
    Case("divide", tf.divide, np.divide, [(2, 3), positive(3)]),
    Case("div_no_nan", tf.div_no_nan, np.divide, [(2, 3), positive(3)]),
    Case("by zero", lambda x: tf.div_no_nan(x, 0), np.zeros_like, X),
    Case("truediv", tf.truediv, np.divide, INTS, False),
    Case("floordiv", tf.floordiv, np.floor_divide, INTS, False),
    Case("truncatediv", tf.truncatediv, lambda x, y: np.int32(x / y), INTS, False),
    Case("truncatemod", tf.truncatemod, np.fmod, INTS, False),
    Case("mod", tf.mod, np.mod, [(2, 3), positive(3)]),
    Case("pow", tf.pow, np.power, [positive(2, 3), (3,)]),
    Case("pow 2", lambda x: x**2, np.square, X),
    Case("square", tf.square, np.square, X),
    Case("squared_difference", tf.squared_difference, lambda x, y: (x - y) ** 2, PAIR),
    Case("maximum", tf.maximum, np.maximum, PAIR),
    Case("minimum", tf.minimum, np.minimum, PAIR),
    Case("abs", tf.abs, np.abs, X),
    Case("add_n", lambda *xs: tf.add_n(xs), lambda x, y, z: x + y + z, X * 3),
    Case("clip_by_value", lambda x: tf.clip_by_value(x, -0.2, 0.3), lambda x: x.clip(-0.2, 0.3), X),
    Case("clip_by_norm", lambda x: tf.clip_by_norm(x, 0.5), lambda x: x / np.linalg.norm(x) / 2, X),
)

test_functions = table(
    *[Case(f, getattr(tf, f), getattr(np, f), X) for f in ["exp", "sin", "cos", "tanh", "sign"]],
    *[Case(f, getattr(tf, f), getattr(np, f), X) for f in ["floor", "ceil", "round"]],
    *[Case(f, getattr(tf, f), getattr(np, f), [positive(4)]) for f in ["log", "log1p", "sqrt"]],
    Case("rsqrt", tf.rsqrt, lambda x: x**-0.5, [positive(4)]),
    Case("reciprocal", tf.reciprocal, lambda x: 1 / x, [positive(4)]),
    Case("cast", lambda x: tf.cast(3 * x, tf.int32), lambda x: np.int32(3 * x), X, False),
    Case("cast floats", lambda x: tf.cast(x, tf.float64), np.float64, X),
    Case("sigmoid", tf.sigmoid, lambda x: 1 / (1 + np.exp(-x)), X),
    Case("sigmoid scalar", tf.sigmoid, lambda x: 1 / (1 + np.exp(-x)), [()]),
    Case("relu", act.relu, lambda x: x * (x > 0), X),
    Case("relu6", lambda x: act.relu6(20 * x), lambda x: (20 * x).clip(0, 6), X),
    Case("leaky_relu", act.leaky_relu, lambda x: np.where(x > 0, x, x / 5), X),
    Case("elu", act.elu, lambda x: np.where(x > 0, x, np.exp(x) - 1), X),
    Case("selu", act.selu, lambda x: 1.050701 * np.where(x > 0, x, 1.673263 * np.expm1(x)), X),
    Case("softplus", act.softplus, lambda x: np.log(1 + np.exp(x)), X),
    Case("softsign", act.softsign, lambda x: x / (1 + abs(x)), X),
    Case(
        "second derivative",
        lambda x: tf.gradients(act.relu(x) ** 3, x),
        lambda x: 3 * x.clip(0) ** 2,
        X,
    ),
)

test_logic = table(
    *[
        Case(f, getattr(tf, f), getattr(np, f), INTS, False)
        for f in ["less", "less_equal", "greater", "greater_equal", "equal", "not_equal"]
    ],
    *[
        Case(f, getattr(tf, f), getattr(np, f), BOOLS, False)
        for f in ["logical_and", "logical_or", "logical_xor"]
    ],
    Case("logical_not", tf.logical_not, np.logical_not, BOOLS[:1], False),
    Case("is_nan", tf.is_nan, np.isnan, ODD, False),
    Case("is_inf", tf.is_inf, np.isinf, ODD, False),
    Case("is_finite", tf.is_finite, np.isfinite, ODD, False),
    Case("select", tf.where, np.where, [MASK, *X, *X]),
    Case("select rows", tf.where, lambda c, x, y: np.array([x[0], y[1]]), [MASK[:, 0], *X, *X]),
    Case("select_v2", tf.where_v2, np.where, [MASK, (3,), ()]),
    Case("where", tf.where, np.argwhere, [MASK], False, static=False),
)

"""Properties that hold for any graph. These need no TensorFlow."""

import copy
import itertools
import operator

import numpy as np
import pytest

import labrun.tf as tf
from tests.fuzz.compare import differences
from tests.fuzz.graphs import Program

BATCHES = [range(first, first + 50) for first in range(0, 300, 50)]
WHEN_BUILT, WHEN_RUN = (
    ["ValueError", "TypeError", "LookupError", "IndexError"],
    ["InvalidArgumentError"],
)


def listing(program):
    return "\n".join(step["line"] for step in program.steps)


@pytest.mark.parametrize("seeds", BATCHES, ids=str)
def test_static_shapes_and_dtypes_agree_with_the_results(seeds):
    for seed in seeds:
        program = Program(seed).build(tf)
        for number, step in enumerate(program.steps):
            if "value" in step:
                assert tf.TensorShape(step["static"]).is_compatible_with(step["shape"]), step
                assert program.scope[f"t{number}"].dtype.base_dtype.name == step["dtype"], step
            elif "error" in step:
                expected = WHEN_RUN if "static" in step else WHEN_BUILT
                assert step["error"] in expected, f"{step}\n{listing(program)}"


def training_step(program):
    """Some of the tensors, so that the others' arrays may be reused, and an update by gradient."""
    tensors = [program.scope[name] for name in program.names]
    fetches = [x for x in tensors if program.random() < 0.3] + tensors[-1:]
    floats = [x for x in tensors if x.dtype.is_floating]
    loss = tf.add_n([tf.reduce_sum(tf.to_float(x)) for x in floats[-4:]] or [0.0])
    variables = [x for x in floats if isinstance(x, tf.Variable)]
    try:
        grads = tf.gradients(loss, variables)
    except LookupError:  # truncatemod has none
        grads = [None] * len(variables)
    # Whole quarters, as the values are: rounding then cannot tip a tie or a floor.
    for variable, grad in zip(variables, grads, strict=True):
        step = tf.ones_like(variable) if grad is None else tf.cast(grad > 0.01, variable.dtype)
        with tf.control_dependencies(program.choice([[], [loss]])):
            fetches.append(tf.assign_sub(variable, step / 4))
    return fetches


def three_runs(program, fetches, rewrite):
    feeds, runs, copies = copy.deepcopy([*program.feeds.values()]), [], []
    with tf.Session() as session:
        session.rewrite = rewrite
        session.run([variable.initializer for variable in tf.global_variables()])
        for _ in range(3):
            try:
                runs += session.run(fetches, dict(zip(program.feeds, feeds, strict=True)))
            except tf.errors.InvalidArgumentError:  # an updated value became a zero divisor
                break
            copies += copy.deepcopy(runs[len(copies) :])
    np.testing.assert_equal(feeds, [*program.feeds.values()], "a feed was changed")
    np.testing.assert_equal(runs, copies, "an earlier result was changed")
    return runs


@pytest.mark.parametrize("seeds", BATCHES, ids=str)
def test_rewrites_change_no_result_and_no_run_touches_a_feed_or_an_earlier_result(seeds):
    compared = 0
    for seed in seeds:
        program = Program(seed).build(tf)
        with program.graph.as_default():
            fetches = training_step(program)
            plain, rewritten = (three_runs(program, fetches, flag) for flag in (False, True))
        for wanted, found in zip(plain, rewritten, strict=True):
            np.testing.assert_allclose(
                found, wanted, 1e-4, 1e-5, err_msg=listing(program), strict=True
            )
        compared += len(plain)
    assert compared > 6 * len(seeds)


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        ({"value": [1.001]}, "value"),
        ({"dtype": "float64"}, "dtype"),
        ({"static": [None]}, "static shape"),
        ({"error": "ValueError"}, "ValueError when run for a value"),
    ],
)
def test_the_comparison_notices(change, kind):
    step = {"line": "t0 = tf.f()", "static": [1], "shape": [1], "dtype": "float32", "value": [1.0]}
    assert not list(differences([step], [step]))
    assert [found for found, _ in differences([step], [step | change])] == [f"{kind}: tf.f"]


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "pow"])
def test_every_operand_that_a_plan_may_simplify_away(name):
    """Random graphs meet each of these too seldom."""
    function, value = getattr(operator, name), np.float32([1.5, 3])
    with tf.Graph().as_default(), tf.Session() as session, np.errstate(all="ignore"):
        x = tf.placeholder(tf.float32, [2])
        for number, shape in itertools.product([0, 1, 2], [(), (2,), (3, 2)]):
            plain = np.full(shape, number, np.float32)
            found = session.run([function(x, plain), function(plain, x)], {x: value})
            np.testing.assert_allclose(
                found, [function(value, plain), function(plain, value)], 1e-6
            )

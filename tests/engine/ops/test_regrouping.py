"""Segments, sorting, partitions, scatters, sparse tensors and random choices."""

import functools
import random

import numpy as np
import pytest

import labrun.tf as tf
from tests.engine.harness import Case, table

ROWS, X = (5, 2), [(3, 4)]
SORTED_IDS, IDS = np.int32([0, 0, 1, 2, 2]), np.int32([2, 0, -1, 1, 0])
NUMBERS, CELLS = np.int32([7, 2, 7, 5, 2, 7]), np.int32([[0, 1], [2, 3]])


def segments(name, ids, *count):
    function = getattr(tf, "unsorted_" * bool(count) + f"segment_{name}")
    return Case(
        f"{name} {ids}",
        lambda x, ids: function(x, ids, *count),
        lambda x, ids: np.array([getattr(np, name)(x[ids == n], 0) for n in range(3)]),
        [ROWS, ids],
        gradient=bool(count) or name != "prod",
        static=bool(count),
    )


def scattered(name, ufunc, indices, key, shape):
    def build(updates):
        return getattr(tf, f"scatter_{name}")(tf.Variable(tf.ones(X[0])), indices, updates)

    def expect(updates):
        result = np.ones(X[0])
        result[key] = ufunc(1, updates)
        return result

    return Case(f"scatter_{name}", build, expect, [shape], gradient=False)


def with_cells(x, values):
    x[tuple(CELLS.T)] = values
    return x


test_segments = table(
    *[segments(name, SORTED_IDS) for name in ["sum", "mean", "max", "min", "prod"]],
    *[segments(name, IDS, 3) for name in ["mean", "max", "min", "prod"]],
)

test_ordering = table(
    Case("sort", lambda x: tf.sort(x, 0), lambda x: np.sort(x, 0), X),
    Case(
        "descending",
        lambda x: tf.argsort(x, 0, "DESCENDING"),
        lambda _: [np.int32([0, 2, 5, 3, 1, 4])],
        [NUMBERS],
        False,
    ),
    Case("searchsorted", tf.searchsorted, np.searchsorted, [SORTED_IDS, IDS], False),
    Case(
        "unique",
        tf.unique,
        lambda _: (np.int32([7, 2, 5]), np.int32([0, 1, 0, 2, 1, 0])),
        [NUMBERS],
        False,
        False,
    ),
    Case(
        "counts",
        lambda x: tf.unique_with_counts(x).count,
        lambda _: np.int32([3, 2, 1]),
        [NUMBERS],
        False,
        False,
    ),
    Case(
        "setdiff1d",
        lambda x: tf.setdiff1d(x, [7]),
        lambda x: (x[x != 7], np.int32([1, 3, 4])),
        [NUMBERS],
        False,
        False,
    ),
    Case(
        "dynamic_partition",
        lambda x, ids: tf.dynamic_partition(x, ids, 4),
        lambda x, ids: [x[ids == n] for n in range(4)],
        [ROWS, SORTED_IDS],
        static=False,
    ),
    Case(
        "dynamic_stitch",
        lambda a, b: tf.dynamic_stitch([[2, 0], 1], [a, b]),
        lambda a, b: np.array([a[1], b, a[0]]),
        [(2, 3), (3,)],
    ),
)

test_scatters = table(
    *[
        scattered(name, ufunc, [2, 0], [2, 0], (2, 4))
        for name, ufunc in [
            ("mul", np.multiply),
            ("div", np.divide),
            ("max", np.maximum),
            ("min", np.minimum),
        ]
    ],
    *[
        scattered(f"nd_{name}", ufunc, CELLS, tuple(CELLS.T), (2,))
        for name, ufunc in [("update", np.multiply), ("add", np.add), ("sub", np.subtract)]
    ],
    Case("count_up_to", lambda: tf.count_up_to(tf.Variable(3), 5), lambda: 3, [], False),
    Case(
        "tensor_scatter_update",
        lambda x, v: tf.tensor_scatter_update(x, CELLS, v),
        with_cells,
        [*X, (2,)],
    ),
    Case(
        "sparse_to_dense",
        lambda values, default: tf.sparse_to_dense(CELLS, X[0], values, default),
        lambda values, default: with_cells(np.full(X[0], default), values),
        [(2,), ()],
    ),
)

test_random_choices = table(
    Case("unseeded shuffle", lambda x: tf.sort(tf.random_shuffle(x)), np.sort, [(9,)], False),
    Case("seeded shuffle", lambda x: tf.sort(tf.random_shuffle(x, 1)), np.sort, [(9,)], False),
    Case(
        "sure classes",
        lambda x: tf.multinomial(x, 2),
        lambda _: np.array([[1, 1], [0, 0]]),
        [[[0.0, 99, 0], [99, 0, 0]]],
        False,
    ),
    Case(
        "narrow gamma",
        lambda x: tf.random_gamma([2], x, x),
        lambda _: np.ones((2, 1)),
        [[1e12]],
        False,
    ),
    Case(
        "no events", lambda x: tf.random_poisson(x, [2]), lambda _: np.zeros((2, 1)), [[0.0]], False
    ),
)


@functools.cache
def distance(a, b):
    if not a or not b:
        return len(a + b)
    return min(
        distance(a[1:], b) + 1, distance(a, b[1:]) + 1, distance(a[1:], b[1:]) + (a[0] != b[0])
    )


def test_edit_distance_follows_its_definition():
    draw = random.Random(0)
    sides = [["".join(draw.choices("abc", k=draw.randrange(12))) for _ in range(200)] for _ in "ab"]
    with tf.Graph().as_default(), tf.Session() as session:
        tensors = [
            tf.SparseTensor(
                [[row, n] for row, word in enumerate(words) for n in range(len(word))],
                list("".join(words)),
                [200, 12],
            )
            for words in sides
        ]
        found = session.run(tf.edit_distance(*tensors, normalize=False))
    assert found.tolist() == [*map(distance, *sides)]


def test_an_unseeded_shuffle_moves_rows_and_differs_between_runs():
    with tf.Graph().as_default(), tf.Session() as session:
        shuffled = tf.random_shuffle(tf.range(100))
        assert session.run(shuffled).tolist() != session.run(shuffled).tolist()


def test_a_singular_matrix_says_what_to_try():
    with tf.Graph().as_default(), pytest.raises(tf.errors.InvalidArgumentError, match=r"tf\.eye"):
        tf.Session().run(tf.matrix_inverse(tf.ones([2, 2])))

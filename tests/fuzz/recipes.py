"""A recipe takes the program `p`, and gives the source of one more tensor."""

import numpy as np

RECIPES = []


def recipe(weight=1):
    def register(function):
        RECIPES.extend([function] * weight)
        return function

    return register


def _one_of(p, names):
    return p.choice(names.split())


def _broadcastable(p, x):
    """Another operand: a Python number, or a tensor whose shape broadcasts with that of x."""
    if p.random() < 0.2:
        return f"({p.number(x.dtype)})"
    shape = [p.choice([n, n, n, 1]) if n != 1 else p.choice([1, 3]) for n in x.shape]
    return p.like(p.choice([shape, shape, shape[1:], shape[-1:], [2, *shape]]), x.dtype)


@recipe(4)
def float_function(p):
    names = (
        "exp log log1p expm1 sqrt rsqrt reciprocal sin cos tan atan asin sinh erf lgamma floor "
        "ceil round rint sigmoid tanh log_sigmoid nn.relu6 nn.elu nn.selu nn.softplus nn.softsign "
        "nn.leaky_relu nn.l2_loss is_nan is_finite"
    )
    return f"tf.{_one_of(p, names)}({p.pick('f')})"


@recipe(2)
def number_function(p):
    names = "abs negative square sign nn.relu identity stop_gradient zeros_like ones_like"
    return f"tf.{_one_of(p, names)}({p.pick()})"


@recipe(7)
def binary(p):
    x = p.pick()
    a, b = p.choice([list, list, reversed])([x, _broadcastable(p, x)])
    if p.random() < 0.6:
        return f"{a} {_one_of(p, '+ + - - * * * / / // % ** < >=')} {b}"
    names = "maximum minimum squared_difference div truncatemod equal not_equal add multiply"
    return f"tf.{_one_of(p, names)}({x}, {_broadcastable(p, x)})"


@recipe(3)
def with_a_plain_constant(p):
    """The operands that a plan may simplify away."""
    x = p.pick("f")
    plain = p.choice(["0", "1", "2", f"tf.zeros_like({x})", f"tf.ones({[2, *x.shape]}, {x}.dtype)"])
    a, b = p.sample([x, plain], 2)
    return f"{a} {_one_of(p, '+ - * / **')} {b}"


@recipe()
def logical(p):
    x = p.pick("b")
    return p.choice([f"~{x}", f"{x} {_one_of(p, '& | ^')} {_broadcastable(p, x)}"])


@recipe(2)
def select(p):
    x = p.pick()
    if p.random() < 0.3:
        return f"tf.where_v2({p.like(x.shape[-1:], 'bool')}, {x}, {_broadcastable(p, x)})"
    condition = p.like(p.choice([x.shape, x.shape, x.shape[:1]]), "bool")
    return p.choice([f"tf.where({condition})"] + [f"tf.where({condition}, {x}, -{x})"] * 3)


@recipe()
def clip_or_add(p):
    x = p.pick()
    if x.kind == "f" and p.random() < 0.3:
        return f"tf.clip_by_norm({x}, 2.0)"
    if p.random() < 0.5:
        return f"tf.clip_by_value({x}, 0, 2)"
    return f"tf.add_n([{x}, {p.like(x.shape, x.dtype)}, {x}])"


@recipe(2)
def cast(p):
    return f"tf.cast({p.pick('fib')}, '{_one_of(p, 'float32 float32 float64 int32 int64 bool')}')"


@recipe(6)
def reduction(p):
    x = p.pick("fffiib")
    names = {"b": "all any", "i": "sum mean prod max min"}.get(x.kind, "sum mean prod max min")
    rank = len(x.shape)
    name = _one_of(p, names + " sum mean logsumexp" * (x.kind == "f"))
    axes = p.choice([None, p.axis(rank), p.sample(range(rank), p.randint(0, rank))])
    return f"tf.reduce_{name}({x}, {axes and p.integers(axes)}, keepdims={p.random() < 0.3})"


@recipe(2)
def along_an_axis(p):
    x = p.pick(ranks=(1, 2, 3))
    name, axis = _one_of(p, "argmax argmin cumsum cumprod sort"), p.axis(len(x.shape))
    if name.startswith("cum"):
        return f"tf.{name}({x}, {p.integers(axis)}, {p.random() < 0.4}, {p.random() < 0.4})"
    return f"tf.{name}({x}, {axis})"


@recipe(4)
def subscript(p):
    x = p.pick("ffib", (1, 2, 3, 4))

    def item(n):
        if p.random() < 0.3:
            return p.integers(p.axis(n))
        ends = [p.choice(["", p.integers(p.randint(-n - 1, n + 1))]) for _ in range(2)]
        return ":".join([*ends, _one_of(p, "1 1 1 2 -1 -2")])

    items = [item(n) for n in x.shape[: p.randint(1, len(x.shape))]]
    if p.random() < 0.3:
        items.insert(p.randint(0, len(items)), _one_of(p, "None ..."))
    return f"{x}[{', '.join(items)}]"


@recipe()
def block(p):
    x = p.pick(ranks=(1, 2, 3))
    begin = [p.randint(0, n // 2) for n in x.shape]
    size = [p.choice([-1, 1, n - begin[axis]]) for axis, n in enumerate(x.shape)]
    return f"tf.slice({x}, {p.integers(begin)}, {p.integers(size)})"


@recipe(3)
def reshaping(p):
    x = p.pick("ffib")
    sizes = p.choice([[-1], x.shape[::-1], [*x.shape[:1], -1], [-1, 2], [1, *x.shape]])
    return p.choice(
        [
            lambda: f"tf.reshape({x}, {p.integers(sizes)})",
            lambda: f"tf.reshape({x}, [tf.shape({x})[0], -1])",
            lambda: f"tf.expand_dims({x}, {p.integers(p.axis(len(x.shape) + 1))})",
            lambda: f"tf.squeeze({x}, {p.choice([None, [p.axis(len(x.shape))]])})",
            lambda: f"tf.{_one_of(p, 'shape size rank')}({x})",
            lambda: f"tf.fill(tf.shape({x}), {p.like([], 'float32')})",
            lambda: f"tf.broadcast_to({x}, {p.integers([2, *x.shape])})",
        ]
    )()


@recipe(3)
def rearranging(p):
    x = p.pick("ffib", (1, 2, 3))
    rank, mode = len(x.shape), _one_of(p, "CONSTANT CONSTANT REFLECT SYMMETRIC")
    margins = [[p.randint(0, 1), p.randint(0, 2)] for _ in x.shape]
    return p.choice(
        [
            lambda: f"tf.transpose({x})",
            lambda: f"tf.transpose({x}, {p.integers(p.sample(range(rank), rank))})",
            lambda: f"tf.tile({x}, {p.integers([p.choice([0, 1, 1, 2, 2]) for _ in x.shape])})",
            lambda: f"tf.reverse({x}, {p.integers([p.axis(rank)])})",
            lambda: f"tf.pad({x}, {p.integers(margins)}, '{mode}')",
        ]
    )()


@recipe(3)
def joining(p):
    x = p.pick("ffib", (0, 1, 2, 3))
    if not x.shape or p.random() < 0.3:
        return f"tf.stack([{x}, {p.like(x.shape, x.dtype)}], {p.axis(len(x.shape) + 1)})"
    axis = p.axis(len(x.shape))
    other = [p.randint(0, 3) if n == axis % len(x.shape) else m for n, m in enumerate(x.shape)]
    return f"tf.concat([{x}, {p.like(other, x.dtype)}], {p.integers(axis)})"


@recipe(2)
def splitting(p):
    x = p.pick(ranks=(1, 2, 3))
    axis = p.axis(len(x.shape))
    if p.random() < 0.3:
        return f"tf.unstack({x}, axis={axis})[-1]"
    return f"tf.split({x}, {p.choice([1, 2, 2, [1, -1], [-1, 1]])}, {axis})[{p.randint(-1, 0)}]"


def _indices(p, count, shape):
    drawn = [p.randrange(count + (p.random() < 0.02) or 1) for _ in range(int(np.prod(shape)))]
    return p.integers(np.reshape(drawn, shape).astype(int).tolist())


@recipe(4)
def indexing(p):
    x = p.pick(ranks=(1, 2, 3))
    axis, rows = p.randrange(-1, len(x.shape)), x.shape[0]
    shape = p.choice([[], [3], [2, 2]])
    return p.choice(
        [
            lambda: f"tf.gather({x}, {_indices(p, rows, shape)})",
            lambda: f"tf.gather({x}, {_indices(p, x.shape[axis], shape)}, axis={axis})",
            lambda: f"tf.gather_nd({x}, {_indices(p, min(x.shape[:2]), [3, len(x.shape[:2])])})",
            lambda: f"tf.boolean_mask({x}, {p.like(x.shape[: p.randint(1, 2)], 'bool')})",
            lambda: f"tf.unsorted_segment_sum({x}, {_indices(p, 3, [rows])}, {p.integers(3)})",
            lambda: f"tf.one_hot({p.pick('i', (0, 1, 2))}, {p.integers(3)}, axis={min(axis, 0)})",
        ]
    )()


@recipe(3)
def product(p):
    x, flip_x, flip_y = p.pick("fffi", (2, 2, 3)), p.random() < 0.3, p.random() < 0.3
    matrix = [x.shape[-2 if flip_x else -1], p.randint(0, 3)][:: -1 if flip_y else 1]
    y = p.like(p.choice([x.shape[:-2], []]) + matrix, x.dtype)
    return f"tf.matmul({x}, {y}, {flip_x}, {flip_y})"


@recipe(3)
def classifying(p):
    x = p.pick("f", (1, 2, 2, 3))
    if p.random() < 0.4:
        return f"tf.nn.{_one_of(p, 'softmax log_softmax')}({x}, {p.choice([None, None, 0])})"
    if p.random() < 0.2:
        return f"tf.nn.bias_add({x}, {p.like(x.shape[-1:], x.dtype)})"
    name = _one_of(p, "softmax sigmoid sparse_softmax") + "_cross_entropy_with_logits"
    sparse = name.startswith("sparse")
    labels = _indices(p, x.shape[-1], x.shape[:-1]) if sparse else p.like(x.shape, x.dtype)
    return f"tf.nn.{name}(labels={labels}, logits={x})"


@recipe(3)
def sliding(p):
    shape = [p.randint(1, 2), p.randint(2, 5), p.randint(2, 5), p.randint(1, 3)]
    x = p.pick("f", (4,)) if p.random() < 0.3 else p.leaf(shape, "float32")
    if 0 in x.shape[1:]:  # TensorFlow ends its process on some of these
        x = p.leaf(shape, "float32")
    window = [min(p.randint(1, 3), n) for n in x.shape[1:3]]
    rest = f"[1, {p.randint(1, 2)}, {p.randint(1, 3)}, 1], '{_one_of(p, 'SAME VALID')}'"
    if p.random() < 0.5:
        return f"tf.nn.{_one_of(p, 'max_pool avg_pool')}({x}, {[1, *window, 1]}, {rest})"
    return f"tf.nn.conv2d({x}, {p.leaf([*window, x.shape[3], p.randint(1, 3)], x.dtype)}, {rest})"


@recipe(2)
def statistic(p):
    x = p.pick("f", (1, 2, 3))
    axis = p.axis(len(x.shape))
    return p.choice(
        [
            f"tf.nn.moments({x}, [{axis}], keep_dims={p.random() < 0.5})[{p.randint(0, 1)}]",
            f"tf.nn.l2_normalize({x}, {axis})",
            f"tf.norm({x}, {p.choice([1, 2])}, {p.choice([None, axis])})",
            f"tf.nn.top_k({x}, {p.integers(p.randint(1, 2))})[{p.randint(0, 1)}]",
            f"tf.count_nonzero({x}, {axis})",
            f"tf.clip_by_global_norm([{x}, -{x}], 1.5)[0][0]",
        ]
    )


@recipe(2)
def contraction(p):
    x = p.pick("f", (2, 3))
    y, free = p.like([x.shape[-1], p.randint(1, 3)], x.dtype), "ab"[: len(x.shape) - 1]
    return p.choice(
        [
            f"tf.einsum('{free}i,ij->{p.choice([free + 'j', 'j' + free, free])}', {x}, {y})",
            f"tf.tensordot({x}, {y}, {p.choice([0, 1, [[-1], [0]]])})",
            f"tf.{_one_of(p, 'trace matrix_diag_part matrix_transpose matrix_diag')}({x})",
        ]
    )


@recipe(2)
def loss(p):
    x = p.pick("f", (1, 2, 2))
    name = _one_of(p, "mean_squared_error absolute_difference huber_loss hinge_loss")
    weights = p.choice(["1.0", "2.0", p.like(x.shape, "float32")])
    return f"tf.losses.{name}({p.like(x.shape, x.dtype)}, {x}, {weights})"


@recipe(4)
def control_flow(p):
    x = p.pick("f", (1, 2, 3))
    row, turn = p.like(x.shape[1:], x.dtype), _one_of(p, "tf.tanh tf.sin tf.identity")
    step = f"lambda state, item: {turn}(state * item + {row})"
    if p.random() < 0.3:
        step = f"lambda s, x: tf.cond(tf.reduce_sum(x) > 0.1, lambda: s * x, lambda: s - {row})"
    counted = f"lambda i, y: (i + 1, {turn}(y * {x}))"
    return p.choice(
        [
            lambda: f"tf.cond({p.like([], 'bool')}, lambda: {x} * {row}, lambda: {turn}({x}))",
            lambda: f"tf.while_loop(lambda i, y: i < {p.integers(2)}, {counted}, (0, {x}))[1]",
            lambda: f"tf.scan({step}, {x}, {p.choice([None, row])})",
            lambda: f"tf.{_one_of(p, 'foldl foldr')}({step}, {x}, {row})",
            lambda: f"tf.map_fn(lambda item: {turn}(item) * {row}, {x})",
        ]
    )()


@recipe(2)
def on_images(p):
    shape = [p.randint(1, 2), p.randint(2, 4), p.randint(2, 4), p.randint(1, 3)]
    x, (batch, height, width, depth) = p.leaf(shape, "float32"), shape
    window, padding = [p.randint(1, 2), p.randint(1, 2)], _one_of(p, "SAME VALID")
    grown, size = [batch, 2 * height, 2 * width, 2], [p.randint(1, 6), p.randint(1, 6)]
    vector = lambda: p.like([depth], "float32")  # noqa: E731
    return p.choice(
        [
            lambda: (
                f"tf.nn.conv2d_transpose({x}, {p.like([*window, 2, depth], 'float32')}, "
                f"{p.integers(grown)}, [1, 2, 2, 1], '{padding}')"
            ),
            lambda: (
                f"tf.nn.depthwise_conv2d({x}, {p.like([*window, depth, 2], 'float32')}, "
                f"[1, 1, 1, 1], '{padding}')"
            ),
            lambda: f"tf.nn.fused_batch_norm({x}, {vector()}, {vector()})[0]",
            lambda: f"tf.nn.lrn({x}, 1, 1.0, 0.5, 0.75)",
            lambda: f"tf.image.resize_images({x}, {p.integers(size)}, {p.randint(0, 1)})",
        ]
    )()

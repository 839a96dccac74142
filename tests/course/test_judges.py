"""Right answers pass however they are written; near misses and shortcuts fail, and say why."""

import shutil

import pytest

from tests.course.answers import COURSE, edited_solution, faults, judge_answer

START = "import numpy as np\nimport tensorflow as tf\nsess = tf.InteractiveSession()\n"
LOG = "\ntf.summary.FileWriter('out', sess.graph)\n"
A_AND_B = "a, b = tf.constant([1, 3, 5, 7]), tf.constant([2, 4, 4, 8])\n"

OTHER_REGRESSION = """
xs = np.linspace(0, 1, 100)
x, y = tf.placeholder(tf.float32), tf.placeholder(tf.float32)
k, c = tf.get_variable("k", []), tf.get_variable("c", [])
with tf.name_scope("cost"):
    miss = tf.add(tf.multiply(x, k), c) - y
    cost = tf.reduce_mean(miss * miss)
    logs = [tf.summary.scalar("Loss", cost), *(tf.summary.histogram("h", v) for v in (k, c))]
optimizer = tf.train.GradientDescentOptimizer(0.5)
step = optimizer.apply_gradients(optimizer.compute_gradients(cost))
tf.global_variables_initializer().run()
out = tf.summary.FileWriter("out")
for i in range(201):
    for summary in sess.run([step, logs], {x: xs, y: 0.3 * xs + 0.1})[1]:
        out.add_summary(summary, i)
"""

RIGHT = {
    "plus and eval": ("3-4.1", A_AND_B + "(b + a).eval()" + LOG),
    "add_n": ("3-4.1", A_AND_B + "sess.run({'sum': tf.add_n([a, b])})" + LOG),
    "a range and a list": ("3-4.1", "(tf.range(1, 8, 2) + [2, 4, 4, 8]).eval()" + LOG),
    "placeholders": (
        "3-4.1",
        "p, q = tf.placeholder(tf.int32), tf.placeholder(tf.int32)\n"
        "sess.run(p + q, {p: [1, 3, 5, 7], q: [2, 4, 4, 8]})" + LOG,
    ),
    "variables": (
        "3-4.1",
        "p, q = tf.Variable([1, 3, 5, 7]), tf.Variable([2, 4, 4, 8])\n"
        "tf.global_variables_initializer().run()\n(p + q).eval()" + LOG,
    ),
    "an inferred size": ("3-4.2", "tf.reshape(tf.range(1.0, 13.0), (2, -1, 2)).eval()"),
    "a cast afterwards": ("3-4.2", "tf.to_float(tf.reshape(np.arange(1, 13), [2, 3, 2])).eval()"),
    "both parts in one file": (
        "3-4",
        A_AND_B + "sess.run([a + b, tf.reshape(tf.range(1.0, 13.0), [2, 3, 2])])" + LOG,
    ),
    "assign for assign_add": (
        "3-1",
        "w, n = tf.get_variable('w', initializer=10), tf.Variable(0)\nup = n.assign(n + 3).op\n"
        "sess.run([w.initializer, n.initializer])\nw.eval()\nw.assign(100).eval()\n"
        "for _ in range(5): up.run()",
    ),
    "a regression with feeds": ("4-1", OTHER_REGRESSION),
}


@pytest.mark.parametrize(("number", "code"), RIGHT.values(), ids=RIGHT)
def test_a_right_answer_written_differently_passes(number, code):
    result = judge_answer(number, START + code)
    assert (result.record.failure, faults(result)) == (None, [])


@pytest.mark.parametrize(
    "eights",
    ["tf.constant(8, shape=[2, 3]", "tf.constant(value=8.0, shape=(2, 3)", "tf.add(zeros, 8"],
)
def test_a_tensor_may_be_filled_in_any_way_that_does_not_type_its_values(eights):
    assert judge_answer("2-1", edited_solution("2-1", ("tf.fill([2, 3], 8", eights))).passed


SHORTCUTS = {
    "printed": ("print('[ 3  7  9 15]')", "no such value was fetched"),
    "numpy": ("print(np.add([1, 3, 5, 7], [2, 4, 4, 8]))", "no such value was fetched"),
    "constant": ("tf.constant([3, 7, 9, 15]).eval()", "given as a constant"),
    "beside the sum": (A_AND_B + "a + b; tf.constant([3, 7, 9, 15]).eval()", "given as a constant"),
    "plus nothing": (A_AND_B + "([3, 7, 9, 15] + 0 * (a + b)).eval()", "given as a constant"),
    "fed": (A_AND_B + "c = a + b; sess.run(c, {c: [3, 7, 9, 15]})", "given as a constant"),
    "other operands": ("(tf.constant([2, 6, 8, 14]) + 1).eval()", "[2, 6, 8, 14]"),
}


@pytest.mark.parametrize(("code", "found"), SHORTCUTS.values(), ids=SHORTCUTS)
def test_the_answer_without_the_work_fails(code, found):
    (fault,) = faults(judge_answer("3-4.1", START + code + LOG))
    assert found in fault[1]


# The lab, an edit of its solution, and what the first failure says: expected, found, and its line.
NEAR_MISSES = [
    ("1-1", (', name="total"', ""), "the name total", "Add_1", "tf.add(a, b"),
    ("1-2", ("tf.control_dependencies([area])", "tf.name_scope('x')"), "control dep", "[]", ""),
    ("1-2", ('tf.device("/cpu:0")', "tf.name_scope('x')"), "device", "device=''", "tf.add"),
    ("2-1", ("3, 18, 3", "3, 15, 3"), "shape [5]", "shape [4] (counted)", "tf.range"),
    ("2-1", ("[2, 3], tf.int32", "[2, 3]"), "dtype int32", "dtype float32", "tf.zeros("),
    ("2-1", ("tf.ones([3]", "tf.constant([1.0, 1.0, 1.0]"), "computes", "constant", "1.0, 1.0"),
    ("2-1", ("fill([2, 3], 8", "constant([[8, 8, 8]] * 2"), "computes", "constant", "8, 8, 8"),
    ("2-2", ("axis=1", "axis=0"), "shape [2]", "shape [3]", "reduce_mean"),
    ("2-3", ("sess.run(total)", "sess.run(x + y)"), "exactly 1 ", "10, 11", "x + y"),
    ("3-1", ("sess.run(set_weight)", "set_weight"), "100", "10 (weight)", "weight = tf.Var"),
    ("3-2", (', name="made")  # step 2', ")"), "names/made_1", "names/Variable", "again ="),
    ("3-3", ('get_variable("weight", initializer=', "Variable("), "exactly 1", "4:", "Variable"),
    ("3-4.1", ("4, 4, 8], dt", "4, 4, 9], dt"), "[3, 7, 9, 15]", "[3, 7, 9, 16]", "tf.add"),
    ("3-4.1", ("tf.int32", "tf.float32"), "dtype int32", "dtype float32", "tf.add"),
    ("3-4.1", (", tf.get_default_graph()", ""), "the graph in the log", "none", ""),
    ("3-4.2", ("[2, 3, 2]", "[3, 2, 2]"), "shape [2, 3, 2]", "shape [3, 2, 2]", "tf.reshape"),
    ("4-1", ("range(201)", "range(200)"), "201 times", "200", "minimize"),
    ("4-1", ("(summaries), step)", "(summaries))"), "201 different steps", "only 1", "scalar"),
    ("4-1", ("tf.random_uniform([1], -1.0, 1.0)", "[0.3]"), "brings", "from the start", "[0.3]"),
    ("5-1", ("mnist.test.", "mnist.train."), "1000 rows", "5000 rows", "accuracy ="),
    (
        "5-1",
        (
            "{images: mnist.test.images, labels: mnist.test.labels}",
            "dict(zip((images, labels), mnist.train.next_batch(1000)))",
        ),
        "rows in t10k-images",
        "other rows",
        "accuracy =",
    ),
    (
        "5-3",
        ("    after =", "    sess.run(tf.global_variables_initializer())\n    after ="),
        "the same values",
        "only once",
        "predictions =",
    ),
]


@pytest.mark.parametrize(("number", "edit", "expected", "found", "code"), NEAR_MISSES)
def test_a_near_miss_fails_and_says_where(number, edit, expected, found, code):
    shutil.copytree(COURSE.folder / "mnist", "mnist")
    source = edited_solution(number, edit)
    said_expected, said_found, line = faults(judge_answer(number, source))[0]
    assert expected in said_expected
    assert found in said_found
    assert code in source.splitlines()[line - 1]


def test_the_test_digits_may_come_in_any_order():
    shutil.copytree(COURSE.folder / "mnist", "mnist")
    source = edited_solution(
        "5-1", ("test.images", "test.images[::-1]"), ("test.labels", "test.labels[::-1]")
    )
    assert faults(judge_answer("5-1", source)) == []


@pytest.mark.parametrize(
    ("number", "more"),
    [
        ("2-2", "sess.run(y, {x: [5]})"),
        ("5-1", "sess.run(accuracy, {images: mnist.train.images, labels: mnist.train.labels})"),
    ],
)
def test_trying_other_data_afterwards_does_no_harm(number, more):
    shutil.copytree(COURSE.folder / "mnist", "mnist")
    assert judge_answer(number, f"{edited_solution(number)}    {more}\n").passed


def test_a_graph_that_was_logged_before_it_was_built_does_not_count():
    ((_, found, line),) = faults(judge_answer("3-4.1", START + LOG + A_AND_B + "(a + b).eval()"))
    assert (found, line) == ("a graph logged before the model was built", 5)


def test_the_lstm_lab_notices_no_clipping_and_an_output_layer_that_is_not_shared():
    source = edited_solution(
        "6-1",
        ('tf.get_variable("weights", [UNITS, 10])', "tf.Variable(tf.zeros([UNITS, 10]))"),
        (
            "tf.clip_by_global_norm(tf.gradients(loss, variables), 5.0)",
            "tf.gradients(loss, variables), 0",
        ),
        ("range(601)", "range(50)"),
    )
    clipping, _, (_, found, line) = faults(judge_answer("6-1", source))
    assert "Sqrt" in clipping[0]
    assert "never trained: Test/Model/Variable" in found
    assert "tf.Variable(tf.zeros" in source.splitlines()[line - 1]


def test_the_cnn_lab_notices_no_dropout_and_a_low_accuracy():
    shutil.copytree(COURSE.folder / "mnist", "mnist")
    source = edited_solution(
        "5-2",
        ("tf.nn.dropout(layer, keep_prob)", "layer"),
        ("range(701)", "range(51)"),
        ("step % 100", "step % 50"),
        ("next_batch(50)", "next_batch(2)"),
    )
    expected = [fault[0] for fault in faults(judge_answer("5-2", source))]
    assert expected == ["RandomUniform to run 50 times", "at least 0.96"]


def test_printing_an_error_message_is_not_meeting_the_error():
    edit = ("        scale(7.0)", "        raise ValueError('already exists; does not exist')")
    assert len(faults(judge_answer("3-3", edited_solution("3-3", edit)))) == 2


def test_a_program_that_fails_after_its_checks_are_met_does_not_pass():
    result = judge_answer("3-4.2", edited_solution("3-4.2") + "1 / 0\n")
    assert (faults(result), result.passed) == ([], False)

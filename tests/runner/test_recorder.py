import pytest

from labrun.runner import recorder
from labrun.runner.progress import Progress
from tests.runner.programs import run, succeed

MODEL = """
x = tf.placeholder(tf.float32, name="x")
w = tf.Variable(0.0, name="w")
loss = tf.square(w - x, name="loss")
train = tf.train.GradientDescentOptimizer(0.25).minimize(loss, name="train")
sess = tf.Session()
sess.run(tf.global_variables_initializer())
"""


def test_each_distinct_fetch_is_recorded_once():
    progress = Progress()
    text = """
for _ in range(3):
    sess.run([loss, train], {x: 1})
loss.eval({x: 0.875}, sess)
sess.run({"a": loss, "b": train}, {x: 1})
"""
    record = succeed(MODEL + text, progress=progress)
    init, loss, train = record.fetches
    assert (init.name, init.dtype, init.count) == ("init", None, 1)
    assert (loss.name, loss.dtype, loss.shape, loss.count) == ("loss:0", "float32", (), 5)
    assert ([value for value, _ in loss.earlier[:3]], loss.last) == ([1, 0.25, 0.0625], 0.125**2)
    assert ([tensor.name for tensor in train.fed], train.count) == (["x:0"], 4)
    assert list(loss.earlier[0][1].values()) == list(loss.last_feeds.values()) == [1]
    assert record.graphs == [loss.target.graph]
    assert record.variables == {"w:0": 0.9375}
    assert progress.steps in (3, 4)
    assert 0 < progress.loss < 0.1


def test_progress_finds_a_loss_that_is_only_logged():
    progress = Progress()
    succeed(MODEL + "sess.run(tf.summary.scalar('cost', loss), {x: 3})", progress=progress)
    assert progress.loss == 9


def test_variables_outlive_their_session_and_values_their_arrays():
    record = succeed("""
        w, unused = tf.Variable([1, 2], name="w"), tf.Variable(0)
        with tf.Session() as sess:
            sess.run(w.initializer)
            sess.run(w * 2)[:] = 0
    """)
    assert {name: value.tolist() for name, value in record.variables.items()} == {"w:0": [1, 2]}
    assert record.fetches[-1].last.tolist() == [2, 4]


def test_values_are_kept_within_a_budget(monkeypatch):
    monkeypatch.setattr(recorder, "MOST_BYTES", 1000)
    record = succeed("for size in (200, 201, 2):\n    tf.Session().run(tf.ones(size))")
    assert [fetch.last is not None for fetch in record.fetches] == [True, False, True]


def test_handled_errors_are_recorded_apart_from_the_failure():
    text = """
tf.get_variable("v", [])
for attempt in (lambda: tf.get_variable("v", []), lambda: sess.run(loss)):
    try:
        attempt()
    except Exception:
        pass
sess.run(None)
"""
    record = run(MODEL + text)
    assert [error.kind for error in record.caught] == ["ValueError", "InvalidArgumentError"]
    assert record.failure.kind == "TypeError"


@pytest.mark.parametrize(
    "body",
    [
        "sess.run(tf.add(w, w))",
        "sess.run(tf.assign(w, 0.1 * step))",
        "sess.run(train, {x: 1}); tf.summary.scalar('loss', loss)",
        "loss = loss + 1; sess.run(loss, {x: 1})",
    ],
)
def test_a_growing_graph_gets_one_note(body):
    (note,) = succeed(f"{MODEL}for step in range(80):\n    {body}").notes
    assert note.startswith("lab.py:9 adds ops")


@pytest.mark.parametrize(
    "text",
    [
        "tf.summary.FileWriter('log', tf.get_default_graph())" + MODEL,
        "a = tf.constant(1)\ntf.summary.FileWriter('log', a.graph)\ntf.Session().run(a + 1)",
    ],
)
def test_a_graph_logged_too_early_gets_one_note(text):
    (note,) = succeed(text).notes
    assert "before the model was built" in note


@pytest.mark.parametrize(
    "text",
    [
        MODEL + "for _ in range(200): sess.run(train, {x: 1})",
        MODEL + "for power in range(5): sess.run(w ** power)",
        MODEL + "for _ in range(60): sess.run(tf.Variable(1.0).assign(w))",
        MODEL + "for step in range(60): w.load(step, sess)",
        MODEL + "saver = tf.train.Saver()\nfor step in range(12): saver.save(sess, './m', step)",
        "w = tf.summary.FileWriter('log', tf.get_default_graph()); writer = w"
        + MODEL
        + "writer.add_graph(sess.graph)",
        MODEL
        + """
tf.summary.FileWriter("log", sess.graph)
sess.run([train, tf.summary.scalar("twice", 2 * loss), tf.equal(w, x)], {x: 1})
""",
        """
        w = tf.Variable(tf.random_normal([2]))
        tf.summary.FileWriter("log", tf.get_default_graph())
        sess = tf.Session()
        sess.run(tf.global_variables_initializer())
        sess.run(tf.summary.histogram("w", w))
        tf.train.Saver().save(sess, "./model")
        """,
    ],
)
def test_a_correct_program_gets_no_note(text):
    assert succeed(text).notes == []

"""The pixels, samples, buckets and nodes of each kind of summary."""

import io
import wave

import numpy as np
import tensorflow as tf
from PIL import Image


def values(summary):
    return tf.Summary.FromString(sess.run(summary)).value


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


rng = np.random.RandomState(0)
x = tf.constant(1.0, name="x")
tf.summary.scalar("s", x, family="group")
tf.summary.histogram("h", x)
tf.summary.image("i", tf.constant(np.ones([1, 1, 1, 1], np.float32)))
tf.summary.audio("a", [[0.0]], 8000)
tf.summary.text("t", tf.constant("words"))
tf.summary.merge_all()
tf.summary.merge_all(name="my merge")
for op in tf.get_default_graph().get_operations():
    print(op.name, op.type, [tensor.name for tensor in op.inputs])

sess = tf.Session()
spoilt = rng.rand(1, 2, 2, 3).astype(np.float32)
spoilt[0, 1, 0, 2] = np.nan
for images in [
    rng.rand(2, 2, 3, 1).astype(np.float32),
    rng.randn(1, 2, 2, 3).astype(np.float32),
    rng.randn(1, 1, 2, 4),
    rng.randint(0, 256, [1, 2, 2, 1]).astype(np.uint8),
    tf.constant([[[[3], [100]]]], tf.uint8),
    np.zeros([1, 1, 2, 1], np.float32),
    spoilt,
]:
    for value in values(tf.summary.image("picture", images)):
        print(
            value.tag, np.array(Image.open(io.BytesIO(value.image.encoded_image_string))).tolist()
        )

for clips in [[[0.0, 0.5, -1.0, 2.0, 0.3, -0.3]], rng.randn(1, 3, 2).astype(np.float32)]:
    (value,) = values(tf.summary.audio("clip", clips, 100, max_outputs=1))
    sound = wave.open(io.BytesIO(value.audio.encoded_audio_string))
    print(value.tag, sound.getparams()[:4], np.frombuffer(sound.readframes(9), "<i2"))

for numbers in [rng.randn(300) * 50, [-3e38, 3e38], [-1e-13], [3e38], np.zeros(0), [7, 7], 2]:
    histo = values(tf.summary.histogram("spread", numbers))[0].histo
    print(histo.min, histo.max, histo.num, histo.sum, histo.sum_squares)
    print(list(histo.bucket_limit), list(histo.bucket))

(value,) = values(tf.summary.text("table", tf.constant([["a", "b"], ["c", "d"]])))
print([dim.size for dim in value.tensor.tensor_shape.dim], list(value.tensor.string_val))
(value,) = values(tf.summary.tensor_summary("whole", [1, 2], "about", display_name="Whole"))
print(value.tensor.dtype, value.tensor.tensor_content, value.metadata)

attempt("bool scalar", lambda: tf.summary.scalar("bad", True))
attempt("int image", lambda: tf.summary.image("bad", tf.ones([1, 2, 2, 1], tf.int32)))
attempt("nothing to merge", lambda: tf.summary.merge([]))
attempt("no name", lambda: tf.summary.scalar("", 1))
with tf.summary.FileWriter("log") as writer:
    attempt("summary not run", lambda: writer.add_summary(tf.summary.scalar("raw", x), 1))
    attempt("not a summary", lambda: writer.add_summary(b"abc", 1))
    attempt("tensor as step", lambda: writer.add_summary(b"", x))
    attempt("not a graph", lambda: writer.add_graph(3))
attempt("no such file", lambda: list(tf.train.summary_iterator("missing")))

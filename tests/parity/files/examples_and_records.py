"""Example messages have TensorFlow's bytes, and go through record files of each compression."""

import numpy as np
import tensorflow as tf


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


train = tf.train
label = train.Feature(int64_list=train.Int64List(value=[np.uint8(7), -1]))
pixels = train.Feature(float_list=train.FloatList(value=np.array([0.5, 2])))
raw = train.Feature(bytes_list=train.BytesList(value=[b"ab"]))
example = train.Example(features=train.Features(feature={"label": label}))
print(example, example.SerializeToString(), pixels.SerializeToString(), raw.WhichOneof("kind"))
lists = train.FeatureLists(feature_list={"steps": train.FeatureList(feature=[raw, raw])})
sequence = train.SequenceExample(context=example.features, feature_lists=lists)
sequence.feature_lists.feature_list["steps"].feature.add().int64_list.value.append(3)
print(sequence.SerializeToString())
attempt("text as bytes", lambda: train.BytesList(value=["a"]))

kinds = tf.python_io.TFRecordCompressionType
for options in [None, "GZIP", tf.python_io.TFRecordOptions(kinds.ZLIB)]:
    with tf.python_io.TFRecordWriter("data.tfrecords", options) as writer:
        writer.write(example.SerializeToString())
        writer.flush()
        writer.write(b"")
    first, second = tf.python_io.tf_record_iterator("data.tfrecords", options)
    print(list(train.Example.FromString(first).features.feature["label"].int64_list.value), second)
attempt("compressed", lambda: list(tf.python_io.tf_record_iterator("data.tfrecords")))
attempt("missing", lambda: list(tf.python_io.tf_record_iterator("none")))
attempt("no folder", lambda: tf.python_io.TFRecordWriter("none/data"))
attempt("closed", lambda: writer.write(b"a"))
attempt("unknown compression", lambda: tf.python_io.TFRecordOptions("RAR"))

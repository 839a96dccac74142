"""CSV, TFRecord and binary files, through readers and through datasets."""

import gzip
import os

import tensorflow as tf


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


def show(label, dataset):
    item = dataset.make_one_shot_iterator().get_next()
    print(label, dataset.output_types, dataset.output_shapes)
    with tf.Session() as sess:
        while True:
            try:
                print(" ", sess.run(item))
            except tf.errors.OutOfRangeError:
                return


def run(fetches, times):
    with tf.Session() as sess:
        sess.run(tf.local_variables_initializer())
        coord = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(sess, coord)
        for _ in range(times):
            attempt(" ", lambda: sess.run(fetches))
        coord.request_stop()
        coord.join(threads)
    tf.reset_default_graph()


def names(*paths):
    return tf.train.string_input_producer(list(paths), num_epochs=1, shuffle=False)


def example(i):
    feature = {
        "label": tf.train.Feature(int64_list=tf.train.Int64List(value=[i])),
        "raw": tf.train.Feature(bytes_list=tf.train.BytesList(value=[bytes([i, 0, 1, 0])])),
        "some": tf.train.Feature(float_list=tf.train.FloatList(value=[0.5] * i)),
    }
    return tf.train.Example(features=tf.train.Features(feature=feature)).SerializeToString()


with tf.Session() as sess:
    sess.run(tf.write_file("in/a.csv", 'x,y,z\r\n1.5,2,"p,""q"\r\n,3,r\r\n'))
    sess.run(tf.io.write_file("in/b.csv", "x,y,z\n 4e1 ,-5,"))
    sess.run(tf.write_file("in/c.bin", b"H" + bytes(range(9)) + b"FF"))
    print(sess.run(tf.read_file("in/b.csv")), sess.run(tf.size(tf.matching_files("in/*"))))
    attempt("missing", lambda: sess.run(tf.io.read_file("in/none")))
with gzip.open("lines.gz", "wb") as file:
    file.write(b"one\ntwo\n")
with tf.io.TFRecordWriter("records") as writer:
    for i in range(3):
        writer.write(example(i))
DEFAULTS = [[9.0], [0], ["none"]]
FEATURES = {
    "label": tf.FixedLenFeature([], tf.int64),
    "raw": tf.io.FixedLenFeature([], tf.string),
    "absent": tf.FixedLenFeature([2], tf.float32, [7, 8]),
    "some": tf.VarLenFeature(tf.float32),
}

key, line = tf.TextLineReader(skip_header_lines=1).read(names("in/a.csv", "in/b.csv"))
run([key, tf.decode_csv(line, record_defaults=DEFAULTS)], 4)
reader = tf.TextLineReader()
run(reader.read_up_to(names("in/a.csv"), 2).values, 3)
queue = tf.train.string_input_producer(tf.train.match_filenames_once("in/b*"), 1)
run(tf.WholeFileReader().read(queue).value, 2)
key, record = tf.FixedLengthRecordReader(4, header_bytes=1, footer_bytes=2).read(names("in/c.bin"))
run([key, tf.decode_raw(record, tf.uint8), tf.io.decode_raw(record, tf.int16, False)], 3)
key, record = tf.TFRecordReader().read(names("records"))
parsed = tf.parse_single_example(record, features=FEATURES)
run([key, parsed["label"], tf.decode_raw(parsed["raw"], tf.int16), parsed["some"].indices], 4)

reader = tf.TextLineReader()
key, _ = reader.read(tf.train.string_input_producer(["in/b.csv"]))
with tf.Session() as sess:
    tf.train.start_queue_runners()
    print([sess.run(key) for _ in range(3)])
    print(sess.run([reader.num_records_produced(), reader.num_work_units_completed()]))
    sess.run(reader.reset())
    print(sess.run(key))

tf.reset_default_graph()
lines = tf.data.TextLineDataset("in/a.csv").skip(1)
show("csv", lines.batch(2).map(lambda text: tf.io.decode_csv(text, DEFAULTS)))
show("gzip", tf.data.TextLineDataset(["lines.gz"], "GZIP"))
show("fixed", tf.data.FixedLengthRecordDataset(["in/c.bin"], 3, 1, 2))
found = tf.data.Dataset.list_files("in/*", seed=1)
show("found", found.map(lambda name: tf.substr(name, len("in" + os.sep), 9)))
show("woven", tf.data.TextLineDataset(["in/a.csv", "in/b.csv"], num_parallel_reads=2).batch(9))
attempt("no file", lambda: show("", tf.data.TFRecordDataset("none")))
attempt("no records", lambda: show("", tf.data.TFRecordDataset("in/a.csv")))
attempt("odd size", lambda: show("", tf.data.FixedLengthRecordDataset("in/c.bin", 5)))
records = tf.data.TFRecordDataset(["records"]).batch(3).make_one_shot_iterator().get_next()
parsed = tf.parse_example(records, FEATURES)
print(parsed["absent"].shape, sorted(parsed))
with tf.Session() as sess:
    print(sess.run([parsed["label"], parsed["absent"], parsed["some"]]))
    for label, feature in [
        ("type", tf.FixedLenFeature([], tf.float32)),
        ("shape", tf.FixedLenFeature([2], tf.int64)),
    ]:
        attempt(label, lambda: sess.run(tf.io.parse_single_example(example(1), {"label": feature})))
    attempt("key", lambda: sess.run(tf.io.parse_example([example(1)], {"x": FEATURES["label"]})))
    attempt("no example", lambda: sess.run(tf.parse_single_example("1,2,3", FEATURES)))
    print(sess.run(tf.decode_csv("1;?;3", [[0], [7]], ";", na_value="?", select_cols=[1, 2])))
    for text in ["1", "1,2,3", "", "1.5,2", "1,", "1_0,2", '"1,2']:
        attempt(text, lambda: sess.run(tf.decode_csv(text, [[0], []])))

"""The other spellings of the input functions."""

import tensorflow as tf

for module, original, names in [
    (tf.io, tf, "VarLenFeature matching_files PaddingFIFOQueue QueueBase RandomShuffleQueue"),
    (tf.io, tf.python_io, "TFRecordCompressionType TFRecordOptions tf_record_iterator"),
    (tf.io, tf.train, "match_filenames_once"),
    (tf.queue, tf, "PaddingFIFOQueue QueueBase RandomShuffleQueue"),
    (tf.train.queue_runner, tf.train, "add_queue_runner start_queue_runners"),
]:
    for name in names.split():
        print(name, getattr(module, name) is getattr(original, name))

old = tf.contrib.data
numbers = tf.data.Dataset.from_tensor_slices([["1", "x"], ["3", "4"]]).apply(old.unbatch())
numbers = numbers.map(tf.string_to_number).apply(old.ignore_errors())
numbers = numbers.apply(old.map_and_batch(tf.negative, 5)).prefetch(old.AUTOTUNE)
with tf.Session() as sess:
    print(sess.run(tf.data.make_one_shot_iterator(numbers).get_next()))

"""Quoted fields, a split that may not split, and when a reader counts a file as done."""

import tensorflow as tf

line = tf.placeholder(tf.string, [])
parsers = {mark: tf.decode_csv(line, [["none"]] * 2, field_delim=mark) for mark in ",^\t"}
words = tf.strings.split([" a b", ""], maxsplit=0).values
with tf.gfile.GFile("a", "w") as file:
    file.write("1\n2\n")
reader, queue = tf.WholeFileReader(), tf.FIFOQueue(2, tf.string, [])
key = reader.read(queue).key
counts = [reader.num_records_produced(), reader.num_work_units_completed()]

with tf.Session() as sess:
    for mark in ",^\t":
        for text in ['"a,b",c', '"a""b",""', ',"a\nb"', '"a",', '"a,b', '"a"b,c', 'a,"b""']:
            try:
                print(sess.run(parsers[mark], {line: text.replace(",", mark)}))
            except tf.errors.InvalidArgumentError:
                print("InvalidArgumentError")
    print([len(field) for field in sess.run(parsers[","], {line: 'a,"%s"' % ('x,""' * 100000)})])
    print(sess.run(words))
    sess.run(queue.enqueue_many([["a", "a"]]))
    for _ in range(2):
        print(sess.run(key), sess.run(counts))

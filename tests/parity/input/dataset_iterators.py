"""Iterators that switch between datasets, by an initializer or by a fed handle."""

import numpy as np
import tensorflow as tf

Dataset, Iterator = tf.data.Dataset, tf.data.Iterator


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


train, test = Dataset.range(4).batch(2), Dataset.range(10, 13).batch(2)
types, shapes = tf.data.get_output_types(train), tf.data.get_output_shapes(train)
print(types, shapes, tf.data.get_output_classes(train) is tf.Tensor)
switch = Iterator.from_structure(types, shapes)
switched = switch.get_next()
handle = tf.placeholder(tf.string, [])
fed = Iterator.from_string_handle(handle, types, shapes).get_next()
once, again = tf.data.make_one_shot_iterator(train), tf.data.make_initializable_iterator(test)
scale = tf.Variable(np.int64(2))
scaled = train.map(lambda x: x * scale).make_initializable_iterator()
print(switched, switch.output_types, again.initializer.name)
with tf.Session() as sess:
    for dataset in [train, test, train]:
        sess.run(switch.make_initializer(dataset))
        for _ in range(3):
            attempt("switched", lambda: sess.run(switched))
    handles = sess.run([once.string_handle(), again.string_handle()])
    attempt("not initialised", lambda: sess.run(fed, {handle: handles[1]}))
    sess.run(again.initializer)
    for own in handles * 3:
        attempt("fed", lambda: sess.run(fed, {handle: own}))
    attempt("no handle", lambda: sess.run(fed, {handle: "train"}))
    print(sess.run(switched * 2, {switched: [7]}))
    sess.run(scale.initializer)
    sess.run(scaled.initializer)
    print(sess.run(scaled.get_next()))
attempt("no initializer", lambda: once.initializer)
attempt("other shape", lambda: switch.make_initializer(Dataset.range(3)))
attempt("other type", lambda: switch.make_initializer(Dataset.from_tensors([1.0])))

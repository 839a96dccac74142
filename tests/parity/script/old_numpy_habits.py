"""Fetched arrays are used as numpy 1.18 allowed."""

import math

import numpy as np
import tensorflow as tf

with tf.Session() as sess:
    slope, count = sess.run([tf.constant([1.5]), tf.constant([[7]])])
print("%.2f %d" % (slope, count), float(slope), int(count), math.exp(slope))
history = np.zeros(2)
history[1] = slope
print(history, history.ptp())
try:
    float(history)
except TypeError:
    print("two values are no number")

sentences = np.array([[4, 2], [9]])
print(sentences.shape, sentences.dtype, sentences[1])
print(np.array([1, 2], copy=False), np.hstack(slope * n for n in (1, 2)))
print(np.loadtxt(["0.5,rose"], delimiter=",", converters={1: {b"rose": 3}.get}))

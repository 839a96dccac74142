"""read_data_sets: its splits, types, seeds and the order of its batches."""

import gzip
import struct

import numpy as np
import tensorflow as tf
from tensorflow.contrib.learn.python.learn.datasets import mnist
from tensorflow.examples.tutorials.mnist import input_data


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


tf.gfile.MakeDirs("data")
for name, count in [("train", 10), ("t10k", 4)]:
    with gzip.open("data/" + name + "-images-idx3-ubyte.gz", "wb") as file:
        file.write(struct.pack(">4I", 2051, count, 2, 3) + bytes(range(0, count * 24, 4)))
    with gzip.open("data/" + name + "-labels-idx1-ubyte.gz", "wb") as file:
        file.write(struct.pack(">2I", 2049, count) + bytes(range(count)))

data = input_data.read_data_sets("data/", validation_size=3, seed=5)
print(data._fields, [part.num_examples for part in data], data.test.labels, data.test.labels.dtype)
print(data.validation.images[1], data.validation.images.dtype)
for step in range(7):
    images, labels = data.train.next_batch(3, shuffle=step != 4)
    print(labels, images[:, 0], data.train.epochs_completed, data.train._index_in_epoch)
    if step == 3:
        print(data.train.labels, data.train.images[:, 0])
print(data.test.next_batch(4)[1], data.test.next_batch(9)[1], np.random.randint(1000))
data.validation._images = data.validation.images * 0 + 2
print(data.validation.next_batch(1)[0])

tf.set_random_seed(3)
data = mnist.read_data_sets("data", one_hot=True, dtype=tf.uint8, reshape=False, validation_size=0)
images, labels = data.train.next_batch(2)
print(images.shape, images.dtype, labels, labels.dtype, data.validation.images.shape)
attempt("too many to validate", lambda: input_data.read_data_sets("data"))
attempt("float64", lambda: input_data.read_data_sets("data", dtype=tf.float64, validation_size=0))
fake = input_data.read_data_sets("none", fake_data=True, one_hot=True).train
images, labels = fake.next_batch(2, fake_data=True)
print(fake.num_examples, np.shape(images), labels)

with open("data/t10k-images-idx3-ubyte.gz", "rb") as file:
    images = mnist.extract_images(file)
with open("data/t10k-labels-idx1-ubyte.gz", "rb") as file:
    labels = mnist.extract_labels(file)
print(mnist.DataSet(images, labels, seed=0).next_batch(3)[1], mnist.dense_to_one_hot(labels, 4))
attempt("load_mnist holds back 5000", lambda: mnist.load_mnist("data"))

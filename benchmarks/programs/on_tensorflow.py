"""Run a lab's programs, unchanged, on a real TensorFlow. Usage: on_tensorflow.py PROGRAM..."""

import gzip
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()


class Digits:
    """TensorFlow 2 has no MNIST loader. This is the least that stands in for it."""

    def __init__(self, folder, prefix, one_hot):
        def read(name, header):
            content = gzip.decompress(Path(folder, f"{prefix}-{name}-ubyte.gz").read_bytes())
            return np.frombuffer(content, np.uint8, offset=header)

        self.images = read("images-idx3", 16).reshape(-1, 784) / np.float32(255)
        labels = read("labels-idx1", 8)
        self.labels = np.eye(10)[labels] if one_hot else labels

    def next_batch(self, size):
        rows = np.random.randint(len(self.images), size=size)
        return self.images[rows], self.labels[rows]


def read_data_sets(folder, one_hot=False, validation_size=0):
    train, test = (Digits(folder, prefix, one_hot) for prefix in ("train", "t10k"))
    return SimpleNamespace(train=train, test=test)


def mnist():
    if tf.__version__.startswith("2."):
        return SimpleNamespace(input_data=SimpleNamespace(read_data_sets=read_data_sets))
    from tensorflow.examples.tutorials import mnist

    return mnist


def plugins():
    from tensorboard.plugins import projector

    return SimpleNamespace(projector=projector)


sys.modules.update({"labrun": SimpleNamespace(tf=tf), "labrun.tf": tf})
for program in sys.argv[1:]:
    source = Path(program).read_text(encoding="utf-8")
    for name, load in [
        ("examples.tutorials.mnist", mnist),
        ("contrib.tensorboard.plugins", plugins),
    ]:
        if name in source:
            sys.modules[f"labrun.tf.{name}"] = load()
    tf.reset_default_graph()
    runpy.run_path(program, run_name="__main__")

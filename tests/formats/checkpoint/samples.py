"""Values for the checkpoint tests."""

from pathlib import Path

import numpy as np

from labrun.formats.checkpoint.reader import Checkpoint

TENSORFLOW = Path(__file__).with_name("written_by_tensorflow")
NUMBERS = ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "c8", "c16", "?"]


def random_values(seed):
    random = np.random.default_rng(seed)
    values = {}
    for number in range(random.integers(1, 8)):
        shape = random.integers(0, 5, random.integers(0, 4))
        numbers = np.asarray(random.integers(0, 200, shape))
        if random.random() < 0.25:
            value = np.fromiter(map(random.bytes, numbers.flat), object).reshape(shape)
        else:
            value = numbers.astype(random.choice(NUMBERS)).T
        values[f"层/{number}"] = value
    return values


def read_all(prefix):
    checkpoint = Checkpoint(str(prefix))
    return {name: checkpoint.read(name) for name in checkpoint.names}


def comparable(values):
    return {name: (value.dtype, value.shape, value.tolist()) for name, value in values.items()}

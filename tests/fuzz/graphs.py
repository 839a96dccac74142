"""Seeded random graphs. This file and recipes.py also run on Python 3.7, with real TensorFlow.

A graph is a program of one line a tensor. Each line is run as it is added, so that the next can
fit the real shapes, and what was seen is kept: the static shape and the value, or the exception.
"""

import json
import random
import sys

import numpy as np

from tests.fuzz.recipes import RECIPES

FLOATS = ["float32"] * 4 + ["float64"]
INTEGERS = ["int32"] * 4 + ["int64"] * 2 + ["uint8"]
DTYPES = {"f": FLOATS, "i": INTEGERS, "b": ["bool"]}
SIZES = [0] + [1] * 5 + [2] * 8 + [3] * 8 + [4] * 4


class Name(str):
    """A tensor's name in the program, with the shape and dtype of its value."""


class Program(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.names, self.leaves, self.steps, self.feeds = [], [], [], {}

    def build(self, tf, config=None):
        self.scope = {"tf": tf, "np": np, "inf": np.inf, "nan": np.nan}
        self.graph, self.wild = tf.Graph(), self.random() < 0.15
        with self.graph.as_default(), tf.Session(config=config) as self.session:
            for _ in range(self.randint(2, 7)):
                recipe = self.choice(RECIPES)
                self.add(recipe(self))
            self.differentiate()
        return self

    # What recipes ask for

    def shape(self, ranks=(0, 1, 1, 2, 2, 2, 3, 3, 4)):
        return [self.choice(SIZES) for _ in range(self.choice(ranks))]

    def pick(self, kinds="ffi", ranks=(0, 1, 2, 3, 4)):
        """Usually a recent tensor that fits, or else a new one."""
        fits = [x for x in self.names if x.kind in kinds and len(x.shape) in ranks]
        if fits and self.random() < 0.85:
            return self.choice(fits[-2:])
        return self.leaf(self.shape(ranks), self.choice(DTYPES[self.choice(kinds)]))

    def like(self, shape, dtype):
        """A tensor of this shape, except now and then, to see the error."""
        shape = list(shape)
        if shape and self.random() < 0.03:
            shape[self.randrange(len(shape))] += 1
        fits = [x for x in self.names if x.shape == shape and x.dtype == dtype]
        return self.choice(fits) if fits and self.random() < 0.5 else self.leaf(shape, dtype)

    def axis(self, rank):
        return rank if not rank or self.random() < 0.02 else self.randrange(-rank, rank)

    def integers(self, values):
        """Literal integers, or sometimes the same fed, so that only the run knows them."""
        if self.random() < 0.8:
            return repr(values)
        return self.leaf(list(np.shape(values)), "int32", np.ravel(values).tolist(), "fed", False)

    def number(self, dtype):
        """Few distinct values, so that there are ties."""
        if dtype == "bool":
            return self.random() < 0.5
        if dtype in INTEGERS:
            return self.randint(0 if dtype == "uint8" else -4, 5)
        if self.wild and self.random() < 0.15:
            return self.choice([np.inf, -np.inf, np.nan])
        return self.randint(-8, 12) / 4

    def leaf(self, shape, dtype, values=None, form=None, pooled=True):
        values = values or [self.number(dtype) for _ in range(int(np.prod(shape)))]
        array = f"np.array({values}, '{dtype}').reshape({shape})"
        form = form or self.choice(["constant", "Variable", "fed", "fed", "partial", "partial"])
        if form in ("constant", "Variable"):
            name = self.add(f"tf.{form}({array})")
        else:
            if form == "partial":
                shape = [self.choice([n, None]) for n in shape] if self.random() < 0.8 else None
            name = self.add(f"tf.placeholder('{dtype}', {shape})", array)
        (self.leaves.append if pooled else self.names.remove)(name)
        return name

    # Running

    def add(self, source, fed=None):
        name = Name(f"t{len(self.steps)}")
        step = {"line": f"{name} = {source}" + (f"  # fed {fed}" if fed else "")}
        self.steps.append(step)
        try:
            tensor = self.scope[name] = eval(source, self.scope)
            if tensor is None:
                return None
            step["static"] = tensor.shape.as_list() if tensor.shape.ndims is not None else None
            if fed:
                value = self.feeds[tensor] = eval(fed, self.scope)
            elif source.startswith("tf.Variable"):
                self.session.run(tensor.initializer)
            if not fed:
                value = np.asarray(self.session.run(tensor, self.feeds))
        except Exception as error:
            step["error"] = type(error).__name__
            step["message"] = str(error)[:300]
            return None
        name.shape, name.dtype = list(value.shape), value.dtype.name
        name.kind = value.dtype.kind.replace("u", "i")
        step.update(shape=name.shape, dtype=name.dtype, value=value.reshape(-1).tolist())
        if value.size <= 200:
            self.names.append(name)
        return name

    def differentiate(self):
        """Each leaf's gradient of a weighted sum of the last float tensor."""
        results = [x for x in self.names if x.kind == "f" and x not in self.leaves]
        self.scope["dense"] = lambda x: x if x is None else self.scope["tf"].convert_to_tensor(x)
        for y in results[-1:]:
            weights = f"np.cos(np.arange({int(np.prod(y.shape))})).reshape({y.shape})"
            for x in [x for x in self.leaves if x.kind == "f"][:3]:
                self.add(f"dense(tf.gradients({y}, {x}, {weights}.astype('{y.dtype}'))[0])")


def main(optimize, first, last):
    """Print what real TensorFlow does with each graph, as a line of JSON."""
    import tensorflow as tf

    config = tf.ConfigProto()
    config.graph_options.rewrite_options.disable_meta_optimizer = not optimize
    for seed in range(first, last):
        print(json.dumps(Program(seed).build(tf, config).steps), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

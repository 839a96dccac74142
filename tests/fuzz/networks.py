"""Seeded random networks, large enough for the kernels that small graphs never reach."""

import random

import numpy as np


class Network:
    """Its weights depend only on the seed, so that any engine and dtype can build the same one."""

    def __init__(self, tf, seed, dtype):
        chance = random.Random(seed)
        self.choice, self.randint = chance.choice, chance.randint
        self.tf, self.dtype, self.numbers = tf, dtype, np.random.RandomState(seed)
        self.weights, self.story = [], []
        shape = [self.choice([1, 7, 40, 150]), self.randint(9, 24), self.randint(9, 24)]
        self.images = self.numbers.randn(*shape, self.choice([1, 3, 8]))
        x = self.input = tf.placeholder(dtype, [None, *self.images.shape[1:]])
        for _ in range(self.randint(1, 3)):
            x = self.pooled(self.activated(self.normalised(self.convolved(x))))
        flat = tf.reshape(x, [-1, int(np.prod(x.shape.as_list()[1:]))])
        self.output = tf.matmul(flat, self.weight(int(flat.shape[1]), self.choice([2, 10, 100])))
        loss = tf.reduce_sum(self.output * self.numbers.randn(shape[0], int(self.output.shape[1])))
        self.gradients = tf.gradients(loss, [self.input, *self.weights])

    def told(self, *choices):
        self.story.append(self.choice(choices))
        return self.story[-1]

    def weight(self, *shape):
        values = self.numbers.randn(*shape) / np.sqrt(np.prod(shape[:-1]))
        self.weights.append(self.tf.Variable(values.astype(self.dtype)))
        return self.weights[-1]

    def convolved(self, x):
        height, width, depth = x.shape.as_list()[1:]
        size, count, stride = self.told(1, 3, 4, 5), self.told(4, 16, 32, 48), self.told(1, 1, 2)
        strides = [1, stride, stride, 1]
        if height < 8 and self.told("transposed", "plain") == "transposed":
            shape = [self.tf.shape(x)[0], height * stride, width * stride, count]
            y = self.tf.nn.conv2d_transpose(
                x, self.weight(size, size, count, depth), shape, strides
            )
            return self.tf.reshape(y, [-1, *shape[1:]])
        padding = self.told("SAME", "VALID") if min(height, width) >= size else "SAME"
        return self.tf.nn.conv2d(x, self.weight(size, size, depth, count), strides, padding)

    def normalised(self, x):
        offset = self.weight(int(x.shape[3]))
        if self.told("bias", "bias", "batch norm") == "bias":
            return x + offset
        scale = self.weight(int(x.shape[3]))
        if self.dtype == "float32":
            return self.tf.nn.fused_batch_norm(x, scale, offset)[0]
        moments = self.tf.nn.moments(x, [0, 1, 2])
        return self.tf.nn.batch_normalization(x, *moments, offset, scale, 0.001)

    def activated(self, x):
        return getattr(self.tf.nn, self.told("relu", "relu", "leaky_relu", "tanh", "sigmoid"))(x)

    def pooled(self, x):
        name = self.told("max_pool", "max_pool", "avg_pool", None)
        window = self.told(2, 2, 3)
        return getattr(self.tf.nn, name)(x, window, 2, "SAME") if name else x

    def results(self, session):
        """The output by itself, and then with every gradient."""
        session.run([weight.initializer for weight in self.weights])
        feeds = {self.input: self.images}
        return [
            session.run(self.output, feeds),
            *session.run([self.output, *self.gradients], feeds),
        ]

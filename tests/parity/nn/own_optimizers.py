"""Optimizers that a program derives itself, from Optimizer or from one that exists."""

import tensorflow as tf
from tensorflow.python.framework import ops
from tensorflow.python.ops import control_flow_ops, math_ops, state_ops
from tensorflow.python.training import optimizer


class Plain(tf.train.Optimizer):
    def __init__(self):
        super().__init__(False, "Plain")
        self._step = 0.1

    def _apply_dense(self, grad, var):
        return var.assign_sub(self._step * grad, use_locking=self._use_locking)


class Normalised(optimizer.Optimizer):
    """Keeps a mean, a largest magnitude, a count for each variable and one for all."""

    def __init__(self, rate):
        super().__init__(use_locking=False, name="Normalised")
        self._rate = rate

    def _create_slots(self, var_list):
        self._create_non_slot_variable(1.0, "age", colocate_with=var_list[0])
        for var in var_list:
            self._zeros_slot(var, "mean", self._name)
            self._get_or_make_slot(var, tf.fill(var.shape, 0.5), "top", "Top")
            self._get_or_make_slot_with_initializer(
                var, tf.ones_initializer(), tf.TensorShape([]), tf.int32, "count", "Count"
            )

    def _prepare(self):
        self._age = self._get_non_slot_variable("age", tf.get_default_graph())
        self._rate_t = ops.convert_to_tensor(self._call_if_callable(self._rate)) / self._age

    def _apply_dense(self, grad, var):
        mean, top = self.get_slot(var, "mean"), self.get_slot(var, "top")
        mean_t = mean.assign(0.9 * mean + 0.1 * grad)
        top_t = state_ops.assign(top, math_ops.maximum(0.99 * top, tf.abs(grad)))
        step = state_ops.assign_sub(var, self._rate_t * mean_t / top_t)
        return control_flow_ops.group(step, self.get_slot(var, "count").assign_add(1))

    def _apply_sparse(self, grad, var):
        mean = self.get_slot(var, "mean")
        with tf.control_dependencies([mean.assign(0.9 * mean)]):
            mean_t = tf.scatter_add(mean, grad.indices, tf.square(grad.values))
        return tf.scatter_sub(var, grad.indices, self._rate_t * tf.gather(mean_t, grad.indices))

    def _finish(self, update_ops, name_scope):
        with tf.control_dependencies(update_ops):
            return tf.group(self._age.assign_add(1.0), name=name_scope)


class Signs(tf.train.GradientDescentOptimizer):
    def _apply_dense(self, grad, var):
        return super()._apply_dense(tf.sign(grad), var)


class Squares(tf.train.MomentumOptimizer):
    def _apply_sparse(self, grad, var):
        step = self._learning_rate_tensor * self._momentum_tensor * tf.square(grad.values)
        return tf.scatter_sub(var, grad.indices, step)


class Unscaled(tf.train.AdamOptimizer):
    def _apply_dense(self, grad, var):
        m, (power, _) = self.get_slot(var, "m"), self._get_beta_accumulators()
        m_t = m.assign(self._beta1_t * m + (1 - self._beta1_t) * grad)
        return var.assign_sub(self._lr_t * m_t / (1 - power))


def train(rule, lookup=True):
    tf.reset_default_graph()
    w = tf.Variable([1.0, -2.0], name="w")
    table = tf.Variable([[1.0], [2.0], [3.0]], name="table")
    loss = tf.reduce_sum(w**2)
    if lookup:
        loss += tf.reduce_sum(tf.gather(table, [2, 0, 2]) ** 2) / 4
    step = rule.minimize(loss, tf.train.get_or_create_global_step() if lookup else None)
    print(step.name, rule.get_slot_names(), [variable.op.name for variable in rule.variables()])
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        print([sess.run(step) for _ in range(3)], *sess.run(tf.global_variables()))


train(Plain(), lookup=False)
train(Normalised(lambda: 0.1))
train(Signs(0.1))
train(Squares(0.1, 0.5))
train(Unscaled(0.1))
for rule in Plain(), tf.train.Optimizer(False, "Empty"):
    try:
        train(rule)
    except NotImplementedError:
        print("NotImplementedError")

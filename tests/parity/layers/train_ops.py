"""optimize_loss and slim's train op give the loss before their step, and run the UPDATE_OPS."""

import tensorflow as tf

slim, framework = tf.contrib.slim, tf.contrib.framework


def make_loss():
    x = tf.constant([[1.0, 2.0], [3.0, 1.0], [0.0, 0.0]])
    normal = slim.batch_norm(x, decay=0.5)
    weights = tf.Variable([1.0, -2.0], name="weights")
    return tf.reduce_sum(tf.square(normal * weights - 1))


def show(build):
    with tf.Graph().as_default(), tf.Session() as sess:
        step = build(make_loss())
        sess.run(tf.global_variables_initializer())
        print(*[sess.run(step) for _ in range(3)], sess.run(framework.get_global_step()))
        print([v.op.name for v in tf.global_variables()], sess.run("BatchNorm/moving_mean:0"))
        print([summary.op.name for summary in tf.get_collection(tf.GraphKeys.SUMMARIES)])


def optimized(optimizer, rate=0.1, **options):
    optimize = tf.contrib.layers.optimize_loss
    show(lambda loss: optimize(loss, framework.create_global_step(), rate, optimizer, **options))


for name in ["SGD", "Adam", "Momentum", "Adagrad", "RMSProp", "Ftrl"]:
    optimized(name)
optimized(tf.train.AdamOptimizer(0.2), None, clip_gradients=1.0, summaries=["gradient_norm"])
optimized("SGD", learning_rate_decay_fn=lambda rate, step: rate / tf.to_float(step * 0 + 2))
optimized(tf.train.GradientDescentOptimizer, update_ops=[], summaries=["gradients"])
descent = tf.train.GradientDescentOptimizer(0.1)
show(lambda loss: slim.learning.create_train_op(loss, descent, clip_gradient_norm=2.0))
framework.get_or_create_global_step()
step = slim.learning.create_train_op(make_loss(), descent)
print(slim.learning.train(step, "logs", number_of_steps=4), tf.train.latest_checkpoint("logs")[5:])

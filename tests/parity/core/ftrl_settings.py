import tensorflow as tf

w = tf.Variable([1.0, -2.0])
step = tf.train.FtrlOptimizer(0.5, initial_accumulator_value=0.0).minimize(tf.reduce_sum(w * w))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(step)
        print(sess.run(w))

for wrong in [
    {"learning_rate_power": 0.5},
    {"initial_accumulator_value": -1.0},
    {"l1_regularization_strength": -1.0},
    {"l2_regularization_strength": -1.0},
]:
    try:
        tf.train.FtrlOptimizer(0.5, **wrong)
    except ValueError:
        print("refused", wrong)

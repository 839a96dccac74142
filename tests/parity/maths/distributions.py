"""Densities, statistics and seeded samples of the common distributions."""

import tensorflow as tf

sess = tf.Session()
d = tf.distributions
normal, uniform = d.Normal([0.0, 1.0], scale=2.0), d.Uniform(low=1.0, high=[2.0, 5.0])
coin, die = d.Bernoulli(probs=[0.2, 0.7]), d.Categorical(logits=[[0.0, 1.0, 2.0], [1.0, 1.0, -1.0]])
vector = tf.contrib.distributions.MultivariateNormalDiag([[0.0, 1.0]], [[1.0, 3.0]])
for one, value in [(normal, 0.5), (uniform, 3.0), (coin, 1), (die, [2, 0]), (vector, [1.0, 1.0])]:
    print(one.batch_shape, one.event_shape, one.dtype, one.sample([4, 5]).shape)
    print(sess.run([one.prob(value), one.log_prob(value), one.entropy()]))
    print(sess.run([one.sample(seed=1), one.sample(3, seed=2)]))
for one in (normal, uniform, coin, vector):
    print(sess.run([one.mean(), one.stddev(), one.variance()]))
print(sess.run([normal.cdf(0.5), uniform.cdf(3.0), normal.mode(), coin.mode(), die.mode()]))
print(sess.run([normal.loc, normal.scale, coin.logits, die.probs]))
print(sess.run(d.kl_divergence(normal, d.Normal(0.5, 1.0))))
print(sess.run(d.kl_divergence(coin, d.Bernoulli(logits=0.0))))
print(sess.run(die.kl_divergence(d.Categorical(probs=[0.2, 0.3, 0.5]))))

mean = tf.placeholder(tf.float32, [None, 1])
policy = d.Normal(mean, tf.exp(mean))
action = tf.squeeze(policy.sample(1, seed=4), axis=0)
print(
    action.shape, sess.run([action, tf.gradients(policy.log_prob(0.3), mean)], {mean: [[1], [0]]})
)

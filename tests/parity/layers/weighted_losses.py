"""Weights, reductions and collections of tf.losses, and its older spelling in tf.contrib."""

import tensorflow as tf

losses, older = tf.losses, tf.contrib.losses
labels = tf.constant([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]])
found = tf.constant([[0.6, 0.3, 0.1], [0.2, 0.7, 0.4]])
by_row = [[2.0], [0.0]]
with tf.Session() as sess:
    for name in ["NONE", "SUM", "MEAN", "SUM_OVER_BATCH_SIZE", "SUM_BY_NONZERO_WEIGHTS"]:
        reduction = getattr(losses.Reduction, name)
        for weights in [3.0, 0.0, by_row]:
            print(name, losses.compute_weighted_loss(found, weights, None, None, reduction).eval())
    for function in [losses.absolute_difference, losses.log_loss, losses.hinge_loss]:
        print(function(labels, found).eval(), function(labels, found, by_row).eval())
    print(losses.huber_loss(labels, found, delta=0.35).eval())
    print(losses.cosine_distance(labels, found, axis=1).eval())
    print(losses.sigmoid_cross_entropy(labels, found, label_smoothing=0.2).eval())
    print(losses.softmax_cross_entropy(labels, found, [1.0, 3.0], 0.2, scope="mine").eval())
    print(losses.sparse_softmax_cross_entropy([[0], [2]], found, by_row).eval())
    print(losses.mean_squared_error([1, 2], [2, 5]).eval())
    for function in [older.mean_squared_error, older.absolute_difference, older.log_loss]:
        print(function(found, labels, [2.0, 1.0]).eval())
    print(older.sigmoid_cross_entropy(found, labels).eval())
    print(older.softmax_cross_entropy(found, labels).eval())
    print(older.sparse_softmax_cross_entropy(found, [0, 2]).eval())
    print(losses.get_regularization_loss().eval(), len(losses.get_losses("mine")))
    tf.add_to_collection(tf.GraphKeys.REGULARIZATION_LOSSES, tf.constant(100.0))
    losses.add_loss(tf.constant(1.0))
    older.add_loss(tf.constant(2.0))
    print(len(older.get_losses()), len(older.get_regularization_losses()))
    print(losses.get_total_loss().eval(), older.get_total_loss(False).eval())

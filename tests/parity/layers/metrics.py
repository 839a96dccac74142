"""Each metric's variables, and its value after each of two batches."""

import tensorflow as tf

metrics, older = tf.metrics, tf.contrib.metrics
labels, scores = tf.placeholder(tf.float32, [None]), tf.placeholder(tf.float32, [None])
guesses, weights = tf.round(scores), 1 + scores
rows = {
    "accuracy": metrics.accuracy(labels[:, None], guesses, weights),
    "mean": metrics.mean(scores, weights, ["values"], ["updates"], "own"),
    "absolute": metrics.mean_absolute_error(labels, scores),
    "squared": metrics.mean_squared_error(labels, scores, 2.0),
    "root": metrics.root_mean_squared_error(labels, scores),
    "tp": metrics.true_positives(labels, guesses),
    "tn": metrics.true_negatives(labels, guesses, weights),
    "fp": metrics.false_positives(labels, guesses),
    "fn": metrics.false_negatives(labels, guesses),
    "precision": metrics.precision(labels, guesses),
    "recall": metrics.recall(labels, guesses, weights),
    "roc": metrics.auc(labels, scores),
    "pr": metrics.auc(labels, scores, weights, 20, curve="PR"),
    "iou": metrics.mean_iou(labels, guesses, 3),
}
print([v.op.name for v in tf.local_variables()], len(tf.get_collection("values")))
rows.update(
    old_accuracy=older.streaming_accuracy(guesses, labels),
    old_auc=older.streaming_auc(scores, labels),
    old_mean=older.streaming_mean(scores),
    old_absolute=older.streaming_mean_absolute_error(scores, labels),
    old_squared=older.streaming_mean_squared_error(scores, labels),
    old_root=older.streaming_root_mean_squared_error(scores, labels),
    old_precision=older.streaming_precision(guesses, labels),
    old_recall=older.streaming_recall(guesses, labels),
)
values, updates = older.aggregate_metric_map(rows)
with tf.Session() as sess:
    sess.run(tf.local_variables_initializer())
    for truth, found in [([1, 0, 1, 1], [0.9, 0.6, 0.3, 0.2]), ([0, 0, 1], [0.1, 0.45, 0.8])]:
        updated, now = sess.run(updates, {labels: truth, scores: found}), sess.run(values)
        for name in rows:
            print(name, updated[name], now[name])
    print(sess.run(older.accuracy(tf.constant([1, 2, 3]), tf.constant([1, 2, 0]))))

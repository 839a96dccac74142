"""The names in tf.nn for recurrent nets."""

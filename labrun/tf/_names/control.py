"""tf.cond, tf.while_loop and their relatives."""

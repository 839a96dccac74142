"""What tf.train has for queues and their threads."""

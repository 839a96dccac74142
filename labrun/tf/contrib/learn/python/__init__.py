"""tensorflow.contrib.learn.python."""

"""tensorflow.contrib.learn.python.learn."""

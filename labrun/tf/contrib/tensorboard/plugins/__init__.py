"""tf.contrib.tensorboard.plugins"""

from labrun.tf.contrib.tensorboard.plugins import projector

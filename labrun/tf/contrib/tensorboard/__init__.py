"""tf.contrib.tensorboard"""

from labrun.tf.contrib.tensorboard import plugins

"""What tf.train has for queues and their threads."""

from labrun.tf.train._coordinator import Coordinator

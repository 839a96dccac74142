"""tf.train.queue_runner"""

from labrun.tf.train._queue_runner import QueueRunner, add_queue_runner, start_queue_runners

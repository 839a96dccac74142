"""What tf.train has for queues and their threads."""

from labrun.tf.train._batching import batch, batch_join, shuffle_batch, shuffle_batch_join
from labrun.tf.train._coordinator import Coordinator
from labrun.tf.train._producers import (
    input_producer,
    limit_epochs,
    match_filenames_once,
    range_input_producer,
    slice_input_producer,
    string_input_producer,
)
from labrun.tf.train._queue_runner import QueueRunner, add_queue_runner, start_queue_runners

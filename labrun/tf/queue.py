"""tf.queue"""

from labrun.tf import _namespace
from labrun.tf._input.queues import FIFOQueue, PaddingFIFOQueue, QueueBase, RandomShuffleQueue

__getattr__, __dir__ = _namespace.public(__name__)

"""The protocol buffers of tf.summary, which are loaded only when a program names one."""

from tensorboard.compat.proto.event_pb2 import Event, SessionLog, TaggedRunMetadata
from tensorboard.compat.proto.summary_pb2 import Summary, SummaryDescription

__all__ = ["Event", "SessionLog", "Summary", "SummaryDescription", "TaggedRunMetadata"]

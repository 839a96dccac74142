"""tf.contrib.metrics"""

from labrun.tf import _namespace
from labrun.tf.contrib.metrics._older import (
    accuracy,
    aggregate_metric_map,
    streaming_accuracy,
    streaming_auc,
    streaming_mean_absolute_error,
    streaming_mean_squared_error,
    streaming_precision,
    streaming_recall,
    streaming_root_mean_squared_error,
)
from labrun.tf.metrics._means import mean as streaming_mean

__getattr__, __dir__ = _namespace.public(__name__)

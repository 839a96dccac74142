"""tf.metrics"""

from labrun.tf import _namespace
from labrun.tf.metrics._confusion import (
    auc,
    false_negatives,
    false_positives,
    mean_iou,
    precision,
    recall,
    true_negatives,
    true_positives,
)
from labrun.tf.metrics._means import (
    accuracy,
    mean,
    mean_absolute_error,
    mean_squared_error,
    root_mean_squared_error,
)

__getattr__, __dir__ = _namespace.public(__name__)

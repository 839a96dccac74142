"""The names of tf.nn that a plain classifier does without."""

from labrun.engine.ops.candidates import log_uniform_candidate_sampler, uniform_candidate_sampler
from labrun.engine.ops.local_response import local_response_normalization
from labrun.engine.ops.local_response import local_response_normalization as lrn
from labrun.engine.ops.ranking import in_top_k, top_k
from labrun.tf.nn._convolution import (
    atrous_conv2d,
    atrous_conv2d_transpose,
    conv1d,
    conv2d,
    conv2d_transpose,
    convolution,
    depthwise_conv2d,
    separable_conv2d,
)
from labrun.tf.nn._embedding import embedding_lookup, nce_loss, sampled_softmax_loss
from labrun.tf.nn._normalization import (
    batch_norm_with_global_normalization,
    batch_normalization,
    fused_batch_norm,
    l2_normalize,
    moments,
)
from labrun.tf.nn._pooling import avg_pool, avg_pool1d, max_pool, max_pool1d, max_pool2d, pool
from labrun.tf.nn._pooling import avg_pool as avg_pool2d

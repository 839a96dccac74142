"""tf.contrib.tensorboard.plugins.projector"""

from tensorboard.plugins.projector.projector_config_pb2 import (
    EmbeddingInfo,
    ProjectorConfig,
    SpriteMetadata,
)

from labrun.tf import _namespace
from labrun.tf.contrib.tensorboard._embeddings import visualize_embeddings

__getattr__, __dir__ = _namespace.public(__name__)

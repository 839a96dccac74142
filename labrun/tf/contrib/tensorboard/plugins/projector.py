"""tf.contrib.tensorboard.plugins.projector"""

from labrun.tf.contrib.tensorboard._embeddings import visualize_embeddings
from tensorboard.plugins.projector.projector_config_pb2 import (
    EmbeddingInfo,
    ProjectorConfig,
    SpriteMetadata,
)

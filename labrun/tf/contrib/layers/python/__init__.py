"""tensorflow.contrib.layers.python: the inner paths from which course scripts import."""

from labrun.tf.python import _paths

_paths.add_paths(
    __name__,
    {
        "labrun.tf.contrib.layers": [
            "layers",
            "layers.initializers",
            "layers.layers",
            "layers.regularizers",
        ]
    },
)

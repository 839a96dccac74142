"""TensorFlow's V2 checkpoints: PREFIX.index, PREFIX.data-*, and the `checkpoint` state file."""

"""What TensorFlow offers beside the graph: files, flags and logging."""

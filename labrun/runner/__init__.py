"""Run a TensorFlow 1 program on labrun's engine, record what it did, and explain its failure."""

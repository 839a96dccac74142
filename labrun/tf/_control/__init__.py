"""Branches and loops with TensorFlow's signatures, over the engine's Cond and Loop."""

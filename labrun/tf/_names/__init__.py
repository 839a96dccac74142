"""The names of `tf` itself, a list to a topic. Only `core` is imported at the start."""

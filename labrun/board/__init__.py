"""The real TensorBoard, and a headless browser to photograph it.

Both run in child processes that end when labrun does. `programs/` holds what those children run.
"""

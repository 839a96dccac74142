"""From a graph to a Python function: prune, schedule, simplify, emit.

No module here knows an op by name. They go by the traits and rules of each OpDef.
"""

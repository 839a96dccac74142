"""Branches and loops. A body is traced once, into nodes of the graph that carry its frame."""
